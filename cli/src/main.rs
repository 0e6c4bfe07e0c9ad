//! The `xlawire` command.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::Parser;
use xlawire::container::{Container, Options, type_by_name};
use xlawire::reflect::Dynamic;
use xlawire::text::Text;
use xlawire::types;

/// Open the files of XLA and JAX.
#[derive(Parser)]
#[command(name = "xlawire", version)]
enum Command {
    /// Print what a file holds
    Show {
        file: PathBuf,
        /// The message's protobuf name, full or short
        #[arg(long = "type", value_name = "NAME")]
        message_type: Option<String>,
    },
}

fn main() -> anyhow::Result<()> {
    let Command::Show { file, message_type } = Command::parse();
    let bytes = std::fs::read(&file).with_context(|| file.display().to_string())?;
    let message_type = message_type.as_deref().map(types::find).transpose()?;
    let message_type = message_type.or_else(|| type_by_name(&file));
    let container = Container::open_with(&bytes, Options { message_type, ..Options::default() })?;
    let descriptor = match container.type_name() {
        Some(name) => types::find(name)?,
        None => message_type.context("a bare message does not say its type; give --type")?,
    };
    let message = Dynamic::parse(descriptor, container.message())
        .map_err(|error| anyhow!("{error}, in {}", error.path(descriptor, container.message())))?;
    match write!(std::io::stdout().lock(), "{}", Text::new(message).abridged(8, 64)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
