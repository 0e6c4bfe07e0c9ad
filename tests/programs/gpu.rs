use xlawire::gpu::GpuExecutableProto;
use xlawire::program::{Code, Compiled, MoveError, Program, Programs};
use xlawire::tma::TmaDescriptorProto;
use xlawire_testkit::corpus;

use crate::{encode, open};

#[test]
fn every_launch_is_found_with_its_code() {
    for release in ["0.10.2", "0.12.2"] {
        let program = open(&format!("releases/{release}/gpu_nested.bin"));
        let Some(Compiled::Gpu(gpu)) = program.compiled() else { panic!() };
        let text = format!("{gpu:#?}");
        let kernels = program.kernels();
        assert_eq!(kernels.len(), text.matches(" cubin").count(), "{release}");
        let outermost = gpu.thunks().iter().filter_map(|thunk| thunk.custom_kernel_thunk());
        assert!(kernels.len() > outermost.count());
        for kernel in kernels {
            let Some(Code::Cubin(cubin)) = kernel.code else { panic!("{}", kernel.name) };
            assert!(cubin.starts_with(b"\x7fELF"));
            assert!(cubin.windows(kernel.name.len()).any(|at| at == kernel.name.as_bytes()));
        }
        let target = program.target().unwrap();
        assert_eq!((target.platform, &target.architecture[..5]), ("CUDA", "sm_90"), "{release}");
        assert!(program.memory().unwrap().argument > 0);
    }
}

#[test]
fn each_kind_of_thunk_that_nests_is_entered() {
    let launch = |name| format!("thunks {{ kernel_thunk {{ kernel_name: '{name}' }} }}");
    let [a, b, c, d, e, f, g, h, i] = ["a", "b", "c", "d", "e", "f", "g", "h", "i"].map(launch);
    let text = format!(
        "asm_text: 'ptx'
         thunks {{ sequential_thunk {{ {a} thunks {{ collective_group_thunk {{ {b} }} }} }} }}
         thunks {{ conditional_thunk {{ branch_thunks {{ {c} }} branch_thunks {{ {d} }} }} }}
         thunks {{ while_thunk {{ condition_thunk_sequence {{ {e} }} body_thunk_sequence {{ {f} }} }} }}
         thunks {{ async_start_thunk {{ thunks {{ {g} }} }} }}
         thunks {{ dynamic_slice_fusion_thunk {{ embedded_thunks {{ {h} }} }} }}
         thunks {{ dynamic_slice_thunk {{ embedded_thunk {{ {i} }} }} }}
         thunks {{ collective_kernel_thunk {{ kernel_name: 'j' cubin: 'elf' }} }}"
    );
    let gpu = GpuExecutableProto::parse(encode(GpuExecutableProto::DESCRIPTOR, &text)).unwrap();
    let kernels = Program::from(gpu).kernels();
    assert_eq!(String::from_iter(kernels.iter().map(|kernel| kernel.name)), "abcdefghij");
    assert_eq!(
        [kernels[0].code, kernels[9].code],
        [Code::Ptx("ptx"), Code::Cubin(b"elf")].map(Some)
    );
}

#[test]
fn a_matmul_has_its_tma_descriptors_once() {
    let kernels = open("gpu_ifrt_executable_tma.bin").kernels();
    let descriptors = kernels.iter().flat_map(|kernel| kernel.tma.arg_index_to_tma_info());
    let extents = |(_, own): (_, TmaDescriptorProto<'_>)| Vec::from_iter(own.global_dims());
    // bf16[512,1024] times bf16[1024,2048], innermost first.
    assert_eq!(Vec::from_iter(descriptors.map(extents)), [[1024, 512], [2048, 1024], [2048, 512]]);
}

#[test]
#[ignore = "it takes 3.4 GB of memory"]
fn an_executable_over_2_gib_opens() {
    let file = corpus::read("hostile/gpu-constants-2.25GiB.bin");
    let programs = Programs::open(&file).unwrap();
    let program = programs.iter().next().unwrap();
    assert_eq!((program.module().name(), program.module().validate()), ("jit_loss", Ok(())));
    let Some(Compiled::Gpu(gpu)) = program.compiled() else { panic!() };
    assert_eq!(gpu.module_name().len(), 768 << 20);
    let devices = program.options().unwrap().build_options().device_assignment().unwrap();
    assert_eq!(programs.move_to(&devices), Err(MoveError::TooLarge));
}
