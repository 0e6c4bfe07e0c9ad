//! Knowing a file by its name or its content, and hints that work.

use crate::{Scratch, assert_says, pipe, read, run};

const DUMP: &str = "releases/0.12.2/step.hlo.pb";

#[test]
fn a_file_is_known_by_its_name_or_its_comment() {
    let (scratch, module) = (Scratch::new(), run(&["get", DUMP, "hlo_module", "--raw"]).bytes());
    let snapshot = run(&["convert", crate::SNAPSHOT, "--to=text"]).bytes();
    let commented = b"\xef\xbb\xbf# proto-file: xla.proto\r\n# proto-message: xla.DebugOptions\r\nxla_dump_to: 'a'";
    for (name, content, type_name) in [
        ("a.hlo_proto.pb", read(DUMP), "xla.HloProto"),
        ("a.hlo_module.pb", module.clone(), "xla.HloModuleProto"),
        ("model.hlo.pb", module, "xla.HloModuleProto"),
        (
            "a.hlo_snapshot.pb",
            read("dump/module_0000.jit_f.snapshot.-1220660209.pb"),
            "xla.HloSnapshot",
        ),
        ("a.hlo_unoptimized_snapshot.txt", snapshot, "xla.HloUnoptimizedSnapshot"),
        ("a.xplane.pb", read("releases/0.12.2/host.xplane.pb"), "tensorflow.profiler.XSpace"),
        ("autotune_results.pbtxt", b"version: 3".into(), "xla.AutotuneResults"),
        ("a.debug_options", b"goo.gle/debugproto  \nxla_dump_to: 'a'".into(), "xla.DebugOptions"),
        ("a.prototxt", commented.into(), "xla.DebugOptions"),
        ("flags", commented.into(), "xla.DebugOptions"),
    ] {
        scratch.file(name, content);
        assert_says(
            &run(&["check", &scratch.path("")]).text(),
            &[&format!("{name}: {type_name}\n")],
        );
    }
}

#[test]
fn a_file_that_holds_no_message_is_named_for_what_it_is() {
    for (content, kind) in [
        (read("releases/0.12.2/step.hlo.txt"), "HLO text"),
        (b"module @jit_f {}".into(), "MLIR text"),
        (b"\x28\0\0\0\0\0\x22\0ML\xefR\x0dStableHLO".into(), "jax.export"),
        (b"\x80\x04K\x07.".into(), "a pickle with no executable"),
    ] {
        for named in [&[][..], &["-tHloProto"]] {
            let said = pipe(&content, &[&["show", "-"], named].concat()).exits(2).0.stderr;
            let said = String::from_utf8(said).unwrap();
            assert!(said.contains(kind) && !said.contains("--type"), "{said}");
        }
    }
}

#[test]
fn text_that_is_read_as_binary_gets_the_option_that_reads_it() {
    for format in ["text", "json"] {
        let (text, from) =
            (run(&["convert", DUMP, "--to", format]).bytes(), format!("--from {format}"));
        pipe(&text, &["show", "-", "-tHloProto"]).fails(2, &[&from]);
        pipe(&text, &["show", "-"]).fails(2, &[&from, "likely: xla.HloProto"]);
    }
    let later = "xla_dump_to: 'a' xla_dump_hlo_as_text: true xla_later: 1";
    pipe(later, &["show", "-"]).fails(2, &["--from text", "likely: xla.DebugOptions"]);
}

#[test]
fn the_first_likely_type_is_the_right_one() {
    let extended = |name| [read(name), b"\xc0\x3e\x07\xc8\x3e\x07".into()].concat();
    for (content, type_name) in [
        (read("releases/0.12.2/host.xplane.pb"), "tensorflow.profiler.XSpace"),
        (read("releases/0.5.3/origin.binpb"), "xla.HloModuleProto"),
        (extended("compile_options_default.binpb"), "xla.CompileOptionsProto"),
        (extended(DUMP), "xla.HloProto"),
    ] {
        pipe(content, &["show", "-"]).fails(2, &[&format!("likely: {type_name}")]);
    }
}
