// The C++ side of the `bench_model` crate, which documents these types.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/base/casts.h"
#include "absl/container/flat_hash_map.h"

namespace plain {

template <class T>
struct List {
  const T* data;
  size_t size;
  const T* begin() const { return data; }
  const T* end() const { return data + size; }
};

using Text = List<char>;

template <class T>
struct Optional {
  T value;
  bool present;
};

template <class K, class V>
struct Entry {
  K key;
  V value;
};

#include "plain_structs.h"

}  // namespace plain

using plain::Text;

inline bool Is(Text text, std::string_view name) {
  return std::string_view(text.data, text.size) == name;
}

inline void Require(bool ok, const char* what) {
  if (ok) return;
  std::fprintf(stderr, "error: %s\n", what);
  std::exit(1);
}

// As Rust's `black_box`.
template <class T>
T* Opaque(T* pointer) {
  asm volatile("" : "+r"(pointer) : : "memory");
  return pointer;
}

template <class T, class = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
uint64_t Term(T number) {
  return static_cast<uint64_t>(static_cast<int64_t>(number));
}
inline uint64_t Term(float number) { return absl::bit_cast<uint32_t>(number); }
inline uint64_t Term(double number) { return absl::bit_cast<uint64_t>(number); }
inline uint64_t Term(std::string_view text) { return text.size(); }

struct Digest {
  uint64_t value = 0;
  Digest& Add(int64_t number) {
    value = value * 31 + Term(number) + 1;
    return *this;
  }
};

class Tally {
 public:
  void Add(std::string_view name) { ++counts_[name]; }

  uint64_t Hash() const {
    uint64_t sum = 0;
    for (const auto& [name, count] : counts_) {
      Digest digest;
      for (unsigned char byte : name) digest.Add(byte);
      sum += digest.value * count * count;
    }
    return sum;
  }

 private:
  absl::flat_hash_map<std::string_view, uint64_t> counts_{64};
};

// As `place` in placement.rs: add every device, and then visit each with its partition and id.
template <class Device>
class Placement {
 public:
  void Add(Device* device, std::string_view host, std::string_view fabric) {
    by_fabric_ &= !fabric.empty() && fabric != "00000000-0000-0000-0000-000000000000/0";
    devices_.push_back({device, host, fabric});
  }

  template <class Visit>
  void ForEach(Visit visit) {
    absl::flat_hash_map<std::string_view, int> numbers;
    std::vector<int> next_ids;
    for (Entry& entry : devices_) {
      auto [found, is_new] = numbers.try_emplace(by_fabric_ ? entry.fabric : entry.host, numbers.size());
      if (is_new) next_ids.push_back(0);
      ++next_ids[entry.partition = found->second];
    }
    int total = 0;
    for (int& size : next_ids) total += std::exchange(size, total);
    for (Entry& entry : devices_) visit(entry.device, entry.partition, next_ids[entry.partition]++);
  }

 private:
  struct Entry {
    Device* device;
    std::string_view host, fabric;
    int partition = 0;
  };
  std::vector<Entry> devices_;
  bool by_fabric_ = true;
};

// Memory that a job reuses. It is larger than any job needs, and costs only the pages it touches.
class Block {
 public:
  static constexpr size_t kSize = size_t{4} << 30;

  Block()
      : data_(mmap(nullptr, kSize, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    Require(data_ != MAP_FAILED, "cannot reserve a block");
  }
  Block(const Block&) = delete;
  ~Block() { munmap(data_, kSize); }

  char* data() const { return static_cast<char*>(data_); }

 private:
  void* data_;
};

struct Sink {
  void* state;
  void (*put)(void* state, const char* data, size_t size);
  void Put(const char* data, size_t size) const { put(state, data, size); }
};

struct Job {
  virtual ~Job() = default;
  virtual uint64_t Run(Text input, Sink sink) = 0;
};

// A job that calls `work(scope, input, sink)` with a new `Scope` on the same `Scope::Reused`.
template <class Scope, class Work>
Job* NewJob(Work work) {
  struct Impl final : Job {
    explicit Impl(Work work) : work(std::move(work)) {}
    uint64_t Run(Text input, Sink sink) override {
      Scope scope(reused);
      return work(scope, input, sink);
    }
    Work work;
    typename Scope::Reused reused;
  };
  return new Impl(std::move(work));
}

// Each function gives a new job, or null for an unknown type. `Library` in lib.rs mirrors this.
struct Library {
  Job* (*parse)(Text message);
  Job* (*read)(Text message);
  Job* (*device_ids)();
  Job* (*payload_and_replicas)();
  Job* (*coordinates)(size_t device);
  Job* (*process_devices)(int32_t id);
  Job* (*opcodes)();
  Job* (*build)(Text message, const void* values);
  Job* (*edit)(Text assignment);
  Job* (*canonical)(Text message);
  Job* (*merge)(const Text* locals, size_t count);
  uint64_t (*run)(Job*, Text, Sink) = [](Job* job, Text input, Sink sink) {
    return job->Run(input, sink);
  };
  void (*destroy)(Job*) = [](Job* job) { delete job; };
};
