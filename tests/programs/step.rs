//! One training step, as six releases compiled it. `step.json` has JAX's answers.

use serde_json::{Value, json};
use xlawire::program::{Code, Program};
use xlawire::sharding::Placement;
use xlawire_testkit::corpus;

use crate::{RELEASES, open};

fn each_step(check: impl Fn(&Program<'_>, &Value, &str)) {
    for release in RELEASES {
        let answers = corpus::read(&format!("releases/{release}/step.json"));
        let answers = serde_json::from_slice(&answers).unwrap();
        for file in ["step-cache", "step.hlo.pb"] {
            let name = format!("releases/{release}/{file}");
            check(&open(&name), &answers, &name);
        }
    }
}

#[test]
fn memory_is_what_jax_reports() {
    each_step(|program, answers, name| {
        let own = program.memory().unwrap();
        let own = json!({"argument": own.argument, "output": own.output, "alias": own.alias, "temp": own.temp});
        assert_eq!(own, answers["bytes"], "{name}");
    });
}

#[test]
fn parameters_have_the_slices_that_jax_reports() {
    each_step(|program, answers, name| {
        let parameters = program.signature().parameters;
        let slices = parameters.iter().map(|parameter| {
            let placement = parameter.sharding.as_ref().unwrap().placement().unwrap();
            let Placement::Tiled(tiling) = placement else { panic!("{name}") };
            let parts = parameter.shape.dimensions().iter().zip(tiling.tile_counts());
            let whole = Vec::from_iter(parts.map(|(extent, tiles)| extent * tiles as i64));
            Value::from_iter(tiling.slices(&whole).unwrap().map(|slice| {
                let ranges = slice.ranges.iter().map(|range| json!([range.start, range.end]));
                (slice.device.to_string(), Value::from_iter(ranges))
            }))
        });
        assert_eq!(Value::from_iter(slices), answers["slices"], "{name}");
    });
}

/// As the first line of each `step.hlo.txt` has them.
#[test]
fn the_weights_are_donated_to_the_first_output() {
    each_step(|program, _, name| {
        let signature = program.signature();
        let parameters = signature.parameters.iter().map(|own| {
            format!("{} {} {} {:?}", own.name, own.shape, own.is_donated, own.aliased_output)
        });
        let expected = ["w f32[64,32]{1,0} true Some(0)", "x f32[16,64]{1,0} false None"];
        assert_eq!(Vec::from_iter(parameters), expected, "{name}");

        let outputs = signature.outputs.iter().map(|own| {
            let placement = own.sharding.as_ref().unwrap().placement().unwrap();
            let is_tiled = matches!(placement, Placement::Tiled(_));
            format!("{:?} {} {is_tiled} {:?}", own.index, own.shape, own.aliased_parameter)
        });
        let expected = ["[0] f32[64,32]{1,0} true Some(0)", "[1] f32[] false None"];
        assert_eq!(Vec::from_iter(outputs), expected, "{name}");
    });
}

#[test]
fn each_kernel_has_an_object_file_that_names_it() {
    for release in &RELEASES[1..] {
        let program = open(&format!("releases/{release}/step-cache"));
        assert_eq!(program.target().unwrap().platform, "CPU");
        assert!(!program.kernels().is_empty(), "{release}");
        for kernel in program.kernels() {
            let Some(Code::Object(object)) = kernel.code else { panic!("{}", kernel.name) };
            let symbol = format!("{}\0", kernel.name);
            assert!(object.windows(symbol.len()).any(|window| window == symbol.as_bytes()));
        }
    }
}
