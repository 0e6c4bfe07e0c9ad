// upb: strings alias the input, and the arena, which also holds the output, is on a reused block.

#include <memory>

#include "contender.h"
#include "upb/base/string_view.h"
#include "upb/mem/arena.h"
#include "upb/message/map.h"

static upb_StringView View(Text text) { return {text.data, text.size}; }
static uint64_t Term(upb_StringView text) { return text.size; }

template <class T, class M>
static plain::List<T> Items(const T* (*get)(const M*, size_t*), const M* message) {
  size_t size;
  const T* data = get(message, &size);
  return {data, size};
}

template <class M, class K, class V, class Visit>
static void EachEntry(bool (*next)(const M*, K*, V*, size_t*), const M* message, Visit visit) {
  K key;
  V value;
  for (size_t at = kUpb_Map_Begin; next(message, &key, &value, &at);) visit(key, value);
}

template <class M, class Plain>
static M* Filled(M* message, const Plain& values, upb_Arena* arena) {
  Fill(message, values, arena);
  return message;
}

#include "upb_generated.h"

namespace {

// A type's generated functions, under names that a template can use.
template <class M>
struct Type;
#define X(name, M, Plain)                                \
  template <>                                            \
  struct Type<M> {                                       \
    static constexpr auto New = M##_new;                 \
    static constexpr auto Parse = M##_parse_ex;          \
    static constexpr auto Serialize = M##_serialize_ex;  \
  };
READ_TYPES(X)
#undef X

struct Scope {
  using Reused = Block;

  explicit Scope(Block& block)
      : arena(upb_Arena_Init(block.data(), Block::kSize, &upb_alloc_global)) {}
  Scope(const Scope&) = delete;
  ~Scope() { upb_Arena_Free(arena); }

  template <class M>
  M* Parse(Text input) {
    M* message =
        Type<M>::Parse(input.data, input.size, nullptr, kUpb_DecodeOption_AliasString, arena);
    Require(message, "upb refuses the input");
    return Opaque(message);
  }

  template <class M>
  void Write(const M* message, int options, Sink sink) {
    size_t size;
    const char* data = Type<M>::Serialize(message, options, arena, &size);
    Require(data, "upb cannot encode the message");
    sink.Put(data, size);
  }

