//! Edits a cache entry of an older release.

use std::io::{self, Read, Write};

use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::container::{self, Container};
use xlawire::cpu::CompilationResultProto;
use xlawire::reflect::{Dynamic, MessageDescriptor};
use xlawire::release::{self, Releases};
use xlawire::text::{Parser, Text};
use xlawire::types;

use crate::Result;

/// Renames the module in the entry on standard input, by way of text format, which has no room for
/// an unknown field. Prints the releases that could have written it on standard error.
pub fn edit() -> Result {
    let mut file = Vec::new();
    io::stdin().read_to_end(&mut file)?;
    let entry = Container::open(&file)?;
    let bytes = through_text(ExecutableAndOptionsProto::DESCRIPTOR, entry.message())?;
    let executable = ExecutableAndOptionsProto::parse(&bytes)?;
    let releases = Releases::of(executable.reflect()).ok_or("the entry has no flags")?;
    eprintln!("{}", Vec::from_iter(releases.known()).join(" "));

    let payload =
        through_text(CompilationResultProto::DESCRIPTOR, executable.serialized_executable())?;
    let renamed = CompilationResultProto::parse(&payload)?.edit(|program| {
        program.hlo_module_mut().hlo_module_mut().name("renamed");
    })?;
    let payload =
        release::downgrade(CompilationResultProto::DESCRIPTOR, &renamed.into_vec()).into_owned();
    let edited = executable.edit(|executable| {
        executable.serialized_executable(&payload[..]);
    })?;
    let message =
        release::downgrade(ExecutableAndOptionsProto::DESCRIPTOR, &edited.into_vec()).into_owned();
    Ok(io::stdout().write_all(&container::wrap(entry.layers(), message)?)?)
}

/// The upgraded message, after it was printed and parsed again.
fn through_text(descriptor: &'static MessageDescriptor, bytes: &[u8]) -> Result<Vec<u8>> {
    let bytes = release::upgrade(descriptor, bytes);
    let text = Text::new(Dynamic::parse(descriptor, &bytes)?).resolving(types::resolve).export()?;
    Ok(Parser::new(descriptor).resolving(types::resolve).parse(&text)?)
}
