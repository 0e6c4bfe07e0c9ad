//! Messages that own their bytes.

use std::task::{Context, Poll, Waker};

use xlawire::compile::{CompileOptionsProto, ExecutableAndOptionsProto};
use xlawire::{Bytes, Owned};
use xlawire_testkit::{corpus, wire};

type Executable = Owned<ExecutableAndOptionsProto<'static>>;

#[test]
fn a_payload_and_a_sub_message_share_the_buffer_and_outlive_the_owner() {
    let input = Bytes::from(corpus::read("executable_spmd.binpb"));
    let [payload_record, options_record] = wire::records(&input)[..] else { panic!() };

    let executable = Executable::parse(input.clone()).unwrap();
    assert!(std::ptr::eq(&*executable.to_bytes(), &*input));
    let payload = executable.share(executable.view().serialized_executable());
    let options = executable.share_message(executable.view().compile_options().unwrap());
    drop(executable);

    assert!(std::ptr::eq(&*payload, payload_record.payload));
    assert!(std::ptr::eq(&*options.to_bytes(), options_record.payload));
    assert_eq!(options.view().executable_build_options().unwrap().num_partitions(), 8);
}

#[test]
fn a_split_sub_message_is_shared_whole() {
    let parts =
        ["compile_options_overrides.binpb", "compile_options_sharded.binpb"].map(corpus::read);
    let input =
        [wire::delimited(2, &parts[0]), wire::delimited(1, b"code"), wire::delimited(2, &parts[1])];
    let executable = Executable::parse(input.concat()).unwrap();
    let options = executable.share_message(executable.view().compile_options().unwrap());
    drop(executable);

    let merged = parts.concat();
    assert_eq!(options.view(), CompileOptionsProto::parse(&merged).unwrap());
    assert_eq!(options.to_bytes(), merged);
}

#[test]
fn views_and_owners_cross_threads() {
    let executable = Executable::parse(corpus::read("executable_mlp.binpb")).unwrap();
    let (moved, view) = (executable.clone(), executable.view());
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(view, executable.view()));
        let length = scope.spawn(move || moved.view().serialized_executable().len());
        assert_eq!(length.join().unwrap(), 68_720);
    });
}

#[test]
fn bad_input_gives_the_error_that_a_view_gives() {
    let input = &corpus::read("executable_add.binpb")[..5000];
    let error = ExecutableAndOptionsProto::parse(input).unwrap_err();
    assert_eq!(Executable::parse(input.to_vec()).unwrap_err(), error);
}

#[test]
fn an_owner_is_held_across_await_in_a_future_that_is_sent() {
    async fn payload_len(input: Vec<u8>) -> usize {
        let owned = Owned::<ExecutableAndOptionsProto>::parse(input).unwrap();
        let shared = std::sync::Arc::new(owned.clone());
        let view = shared.view();
        let overrides = view.compile_options().unwrap().env_option_overrides().iter();
        let edited = view.edit(|_| {}).unwrap();
        std::future::ready(()).await;
        assert_eq!((overrides.count(), edited.len()), (0, owned.to_bytes().len()));
        view.serialized_executable().len()
    }
    let future = payload_len(corpus::read("executable_mlp.binpb"));
    let poll = || std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(std::thread::spawn(poll).join().unwrap(), Poll::Ready(68_720));
}
