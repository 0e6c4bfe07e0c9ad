use xlawire::Repeated;
use xlawire::distributed::*;
use xlawire::gpu::GpuTopologyProto;

/// Processes 0, 1, 2 and so on, each with these further fields.
fn merge(
    processes: &[&str],
    ids: DeviceIds,
) -> Result<GlobalTopologyProto<'static>, TopologyError> {
    let local = |(id, fields)| text!(LocalTopologyProto, "process_id: {id} {fields}");
    let merged =
        GlobalTopologyProto::merge(&Vec::from_iter(processes.iter().enumerate().map(local)), ids)?;
    Ok(GlobalTopologyProto::parse(merged.into_vec().leak()).unwrap())
}

/// Each device's process, partition and id.
fn places(processes: &[&str]) -> Vec<[i32; 3]> {
    let devices = merge(processes, DeviceIds::Assign).unwrap().devices();
    devices.map(|(process, at)| [process, at.partition_index(), at.global_device_id()]).collect()
}

#[test]
fn worked_example() {
    let (a, b) = ("boot_id: 'A' devices {} devices {}", "boot_id: 'B' devices {} devices {}");
    assert_eq!(
        places(&[a, b, a]),
        [[0, 0, 0], [0, 0, 1], [1, 1, 4], [1, 1, 5], [2, 0, 2], [2, 0, 3]]
    );
    let global = merge(&[a, b, a], DeviceIds::Assign).unwrap();
    assert!(global.processes().iter().all(|process| process.partition_index().is_none()));
    let asymmetric = "num_partitions: -1 num_hosts_per_partition: -1 num_devices_per_host: -1";
    assert_eq!(global.gpu_topology().unwrap().view(), text!(GpuTopologyProto, "{asymmetric}"));
}

#[test]
fn merging_gives_the_bytes_that_xla_wrote() {
    let locals = [0, 1].map(|process| load!(LocalTopologyProto, "local_topology_cpu_{process}"));
    let merged = GlobalTopologyProto::merge(&locals, DeviceIds::Keep).unwrap();
    assert_eq!(merged.to_vec(), xlawire_testkit::corpus::read("global_topology_cpu_2x4.binpb"));

    let locals = [0, 1, 2].map(|process| load!(LocalTopologyProto, "local_topology_gpu_{process}"));
    let merged = GlobalTopologyProto::merge(&locals, DeviceIds::Assign).unwrap().into_owned();
    assert_eq!(merged.view(), load!(GlobalTopologyProto, "global_topology_gpu_3x4"));
}

#[test]
fn chosen_partitions_stay_and_nothing_is_sorted() {
    let first = "partition_index: 7 network_nodes: 'z' devices { partition_index: 3 }";
    let second = "partition_index: 0 network_nodes: 'a' devices { partition_index: 3 }";
    assert_eq!(places(&[first, second]), [[0, 7, 1], [1, 0, 0]]);
}

#[test]
fn processes_are_sorted_stably_with_a_prefix_first() {
    let nodes = ["['b']", "['a', 'a']", "['a']", "['b']", "['B']"];
    let processes = nodes.map(|nodes| format!("network_nodes: {nodes} devices {{}}"));
    let order = places(&processes.each_ref().map(String::as_str));
    assert_eq!(order, [[4, 0, 0], [2, 0, 1], [1, 0, 2], [0, 0, 3], [3, 0, 4]]);
}

#[test]
fn fabrics_count_only_if_every_device_has_one() {
    let both = "boot_id: 'A' devices { fabric_uuid: 'f/1' } devices { fabric_uuid: 'f/2' }";
    let on =
        |fabric| places(&[both, &format!("boot_id: 'B' devices {{ fabric_uuid: '{fabric}' }}")]);
    assert_eq!(on("f/1"), [[0, 0, 0], [0, 1, 2], [1, 0, 1]]);
    for unusable in ["", "00000000-0000-0000-0000-000000000000/0"] {
        assert_eq!(on(unusable), [[0, 0, 0], [0, 0, 1], [1, 1, 2]]);
    }
}

#[test]
fn a_process_without_devices_uses_no_number() {
    assert_eq!(places(&["boot_id: 'A'", "boot_id: 'B' devices {}"]), [[1, 0, 0]]);
}

