//! What an edit changes, and what it leaves byte for byte.

use std::collections::BTreeMap;

use xlawire::compile::{
    CompileOptionsProto, ExecutableAndOptionsProto, ExecutableBuildOptionsProto,
    OptionOverrideProto,
};
use xlawire::data::{DeviceAssignmentProto, FrontendAttributes};
use xlawire::distributed::{DeviceAttributeProto, LocalTopologyProto};
use xlawire::tpu::TopologyProto;
use xlawire_testkit::corpus;
use xlawire_testkit::typed::{self, Job};
use xlawire_testkit::wire::{self, delimited, integer, packed};

/// `message` with the payload at `path` replaced, given that each step occurs once.
fn replaced(message: &[u8], path: &[u32], payload: &[u8]) -> Vec<u8> {
    let Some((&number, rest)) = path.split_first() else { return payload.to_vec() };
    let rewrite = |record: wire::Record<'_>| match record.number == number {
        true => delimited(number, &replaced(record.payload, rest, payload)),
        false => record.bytes.to_vec(),
    };
    wire::records(message).into_iter().flat_map(rewrite).collect()
}

#[test]
fn an_edit_that_changes_nothing_returns_the_input() {
    for file in corpus::messages() {
        let input = file.read();
        assert!(
            typed::named(&file.type_name).write(&input, Job::Edit(&[])).unwrap() == input,
            "{}",
            file.name
        );
    }
    for vector in corpus::vectors().iter().filter(|vector| vector.canonical.is_some()) {
        let output = typed::named(&vector.type_name).write(&vector.input, Job::Edit(&[])).unwrap();
        assert_eq!(output, vector.input, "{}", vector.name);
    }
}

#[test]
fn opening_fields_without_changing_them_returns_the_input() {
    let mut vectors = corpus::vectors();
    vectors.retain(|vector| {
        vector.type_name == "xla.CompileOptionsProto" && vector.canonical.is_some()
    });
    for vector in vectors {
        let options = CompileOptionsProto::parse(&vector.input).unwrap();
        let edited = options.edit(|e| {
            if let Some(build) = options.executable_build_options() {
                let mut e = e.executable_build_options_mut();
                if build.debug_options().is_some() {
                    e.debug_options_mut();
                }
            }
            for index in 0..options.argument_layouts().len() {
                e.argument_layouts_mut().at(index).dimensions_mut();
            }
            e.env_option_overrides_mut().remove("no such key");
        });
        assert_eq!(edited.unwrap().to_vec(), vector.input, "{}", vector.name);
    }
}

#[test]
fn setting_fields_to_what_they_hold_returns_the_input() {
    for name in ["executable_spmd.binpb", "executable_mlp_jaxlib_0_4_30.binpb"] {
        let input = corpus::read(name);
        let executable = ExecutableAndOptionsProto::parse(&input).unwrap();
        let build = executable.compile_options().unwrap().executable_build_options().unwrap();
        let edited = executable.edit(|e| {
            e.compile_options_mut()
                .executable_build_options_mut()
                .num_partitions(build.num_partitions())
                .device_ordinal(build.device_ordinal())
                .debug_options(build.debug_options().unwrap());
            e.serialized_executable(executable.serialized_executable()).pjrt_client_name("");
        });
        assert!(edited.unwrap().to_vec() == input, "{name}");
    }
}

#[test]
fn a_new_device_assignment_changes_no_other_byte() {
    let assignment = corpus::read("device_assignment_64x8.binpb");
    for name in [
        "executable_spmd.binpb",
        "executable_mlp_jaxlib_0_4_30.binpb",
        "gpu_executable_sharded.binpb",
        "executable_transformer12.binpb",
    ] {
        let input = corpus::read(name);
        let edited = ExecutableAndOptionsProto::parse(&input).unwrap().edit(|e| {
            let assignment = DeviceAssignmentProto::parse(&assignment).unwrap();
            e.compile_options_mut().executable_build_options_mut().device_assignment(assignment);
        });
        assert!(edited.unwrap().to_vec() == replaced(&input, &[2, 3, 9], &assignment), "{name}");
    }
}

#[test]
fn fields_that_only_a_newer_release_knows_survive() {
    let newer_flag = delimited(3, &delimited(3, &integer(1000, 1)));
    let input = [corpus::read("compile_options_sharded.binpb"), newer_flag].concat();
    let unknown = |options: CompileOptionsProto<'_>| -> Vec<Vec<u8>> {
        let debug = options.executable_build_options().unwrap().debug_options().unwrap();
        debug.unknown_fields().map(|field| field.as_bytes().to_vec()).collect()
    };
    let options = CompileOptionsProto::parse(&input).unwrap();
    let edited = options.edit(|e| {
        e.executable_build_options_mut().debug_options_mut().xla_dump_to("dump");
    });
    let (before, after) = (unknown(options), unknown(edited.unwrap().into_owned().view()));
    assert_eq!(before, [integer(1000, 1)]);
    assert_eq!(after, before);
}

#[test]
fn the_records_around_a_field_given_twice_keep_their_spelling() {
    let padded_unknown = b"\x80\x85\x00\x85\x00".to_vec();
    let wrong_wire_type = delimited(2, b"x");
    let kept = [padded_unknown, integer(4, 1), wrong_wire_type, packed(4, [2, 3])];
    let input =
        [&kept[0][..], &integer(2, 7), &kept[1], &kept[2], &integer(2, 9), &kept[3]].concat();

    let topology = TopologyProto::parse(&input).unwrap();
    assert_eq!(topology.edit(|e| _ = e.clear_num_tasks()).unwrap().to_vec(), kept.concat());

    let edited = topology.edit(|e| _ = e.num_tasks(5)).unwrap().to_vec();
    let (new, old): (Vec<_>, Vec<_>) = wire::records(&edited)
        .into_iter()
        .map(|record| record.bytes)
        .partition(|bytes| *bytes == integer(2, 5));
    assert_eq!((new.len(), old.concat()), (1, kept.concat()));
}

