//! Writes the messages that `interop/test.py` hands to real XLA.

mod older;
mod options;
mod values;

use std::fmt::Display;
use std::io::{self, Read, Write};

use xlawire::compile::{CompileOptionsProto, ExecutableAndOptionsProto};
use xlawire::container::{self, Container};
use xlawire::data::DeviceAssignmentProto;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["assign", device] => assign(device.parse()?),
        ["reassign", device] => reassign(device.parse()?),
        ["edit-older"] => older::edit(),
        ["options"] => options::traps(),
        ["overrides"] => options::overrides(),
        ["shapes"] => values::shapes(),
        ["literals"] => values::literals(),
        _ => Err(format!("unknown arguments {arguments:?}").into()),
    }
}

/// Prints one case: its name, the message for XLA, and what xlawire says of it.
fn case(name: impl Display, message: &[u8], answer: impl Display) {
    println!("{name}\t{}\t{answer}", hex::encode(message));
}

/// Writes options that compile for one device.
fn assign(device: i64) -> Result {
    let assignment = DeviceAssignmentProto::from_fn(1, 1, |_| device)?;
    let options = CompileOptionsProto::single_device().edit(|options| {
        options.assign_devices(&assignment.view()).option("xla_cpu_enable_fast_math", false);
    })?;
    Ok(io::stdout().write_all(&options.into_vec())?)
}

/// Moves the executable on standard input to another device, within the same framing.
fn reassign(device: i64) -> Result {
    let mut file = Vec::new();
    io::stdin().read_to_end(&mut file)?;
    let opened = Container::open(&file)?;
    let assignment = DeviceAssignmentProto::from_fn(1, 1, |_| device)?;
    let moved = ExecutableAndOptionsProto::parse(opened.message())?.edit(|executable| {
        executable.compile_options_mut().assign_devices(&assignment.view());
    })?;
    Ok(io::stdout().write_all(&container::wrap(opened.layers(), moved.into_vec())?)?)
}
