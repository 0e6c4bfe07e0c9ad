use crate::{ENTRY, assert_says, manifest, pipe, read, run, undeclared, with_unknown_options};

fn show_text(type_name: &str, message: &str) -> String {
    pipe(message, &["show", "-", "--from", "text", "--type", type_name]).text()
}

#[test]
fn everything_in_a_dump_folder_opens_with_no_option() {
    let files = manifest("dump");
    assert_eq!(files.len(), 11);
    for (name, kind) in files {
        let expected = match kind.as_str() {
            "gzip" | "split-container" => "xla.HloProto",
            "unoptimized-snapshot" => "xla.HloUnoptimizedSnapshot",
            kind => kind.trim_start_matches("text:"),
        };
        let summary = run(&["show", &name]).text();
        assert_eq!(summary.lines().next().unwrap().trim_start_matches("# "), expected);
    }
}

#[test]
fn every_summary_fits_a_screen() {
    for (name, kind) in manifest(".") {
        let type_name = if kind.contains('.') { &kind } else { "ExecutableAndOptionsProto" };
        let summary = run(&["show", &name, "--type", type_name]).text();
        if !summary.starts_with('#') {
            assert!(summary.lines().count() <= 44, "{summary}");
            assert!(summary.lines().all(|line| line.chars().count() <= 100), "{summary}");
        }
    }
}

#[test]
fn a_mesh_is_a_grid_of_tasks() {
    let topology = "mesh_shape: [3, 2, 1, 2] num_tasks: 2 num_tpu_devices_per_task: 2
        device_coordinates: [0,0,0,0, 2,1,0,0, 1,0,0,1, 2,1,0,1]";
    let summary = show_text("TopologyProto", topology);
    assert_says(&summary, &["3 × 2 × 1 chips", "8 positions", " 0 1 .\n", " . . *\n"]);
}

#[test]
fn an_assignment_has_a_row_for_each_replica() {
    let assignment =
        b"\x08\x02\x10\x03\x1a\x04\x0a\x02\x00\x01\x1a\x04\x0a\x02\x02\x03\x1a\x04\x0a\x02\x04\x05";
    let summary = pipe(assignment, &["show", "-", "-t", "DeviceAssignmentProto"]).text();
    assert_says(&summary, &["replica 0   0   2   4\n", "replica 1   1   3   5\n"]);
}

#[test]
fn a_cluster_is_grouped_by_partition_and_host() {
    let summary =
        run(&["show", "global_topology_gpu_3x4.binpb", "-t", "GlobalTopologyProto"]).text();
    assert_says(&summary, &["2 partitions, 2 hosts, 3 processes, 12 devices", " 0-7 ", " 8-11 "]);
}

#[test]
fn an_executable_shows_its_hlo_where_that_is_known() {
    let gpu = run(&["show", "gpu_ifrt_executable_sharded.bin"]).text();
    assert_says(&gpu, &["split container", "1 replica × 8 partitions", "all-reduce", "sm_90"]);
    assert_says(&run(&["show", ENTRY]).text(), &["opcodes", "jit_mlp_loss"]);
    run(&["show", "gpu_split_add.bin", "--payload", "cpu"]).fails(2, &["for that platform"]);
}

#[test]
fn invalid_and_vast_messages_are_summarized_too() {
    assert_says(&show_text("TopologyProto", "mesh_shape: [1, 1]"), &["rank 2"]);
    let vast = show_text("TopologyProto", "mesh_shape: [2000000, 2000000, 2000000, 1]");
    assert_says(&vast, &["1999999 more planes"]);
    let claimed = "replica_count: 2000000000 computation_count: 2000000000";
    assert_says(&show_text("DeviceAssignmentProto", claimed), &["invalid"]);
}

#[test]
fn another_type_is_abridged_text_format() {
    let literal = ["show", "literal_bf16_128x256.binpb", "-t", "LiteralProto"];
    assert_says(&run(&literal).text(), &["element_type: BF16", "# 64 of 65536 bytes"]);
    assert!(run(&[&literal[..], &["--all"]].concat()).text().len() > 65536);
}

#[test]
fn unknown_fields_are_shown_by_number() {
    let summary =
        pipe(with_unknown_options(), &["show", "-", "-t", "HloModuleProtoWithConfig"]).text();
    assert_says(&summary, &["unknown     config.debug_options.", "19 more"]);
    assert_says(&pipe(b"\xc0\x3e\x07", &["show", "-", "-t", "OpMetadata"]).text(), &["1000: 7"]);
}

#[test]
fn a_split_container_of_an_undeclared_type_opens() {
    assert_says(&pipe(undeclared(), &["show", "-"]).text(), &["acme.Blob", "\n8: \"abc\""]);
}

#[test]
fn text_from_a_message_cannot_reach_the_terminal() {
    let hostile = r#""\033[2J\r\n\342\200\256""#;
    for (type_name, message) in [
        ("HloModuleProto", "name: @ computations { instructions { opcode: @ } }"),
        ("GlobalTopologyProto", "processes { boot_id: @ devices { name: @ } }"),
        ("CompileOptionsProto", "env_option_overrides { key: @ value { string_field: @ } }"),
        ("OpMetadata", "op_name: @"),
    ] {
        let summary = show_text(type_name, &message.replace('@', hostile));
        assert!(summary.contains("[2J") && !summary.contains(['\x1b', '\r', '\u{202e}']));
    }
}

#[test]
fn a_wire_error_has_its_cause_offset_and_path() {
    let mut topology = read("global_topology_gpu_3x4.binpb");
    let offset = topology.windows(6).position(|name| name == b"NVIDIA").unwrap();
    topology[offset] = 0xff;
    let place = format!("a string is not UTF-8 at byte {offset} ");
    pipe(topology, &["show", "-", "-t", "GlobalTopologyProto"])
        .fails(1, &[&place, "processes[0].devices[0].name"]);
}

#[test]
fn memory_and_parameters_are_as_jax_has_them() {
    // `step.json` gives 8212 bytes of outputs, 8192 of which are aliased.
    for name in ["step-cache", "step.pkl", "step.hlo.pb"] {
        let summary = run(&["show", &format!("releases/0.12.2/{name}")]).text();
        assert_says(
            &summary,
            &["8.0 KiB outputs, 8.0 KiB aliased", "w: f32[64,32]{1,0}, donated, {"],
        );
    }
    assert_says(
        &run(&["show", "releases/0.10.2/gpu_nested.bin"]).text(),
        &["target      CUDA", "sm_90"],
    );
}

#[test]
fn a_profile_lists_its_modules() {
    let summary = run(&["show", "releases/0.12.2/host.xplane.pb"]).text();
    assert_says(&summary, &["/host:metadata", "jit_forward, ", "jit_total, "]);
}
