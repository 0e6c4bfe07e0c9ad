//! The hardware that a program is compiled for.

use alloc::format;
use alloc::string::String;

use super::{Compiled, Program};
use crate::gpu::cuda_compute_capability_proto::FeatureExtension;
use crate::gpu::{CudaComputeCapabilityProto, GpuExecutableProto};

/// What a program is compiled for. A part that the file does not give is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target<'a> {
    /// `CPU`, `CUDA`, `ROCM` or `SYCL`, or `GPU` if the file does not say which.
    pub platform: &'static str,
    /// A CPU's target triple, or a GPU's architecture, such as `sm_90a` or `gfx942`.
    pub architecture: String,
    /// The model of the processor.
    pub device: &'a str,
}

impl<'a> Program<'a> {
    /// What it is compiled for, if it is an executable.
    pub fn target(&self) -> Option<Target<'a>> {
        Some(match self.compiled.as_ref()? {
            Compiled::Cpu(cpu) => {
                let cpu = cpu.target_machine_options().unwrap_or_default();
                Target { platform: "CPU", architecture: cpu.triple().into(), device: cpu.cpu() }
            }
            Compiled::Gpu(gpu) => self.gpu_target(gpu),
        })
    }

    fn gpu_target(&self, gpu: &GpuExecutableProto<'a>) -> Target<'a> {
        let config = gpu.gpu_topology().and_then(|topology| topology.gpu_target_config());
        let config = config.or_else(|| self.options.as_ref()?.target_config()).unwrap_or_default();
        let device = config.gpu_device_info().unwrap_or_default();
        // Releases before 0.12 store only this.
        let own = gpu.gpu_compute_capability().unwrap_or_default();

        let cuda = own.cuda_compute_capability().or(device.cuda_compute_capability());
        let rocm = own.rocm_compute_capability().or(device.rocm_compute_capability());
        let sycl = own.oneapi_compute_capability().or(device.oneapi_compute_capability());
        let (platform, architecture) = match (cuda, rocm, sycl) {
            (Some(cuda), ..) => ("CUDA", cuda_architecture(&cuda)),
            (_, Some(rocm), _) => ("ROCM", rocm.gcn_arch_name().into()),
            (.., Some(sycl)) => ("SYCL", sycl.architecture().into()),
            _ => ("GPU", String::new()),
        };
        Target { platform, architecture, device: config.device_description_str() }
    }
}

/// The name that NVIDIA's tools use.
fn cuda_architecture(cuda: &CudaComputeCapabilityProto<'_>) -> String {
    let suffix = match cuda.feature_extension() {
        FeatureExtension::ACCELERATED_FEATURES => "a",
        FeatureExtension::FAMILY_COMPATIBLE_FEATURES => "f",
        _ => "",
    };
    format!("sm_{}{}{suffix}", cuda.major(), cuda.minor())
}
