//! A program with no allocator, whose panic handler calls a function that does not exist. It links
//! only if the optimizer has found that no input can make `parse` panic.

#![no_std]
#![no_main]

use core::hint::black_box;

use xlawire::{compile, cpu, distributed, hlo, tma, tpu, xrt};

#[link(name = "c")]
unsafe extern "C" {
    safe fn parsing_can_panic() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    parsing_can_panic()
}

macro_rules! parse_as_each {
    ($input:expr, $($message:ty),* $(,)?) => {
        [$(black_box(<$message>::parse(black_box($input))).is_ok()),*]
    };
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let unknown_field: &[u8] = b"\xf8\xff\xff\xff\x0f\x05";
    #[cfg(feature = "planted")]
    black_box(black_box(unknown_field)[9]);
    let verdicts = parse_as_each!(
        unknown_field,
        tpu::TopologyProto,
        tpu::TpuHardwareFeature,
        distributed::IntValuesProto,
        distributed::DeviceAttributeProto,
        distributed::DeviceProto,
        distributed::LocalTopologyProto,
        distributed::GlobalTopologyProto,
        xrt::XlaComputationConfig,
        xrt::XlaComputation,
        xrt::XlaAllocation,
        xrt::XlaTupleNode,
        xrt::XrtExecutionConfig,
        tma::TmaDescriptorProto,
        tma::TmaMetadataProto,
        compile::OptionOverrideProto,
        compile::ExecutableBuildOptionsProto,
        compile::CompileOptionsProto,
        compile::ExecutableAndOptionsProto,
        hlo::HloModuleProtoWithConfig,
        cpu::CompilationResultProto,
    );
    verdicts.contains(&false).into()
}
