//! Where `-o` writes.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::{ENTRY, Run, Scratch, command, read, run};

fn convert_to(output: &str) -> Command {
    command(&["convert", ENTRY, "--to", "text", "-o", output])
}

fn mode(path: &str) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_dangling_link_gets_an_ordinary_file_behind_it() {
    let scratch = Scratch::new();
    let (link, ordinary) = (scratch.path("link"), scratch.file("ordinary", ""));
    symlink("target", &link).unwrap();
    Run(convert_to(&link).output().unwrap()).exits(0);
    assert!(fs::symlink_metadata(&link).unwrap().is_symlink());
    assert_eq!(mode(&scratch.path("target")), mode(&ordinary));

    symlink("circle", scratch.path("circle")).unwrap();
    Run(convert_to(&scratch.path("circle")).output().unwrap()).fails(2, &["links"]);
}

#[test]
fn a_file_that_is_open_for_appending_is_appended_to() {
    let expected =
        [b"earlier\n".to_vec(), run(&["convert", ENTRY, "--to", "text"]).bytes()].concat();
    for name in ["/dev/stdout", "/dev/fd/1", "/dev/stderr"] {
        let scratch = Scratch::new();
        let log = scratch.file("log", "earlier\n");
        let open = || File::options().append(true).open(&log).unwrap();
        assert!(convert_to(name).stdout(open()).stderr(open()).status().unwrap().success());
        assert!(fs::read(&log).unwrap() == expected, "{name}");
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let scratch = Scratch::new();
    let file = scratch.file("entry", read(ENTRY));
    fs::set_permissions(&file, Permissions::from_mode(0o444)).unwrap();
    run(&["set", &file, "compile_options.profile_version=7", "-o", &file]).fails(2, &["read-only"]);
    assert!(fs::read(&file).unwrap() == read(ENTRY));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_the_old_file_and_no_other() {
    for (name, number) in [("-INT", 2), ("-TERM", 15)] {
        let (inputs, outputs) = (Scratch::new(), Scratch::new());
        // A literal of 16 million elements.
        let input =
            inputs.file("literal", [&b"\x2a\x80\x80\x80\x08"[..], &vec![1; 1 << 24]].concat());
        let output = outputs.file("out", "old");
        let args = ["convert", &input, "-tLiteralProto", "--to", "text", "-o", &output];
        let mut child = command(&args).spawn().unwrap();
        let descriptors = format!("/proc/{}/fd", child.id());
        let is_temporary = |entry: fs::DirEntry| {
            fs::read_link(entry.path())
                .is_ok_and(|file| file.parent() == Some(outputs.0.path()) && !file.ends_with("out"))
        };
        while !fs::read_dir(&descriptors).unwrap().flatten().any(is_temporary) {
            assert_eq!(child.try_wait().unwrap(), None);
        }
        Command::new("sh").args(["-c", &format!("kill {name} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(fs::read_dir(outputs.path("")).unwrap().count(), 1);
        assert_eq!(fs::read(&output).unwrap(), b"old");
    }
}
