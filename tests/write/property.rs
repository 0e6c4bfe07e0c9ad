//! Random builds and edits, made both through xlawire's typed editors and to prost-reflect's
//! dynamic messages.

use xlawire::Writer;
use xlawire_testkit::edit::{Change, Edit};
use xlawire_testkit::prost_reflect::MessageDescriptor;
use xlawire_testkit::typed::{self, Job, MessageType, Route};
use xlawire_testkit::{Random, assert_same, corpus, oracle, wire};

const DEPTH: u32 = 4;

/// Edits `input` at random, or builds a message if there is none, and checks the result.
///
/// The writer is shared among cases, so that anything it kept from an earlier one would show.
fn check(
    writer: &mut Writer,
    message: &MessageType,
    input: Option<&[u8]>,
    random: &mut Random,
    case: &str,
) -> Vec<u8> {
    let schema = oracle::descriptor(message.name());
    let before = input.unwrap_or_default();
    let mut model = oracle::decode(&schema, before);
    let edits = random.edits(&mut model, DEPTH);
    let job = if input.is_some() { Job::Edit(&edits) } else { Job::Build(&edits) };

    let mut after = Vec::new();
    message.write_with(writer, before, job, &mut |chunk| after.extend_from_slice(chunk)).unwrap();
    assert_same(oracle::events(&oracle::decode(&schema, &after)), oracle::events(&model), case);
    assert_same(message.events(&after, Route::Plain), oracle::events(&model), case);
    assert_untouched_kept(&schema, before, &after, &edits.iter().collect::<Vec<_>>(), case);
    after
}

/// The records that no edit concerns are in `after` as in `before`: byte for byte and in order.
/// The same goes within each singular message that was only ever edited in place.
fn assert_untouched_kept(
    schema: &MessageDescriptor,
    before: &[u8],
    after: &[u8],
    edits: &[&Edit],
    case: &str,
) {
    let mut changes = Vec::new();
    for edit in edits {
        let Edit::Field(number, change) = edit else { return };
        match schema.get_field(*number).unwrap().containing_oneof() {
            Some(oneof) => changes.extend(oneof.fields().map(|member| (member.number(), None))),
            None => changes.push((*number, Some(change))),
        }
    }
    let changes_to =
        |number| changes.iter().filter(move |(own, _)| *own == number).map(|(_, change)| change);
    let [before, after] = [before, after].map(wire::records);

    let [was, is] = [&before, &after].map(|records| {
        records
            .iter()
            .filter(|record| changes_to(record.number).next().is_none())
            .collect::<Vec<_>>()
    });
    assert_eq!(is, was, "{case}: untouched records of {}", schema.name());

    for &(number, _) in &changes {
        let inner = changes_to(number).map(|change| match change {
            Some(Change::Child(edits)) => Some(edits),
            _ => None,
        });
        let Some(inner) = inner.collect::<Option<Vec<_>>>() else { continue };
        let [was, is] = [&before, &after].map(|records| {
            let parts = records.iter().filter(|record| record.number == number);
            parts.map(|record| record.payload).collect::<Vec<_>>().concat()
        });
        let kind = schema.get_field(number).unwrap().kind();
        let inner: Vec<_> = inner.into_iter().flatten().collect();
        assert_untouched_kept(kind.as_message().unwrap(), &was, &is, &inner, case);
    }
}

/// For each seed: a build, an edit of what was built, and an edit of an oddly spelled message.
fn check_type(writer: &mut Writer, message: &MessageType, seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let (random, case) =
            (&mut Random::new(seed), format!("{} with seed {seed}", message.name()));
        let built = check(writer, message, None, random, &format!("build of {case}"));
        check(writer, message, Some(&built), random, &format!("edit of built {case}"));
        let input = random.message(&oracle::descriptor(message.name()), DEPTH);
        check(writer, message, Some(&input), random, &format!("edit of {case}"));
    }
}

#[test]
fn every_type() {
    let mut writer = Writer::new();
    for (first_seed, message) in (0..).step_by(8).zip(typed::all()) {
        check_type(&mut writer, message, first_seed..first_seed + 8);
    }
}

#[test]
fn types_with_maps_oneofs_and_recursion() {
    let mut writer = Writer::new();
    for name in [
        "stream_executor.gpu.TmaMetadataProto",
        "xla.AutotuneResult",
        "xla.CompileOptionsProto",
        "xla.DeviceAttributeProto",
        "xla.DeviceProto",
        "xla.ExecutableAndOptionsProto",
        "xla.LiteralProto",
        "xla.ShapeProto",
    ] {
        check_type(&mut writer, typed::named(name), 0..250);
    }
}

#[test]
fn small_files_of_the_corpus() {
    let mut writer = Writer::new();
    for file in corpus::messages().iter().filter(|file| file.size.is_some_and(|size| size < 12_000))
    {
        let (input, message) = (file.read(), typed::named(&file.type_name));
        for seed in 0..10 {
            let case = format!("{} with seed {seed}", file.name);
            check(&mut writer, message, Some(&input), &mut Random::new(seed), &case);
        }
    }
}