  upb_Arena* arena;
};

template <class M, class Ask>
Job* Asking(Ask ask) {
  return NewJob<Scope>([ask](Scope& scope, Text input, Sink) { return ask(scope.Parse<M>(input)); });
}

Job* Parse(Text message) {
#define X(name, M, Plain) \
  if (Is(message, name)) return Asking<M>([](const M*) { return 0; });
  READ_TYPES(X)
#undef X
  return nullptr;
}

Job* Read(Text message) {
#define X(name, M, Plain) \
  if (Is(message, name)) return Asking<M>([](const M* m) { return Checksum(m); });
  READ_TYPES(X)
#undef X
  return nullptr;
}

Job* DeviceIds() {
  return Asking<xla_CompileOptionsProto>([](const auto* options) {
    Digest digest;
    auto* build = xla_CompileOptionsProto_executable_build_options(options);
    auto* assignment = build ? xla_ExecutableBuildOptionsProto_device_assignment(build) : nullptr;
    if (!assignment) return digest.value;
    for (auto* computation : Items(xla_DeviceAssignmentProto_computation_devices, assignment)) {
      auto ids = Items(xla_DeviceAssignmentProto_ComputationDevice_replica_device_ids, computation);
      for (int64_t id : ids) digest.Add(id);
    }
    return digest.value;
  });
}

Job* PayloadAndReplicas() {
  return Asking<xla_ExecutableAndOptionsProto>([](const auto* executable) {
    upb_StringView payload = xla_ExecutableAndOptionsProto_serialized_executable(executable);
    Opaque(payload.data);
    auto* options = xla_ExecutableAndOptionsProto_compile_options(executable);
    auto* build = options ? xla_CompileOptionsProto_executable_build_options(options) : nullptr;
    int64_t replicas = build ? xla_ExecutableBuildOptionsProto_num_replicas(build) : 0;
    return Digest().Add(payload.size).Add(replicas).value;
  });
}

Job* Coordinates(size_t device) {
  return Asking<tensorflow_tpu_TopologyProto>([device](const auto* topology) {
    Digest digest;
    size_t rank = Items(tensorflow_tpu_TopologyProto_mesh_shape, topology).size;
    auto coordinates = Items(tensorflow_tpu_TopologyProto_device_coordinates, topology);
    for (size_t axis = 0; axis < rank; ++axis) digest.Add(coordinates.data[device * rank + axis]);
    return digest.value;
  });
}

Job* ProcessDevices(int32_t id) {
  return Asking<xla_GlobalTopologyProto>([id](const auto* topology) {
    Digest digest;
    for (auto* process : Items(xla_GlobalTopologyProto_processes, topology)) {
      if (xla_LocalTopologyProto_process_id(process) != id) continue;
      for (auto* device : Items(xla_LocalTopologyProto_devices, process)) {
        digest.Add(xla_DeviceProto_global_device_id(device));
      }
      break;
    }
    return digest.value;
  });
}

Job* Opcodes() {
  return Asking<xla_HloModuleProto>([](const auto* module) {
    Tally tally;
    for (auto* computation : Items(xla_HloModuleProto_computations, module)) {
      for (auto* instruction : Items(xla_HloComputationProto_instructions, computation)) {
        upb_StringView opcode = xla_HloInstructionProto_opcode(instruction);
        tally.Add({opcode.data, opcode.size});
      }
    }
    return tally.Hash();
  });
}

template <class M, class Plain>
Job* Building(const Plain* values) {
  return NewJob<Scope>([values](Scope& scope, Text, Sink sink) {
    scope.Write(Filled(Type<M>::New(scope.arena), *Opaque(values), scope.arena), 0, sink);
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
  std::shared_ptr<upb_Arena> owner(upb_Arena_New(), upb_Arena_Free);
  auto* assignment = xla_DeviceAssignmentProto_parse(encoded.data, encoded.size, owner.get());
  Require(assignment, "upb refuses the assignment");
  return NewJob<Scope>([owner, assignment](Scope& scope, Text input, Sink sink) {
    auto* executable = scope.Parse<xla_ExecutableAndOptionsProto>(input);
    auto* options = xla_ExecutableAndOptionsProto_mutable_compile_options(executable, scope.arena);
    auto* build = xla_CompileOptionsProto_mutable_executable_build_options(options, scope.arena);
    xla_ExecutableBuildOptionsProto_set_device_assignment(build, assignment);
    scope.Write(executable, 0, sink);
    return 0;
  });
}

template <class M>
Job* Rewriting() {
  return NewJob<Scope>([](Scope& scope, Text input, Sink sink) {
    scope.Write(scope.Parse<M>(input), kUpb_EncodeOption_Deterministic, sink);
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

std::string_view Std(upb_StringView text) { return {text.data, text.size}; }

bool ComesFirstInNetwork(const xla_LocalTopologyProto* a, const xla_LocalTopologyProto* b) {
  auto ours = Items(xla_LocalTopologyProto_network_nodes, a);
  auto theirs = Items(xla_LocalTopologyProto_network_nodes, b);
  return std::lexicographical_compare(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                                      [](auto x, auto y) { return Std(x) < Std(y); });
}

Job* Merge(const Text* first, size_t count) {
  return NewJob<Scope>([locals = std::vector(first, first + count)](Scope& scope, Text, Sink sink) {
    auto* global = xla_GlobalTopologyProto_new(scope.arena);
    size_t count = locals.size();
    auto** processes = xla_GlobalTopologyProto_resize_processes(global, count, scope.arena);
    for (size_t i = 0; i < count; ++i) {
      processes[i] = scope.Parse<xla_LocalTopologyProto>(locals[i]);
      Require(!xla_LocalTopologyProto_has_partition_index(processes[i]), "a process sets its partition");
    }
    std::stable_sort(processes, processes + count, ComesFirstInNetwork);
    Placement<xla_DeviceProto> placement;
    for (size_t i = 0; i < count; ++i) {
      size_t size;
      auto** devices = xla_LocalTopologyProto_mutable_devices(processes[i], &size);
      std::string_view host = Std(xla_LocalTopologyProto_boot_id(processes[i]));
      for (size_t j = 0; j < size; ++j) {
        placement.Add(devices[j], host, Std(xla_DeviceProto_fabric_uuid(devices[j])));
      }
    }
    placement.ForEach([](auto* device, int partition, int id) {
      xla_DeviceProto_set_partition_index(device, partition);
      xla_DeviceProto_set_global_device_id(device, id);
    });
    scope.Write(global, 0, sink);
    return 0;
  });
}

}  // namespace

extern "C" const Library upb_library = {
    Parse, Read, DeviceIds, PayloadAndReplicas, Coordinates, ProcessDevices, Opcodes,
    Build, Edit, Canonical, Merge,
};
