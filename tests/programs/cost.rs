//! Opening and checking a program cost in proportion to its file.

use xlawire::check::check;
use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::cpu::CompilationResultProto;
use xlawire::hlo::{HloModuleProto, HloModuleProtoEditor};
use xlawire::program::{Compiled, Programs};
use xlawire_testkit::corpus;

/// Adds every computation again, with its schedule, under new ids and names.
fn add_copy(module: &mut HloModuleProtoEditor<'_>, original: &HloModuleProto<'_>, copy: i64) {
    let renumber = |id| id + copy * 1_000_000;
    for own in original.computations() {
        let mut computation = module.computations_mut().add();
        computation.name(&format!("{}.{copy}c", own.name())).id(renumber(own.id()));
        computation.root_id(own.root_id());
        for own in own.instructions() {
            let mut instruction = computation.instructions_mut().add();
            instruction.copy_from(&own).name(&format!("{}.{copy}c", own.name()));
            instruction.called_computation_ids(own.called_computation_ids().iter().map(renumber));
        }
    }
    let mut schedule = module.schedule_mut();
    for (id, sequence) in original.schedule().unwrap().sequences() {
        schedule.sequences_mut().insert(renumber(id), sequence);
    }
}

/// An executable with so many times its computations, buffers, thunks and objects.
fn enlarged(name: &str, times: i64) -> Vec<u8> {
    let file = corpus::read(name);
    let executable = ExecutableAndOptionsProto::parse(&file).unwrap();
    let cpu = CompilationResultProto::parse(executable.serialized_executable()).unwrap();
    let module = cpu.hlo_module().unwrap().hlo_module().unwrap();
    let payload = cpu.edit(|own| {
        for copy in 1..times {
            add_copy(&mut own.hlo_module_mut().hlo_module_mut(), &module, copy);
        }
    });
    let rest = cpu.edit(|own| _ = own.clear_hlo_module()).unwrap().into_vec();
    let payload = [payload.unwrap().into_vec(), rest.repeat(times as usize - 1)].concat();
    executable.edit(|own| _ = own.serialized_executable(&payload[..])).unwrap().into_vec()
}

/// Gives the number of kernels. Not inlined, so that a profiler can count its instructions.
#[inline(never)]
fn open_and_check(file: &[u8]) -> usize {
    let programs = Programs::open(file).unwrap();
    let program = programs.iter().next().unwrap();
    let Some(Compiled::Cpu(cpu)) = program.compiled() else { panic!() };
    assert_eq!(check(cpu.reflect()), []);
    assert!(program.memory().is_some() && !program.signature().parameters.is_empty());
    program.kernels().len()
}

fn assert_linear(name: &str) {
    let (small, large) = (enlarged(name, 1), enlarged(name, 10));
    assert!(large.len() > 8 * small.len());
    // The first call also builds tables that last.
    let kernels = open_and_check(&small);
    let small = allocation_counter::measure(|| _ = open_and_check(&small));
    let large = allocation_counter::measure(|| assert_eq!(open_and_check(&large), 10 * kernels));
    assert!(large.bytes_total < 12 * small.bytes_total, "{small:?} {large:?}");
}

#[test]
fn ten_times_a_file_allocates_about_ten_times_as_much() {
    assert_linear("executable_mlp.binpb");
}

#[test]
#[ignore = "it takes a minute without optimization"]
fn so_does_ten_times_the_largest() {
    assert_linear("executable_transformer12.binpb");
}
