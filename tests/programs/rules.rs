//! XLA's rules reach the module and the TMA descriptors inside a payload.

use xlawire::check::{RuleError, Violation, check};
use xlawire::program::Compiled;

use crate::{RELEASES, open};

fn violations(name: &str) -> Vec<Violation> {
    let program = open(name);
    let payload = match program.compiled() {
        Some(Compiled::Cpu(cpu)) => cpu.reflect(),
        Some(Compiled::Gpu(gpu)) => gpu.reflect(),
        _ => program.module().reflect(),
    };
    let options = program.options().map(|options| check(options.reflect()));
    [check(payload), options.unwrap_or_default()].concat()
}

#[test]
fn no_program_that_xla_wrote_has_a_violation() {
    let steps = RELEASES.iter().flat_map(|release| {
        ["step-cache", "step.hlo.pb"].map(|file| format!("releases/{release}/{file}"))
    });
    let nested = ["0.10.2", "0.12.2"].map(|release| format!("releases/{release}/gpu_nested.bin"));
    let gpu =
        ["add", "large", "sharded", "tma"].map(|name| format!("gpu_ifrt_executable_{name}.bin"));
    let others =
        ["executable_mlp_jaxlib_0_4_30", "executable_transformer12", "plugin_executable_add"];
    for name in steps.chain(nested).chain(gpu).chain(others.map(|name| format!("{name}.binpb"))) {
        assert_eq!(violations(&name), [], "{name}");
    }
}

#[test]
fn a_damaged_gpu_program_has_both_of_its_violations() {
    let found = violations("hostile/gpu-bad-tma.bin");
    assert!(matches!(found[0].error, RuleError::Hlo(xlawire::hlo::HloError::NoEntry { .. })));
    assert_eq!(found[0].path, "hlo_module_with_config.hlo_module");
    assert!(found[1].to_string().ends_with("the element size is 3, not 1, 2, 4 or 8"), "{found:?}");
}
