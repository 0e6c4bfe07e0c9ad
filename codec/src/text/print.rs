//! Prints messages as text format, without allocating.

use core::fmt::{self, NumBuffer, Write};

use super::output::{Output, survives_narrowing};
use crate::reflect::{Dynamic, DynamicList, DynamicMap, Resolver, Value, any, no_types};
#[cfg(feature = "alloc")]
use crate::unknown::UnknownError;
use crate::{MAX_DEPTH, UnknownField, UnknownFields, UnknownValue};

/// Displays a message as text format, a field a line, with unknown fields by number.
///
/// ```
/// use xlawire_codec::text::Text;
/// # xlawire_codec::message! { pub struct Mesh = "acme.Mesh" { 1 ids: repeated int32, } }
///
/// let mesh = Mesh::parse(b"\x0a\x03\x07\x08\x09")?;
/// assert_eq!(Text::new(mesh.reflect()).to_string(), "ids: 7\nids: 8\nids: 9\n");
/// assert_eq!(format!("{mesh:?}"), "ids: 7 ids: 8 ids: 9");
/// assert_eq!(
///     Text::new(mesh.reflect()).abridged(2, 64).to_string(),
///     "ids: 7\nids: 8\n# ids: 1 more\n",
/// );
/// # Ok::<(), xlawire_codec::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    message: Dynamic<'a>,
    style: Style,
}

#[derive(Clone, Copy, Debug)]
struct Style {
    multiline: bool,
    max_elements: usize,
    max_bytes: usize,
    unknown: Unknown,
    resolver: Resolver,
}

/// What becomes of unknown fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unknown {
    Shown,
    Dropped,
    #[cfg(feature = "alloc")]
    Refused,
}

impl Style {
    const WHOLE: Self = Self {
        multiline: true,
        max_elements: usize::MAX,
        max_bytes: usize::MAX,
        unknown: Unknown::Shown,
        resolver: no_types,
    };
}

impl<'a> Text<'a> {
    /// All of `message`.
    pub const fn new(message: Dynamic<'a>) -> Self {
        Self { message, style: Style::WHOLE }
    }

    /// Shows only the first elements of each repeated field or map, and the first bytes of each
    /// string or payload. A comment says how much is left out.
    #[must_use]
    pub const fn abridged(self, max_elements: usize, max_bytes: usize) -> Self {
        Self { style: Style { max_elements, max_bytes, ..self.style }, ..self }
    }

    /// Prints the message inside each `Any` whose type `resolver` knows, rather than its bytes.
    #[must_use]
    pub const fn resolving(self, resolver: Resolver) -> Self {
        Self { style: Style { resolver, ..self.style }, ..self }
    }

    /// Leaves out unknown fields.
    #[must_use]
    pub const fn without_unknown(self) -> Self {
        Self { style: Style { unknown: Unknown::Dropped, ..self.style }, ..self }
    }

    /// Text that [`Parser`](super::Parser) reads back as the same message. It is never abridged.
    ///
    /// # Errors
    ///
    /// If the message has unknown fields, unless [`Self::without_unknown`] drops them.
    #[cfg(feature = "alloc")]
    pub fn export(self) -> Result<alloc::string::String, UnknownError> {
        let mut text = alloc::string::String::new();
        self.exported().write(&mut text).map(|()| text).map_err(|_| self.unknown_error())
    }

    /// As [`Self::export`], to a writer and in constant memory.
    ///
    /// # Errors
    ///
    /// The writer's, or one that downcasts to an [`UnknownError`]. Some
    /// of the text may have been written by then.
    #[cfg(feature = "std")]
    pub fn export_to(self, out: impl std::io::Write) -> std::io::Result<()> {
        /// Keeps the writer's error, for which `fmt::Error` has no room.
        struct Adapter<W>(W, Option<std::io::Error>);

        impl<W: std::io::Write> Write for Adapter<W> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.1 = self.0.write_all(text.as_bytes()).err();
                if self.1.is_some() { Err(fmt::Error) } else { Ok(()) }
            }
        }

        let mut adapter = Adapter(out, None);
        let outcome = self.exported().write(&mut adapter);
        outcome
            .map_err(|_| adapter.1.unwrap_or_else(|| std::io::Error::other(self.unknown_error())))
    }

    #[cfg(feature = "alloc")]
    fn exported(self) -> Self {
        let Style { unknown, resolver, .. } = self.style;
        let unknown = if unknown == Unknown::Shown { Unknown::Refused } else { unknown };
        Self { style: Style { unknown, resolver, ..Style::WHOLE }, ..self }
    }

    #[cfg(feature = "alloc")]
    fn unknown_error(self) -> UnknownError {
        UnknownError::of(self.message, self.style.resolver)
    }

    fn write(&self, out: &mut dyn Write) -> fmt::Result {
        Printer::run(out, self.style, |printer| {
            printer.message(self.message)?;
            if printer.has_begun { printer.out.push("\n") } else { Ok(()) }
        })
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f)
    }
}

