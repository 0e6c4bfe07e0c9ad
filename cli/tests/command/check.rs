use crate::{ENTRY, SNAPSHOT, Scratch, assert_says, manifest, pipe, read, run};

#[test]
fn the_corpus_is_valid_but_for_one_constructed_file() {
    for (name, kind) in manifest(".") {
        let type_name = if kind.contains('.') { &kind } else { "ExecutableAndOptionsProto" };
        // It sets every option, even those that exclude each other.
        let is_invalid = name.ends_with("compile_options_gpu_full.binpb");
        let report = run(&["check", &name, "--type", type_name]).exits(is_invalid.into()).stdout();
        assert!(report.starts_with(if is_invalid { "invalid " } else { "ok " }), "{report}");
    }
}

#[test]
fn in_a_folder_the_rest_is_skipped_and_named() {
    let report = run(&["check", "dump"]).text();
    assert_says(&report, &["skipped  dump/manifest.tsv", "11 ok, 0 invalid, 1 skipped"]);
    run(&["check", "dump/manifest.tsv"]).fails(2, &["--type"]);
}

#[test]
fn a_cache_folder_has_no_damaged_entry_skipped() {
    let folder = Scratch::new();
    let entry = read(ENTRY);
    folder.file("good-cache", &entry);
    folder.file("good-atime", b"\x78\x9c\0\0\0\0\0\x18");
    folder.file("cut-cache", &entry[..1000]);
    folder.file("empty-cache", b"");
    folder.file("other.zst", read("wire-vectors.tsv.zst"));
    let report = run(&["check", &folder.path("")]).exits(1).stdout();
    assert_says(
        &report,
        &["cut-cache: bad zstd", "empty-cache: it is", "1 ok, 2 invalid, 2 skipped"],
    );
}

#[test]
fn a_rule_is_reported_with_its_path_inside_a_container() {
    let path = "compile_options.executable_build_options.device_assignment";
    let broken = run(&["set", ENTRY, &format!("{path}.replica_count=2"), "-o", "-"]).bytes();
    assert_says(&pipe(broken, &["check", "-"]).exits(1).stdout(), &["invalid", path]);
}

#[test]
fn the_payload_of_a_gpu_executable_is_verified() {
    let mut executable = read("gpu_executable_add.binpb");
    executable[500] ^= 1;
    let report = pipe(executable, &["check", "-", "-t", "ExecutableAndOptionsProto"]).exits(1);
    assert_says(
        &report.stdout(),
        &["serialized_executable: a chunk's data does not match its hash"],
    );
}

#[test]
fn a_snapshot_must_have_all_its_arguments() {
    let snapshot = read(SNAPSHOT);
    let report = pipe(&snapshot[..800], &["check", "-", "-t", "HloUnoptimizedSnapshot"]).exits(1);
    assert_says(&report.stdout(), &["should take 102 bytes, and 70 follow"]);
}

#[test]
fn a_missing_file_does_not_stop_the_rest() {
    assert_says(&run(&["check", "absent", ENTRY]).exits(2).stdout(), &["1 ok"]);
}
