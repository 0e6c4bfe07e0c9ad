//! Everything in the corpus keeps the rules.

use xlawire::check::check;
use xlawire::compile::CompileOptionsProto;
use xlawire::data::{FloatBits, LiteralProto};
use xlawire::distributed::GlobalTopologyProto;
use xlawire::hlo::HloModuleProto;
use xlawire::reflect::Dynamic;
use xlawire::tma::TmaMetadataProto;
use xlawire::tpu::{TaskDevice, TopologyProto};
use xlawire_testkit::corpus;

#[test]
fn no_file_that_xla_wrote_has_a_violation() {
    let mut violations = Vec::new();
    for file in corpus::messages() {
        let bytes = file.read();
        let message = Dynamic::parse(xlawire::types::find(&file.type_name).unwrap(), &bytes);
        let found = check(message.unwrap()).into_iter().take(5);
        violations.extend(found.map(|violation| format!("{}: {violation}", file.name)));
    }
    // That file was constructed to set every option at once.
    let expected =
        "compile_options_gpu_full.binpb: a portable executable cannot have a device assignment";
    assert_eq!(violations, [expected]);
}

#[test]
fn single_lookups_allocate_nothing() {
    let pod = load!(TopologyProto, "tpu_topology_v5p_16x20x28");
    let options = load!(CompileOptionsProto, "compile_options_overrides");
    let job = load!(GlobalTopologyProto, "global_topology_gpu_8x8");
    let module = load!(HloModuleProto, "hlo_spmd_after");
    let literal = load!(LiteralProto, "literal_bf16_128x256");
    let kernel = load!(TmaMetadataProto, "gpu_tma_triton_matmul");
    let allocations = allocation_counter::measure(|| {
        let device = TaskDevice { task: 100, device: 1 };
        assert_eq!(pod.device_at(pod.coordinates(device).unwrap().unwrap()), Ok(Some(device)));
        assert_eq!(options.assigned_devices().unwrap().count(), 8);
        assert_eq!(options.option("xla_gpu_enable_triton_gemm"), Ok(Some(false)));
        assert!(options.option::<i64>("xla_gpu_enable_triton_gemm").is_err());
        assert_eq!(job.device(63).unwrap().1.attribute("ecc_enabled"), Ok(Some(true)));
        assert_eq!(module.entry_computation().unwrap().root().unwrap().opcode(), "tuple");
        assert_eq!(literal.values::<FloatBits<u16>>().unwrap().count(), 128 * 256);
        assert_eq!(kernel.validate(), Ok(()));
    });
    assert_eq!(allocations.count_total, 0);
}