impl fmt::Debug for Dynamic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::debug(f, |printer| printer.message(*self))
    }
}

impl fmt::Debug for DynamicList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::List(*self).fmt(f)
    }
}

impl fmt::Debug for DynamicMap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::Map(*self).fmt(f)
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::debug(f, |printer| {
            printer.has_begun = true;
            printer.value(self)
        })
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for UnknownField<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::debug(f, |printer| printer.unknown(self))
    }
}

struct Printer<'o> {
    out: Output<'o>,
    style: Style,
    depth: usize,
    has_begun: bool,
}

impl<'o> Printer<'o> {
    fn run(
        out: &'o mut dyn Write,
        style: Style,
        print: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        let mut printer = Self { out: Output::new(out), style, depth: 0, has_begun: false };
        print(&mut printer)?;
        printer.out.flush()
    }

    fn debug(
        f: &'o mut fmt::Formatter<'_>,
        print: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        let style = Style { multiline: f.alternate(), ..Style::WHOLE };
        Self::run(f, style, print)
    }

    fn message(&mut self, message: Dynamic<'_>) -> fmt::Result {
        match any::unpack(message, self.style.resolver, self.depth) {
            Some((url, inner)) if any::is_plain_url(url) => {
                self.label("[", url)?;
                self.out.push("] ")?;
                self.value(&Value::Message(inner))?;
                self.unknown_fields(message)
            }
            _ => message.with_fields(|fields| {
                fields.iter().try_for_each(|(field, value)| self.field(field.name(), &value))?;
                if fields.has_unknown() { self.unknown_fields(message) } else { Ok(()) }
            }),
        }
    }

    #[inline(always)]
    fn field(&mut self, name: &str, value: &Value<'_>) -> fmt::Result {
        match *value {
            Value::List(list) => self.list(name, list),
            Value::Map(map) => self.map(name, map),
            _ => self.line(name, value),
        }
    }

    #[inline(never)]
    fn list(&mut self, name: &str, list: DynamicList<'_>) -> fmt::Result {
        self.abridge(name, list.iter(), |printer, value| printer.line(name, &value))
    }

    #[inline(never)]
    fn map(&mut self, name: &str, map: DynamicMap<'_>) -> fmt::Result {
        self.abridge(name, map.iter(), |printer, pair| {
            printer.label(name, " ")?;
            printer.entry(pair)
        })
    }

    fn line(&mut self, name: &str, value: &Value<'_>) -> fmt::Result {
        match value {
            Value::Message(_) => self.label(name, " ")?,
            _ => self.label(name, ": ")?,
        }
        self.value(value)
    }

    fn value(&mut self, value: &Value<'_>) -> fmt::Result {
        match *value {
            Value::Bool(true) => self.out.push("true"),
            Value::Bool(false) => self.out.push("false"),
            Value::I32(value) => self.out.push(value.format_into(&mut NumBuffer::new())),
            Value::I64(value) => self.out.push(value.format_into(&mut NumBuffer::new())),
            Value::U32(value) => self.out.push(value.format_into(&mut NumBuffer::new())),
            Value::U64(value) => self.out.push(value.format_into(&mut NumBuffer::new())),
            Value::F32(value) if survives_narrowing(value) => self.out.float(value),
            Value::F32(value) => self.out.float(f64::from(value)),
            Value::F64(value) => self.out.float(value),
            Value::Enum(names, number) => match names.name_of(number) {
                Some(name) => self.out.push(name),
                None => self.out.push(number.format_into(&mut NumBuffer::new())),
            },
            Value::String(text) => self.bytes(text.as_bytes()),
            Value::Bytes(bytes) => self.bytes(bytes),
            Value::Message(message) => self.braces(|printer| printer.message(message)),
            Value::List(list) => self.brackets(|| list.iter(), |printer, one| printer.value(&one)),
            Value::Map(map) => self.brackets(|| map.iter(), Self::entry),
        }
    }

