//! Every typed accessor and setter of every message, reached by the message's name.

mod argument;
mod generated;
mod walk;

use xlawire::reflect::MessageDescriptor;
use xlawire::{Encoded, Error, Message, WriteError, Writer};

use crate::Event;
use crate::edit::Edit;
pub use walk::Route;
use walk::Walk;

/// Every message of `schemas/` but those of the `gpu` feature, sorted by full name.
pub fn all() -> &'static [MessageType] {
    generated::ALL
}

/// The message with this full name.
pub fn named(name: &str) -> &'static MessageType {
    let found = all().iter().find(|message| message.name() == name);
    found.unwrap_or_else(|| panic!("no message is named {name}"))
}

/// What to write, given a valid input.
#[derive(Debug, Clone, Copy)]
pub enum Job<'a> {
    /// The input's canonical form.
    Canonical,
    /// A new message, with each field of the input set in number order through its typed setter.
    /// Unknown fields come last.
    Copy,
    /// A new message with these edits. The input is not used.
    Build(&'a [Edit]),
    /// The input with these edits.
    Edit(&'a [Edit]),
}

type Visitor<'v, 'a> = &'v mut dyn FnMut(Event<'a>);
type Sink<'s> = &'s mut dyn FnMut(&[u8]);

/// One message type, with its Rust type erased.
pub struct MessageType {
    descriptor: &'static MessageDescriptor,
    walk: for<'a> fn(&'a [u8], Route, Visitor<'_, 'a>) -> Result<(), Error>,
    equal: fn(&[u8], &[u8]) -> bool,
    write: fn(&mut Writer, &[u8], Job<'_>, Sink<'_>) -> Result<(), WriteError>,
}

impl MessageType {
    const fn of<M: Typed>() -> Self {
        Self {
            descriptor: MessageDescriptor::of::<M>(),
            walk: walk::<M>,
            equal: M::equal,
            write: write::<M>,
        }
    }

    /// The full protobuf name.
    pub fn name(&self) -> &'static str {
        self.descriptor.name()
    }

    /// xlawire's declaration of it.
    pub fn descriptor(&self) -> &'static MessageDescriptor {
        self.descriptor
    }

    /// Parses `input` and calls every accessor, to full depth. It allocates only if they do.
    pub fn walk<'a>(
        &self,
        input: &'a [u8],
        route: Route,
        visitor: Visitor<'_, 'a>,
    ) -> Result<(), Error> {
        (self.walk)(input, route, visitor)
    }

    /// What a walk over a valid input finds.
    pub fn events<'a>(&self, input: &'a [u8], route: Route) -> Vec<Event<'a>> {
        let mut events = Vec::new();
        self.walk(input, route, &mut |event| events.push(event)).unwrap();
        events
    }

    /// Whether the views of two valid inputs compare equal.
    pub fn equal(&self, left: &[u8], right: &[u8]) -> bool {
        (self.equal)(left, right)
    }

    /// Does `job`, and gives each chunk of the result to `sink`. It allocates only if `writer` does.
    pub fn write_with(
        &self,
        writer: &mut Writer,
        input: &[u8],
        job: Job<'_>,
        sink: Sink<'_>,
    ) -> Result<(), WriteError> {
        (self.write)(writer, input, job, sink)
    }

    /// The result of `job`.
    pub fn write(&self, input: &[u8], job: Job<'_>) -> Result<Vec<u8>, WriteError> {
        let mut output = Vec::new();
        self.write_with(&mut Writer::new(), input, job, &mut |chunk| {
            output.extend_from_slice(chunk)
        })?;
        Ok(output)
    }
}

/// The generated calls to one message's methods.
trait Typed: Message {
    fn equal(left: &[u8], right: &[u8]) -> bool;
    fn walk<'a>(view: &Self::View<'a>, walk: &mut Walk<'_, 'a>);
    fn copy(view: &Self::View<'_>, editor: &mut Self::Editor<'_>);
    fn apply(editor: &mut Self::Editor<'_>, edits: &[Edit]);
}

fn walk<'a, M: Typed>(
    input: &'a [u8],
    route: Route,
    visitor: Visitor<'_, 'a>,
) -> Result<(), Error> {
    M::walk(&M::parse(input)?, &mut Walk { route, visitor });
    Ok(())
}

fn write<M: Typed>(
    writer: &mut Writer,
    input: &[u8],
    job: Job<'_>,
    sink: Sink<'_>,
) -> Result<(), WriteError> {
    let view = M::parse(input).unwrap();
    let encoded: Encoded<'_, M> = match job {
        Job::Canonical => writer.canonical(&view),
        Job::Copy => writer.build::<M>(|editor| M::copy(&view, editor)),
        Job::Build(edits) => writer.build::<M>(|editor| M::apply(editor, edits)),
        Job::Edit(edits) => writer.edit(&view, |editor| M::apply(editor, edits)),
    }?;
    encoded.chunks().for_each(sink);
    Ok(())
}
