// C++ protobuf: generated classes, on an arena whose first block is reused.

#include <memory>

#include "contender.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

static std::string_view View(Text text) { return {text.data, text.size}; }

#include "classes_generated.h"

namespace {

namespace pb = google::protobuf;

class Scope {
 public:
  struct Reused {
    Block arena;
    Block output;
  };

  explicit Scope(Reused& reused)
      : arena_(reused.arena.data(), Block::kSize), output_(reused.output.data()) {}

  template <class M>
  M* New() {
    return pb::Arena::Create<M>(&arena_);
  }

  template <class M>
  M* Parse(Text input) {
    M* message = New<M>();
    Require(message->ParseFromString(View(input)), "C++ protobuf refuses the input");
    return Opaque(message);
  }

  template <class M>
  void Write(const M& message, Sink sink) {
    size_t size = message.ByteSizeLong();
    message.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(output_));
    sink.Put(output_, size);
  }

  template <class M>
  void WriteDeterministic(const M& message, Sink sink) {
    size_t size = message.ByteSizeLong();
    {
      pb::io::ArrayOutputStream array(output_, size);
      pb::io::CodedOutputStream stream(&array);
      stream.SetSerializationDeterministic(true);
      message.SerializeWithCachedSizes(&stream);
    }
    sink.Put(output_, size);
  }

 private:
  pb::Arena arena_;
  char* output_;
};

template <class M, class Ask>
Job* Asking(Ask ask) {
  return NewJob<Scope>([ask](Scope& scope, Text input, Sink) { return ask(*scope.Parse<M>(input)); });
}

Job* Parse(Text message) {
#define X(name, M, Plain) \
  if (Is(message, name)) return Asking<M>([](const M&) { return 0; });
  READ_TYPES(X)
#undef X
  return nullptr;
}

Job* Read(Text message) {
#define X(name, M, Plain) \
  if (Is(message, name)) return Asking<M>([](const M& m) { return Checksum(&m); });
  READ_TYPES(X)
#undef X
  return nullptr;
}

Job* DeviceIds() {
  return Asking<xla::CompileOptionsProto>([](const auto& options) {
    Digest digest;
    const auto& assignment = options.executable_build_options().device_assignment();
    for (const auto& computation : assignment.computation_devices()) {
      for (int64_t id : computation.replica_device_ids()) digest.Add(id);
    }
    return digest.value;
  });
}

Job* PayloadAndReplicas() {
  return Asking<xla::ExecutableAndOptionsProto>([](const auto& executable) {
    std::string_view payload = executable.serialized_executable();
    Opaque(payload.data());
    const auto& build = executable.compile_options().executable_build_options();
    return Digest().Add(payload.size()).Add(build.num_replicas()).value;
  });
}

Job* Coordinates(size_t device) {
  return Asking<tensorflow::tpu::TopologyProto>([device](const auto& topology) {
    Digest digest;
    size_t rank = topology.mesh_shape_size();
    for (size_t axis = 0; axis < rank; ++axis) {
      digest.Add(topology.device_coordinates(device * rank + axis));
    }
    return digest.value;
  });
}

Job* ProcessDevices(int32_t id) {
  return Asking<xla::GlobalTopologyProto>([id](const auto& topology) {
    Digest digest;
    for (const auto& process : topology.processes()) {
      if (process.process_id() != id) continue;
      for (const auto& device : process.devices()) digest.Add(device.global_device_id());
      break;
    }
    return digest.value;
  });
}

Job* Opcodes() {
  return Asking<xla::HloModuleProto>([](const auto& module) {
    Tally tally;
    for (const auto& computation : module.computations()) {
      for (const auto& instruction : computation.instructions()) tally.Add(instruction.opcode());
    }
    return tally.Hash();
  });
}

template <class M, class Plain>
Job* Building(const Plain* values) {
  return NewJob<Scope>([values](Scope& scope, Text, Sink sink) {
    M* message = scope.New<M>();
    Fill(message, *Opaque(values));
    scope.Write(*message, sink);
    return 0;
  });
}

Job* Build(Text message, const void* values) {
#define X(name, M, Plain) \
  if (Is(message, name)) return Building<M>(static_cast<const Plain*>(values));
  BUILT_TYPES(X)
#undef X
  return nullptr;
}

Job* Edit(Text encoded) {
  auto assignment = std::make_shared<xla::DeviceAssignmentProto>();
  Require(assignment->ParseFromString(View(encoded)), "C++ protobuf refuses the assignment");
  return NewJob<Scope>([assignment](Scope& scope, Text input, Sink sink) {
    auto* executable = scope.Parse<xla::ExecutableAndOptionsProto>(input);
    // Lent to the message, which spares a copy. An arena does not free what it did not allocate.
    executable->mutable_compile_options()
        ->mutable_executable_build_options()
        ->unsafe_arena_set_allocated_device_assignment(assignment.get());
    scope.Write(*executable, sink);
    return 0;
  });
}

template <class M>
Job* Rewriting() {
  return NewJob<Scope>([](Scope& scope, Text input, Sink sink) {
    scope.WriteDeterministic(*scope.Parse<M>(input), sink);
    return 0;
  });
}

Job* Canonical(Text message) {
#define X(name, M, Plain) \
  if (Is(message, name)) return Rewriting<M>();
  READ_TYPES(X)
#undef X
  return nullptr;
}

Job* Merge(const Text* first, size_t count) {
  return NewJob<Scope>([locals = std::vector(first, first + count)](Scope& scope, Text, Sink sink) {
    auto* global = scope.New<xla::GlobalTopologyProto>();
    auto& processes = *global->mutable_processes();
    for (Text local : locals) {
      auto* process = scope.Parse<xla::LocalTopologyProto>(local);
      Require(!process->has_partition_index(), "a process sets its partition");
      processes.UnsafeArenaAddAllocated(process);
    }
    std::stable_sort(processes.pointer_begin(), processes.pointer_end(), [](auto* a, auto* b) {
      const auto &ours = a->network_nodes(), &theirs = b->network_nodes();
      return std::lexicographical_compare(ours.begin(), ours.end(), theirs.begin(), theirs.end());
    });
    Placement<xla::DeviceProto> placement;
    for (auto& process : processes) {
      for (auto& device : *process.mutable_devices()) {
        placement.Add(&device, process.boot_id(), device.fabric_uuid());
      }
    }
    placement.ForEach([](auto* device, int partition, int id) {
      device->set_partition_index(partition);
      device->set_global_device_id(id);
    });
    scope.Write(*global, sink);
    return 0;
  });
}

}  // namespace

extern "C" const Library classes_library = {
    Parse, Read, DeviceIds, PayloadAndReplicas, Coordinates, ProcessDevices, Opcodes,
    Build, Edit, Canonical, Merge,
};
