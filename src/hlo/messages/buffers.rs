//! Where a program's values live in memory.

use crate::data::PrimitiveType;
use crate::message;

message! {
    /// Where in memory each value of a program lives.
    pub struct BufferAssignmentProto = "xla.BufferAssignmentProto" {
        1 logical_buffers: repeated LogicalBufferProto,
        2 buffer_aliases: repeated buffer_assignment_proto::BufferAlias,
        3 buffer_allocations: repeated BufferAllocationProto,
        4 heap_simulator_traces: repeated HeapSimulatorTrace,
        5 peak_buffers: repeated buffer_assignment_proto::PeakBuffers,
    } nested {
        /// Another place in the program where a buffer appears.
        pub struct BufferAlias = "xla.BufferAssignmentProto.BufferAlias" {
            1 source_buffer_id: int64,
            2 location: logical_buffer_proto::Location,
        }

        /// The values that are live when an allocation is fullest.
        pub struct PeakBuffers = "xla.BufferAssignmentProto.PeakBuffers" {
            1 index: int64,
            2 logical_buffer_ids: repeated int64,
        }
    }

    /// A value that needs memory.
    pub struct LogicalBufferProto = "xla.LogicalBufferProto" {
        1 id: int64,
        2 size: int64,
        3 defined_at: logical_buffer_proto::Location,
        4 color: int64,
    } nested {
        /// An instruction, and a position within its result.
        pub struct Location = "xla.LogicalBufferProto.Location" {
            2 instruction_name: string,
            3 shape_index: repeated int64,
            4 instruction_id: int64,
        }
    }

    /// One block of memory, and the values that are placed in it.
    pub struct BufferAllocationProto = "xla.BufferAllocationProto" {
        1 index: int64,
        2 size: int64,
        3 is_thread_local: bool,
        5 is_entry_computation_parameter: bool,
        6 parameter_number: int64,
        7 maybe_live_out: bool,
        8 color: int64,
        9 assigned: repeated buffer_allocation_proto::Assigned,
        10 parameter_shape_index: repeated int64,
        11 is_tuple: bool,
        12 is_constant: bool,
        13 is_parameter_aliased_with_output: bool,
        14 is_persistent: bool,
        15 initial_data: bytes,
    } nested {
        /// The range of an allocation that one value takes up.
        pub struct Assigned = "xla.BufferAllocationProto.Assigned" {
            1 logical_buffer_id: int64,
            2 offset: int64,
            3 size: int64,
            4 element_type: enum PrimitiveType,
        }
    }

    /// The order in which buffers are taken and freed as a program runs.
    pub struct HeapSimulatorTrace = "xla.HeapSimulatorTrace" {
        1 events: repeated heap_simulator_trace::Event,
        2 whole_module_simulation: bool,
        3 buffer_allocation_index: int64,
    } nested {
        /// One buffer being taken, freed or shared.
        pub struct Event = "xla.HeapSimulatorTrace.Event" {
            1 kind: enum event::Kind,
            2 buffer_id: int64,
            3 computation_name: string,
            4 instruction_name: string,
            5 share_with_canonical_id: int64,
        } nested {
            /// What happens to a buffer.
            pub enum Kind = "xla.HeapSimulatorTrace.Event.Kind" {
                ALLOC = 0,
                FREE = 1,
                SHARE_WITH = 2,
            }
        }
    }

    /// A program's allocations in each memory space, as `--xla_dump_to` reports them.
    pub struct MemoryUsageReportProto = "xla.MemoryUsageReportProto" {
        1 memory_space_allocation_entries:
            repeated memory_usage_report_proto::AllocationEntryInMemorySpace,
    } nested {
        /// One allocation, and the running total up to it.
        pub struct AllocationEntry = "xla.MemoryUsageReportProto.AllocationEntry" {
            1 index: int64,
            2 size: int64,
            3 cumulative_size: int64,
            4 cumulative_percentage: double,
            5 defining_positions: repeated string,
            6 hlo_text: string,
        }

        /// The allocations in one memory space.
        pub struct AllocationEntryInMemorySpace =
            "xla.MemoryUsageReportProto.AllocationEntryInMemorySpace"
        {
            1 total_bytes: int64,
            2 memory_space_color: optional int32,
            3 allocation_entries: repeated AllocationEntry,
        }
    }
}
