use std::fs;

use crate::{ENTRY, Run, SNAPSHOT, Scratch, command, pipe, read, run, with_unknown_options};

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
        pipe(
            with_unknown_options(),
            &[&["convert", "-", "-tHloModuleProtoWithConfig", "--to", to], more].concat(),
        )
    };
    assert_eq!(convert("binary", &[]).bytes().len(), read(crate::OLD_OPTIONS).len() + 100);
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
        pipe(input, &["convert", "-", "-tXRTExecutionConfig", "--to=text", "--from", format])
            .fails(1, &[place]);
    }
}

#[test]
fn a_file_is_not_replaced_by_less_than_it_held() {
    let scratch = Scratch::new();
    for (name, content, format, lost) in [
        ("entry", read(ENTRY), "binary", "container"),
        ("a.hlo_unoptimized_snapshot.pb", read(SNAPSHOT), "binary", "container"),
        ("a.debug_options", b"xla_dump_to: 'a'  # Why.".to_vec(), "text", "comments"),
    ] {
        let (file, alias) = (scratch.file(name, &content), scratch.path(&format!("./{name}")));
        run(&["convert", &file, "--to", format, "-o", &alias]).fails(2, &[lost]);
        assert!(fs::read(&file).unwrap() == content);
    }
    let entry = scratch.path("entry");
    let mut redirected = command(&["convert", "-", "--to", "binary", "-o", &entry]);
    Run(redirected.stdin(fs::File::open(&entry).unwrap()).output().unwrap())
        .fails(2, &["container"]);

    let bare = scratch.file("b.debug_options", "xla_dump_to:'#'");
    run(&["convert", &bare, "--to", "text", "-o", &bare]).exits(0);
    assert_eq!(fs::read_to_string(bare).unwrap(), "xla_dump_to: \"#\"\n");
}

#[test]
fn a_name_that_promises_another_form_is_refused() {
    let scratch = Scratch::new();
    for name in ["x.json", "x.pb", "x.txtpb.gz", "x-cache", "x.riegeli"] {
        run(&["convert", ENTRY, "--to", "text", "-o", &scratch.path(name)])
            .fails(2, &["named like"]);
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 0);
}

#[test]
fn a_cpu_payload_and_a_snapshot_read_back() {
    for (name, type_name, written, read) in [
        (ENTRY, "-tExecutableAndOptionsProto", &["--payload=cpu"][..], &["--payload=cpu"][..]),
        (ENTRY, "-tExecutableAndOptionsProto", &["--payload=cpu"], &[]),
        (ENTRY, "-tExecutableAndOptionsProto", &[], &["--payload=cpu"]),
        (SNAPSHOT, "-tHloUnoptimizedSnapshot", &[], &[]),
    ] {
        let payload = if name == ENTRY { &["--payload=cpu"][..] } else { &[] };
        for format in ["text", "json", "binary"] {
            let text = run(&[&["convert", name, "--to", format], written].concat()).bytes();
            let back =
                [&["convert", "-", type_name, "--from", format, "--to", "binary"], read].concat();
            let binary = pipe(text, &back).bytes();
            pipe(binary, &[&["diff", name, "-", type_name], payload].concat()).exits(0);
        }
    }
}