#[test]
fn unknown_fields_survive() {
    let local = LocalTopologyProto::parse(b"\x1a\x03\xa0\x06\x01\xa8\x06\x02").unwrap();
    let merged = GlobalTopologyProto::merge(std::slice::from_ref(&local), DeviceIds::Assign);
    assert_eq!(merged.unwrap().into_owned().view().process(0), Some(local));
}

#[test]
fn each_rule() {
    assert_eq!(merge(&[], DeviceIds::Keep), Err(TopologyError::NoProcess));
    let mixed = TopologyError::MixedPartitions { with: 1, without: 0 };
    assert_eq!(merge(&["", "partition_index: 0"], DeviceIds::Keep), Err(mixed));
    assert_eq!(merge(&[""], DeviceIds::Keep).unwrap().gpu_topology(), Err(TopologyError::NoDevice));
}

#[test]
fn a_single_process_numbers_devices_by_ordinal() {
    let device = "local_device_ordinal: 3 partition_index: 2";
    let local = text!(LocalTopologyProto, "devices {{ {device} }}");
    let expected =
        text!(GlobalTopologyProto, "processes {{ devices {{ {device} global_device_id: 3 }} }}");
    assert_eq!(
        GlobalTopologyProto::of_single_process(&local).unwrap().into_owned().view(),
        expected
    );
}

#[test]
fn gpu_counts() {
    let host = |id| format!("boot_id: '{id}' devices {{}} devices {{ name: 'H100' }} devices {{}}");
    let (a, b) = (&*host("A"), &*host("B"));
    let gpus = merge(&[a, b, a, b], DeviceIds::Assign).unwrap().gpu_topology().unwrap();
    let counts = "num_partitions: 2 num_hosts_per_partition: 2 num_devices_per_host: 3";
    assert_eq!(gpus.view(), text!(GpuTopologyProto, "platform_version: 'H100' {counts}"));
    assert_eq!(
        merge(&[a, "boot_id: 'B' devices {}"], DeviceIds::Assign).unwrap().gpu_counts(),
        None
    );
}

#[test]
fn restarts() {
    let before = text!(LocalTopologyProto, "devices {{}}");
    let restart = |now: &str| text!(LocalTopologyProto, "{now}").validate_restart(&before);
    assert_eq!(restart("boot_id: 'B' partition_index: 1 devices { fabric_uuid: 'f' }"), Ok(()));
    assert_eq!(
        restart("process_id: 1 devices {}"),
        Err(RestartError::ProcessId { before: 0, now: 1 })
    );
    assert_eq!(restart(""), Err(RestartError::DeviceCount { before: 1, now: 0 }));
    let texts = ["name", "vendor", "device_kind", "compute_capability"].map(|field| (field, "'x'"));
    let numbers = ["local_device_ordinal", "core_count", "partition_index", "global_device_id"];
    for (field, value) in texts.into_iter().chain(numbers.map(|field| (field, "1"))) {
        let error = RestartError::Device { index: 0, field };
        assert_eq!(restart(&format!("devices {{ {field}: {value} }}")), Err(error));
    }
}

#[test]
fn attributes() {
    let device = load!(LocalTopologyProto, "local_topology_gpu_1").devices().get(0).unwrap();
    assert_eq!(device.attribute("compute_capability"), Ok(Some("9.0")));
    assert_eq!(device.attribute("clock_rate_ghz"), Ok(Some(1.98f32)));
    assert!(device.attribute::<Repeated<i64>>("coords").unwrap().unwrap().iter().eq([4]));
    assert_eq!(device.attribute::<i64>("absent"), Ok(None));
    let error = device.attribute::<i64>("ecc_enabled").unwrap_err();
    assert_eq!(error.to_string(), "attribute \"ecc_enabled\" has no `int_value`");
}

#[test]
fn keys() {
    assert_eq!(
        StoreKey::Local { platform: "cpu", process_id: 12 }.to_string(),
        "local_topology/cpu/12"
    );
    assert_eq!(StoreKey::Global { platform: "cpu" }.to_string(), "global_topology/cpu");
}
