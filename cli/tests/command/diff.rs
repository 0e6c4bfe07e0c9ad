use crate::{ENTRY, SNAPSHOT, assert_says, pipe, read, run};

#[test]
fn another_container_or_format_is_no_difference() {
    let bare = ["gpu_executable_add.binpb", "-tExecutableAndOptionsProto"];
    assert_eq!(run(&["diff", "gpu_ifrt_executable_add.bin", bare[0], bare[1]]).text(), "");
    let topology = "dump/module_0000.jit_f/topology";
    assert_eq!(
        run(&["diff", &format!("{topology}.pb"), &format!("{topology}.textproto")]).text(),
        ""
    );
}

#[test]
fn an_unknown_field_differs_by_number() {
    let name = "xrt_execution_config.binpb";
    let extended = [read(name), b"\x78\x01".to_vec()].concat();
    let lines = pipe(extended, &["diff", name, "-", "-t", "XRTExecutionConfig"]).exits(1).stdout();
    assert!(lines.starts_with("15: ") && lines.lines().count() == 1, "{lines}");
}

#[test]
fn it_goes_on_into_cpu_payloads() {
    let lines = run(&["diff", ENTRY, "cache_entry_add_zlib.bin"]).exits(1);
    let name = "serialized_executable.hlo_module.hlo_module.name: \"jit_mlp_loss\" -> ";
    assert_says(&lines.stdout(), &[name, "(ifrt).computation_name: "]);
}

#[test]
fn the_arguments_of_snapshots_are_compared() {
    let mut changed = read(SNAPSHOT);
    *changed.last_mut().unwrap() ^= 1;
    let lines = pipe(changed, &["diff", SNAPSHOT, "-", "-t", "HloUnoptimizedSnapshot"]).exits(1);
    assert!(lines.stdout().starts_with("(arguments): "));
}

#[test]
fn two_types_differ_in_that_alone() {
    assert_eq!(
        run(&["diff", ENTRY, SNAPSHOT]).exits(1).stdout(),
        "(type): \"xla.ExecutableAndOptionsProto\" -> \"xla.HloUnoptimizedSnapshot\"\n"
    );
}

#[test]
fn an_invalid_file_is_named() {
    pipe(b"\x0a", &["diff", ENTRY, "-", "-tExecutableAndOptionsProto"])
        .fails(1, &["standard input"]);
}
