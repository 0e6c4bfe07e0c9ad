//! The message declarations.

use crate::message;

message! {
    /// Where each device of a TPU slice sits in the interconnect mesh.
    pub struct TopologyProto = "tensorflow.tpu.TopologyProto" {
        /// Extent of each axis: x, y, z, core. TensorFlow 1.12 has no z.
        1 mesh_shape: repeated int32,
        /// How many host tasks share the slice.
        2 num_tasks: int32,
        /// How many devices each task drives.
        3 num_tpu_devices_per_task: int32,
        /// Every device's position, flattened in the order task, device, axis.
        4 device_coordinates: repeated int32,
        /// What the chips offer beyond their dense cores.
        5 tpu_hardware_feature: TpuHardwareFeature,
    }

    /// What a TPU generation offers beyond its dense cores.
    pub struct TpuHardwareFeature = "tensorflow.tpu.TPUHardwareFeature" {
        /// Which kind of embedding accelerator the chips have.
        1 embedding_feature: enum tpu_hardware_feature::EmbeddingFeature,
        /// How many embedding accelerators each chip has.
        2 num_embedding_devices_per_chip: int32,
    } nested {
        /// The generations of embedding accelerator.
        pub enum EmbeddingFeature = "tensorflow.tpu.TPUHardwareFeature.EmbeddingFeature" {
            /// The chip has none.
            UNSUPPORTED = 0,
            /// One lookup layer, which must come first in the computation.
            V1 = 1,
            /// Any number of lookup layers, anywhere in the computation.
            V2 = 2,
        }
    }
}