#[test]
fn every_part_of_a_split_message_survives_an_edit_within_it() {
    let parts = [
        [integer(4, 2), integer(999, 1)].concat(),
        [integer(4, 3), integer(1, 6), integer(998, 1)].concat(),
    ];
    let input = [delimited(3, &parts[0]), integer(5, 1), delimited(3, &parts[1])].concat();
    let options = CompileOptionsProto::parse(&input).unwrap();
    let edited =
        options.edit(|e| _ = e.executable_build_options_mut().num_replicas(0)).unwrap().to_vec();

    let (build, rest): (Vec<_>, Vec<_>) =
        wire::records(&edited).into_iter().partition(|record| record.number == 3);
    let build: Vec<u8> = build.iter().flat_map(|part| part.payload.to_vec()).collect();
    assert_eq!(build, [integer(999, 1), integer(1, 6), integer(998, 1)].concat());
    assert_eq!(rest, wire::records(&integer(5, 1)));
}

#[test]
fn a_zero_replaces_an_earlier_value() {
    let built = TopologyProto::build(|e| _ = e.num_tasks(4).num_tasks(0)).unwrap();
    assert_eq!(built.to_vec(), b"");
    let edited = TopologyProto::parse(b"\x10\x04").unwrap().edit(|e| _ = e.num_tasks(0));
    assert_eq!(edited.unwrap().into_owned().view().num_tasks(), 0);
}

#[test]
fn zeros_that_mean_something_are_written() {
    let optional = LocalTopologyProto::build(|e| _ = e.process_id(0).partition_index(0));
    assert_eq!(optional.unwrap().to_vec(), b"\x20\x00");
    let negative = ExecutableBuildOptionsProto::build(|e| {
        _ = e.exec_time_optimization_effort(-0.0).memory_fitting_effort(0.0)
    });
    assert_eq!(negative.unwrap().to_vec(), b"\xa5\x01\x00\x00\x00\x80");
    let text = OptionOverrideProto::build(|e| _ = e.int_field(1).string_field(""));
    assert_eq!(text.unwrap().to_vec(), b"\x0a\x00");
    let message = DeviceAttributeProto::build(|e| _ = e.int_values_mut());
    assert_eq!(message.unwrap().to_vec(), b"\x22\x00");
}

#[test]
fn options_with_an_override_are_the_bytes_that_xla_accepts() {
    let options = CompileOptionsProto::build(|e| {
        e.executable_build_options_mut().device_ordinal(-1).num_replicas(1).num_partitions(1);
        e.env_option_overrides_mut().entry("xla_cpu_enable_fast_math").bool_field(false);
    });
    let expected: [&[u8]; 2] = [
        b"\x1a\x0f\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x20\x01\x28\x01",
        b"\x3a\x1e\x0a\x18xla_cpu_enable_fast_math\x12\x02\x10\x00",
    ];
    assert_eq!(options.unwrap().to_vec(), expected.concat());
}

#[test]
fn a_view_becomes_a_sub_message_without_being_encoded_again() {
    let odd = [b"\x28\x81\x00".to_vec(), integer(999, 1), integer(2, 0), integer(2, 1)].concat();
    let built = ExecutableAndOptionsProto::build(|e| {
        _ = e.compile_options(CompileOptionsProto::parse(&odd).unwrap())
    });
    assert_eq!(built.unwrap().to_vec(), delimited(2, &odd));
}

#[test]
fn an_earlier_name_sets_the_same_field() {
    let built = LocalTopologyProto::build(|e| _ = e.node_id(3).slice_index(1));
    assert_eq!(built.unwrap().to_vec(), [integer(1, 3), integer(4, 1)].concat());
}

#[test]
fn a_large_map_of_similar_names_finds_its_keys_and_is_written_in_order() {
    let entry = |key: &str, value: &str| {
        delimited(1, &[delimited(1, key.as_ref()), delimited(2, value.as_ref())].concat())
    };
    let mut rng = fastrand::Rng::with_seed(1);
    for prefix in ["", "xla", "xla_gpu_enable_"] {
        let mut pairs = |count| {
            Vec::from_iter(
                (0..count).map(|age| (format!("{prefix}{}", rng.u32(..400)), age.to_string())),
            )
        };
        let (old, removed, inserted) = (pairs(300), pairs(50), pairs(100));
        let input = Vec::from_iter(old.iter().flat_map(|(key, value)| entry(key, value)));
        let edited = FrontendAttributes::parse(&input).unwrap().edit(|attributes| {
            for (key, _) in &removed {
                attributes.map_mut().remove(key);
            }
            attributes.map_mut().extend(inserted.clone());
        });

        let mut expected = BTreeMap::new();
        expected.extend(old);
        expected.retain(|key, _| removed.iter().all(|(removed, _)| removed != key));
        expected.extend(inserted);
        let expected = Vec::from_iter(expected.iter().flat_map(|(key, value)| entry(key, value)));
        assert_eq!(edited.unwrap().to_vec(), expected, "{prefix:?}");
    }
}
