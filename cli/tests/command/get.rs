use crate::{ENTRY, pipe, read, run};

#[test]
fn a_path_starts_at_the_message_inside_a_container() {
    let path = "compile_options.executable_build_options.num_partitions";
    assert_eq!(run(&["get", "gpu_ifrt_executable_sharded.bin", path]).text(), "8\n");
}

#[test]
fn raw_gives_the_bytes_of_a_payload_or_a_message() {
    let payload = run(&["get", "ifrt_executable_mlp.bin", "serialized_executable", "--raw"]);
    assert!(payload.bytes() == read("cpu_compilation_result_mlp.binpb"));
    let options = run(&["get", "gpu_ifrt_executable_sharded.bin", "compile_options", "--raw"]);
    assert!(options.bytes() == read("gpu_compile_options_sharded.binpb"));
    run(&["get", ENTRY, "compile_options.profile_version", "--raw"]).fails(2, &["raw bytes"]);
}

#[test]
fn a_path_goes_on_into_a_cpu_payload() {
    let name = "serialized_executable.hlo_module.hlo_module.name";
    assert_eq!(run(&["get", ENTRY, name, "--payload", "cpu"]).text(), "\"jit_mlp_loss\"\n");
    assert_eq!(run(&["get", ENTRY, name]).text(), "\"jit_mlp_loss\"\n");
}

#[test]
fn of_two_payloads_only_the_last_is_read() {
    let twice = [read("executable_mlp.binpb"), b"\x0a\x03\x1a\x01f".to_vec()].concat();
    let args =
        ["get", "-", "serialized_executable", "--payload=cpu", "-tExecutableAndOptionsProto"];
    assert_eq!(pipe(twice, &args).text(), "entry_function_name: \"f\"\n");
}

#[test]
fn what_is_absent_differs_from_what_is_misspelt() {
    run(&["get", ENTRY, "compile_options.target_config"]).fails(1, &["is not set"]);
    run(&["get", ENTRY, "compile_options.argument_layouts[99]"]).fails(1, &["[99]"]);
    run(&["get", ENTRY, "compile_optoins"]).fails(2, &["did you mean compile_options"]);
}
