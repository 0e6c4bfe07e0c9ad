//! The message declarations.

use crate::compile::DebugOptions;
use crate::data::{LiteralProto, ProgramShapeProto};
use crate::hlo::HloSnapshot;
use crate::message;
use crate::tensorflow::HostComputeMetadata;

message! {
    /// A program for XRT to compile.
    pub struct XlaComputation = "xrt.XLAComputation" {
        /// Its replication and signature.
        1 config: XlaComputationConfig,
        /// The program itself.
        2 hlo_snapshot: HloSnapshot,
    }

    /// How to compile an XRT computation: its replication and its signature.
    pub struct XlaComputationConfig = "xrt.XLAComputationConfig" {
        /// How many copies of the computation run. 0 means 1.
        1 num_replicas: int32,
        /// How many cores each copy is spread over. 0 means 1.
        2 num_cores_per_replica: int32,
        /// The transfers that the computation makes to and from its host.
        3 host_compute_metadata: HostComputeMetadata,
        /// The signature of the whole computation.
        4 program_shape: ProgramShapeProto,
        /// The signature on each core. May be left out for a single core.
        5 per_core_program_shape: repeated ProgramShapeProto,
        /// The mesh position of each core of each replica.
        6 device_assignment: DeviceAssignment,
        /// Compiler flags.
        7 debug_options: DebugOptions,
        /// Settings with no promise of stability.
        8 experimental: xla_computation_config::Experimental,
    } nested {
        /// Settings of an XRT computation with no promise of stability.
        pub struct Experimental = "xrt.XLAComputationConfig.Experimental" {
            1 stateful_input_indices: repeated experimental::UpdateIndexPair,
        } nested {
            /// A stateful input, and whether the computation updates it.
            pub struct UpdateIndexPair = "xrt.XLAComputationConfig.Experimental.UpdateIndexPair" {
                1 index: int32,
                2 updated: bool,
            }
        }
    }

    /// A value for XRT to place on a device.
    pub struct XlaAllocation = "xrt.XLAAllocation" {
        /// The device that receives it.
        1 device_ordinal: int32,
        /// The value to place.
        2 value: LiteralProto,
    }

    /// A tree that says how to assemble a tuple from input handles.
    ///
    /// A node with any `tuples` is a tuple of them, and any other node is a leaf. So the empty
    /// message is the leaf for input 0, and there is no way to write an empty tuple.
    pub struct XlaTupleNode = "xrt.XLATupleNode" {
        /// The input that a leaf stands for.
        1 input_index: int32,
        /// Whether to free a leaf's input afterwards. Such an input may occur in one leaf only.
        2 release_input_handle: bool,
        /// The elements of a tuple. If there are any, the other two fields are ignored.
        3 tuples: repeated XlaTupleNode,
    }

    /// How to run a compiled XRT computation once.
    pub struct XrtExecutionConfig = "xrt.XRTExecutionConfig" {
        /// The local device to run on.
        1 device_ordinal: int32,
        /// Which of the per-core programs to run.
        2 core_index_in_replica: int32,
        /// Tells concurrent runs apart when they send to or receive from the host.
        3 execution_instance_key: string,
        /// Resets the core's random generator, unless 0.
        4 rng_seed: uint32,
        /// Whether to free the inputs after the run.
        5 release_input_handles: bool,
        /// Whether to free the compiled program after the run.
        6 release_compilation_handle: bool,
        /// Whether a tuple result comes back as one handle for each element.
        7 return_exploded_tuple: bool,
        /// This run's place among the replicas.
        9 common_config: CommonExecutionConfig,
    }

    /// The mesh position of every replica of every core of an XRT computation.
    pub struct DeviceAssignment = "xrt.DeviceAssignment" {
        1 computation_devices: repeated device_assignment::ComputationDevice,
    } nested {
        /// The mesh position of every replica of one core.
        pub struct ComputationDevice = "xrt.DeviceAssignment.ComputationDevice" {
            1 replica_devices: repeated computation_device::DeviceMeshCoordinates,
        } nested {
            /// One position in the TPU mesh.
            pub struct DeviceMeshCoordinates =
                "xrt.DeviceAssignment.ComputationDevice.DeviceMeshCoordinates"
            {
                1 value: repeated int32,
            }
        }
    }

    /// The place of one XRT run among the replicas.
    pub struct CommonExecutionConfig = "xrt.CommonExecutionConfig" {
        1 replica_id: int32,
        2 local_replica_mapping: repeated int32,
        3 run_id: int64,
    }
}
