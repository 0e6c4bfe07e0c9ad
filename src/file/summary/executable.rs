//! An executable's payload, and what it was compiled to and for.

use alloc::format;
use alloc::string::{String, ToString};

use crate::cpu::CompilationResultProto;
use crate::file::container::{Container, ContainerError};
use crate::file::document::GpuProgram;
use crate::gpu::{GpuTargetConfigProto, GpuTopologyProto};
use crate::ifrt::SerializedXlaExecutableMetadata;

plain_data! {
    /// An executable's `serialized_executable`.
    pub struct Payload {
        /// Its size.
        pub bytes: usize,
        /// What it holds, if it is a split container.
        pub split: Option<SplitPayload>,
        /// Why it cannot be opened, if it starts like one.
        pub error: Option<String>,
    }

    /// The message in a payload that is a split container.
    pub struct SplitPayload {
        /// The full name of its type.
        pub type_name: String,
        /// Its size.
        pub bytes: usize,
    }

    /// A program, as IFRT's metadata describes it.
    pub struct IfrtProgram {
        /// The computation's name.
        pub name: String,
        /// How many parameters it has.
        pub parameters: usize,
        /// How many of those are donated.
        pub donated: usize,
        /// How many outputs it has.
        pub outputs: usize,
    }

    /// What a program was compiled to.
    pub struct Code {
        /// How many object files a CPU program has.
        pub object_files: usize,
        /// Their size together.
        pub object_bytes: usize,
        /// How many thunks it has at the top level.
        pub thunks: usize,
        /// The size of a GPU program's own binary, apart from the kernels in its thunks.
        pub device_code_bytes: usize,
        /// The size of its own assembly text.
        pub assembly_bytes: usize,
    }

    /// What a program is compiled for. A part that the file does not give is empty.
    pub struct Target {
        /// A GPU's platform, such as `CUDA`, or a CPU's target triple.
        pub platform: String,
        /// The model of the device.
        pub device: String,
        /// A GPU's architecture, such as `sm_90`.
        pub architecture: String,
    }
}

impl Payload {
    pub(super) fn of(bytes: &[u8], split: Option<&Result<Container<'_>, ContainerError>>) -> Self {
        let describe = |split: &Container<'_>| SplitPayload {
            type_name: split.type_name().unwrap_or_default().into(),
            bytes: split.message().len(),
        };
        Self {
            bytes: bytes.len(),
            split: split.and_then(|split| split.as_ref().ok()).map(describe),
            error: split.and_then(|split| split.as_ref().err()).map(ToString::to_string),
        }
    }
}

impl IfrtProgram {
    pub(super) fn of(metadata: &SerializedXlaExecutableMetadata<'_>) -> Self {
        let parameters = metadata.parameter_specs();
        Self {
            name: metadata.computation_name().into(),
            parameters: parameters.len(),
            donated: parameters.iter().filter(|spec| spec.donated_input()).count(),
            outputs: metadata.output_specs().len(),
        }
    }
}

impl Code {
    pub(super) fn of_cpu(program: &CompilationResultProto<'_>) -> Self {
        let objects = program.object_files();
        Self {
            object_files: objects.len(),
            object_bytes: objects.iter().map(|object| object.contents().len()).sum(),
            thunks: program.thunk_sequence().unwrap_or_default().thunks().len(),
            ..Self::default()
        }
    }

    pub(super) fn of_gpu(program: &GpuProgram<'_>) -> Self {
        let (device_code_bytes, assembly_bytes) =
            (program.binary().len(), program.asm_text().len());
        Self { device_code_bytes, assembly_bytes, ..Self::default() }
    }
}

impl Target {
    pub(super) fn of_cpu(program: &CompilationResultProto<'_>) -> Option<Self> {
        let target = program.target_machine_options()?;
        Some(Self {
            platform: target.triple().into(),
            device: target.cpu().into(),
            ..Self::default()
        })
    }

    pub(super) fn of_gpu(
        topology: Option<GpuTopologyProto<'_>>,
        config: Option<GpuTargetConfigProto<'_>>,
    ) -> Option<Self> {
        let config = config.or_else(|| topology?.gpu_target_config())?;
        let device = config.gpu_device_info().unwrap_or_default();
        let architecture = match device.cuda_compute_capability() {
            Some(cuda) => format!("sm_{}{}", cuda.major(), cuda.minor()),
            None => device.rocm_compute_capability().unwrap_or_default().gcn_arch_name().into(),
        };
        let (platform, device) =
            (config.platform_name().into(), config.device_description_str().into());
        Some(Self { platform, device, architecture })
    }
}
