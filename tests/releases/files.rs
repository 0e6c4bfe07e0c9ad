//! What real releases wrote.

use std::borrow::Cow;

use xlawire::compile::{CompileOptionsProto, DebugOptions, ExecutableAndOptionsProto};
use xlawire::container::Container;
use xlawire::cpu::CompilationResultProto;
use xlawire::hlo::{HloModuleProto, HloProto};
use xlawire::json::{self, Json};
use xlawire::reflect::{Dynamic, MessageDescriptor};
use xlawire::release::{NOT_UNDERSTOOD, Releases, downgrade, upgrade};
use xlawire::text::{self, Text};
use xlawire::types;
use xlawire_testkit::corpus;

const STEPS: [&str; 6] = ["0.4.34", "0.5.3", "0.6.2", "0.8.2", "0.10.2", "0.12.2"];

fn executable(version: &str) -> Vec<u8> {
    let file = corpus::read(&format!("releases/{version}/step-cache"));
    Container::open(&file).unwrap().message().into()
}

fn payload(version: &str) -> Vec<u8> {
    ExecutableAndOptionsProto::parse(&executable(version)).unwrap().serialized_executable().into()
}

/// Text and JSON refuse unknown fields, so this also shows that there are none.
pub fn assert_converts(descriptor: &'static MessageDescriptor, old: &[u8]) -> String {
    let new = upgrade(descriptor, old);
    assert!(downgrade(descriptor, &new) == old);
    let message = Dynamic::parse(descriptor, &new).unwrap();
    let text = Text::new(message).resolving(types::resolve).export().unwrap();
    let json = Json::new(message).resolving(types::resolve).export().unwrap();
    for parsed in [
        text::Parser::new(descriptor).resolving(types::resolve).parse(&text).unwrap(),
        json::Parser::new(descriptor).resolving(types::resolve).parse(&json).unwrap(),
    ] {
        let again = upgrade(descriptor, &downgrade(descriptor, &parsed)).into_owned();
        assert!(Dynamic::parse(descriptor, &again).unwrap() == message);
    }
    text
}

#[test]
fn every_entry_and_dump_converts_and_comes_back() {
    for version in STEPS {
        assert_converts(ExecutableAndOptionsProto::DESCRIPTOR, &executable(version));
        assert_converts(CompilationResultProto::DESCRIPTOR, &payload(version));
        assert_converts(
            HloProto::DESCRIPTOR,
            &corpus::read(&format!("releases/{version}/step.hlo.pb")),
        );
    }
    for version in &STEPS[2..] {
        let dump = corpus::read(&format!("releases/{version}/step.debug_options"));
        text::Parser::new(DebugOptions::DESCRIPTOR).parse(str::from_utf8(&dump).unwrap()).unwrap();
    }
}

#[test]
fn the_flags_tell_the_release() {
    let check = |version: &str, descriptor, bytes: &[u8]| {
        let range = Releases::of(Dynamic::parse(descriptor, &upgrade(descriptor, bytes)).unwrap());
        let range = range.unwrap();
        println!("{version}: {range}");
        assert!(range.known().any(|known| known == version) && range.known().count() <= 3);
    };
    for version in STEPS {
        check(version, ExecutableAndOptionsProto::DESCRIPTOR, &executable(version));
        check(version, CompilationResultProto::DESCRIPTOR, &payload(version));
    }
    // These lie on either side of each flag whose meaning changed.
    for version in ["0.4.35", "0.4.36", "0.5.0", "0.5.1", "0.9.0", "0.9.1", "0.10.0", "0.11.0"] {
        let options = corpus::read(&format!("releases/{version}/options.binpb"));
        check(version, CompileOptionsProto::DESCRIPTOR, &options);
        let text = assert_converts(CompileOptionsProto::DESCRIPTOR, &options);
        assert!((1..10).all(|value| !text.contains(&format!(": {}\n", NOT_UNDERSTOOD + value))));
    }
}

#[test]
fn command_buffers_are_named_as_0_4_34_named_them() {
    let text = assert_converts(ExecutableAndOptionsProto::DESCRIPTOR, &executable("0.4.34"));
    assert!(
        text.contains("xla_gpu_enable_command_buffer: CUSTOM_CALL") && !text.contains("WHILE\n")
    );
}

#[test]
fn object_files_and_kernel_buffers_are_found() {
    assert_eq!(CompilationResultProto::parse(&payload("0.5.3")).unwrap().object_code().count(), 5);
    for version in &STEPS[1..] {
        let bytes = upgrade(CompilationResultProto::DESCRIPTOR, &payload(version)).into_owned();
        let thunks =
            CompilationResultProto::parse(&bytes).unwrap().thunk_sequence().unwrap().thunks();
        let kernels = thunks.iter().filter_map(|thunk| thunk.kernel_thunk());
        let buffers: Vec<_> = kernels.flat_map(|kernel| kernel.results_buffers()).collect();
        assert!(!buffers.is_empty() && buffers.iter().all(|buffer| buffer.range().size > 0));
    }
}

#[test]
fn origins_of_0_5_3_are_read() {
    let text =
        assert_converts(HloModuleProto::DESCRIPTOR, &corpus::read("releases/0.5.3/origin.binpb"));
    assert!(text.contains("leaves {") && text.contains("instruction_name:"), "{text}");
}

#[test]
fn current_files_are_not_copied() {
    let (executable, payload) = (executable("0.12.2"), payload("0.12.2"));
    assert!(matches!(
        upgrade(ExecutableAndOptionsProto::DESCRIPTOR, &executable),
        Cow::Borrowed(_)
    ));
    assert!(matches!(upgrade(CompilationResultProto::DESCRIPTOR, &payload), Cow::Borrowed(_)));
}

#[test]
fn a_profile_holds_its_modules() {
    let file = corpus::read("releases/0.12.2/host.xplane.pb");
    assert_converts(xlawire::profile::XSpace::DESCRIPTOR, &file);
    let planes = xlawire::profile::XSpace::parse(&file).unwrap().planes();
    let plane = planes.iter().find(|plane| plane.name() == "/host:metadata").unwrap();
    let stats = plane.event_metadata().iter().flat_map(|(_, event)| event.stats());
    let modules =
        stats.filter_map(|stat| HloProto::parse(stat.bytes_value()?).unwrap().hlo_module());
    assert!(modules.map(|module| module.name()).any(|name| name.starts_with("jit_")));
}
