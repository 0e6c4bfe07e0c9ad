//! Each kind of file is recognized by its content, and no other is.

use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::container::Options;
use xlawire::gpu::GpuExecutableProto;
use xlawire::hlo::HloModuleProto;
use xlawire::program::{Compiled, Program, ProgramError, Programs};
use xlawire_testkit::corpus;

use crate::{encode, only, open};

#[test]
fn the_corpus_opens_where_it_holds_a_program() {
    for file in corpus::files() {
        let is_executable = match file.type_name.as_str() {
            "jax-cache-entry" | "ifrt-executable" | "xla.ExecutableAndOptionsProto" => true,
            "xla.cpu.CompilationResultProto" => true,
            "xla.HloModuleProto" | "xla.HloModuleProtoWithConfig" | "xla.HloProto" => false,
            "xla.HloSnapshot" | "xla.HloUnoptimizedSnapshot" => false,
            name if name.contains('.') => {
                assert!(Programs::open(&file.read()).is_err(), "{}", file.name);
                continue;
            }
            _ => continue,
        };
        let bytes = file.read();
        let programs =
            Programs::open(&bytes).unwrap_or_else(|error| panic!("{}: {error}", file.name));
        let program = programs.iter().next().unwrap();
        assert!(!program.signature().outputs.is_empty(), "{}", file.name);
        let platform = if file.name.starts_with("gpu") { "CUDA" } else { "CPU" };
        let target = program.target().map(|target| target.platform);
        assert_eq!(target, is_executable.then_some(platform), "{}", file.name);
    }
}

#[test]
fn dumps_open_in_every_framing() {
    for ending in [
        "cpu_after_optimizations.hlo.pb.gz",
        "cpu_after_optimizations.riegeli",
        "hlo_unoptimized_snapshot.pb",
    ] {
        assert_eq!(open(&format!("dump/module_0000.jit_f.{ending}")).module().name(), "jit_f");
    }
}

#[test]
fn a_pickle_gives_the_program_of_its_release() {
    for release in ["0.4.34", "0.12.2"] {
        let [pickled, cached] =
            ["step.pkl", "step-cache"].map(|file| open(&format!("releases/{release}/{file}")));
        assert_eq!((pickled.module().name(), pickled.memory()), ("jit_step", cached.memory()));
    }
}

#[test]
fn a_profile_lends_its_modules() {
    let file = corpus::read("releases/0.12.2/host.xplane.pb");
    let programs = Programs::open(&file).unwrap();
    let names =
        std::collections::BTreeSet::from_iter(programs.iter().map(|own| own.module().name()));
    assert_eq!(names, ["jit_forward", "jit_total"].into());
    for program in programs.iter() {
        assert!(file.as_ptr_range().contains(&program.module().name().as_ptr()));
    }
}

#[test]
fn an_uncompressed_executable_lends_its_code() {
    let file = corpus::read("ifrt_executable_mlp.bin");
    let programs = Programs::open(&file).unwrap();
    let code = programs.iter().next().unwrap().kernels()[0].code.unwrap();
    assert!(file.as_ptr_range().contains(&code.as_bytes().as_ptr()));
}

/// Constructed: the first four fields, with no container around them.
#[test]
fn an_early_gpu_payload_gives_its_module_and_memory() {
    let current = open("gpu_ifrt_executable_add.bin");
    let Some(Compiled::Gpu(gpu)) = current.compiled() else { panic!() };
    let early = GpuExecutableProto::build(|early| {
        early.hlo_module_with_config(gpu.hlo_module_with_config().unwrap());
        early.buffer_assignment(gpu.buffer_assignment().unwrap());
        early.asm_text(".version 8.0\n.target sm_90\n").binary(&b"\x7fELF"[..]);
    });
    let payload = early.unwrap().into_vec();
    let executable = ExecutableAndOptionsProto::build(|executable| {
        executable.serialized_executable(&payload[..]);
    });
    let early = only(executable.unwrap().into_vec());
    assert_eq!((early.module(), early.memory()), (current.module(), current.memory()));
    assert_eq!(early.target().unwrap().platform, "GPU");
}

#[test]
fn errors_name_their_cause() {
    let error = Programs::open(&corpus::read("hostile/gpu-bad-hlo.bin")).unwrap_err().to_string();
    assert!(error.contains("GpuExecutableProto, in hlo_module_with_config"), "{error}");
    assert_eq!(Programs::open(b"").unwrap_err(), ProgramError::NoProgram);
    let options = Options::default().with_message_type(ExecutableAndOptionsProto::DESCRIPTOR);
    let error = Programs::open_with(b"\x0a\x02\xff\xff", options).unwrap_err();
    assert_eq!(error, ProgramError::UnknownPayload);
}

#[test]
fn tuples_are_flattened() {
    let array = "tuple_shapes { element_type: F32 }";
    let tuple = format!(
        "element_type: TUPLE {array} tuple_shapes {{ element_type: TUPLE {array} {array} }}"
    );
    let device = |id| format!("tuple_shardings {{ type: MAXIMAL tile_assignment_devices: {id} }}");
    let text = format!(
        "host_program_shape {{ parameters {{ {tuple} }} result {{ {tuple} }} }}
         spmd_parameters_shardings {{ type: TUPLE {} }}
         spmd_output_sharding {{}}
         input_output_alias {{ entries {{ output_shape_index: [1, 0] parameter_shape_index: [1, 1] }} }}
         buffer_donor {{ entries {{ parameter_shape_index: 0 }} entries {{ parameter_number: 9 }} }}",
        [4, 5, 6].map(device).concat()
    );
    let module = HloModuleProto::parse(encode(HloModuleProto::DESCRIPTOR, &text)).unwrap();
    let signature = Program::from(module).signature();
    let parameters = signature.parameters.into_iter().map(|own| {
        format!(
            "{:?} {} {} {:?}",
            own.index,
            own.sharding.unwrap(),
            own.is_donated,
            own.aliased_output
        )
    });
    let expected = [
        "[0] {maximal device=4} true None",
        "[1, 0] {maximal device=5} false None",
        "[1, 1] {maximal device=6} true Some(1)",
    ];
    assert_eq!(Vec::from_iter(parameters), expected);
    let outputs =
        signature.outputs.iter().map(|own| (own.sharding.is_some(), own.aliased_parameter));
    assert_eq!(Vec::from_iter(outputs), [(true, None), (true, Some(2)), (true, None)]);
}
