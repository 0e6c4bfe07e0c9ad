use crate::{OLD_OPTIONS, Scratch, pipe, read, run};

#[test]
fn binary_is_the_bare_message() {
    let bare = run(&["convert", "gpu_ifrt_executable_tma.bin", "--to", "binary"]).bytes();
    assert!(bare == read("gpu_executable_tma.binpb"));
}

#[test]
fn text_and_json_read_back_by_their_extensions() {
    let (name, type_name) = ("global_topology_gpu_3x4.binpb", "-tGlobalTopologyProto");
    let scratch = Scratch::new();
    for (format, file) in [("text", "a.txtpb"), ("text", "a.pbtxt"), ("json", "a.JSON")] {
        let file = scratch.path(file);
        run(&["convert", name, type_name, "--to", format, "-o", &file]).exits(0);
        assert!(run(&["convert", &file, type_name, "--to", "binary"]).bytes() == read(name));
    }
}

#[test]
fn unknown_fields_are_only_dropped_when_asked() {
    let convert = |to, more: &[&str]| {
        run(&[&["convert", OLD_OPTIONS, "-tHloModuleProtoWithConfig", "--to", to], more].concat())
    };
    assert_eq!(convert("binary", &[]).bytes().len(), read(OLD_OPTIONS).len());
    for format in ["text", "json"] {
        convert(format, &[]).fails(1, &["config.debug_options.", "--drop-unknown"]);
        assert!(convert(format, &["--drop-unknown"]).text().contains("computations"));
    }
}

#[test]
fn text_and_json_read_as_people_save_them() {
    for (format, input) in [
        ("text", "\u{feff}# A seed.\r\nrng_seed: 7\r\n"),
        ("json", "\u{feff}{\r\n\"rngSeed\": 7\r\n}\r\n"),
        ("json", "{\"rng_seed\": \"7\"}"),
    ] {
        let args = ["convert", "-", "-tXRTExecutionConfig", "--from", format, "--to", "binary"];
        assert_eq!(pipe(input, &args).bytes(), b"\x20\x07");
    }
}

#[test]
fn an_error_in_text_or_json_has_its_line_and_column() {
    for (format, input, place) in [
        ("text", &b"\n  rng_sead: 7"[..], "line 2, column 3"),
        ("text", b"\n# caf\xe9", "line 2, column 6"),
        ("json", b"{\n\"rngSeed\": }", "line 2, column "),
    ] {
        pipe(input, &["show", "-", "-tXRTExecutionConfig", "--from", format]).fails(1, &[place]);
    }
}