    fn entry(&mut self, (key, value): (Value<'_>, Value<'_>)) -> fmt::Result {
        self.braces(|printer| {
            printer.line("key", &key)?;
            printer.line("value", &value)
        })
    }

    #[inline(never)]
    fn unknown_fields(&mut self, message: Dynamic<'_>) -> fmt::Result {
        match self.style.unknown {
            Unknown::Dropped => Ok(()),
            #[cfg(feature = "alloc")]
            Unknown::Refused => message.unknown_fields().next().map_or(Ok(()), |_| Err(fmt::Error)),
            Unknown::Shown => {
                let print = |printer: &mut Self, field| printer.unknown(&field);
                self.abridge("unknown fields", message.unknown_fields(), print)
            }
        }
    }

    fn unknown(&mut self, field: &UnknownField<'_>) -> fmt::Result {
        self.next_line()?;
        self.out.push(field.number().format_into(&mut NumBuffer::new()))?;
        match field.value() {
            UnknownValue::Varint(bits) => write!(self.out, ": {bits}"),
            UnknownValue::Fixed32(bits) => write!(self.out, ": {bits:#010x}"),
            UnknownValue::Fixed64(bits) => write!(self.out, ": {bits:#018x}"),
            // As C++ does, this takes for a message whatever could be one.
            UnknownValue::Bytes(bytes) => match field.as_message() {
                Some(mut fields) if self.depth < MAX_DEPTH => self.group(&mut fields),
                _ => self.out.push(": ").and_then(|()| self.bytes(bytes)),
            },
            UnknownValue::Group(mut fields) => self.group(&mut fields),
        }
    }

    fn group(&mut self, fields: &mut UnknownFields<'_>) -> fmt::Result {
        self.out.push(" ")?;
        self.braces(|printer| fields.try_for_each(|field| printer.unknown(&field)))
    }

    fn bytes(&mut self, bytes: &[u8]) -> fmt::Result {
        let shown = bytes.len().min(self.style.max_bytes);
        self.out.quoted(&bytes[..shown])?;
        if shown < bytes.len() {
            write!(self.out, "  # {shown} of {} bytes", bytes.len())?;
        }
        Ok(())
    }

    /// Prints the first items, and how many more there are.
    #[inline(always)]
    fn abridge<T>(
        &mut self,
        name: &str,
        items: impl Iterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        let mut count = 0;
        for item in items {
            if count < self.style.max_elements {
                print(self, item)?;
            }
            count += 1;
        }
        if count > self.style.max_elements {
            self.next_line()?;
            write!(self.out, "# {name}: {} more", count - self.style.max_elements)?;
        }
        Ok(())
    }

    /// The iterator is made here, so that it takes no room in the frames of nested messages.
    #[inline(never)]
    fn brackets<I: Iterator>(
        &mut self,
        items: impl FnOnce() -> I,
        mut print: impl FnMut(&mut Self, I::Item) -> fmt::Result,
    ) -> fmt::Result {
        self.out.push("[")?;
        for (index, item) in items().enumerate() {
            self.out.push(if index == 0 { "" } else { ", " })?;
            print(self, item)?;
        }
        self.out.push("]")
    }

    #[inline(always)]
    fn braces(&mut self, print: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        self.out.push("{")?;
        self.depth += 1;
        print(self)?;
        self.depth -= 1;
        self.next_line()?;
        self.out.push("}")
    }

    #[inline(always)]
    fn label(&mut self, name: &str, separator: &str) -> fmt::Result {
        self.next_line()?;
        self.out.push(name)?;
        self.out.push(separator)
    }

    #[inline(always)]
    fn next_line(&mut self) -> fmt::Result {
        match (core::mem::replace(&mut self.has_begun, true), self.style.multiline) {
            (false, _) => Ok(()),
            (true, false) => self.out.push(" "),
            (true, true) => self.out.new_line(2 * self.depth),
        }
    }
}
