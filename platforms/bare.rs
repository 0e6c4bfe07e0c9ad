//! A program with no allocator, whose panic handler calls a function that does not exist. It links
//! only if the optimizer has found that no input can make `parse` panic. It then parses nesting up
//! to the limit and past it, and is run on a stack of 64 KiB.

#![no_std]
#![no_main]

use core::hint::black_box;

use xlawire::{ErrorKind, MAX_DEPTH, compile, cpu, data, distributed, hlo, tma, tpu, xrt};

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
    (verdicts.contains(&false) || !nests_to_the_limit()).into()
}

/// Tries messages with straight code and with the table loop, groups, and the search for an error.
fn nests_to_the_limit() -> bool {
    [MAX_DEPTH, MAX_DEPTH + 1].into_iter().all(|depth| {
        let mut buffer = [0; 512];
        let mut groups = [0x4b; 2 * MAX_DEPTH + 2];
        groups.iter_mut().skip(depth).for_each(|tag| *tag = 0x4c);
        let errors = [
            xrt::XlaTupleNode::parse(nested(&mut buffer, 3, depth)).err(),
            data::LiteralProto::parse(nested(&mut buffer, 10, depth)).err(),
            xrt::XlaTupleNode::parse(groups.get(..2 * depth).unwrap_or_default()).err(),
        ];
        let expected = (depth > MAX_DEPTH).then_some(ErrorKind::TooDeep);
        errors.iter().all(|error| error.map(|error| error.kind()) == expected)
    })
}

/// A chain of messages, each in this field of the one before.
fn nested(buffer: &mut [u8], field: u8, depth: usize) -> &[u8] {
    for (head, below) in buffer.as_chunks_mut().0.iter_mut().zip((0..depth).rev()) {
        let len = 3 * below;
        *head = [field << 3 | 2, len as u8 | 0x80, (len >> 7) as u8];
    }
    buffer.get(..3 * depth).unwrap_or_default()
}
