use xlawire::container::Container;
use xlawire::data::{AssignmentError, DeviceAssignmentProto};
use xlawire::program::{Compiled, MoveError, Program, Programs};
use xlawire_testkit::corpus;

use crate::{RELEASES, only};

fn move_to(file: &[u8], count: usize, device: fn(i64) -> i64) -> Result<Vec<u8>, MoveError> {
    let devices = DeviceAssignmentProto::from_fn(1, count, |id| device(id.computation as i64));
    Programs::open(file).unwrap().move_to(&devices.unwrap().view())
}

/// Every device id in the text of a program and its options, wherever it is.
fn devices(program: &Program<'_>) -> Vec<i64> {
    let text = match program.compiled().unwrap() {
        Compiled::Cpu(cpu) => format!("{cpu:#?}{:#?}", program.options()),
        Compiled::Gpu(gpu) => format!("{gpu:#?}{:#?}", program.options()),
        _ => unreachable!(),
    };
    let ids = text.lines().filter_map(|line| line.trim().strip_prefix("replica_device_ids: "));
    ids.map(|id| id.trim_matches(['[', ']']).parse().unwrap()).collect()
}

#[test]
fn no_place_keeps_an_old_device() {
    let steps = RELEASES.map(|release| format!("releases/{release}/step-cache"));
    for name in steps.iter().map(String::as_str).chain(["gpu_ifrt_executable_sharded.bin"]) {
        let file = corpus::read(name);
        let moved = move_to(&file, 8, |device| device + 100).unwrap();
        assert_eq!(
            Container::open(&moved).unwrap().layers(),
            Container::open(&file).unwrap().layers()
        );
        let (before, after) = (only(file), only(moved));
        assert!(devices(&before).len() >= 16, "{name}");
        let expected = Vec::from_iter(devices(&before).iter().map(|device| device + 100));
        assert_eq!(devices(&after), expected, "{name}");
        assert_eq!(after.options().unwrap().build_options().device_ordinal(), -1);
    }
}

#[test]
fn an_older_release_gets_its_own_numbers_back() {
    let payload = |file: &[u8]| {
        let entry = Container::open(file).unwrap();
        let executable = xlawire::compile::ExecutableAndOptionsProto::parse(entry.message());
        executable.unwrap().serialized_executable().to_vec()
    };
    for release in RELEASES {
        let file = corpus::read(&format!("releases/{release}/step-cache"));
        assert!(
            payload(&move_to(&file, 8, |device| device).unwrap()) == payload(&file),
            "{release}"
        );
    }
}

#[test]
fn a_move_that_could_not_run_is_refused() {
    let file = corpus::read("executable_spmd.binpb");
    let counts = MoveError::Counts { program: (1, 8), assignment: (1, 4) };
    assert_eq!(move_to(&file, 4, |device| device), Err(counts));
    assert_eq!(move_to(&file, 8, |device| device - 1), Err(MoveError::NegativeDevice(-1)));
    let repeated = AssignmentError::Ambiguous { device: 0 };
    assert_eq!(move_to(&file, 8, |device| device / 2), Err(repeated.into()));
    let pickle = corpus::read("releases/0.12.2/step.pkl");
    assert_eq!(move_to(&pickle, 8, |device| device), Err(MoveError::Pickle));
    let module = corpus::read("hlo_spmd_after.binpb");
    assert_eq!(move_to(&module, 8, |device| device), Err(MoveError::NotAnExecutable));
}
