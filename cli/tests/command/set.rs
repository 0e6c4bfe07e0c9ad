use std::fs;

use crate::{ENTRY, OLD_OPTIONS, SNAPSHOT, Scratch, assert_says, pipe, read, run};

const VERSION: &str = "compile_options.profile_version";

#[test]
fn it_changes_one_path_and_keeps_the_container() {
    let riegeli = "dump/module_0000.jit_f.cpu_after_optimizations.riegeli";
    let gzip = "dump/module_0000.jit_f.cpu_after_optimizations.hlo.pb.gz";
    for (name, path) in [
        (ENTRY, VERSION),
        ("cache_entry_add_zlib.bin", VERSION),
        ("gpu_ifrt_executable_large.bin", VERSION),
        (riegeli, "hlo_module.id"),
        (gzip, "hlo_module.id"),
        (SNAPSHOT, "hlo_module.id"),
        ("dump/module_0000.jit_f/compile_options.textproto", "profile_version"),
    ] {
        let scratch = Scratch::new();
        let copy = scratch.file(name.rsplit('/').next().unwrap(), read(name));
        run(&["set", &copy, &format!("{path}=77"), "-o", &copy]).exits(0);
        let change = format!("{path}: {} -> 77\n", run(&["get", name, path]).text().trim_end());
        assert_eq!(run(&["diff", name, &copy]).exits(1).stdout(), change);
        assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);

        let containers = |file| {
            let summary = run(&["show", file]).text();
            summary.split_once("\nsize").unwrap().0.to_owned()
        };
        assert_eq!(containers(name), containers(&copy));
    }
}

#[test]
fn undoing_a_change_gives_back_every_byte() {
    for (name, type_name, path) in [
        ("gpu_ifrt_executable_large.bin", "ExecutableAndOptionsProto", VERSION),
        (
            OLD_OPTIONS,
            "HloModuleProtoWithConfig",
            "config.debug_options.xla_cpu_prefer_vector_width",
        ),
        (SNAPSHOT, "HloUnoptimizedSnapshot", "hlo_module.id"),
    ] {
        let before = run(&["get", name, path, "-t", type_name]).text();
        let set = |file, value| {
            pipe(file, &["set", "-", &format!("{path}={value}"), "-t", type_name, "-o", "-"])
                .bytes()
        };
        let changed = set(read(name), "77");
        assert!(changed != read(name) && set(changed, &before) == read(name), "{name}");
    }
}

#[test]
fn clearing_comes_before_setting() {
    let key = r#"env_option_overrides["a=b"].int_field=1"#;
    let options = ["compile_options_overrides.binpb", "-tCompileOptionsProto"];
    let args = [&["set"], &options[..], &[key, "--clear", "env_option_overrides", "-o", "-"]];
    let edited = run(&args.concat()).bytes();
    let summary = pipe(edited, &["show", "-", options[1]]).text();
    assert!(summary.ends_with("overrides   a=b = 1\n"), "{summary}");
}

#[test]
fn a_failure_leaves_the_file_as_it_was() {
    let scratch = Scratch::new();
    let copy = scratch.file("entry", read(ENTRY));
    let good = format!("{VERSION}=1");
    run(&["set", &copy, &good, &format!("{VERSION}=x"), "-o", &copy]).fails(2, &["version=x)"]);
    run(&["set", &copy, "pjrt_client_name=gpu", "-o", &copy]).fails(2, &["the shell"]);
    run(&["set", &copy, &good, "-o", &scratch.path("absent/out")]).fails(2, &["absent/out"]);
    run(&["set", &copy, &good, "-o", &scratch.path("out.json")]).fails(2, &["convert"]);
    assert!(fs::read(&copy).unwrap() == read(ENTRY));
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn the_file_is_replaced_whole_with_its_mode_and_behind_its_link() {
    use std::io::Read;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let scratch = Scratch::new();
    let (file, link) = (scratch.file("entry", read(ENTRY)), scratch.path("link"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let mut reader = fs::File::open(&file).unwrap();
    run(&["set", &link, &format!("{VERSION}=7"), "-o", &link]).exits(0);

    let mut seen = Vec::new();
    reader.read_to_end(&mut seen).unwrap();
    assert!(seen == read(ENTRY), "a reader of the old file saw it change");
    assert_says(&run(&["get", &file, VERSION]).text(), &["7"]);
    assert!(fs::symlink_metadata(&link).unwrap().is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn comments_are_kept_or_the_edit_is_refused() {
    let set = |text: &str| {
        pipe(text, &["set", "-", "-tOpMetadata", "--from=text", "source_line=2", "-o-"])
    };
    let header = "# proto-message: xla.OpMetadata\n\n  # Ours.\n";
    let edited = set(&format!("\u{feff}{header}op_name: 'a\\'#b'")).text();
    assert_eq!(edited, format!("{header}op_name: \"a\\'#b\"\nsource_line: 2\n"));
    set("# First.\nop_name: 'a'\nsource_line: 1  # Why.").fails(2, &["comment on line 3"]);
}

#[test]
fn an_entry_that_could_not_be_opened_is_not_written() {
    let args = ["set", ENTRY, "--clear=serialized_executable", "--clear=compile_options", "-o-"];
    run(&args).fails(2, &["unreadable"]);
}
