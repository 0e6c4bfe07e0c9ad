//! The steps that copy or fill buffers, or talk to the host.

use crate::cpu::{BufferAllocationSliceProto, CompilationResultProto, ShapedSliceProto};
use crate::data::ShapeProto;
use crate::hlo::HloModuleProto;
use crate::message;

message! {
    /// The source, the destination and the size of a copy.
    pub struct CopyThunkProto = "xla.gpu.CopyThunkProto" {
        1 source_buffer: ShapedSliceProto,
        2 destination_buffer: ShapedSliceProto,
        3 mem_size: int64,
    }

    /// A step that copies to the host.
    pub struct DeviceToHostCopyThunkProto = "xla.gpu.DeviceToHostCopyThunkProto" {
        1 copy_thunk: CopyThunkProto,
    }

    /// A step that copies from the host.
    pub struct HostToDeviceCopyThunkProto = "xla.gpu.HostToDeviceCopyThunkProto" {
        1 copy_thunk: CopyThunkProto,
    }

    /// A step that copies within the device.
    pub struct DeviceToDeviceCopyThunkProto = "xla.gpu.DeviceToDeviceCopyThunkProto" {
        1 copy_thunk: CopyThunkProto,
    }

    /// A step that fills a buffer with zeros.
    pub struct MemzeroThunkProto = "xla.gpu.MemzeroThunkProto" {
        1 dest_buffer: ShapedSliceProto,
    }

    /// A step that fills a buffer with one 32-bit value.
    pub struct Memset32BitValueThunkProto = "xla.gpu.Memset32BitValueThunkProto" {
        1 dest_buffer: BufferAllocationSliceProto,
        2 value: uint32,
    }

    /// A step that stores the running replica's id.
    pub struct ReplicaIdThunkProto = "xla.gpu.ReplicaIdThunkProto" {
        1 dest_buffer: BufferAllocationSliceProto,
    }

    /// A step that stores the running partition's id.
    pub struct PartitionIdThunkProto = "xla.gpu.PartitionIdThunkProto" {
        1 dest_buffer: BufferAllocationSliceProto,
    }

    /// A step that stores a random seed.
    pub struct RngSeedThunkProto = "xla.gpu.RngSeedThunkProto" {
        1 dest_buffer: BufferAllocationSliceProto,
    }

    /// A step that reads the random generator's state and advances it.
    pub struct RngGetAndUpdateStateThunkProto = "xla.gpu.RngGetAndUpdateStateThunkProto" {
        1 dest_buffer: BufferAllocationSliceProto,
        2 delta: int64,
    }

    /// A step that takes values from the host's infeed queue.
    pub struct InfeedThunkProto = "xla.gpu.InfeedThunkProto" {
        1 dest_slices: repeated ShapedSliceProto,
    }

    /// A step that puts values on the host's outfeed queue.
    pub struct OutfeedThunkProto = "xla.gpu.OutfeedThunkProto" {
        1 source_slices: repeated ShapedSliceProto,
    }

    /// A step that starts sending to the host.
    pub struct HostSendThunkProto = "xla.gpu.HostSendThunkProto" {
        1 shape: ShapeProto,
        2 buffer: BufferAllocationSliceProto,
        3 channel_id: int64,
        4 frontend_attrs: map<string, string>,
        5 device_constraint: optional int64,
        6 async_events_unique_id: uint64 [retired = "0.12.0"],
    }

    /// A step that waits for a send to the host.
    pub struct HostSendDoneThunkProto = "xla.gpu.HostSendDoneThunkProto" {
        1 channel_id: int64,
        2 device_constraint: optional int64,
        3 async_events_unique_id: uint64 [retired = "0.12.0"],
        4 buffer: ShapedSliceProto,
    }

    /// A step that starts receiving from the host.
    pub struct HostRecvThunkProto = "xla.gpu.HostRecvThunkProto" {
        1 shape: ShapeProto,
        2 buffer: BufferAllocationSliceProto,
        3 channel_id: int64,
        4 frontend_attrs: map<string, string>,
        5 device_constraint: optional int64,
        6 async_events_unique_id: uint64 [retired = "0.12.0"],
    }

    /// A step that waits for a value from the host.
    pub struct HostRecvDoneThunkProto = "xla.gpu.HostRecvDoneThunkProto" {
        1 channel_id: int64,
        2 device_constraint: optional int64,
        3 async_events_unique_id: uint64 [retired = "0.12.0"],
        4 buffer: ShapedSliceProto,
    }

    /// A step that starts a computation on the host.
    pub struct HostExecuteStartThunkProto = "xla.gpu.HostExecuteStartThunkProto" {
        1 executable_proto: HostOffloadingExecutableProto,
        2 args: repeated ShapedSliceProto,
        3 results: repeated ShapedSliceProto,
        4 async_events_unique_id: uint64,
    }

    /// A step that waits for a computation on the host.
    pub struct HostExecuteDoneThunkProto = "xla.gpu.HostExecuteDoneThunkProto" {
        1 async_events_unique_id: uint64,
        2 results: repeated ShapedSliceProto,
    }

    /// A computation that runs on the host.
    pub struct HostOffloadingExecutableProto = "xla.HostOffloadingExecutableProto" {
        1 hlo_module: HloModuleProto,
        2 executable_type: enum host_offloading_executable_proto::ExecutableType,
        3 aot_compilation_result: CompilationResultProto,
    } nested {
        /// The runtimes for such a computation.
        pub enum ExecutableType = "xla.HostOffloadingExecutableProto.ExecutableType" {
            EXECUTABLE_TYPE_INVALID = 0,
            EXECUTABLE_TYPE_PJRT = 1,
            EXECUTABLE_TYPE_NANORT = 2,
        }
    }
}
