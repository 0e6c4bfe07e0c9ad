//! An executable's payload, and what it was compiled to and for.

use alloc::format;
use alloc::string::{String, ToString};

use crate::file::container::ContainerError;
use crate::file::document::Entered;
use crate::gpu::{GpuTargetConfigProto, GpuTopologyProto};
use crate::ifrt::SerializedXlaExecutableMetadata;
use crate::program::{Compiled, Program};

plain_data! {
    /// An executable's `serialized_executable`.
    pub struct Payload {
        /// Its size.
        pub bytes: usize,
        /// The full name of its program's type, if it is recognized and can be opened.
        pub type_name: Option<String>,
        /// What it holds, if it is a split container.
        pub split: Option<SplitPayload>,
        /// Why it cannot be opened, if it is recognized.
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
        /// How many thunks a program has at the top level.
        pub thunks: usize,
        /// How many kernels those launch, at any depth.
        pub kernels: usize,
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
    pub(super) fn of(bytes: &[u8], entered: Option<Result<&Entered, &ContainerError>>) -> Self {
        let (opened, error) = (entered.and_then(Result::ok), entered.and_then(Result::err));
        let type_name = |opened: &Entered| String::from(opened.kind.program().name());
        let split = opened.filter(|opened| !opened.layers.is_empty());
        Self {
            bytes: bytes.len(),
            type_name: opened.map(type_name),
            split: split.map(|split| SplitPayload {
                type_name: type_name(split),
                bytes: split.program_len,
            }),
            error: error.map(ToString::to_string),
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
    pub(super) fn of(program: &Program<'_>) -> Option<Self> {
        let mut code = Self { kernels: program.kernels().len(), ..Self::default() };
        match program.compiled()? {
            Compiled::Cpu(cpu) => {
                code.object_files = cpu.object_code().count();
                code.object_bytes = cpu.object_code().map(<[u8]>::len).sum();
                code.thunks = cpu.thunk_sequence().unwrap_or_default().thunks().len();
            }
            Compiled::Gpu(gpu) => {
                code.thunks = gpu.thunks().len();
                code.device_code_bytes = gpu.binary().len();
                code.assembly_bytes = gpu.asm_text().len();
            }
        }
        Some(code)
    }
}

impl Target {
    pub(super) fn of(program: &Program<'_>) -> Option<Self> {
        let target = program.target()?;
        let (platform, architecture) = match program.compiled()? {
            Compiled::Cpu(_) if !target.architecture.is_empty() => {
                (target.architecture, String::new())
            }
            _ => (target.platform.into(), target.architecture),
        };
        Some(Self { platform, device: target.device.into(), architecture })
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
