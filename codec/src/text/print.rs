//! Prints messages as text format, without allocating.

use core::fmt::{self, Write};

use super::literal::{write_float, write_quoted};
use crate::reflect::{Dynamic, DynamicList, DynamicMap, Value};
use crate::{UnknownField, UnknownValue};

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
}

impl Style {
    const fn whole(multiline: bool) -> Self {
        Self { multiline, max_elements: usize::MAX, max_bytes: usize::MAX }
    }
}

impl<'a> Text<'a> {
    /// All of `message`.
    pub const fn new(message: Dynamic<'a>) -> Self {
        Self { message, style: Style::whole(true) }
    }

    /// Shows only the first elements of each repeated field or map, and the first bytes of each
    /// string or payload. A comment says how much is left out.
    #[must_use]
    pub const fn abridged(self, max_elements: usize, max_bytes: usize) -> Self {
        Self { style: Style { max_elements, max_bytes, ..self.style }, ..self }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::new(&mut *f, self.style);
        printer.message(self.message)?;
        if printer.has_begun { f.write_char('\n') } else { Ok(()) }
    }
}

impl fmt::Debug for Dynamic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::for_debug(f).message(*self)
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
        let mut printer = Printer::for_debug(f);
        printer.has_begun = true;
        printer.value(*self)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(crate) fn debug_unknown(field: &UnknownField<'_>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    Printer::for_debug(f).unknown(field)
}

struct Printer<W> {
    out: W,
    style: Style,
    depth: usize,
    has_begun: bool,
}

impl<'f, 'b> Printer<&'f mut fmt::Formatter<'b>> {
    fn for_debug(f: &'f mut fmt::Formatter<'b>) -> Self {
        let style = Style::whole(f.alternate());
        Self::new(f, style)
    }
}

impl<W: Write> Printer<W> {
    const fn new(out: W, style: Style) -> Self {
        Self { out, style, depth: 0, has_begun: false }
    }

    fn message(&mut self, message: Dynamic<'_>) -> fmt::Result {
        message.with_fields(|fields| {
            fields.iter().try_for_each(|(field, value)| self.field(field.name(), value))
        })?;
        self.abridge("unknown fields", message.unknown_fields(), |printer, field| {
            printer.unknown(&field)
        })
    }

    fn field(&mut self, name: &str, value: Value<'_>) -> fmt::Result {
        match value {
            Value::List(list) => {
                self.abridge(name, list.iter(), |printer, value| printer.field(name, value))
            }
            Value::Map(map) => self.abridge(name, map.iter(), |printer, pair| {
                printer.label(name, " ")?;
                printer.entry(pair)
            }),
            _ => {
                self.label(name, if let Value::Message(_) = value { " " } else { ": " })?;
                self.value(value)
            }
        }
    }

    fn value(&mut self, value: Value<'_>) -> fmt::Result {
        match value {
            Value::Bool(value) => write!(self.out, "{value}"),
            Value::I32(value) => write!(self.out, "{value}"),
            Value::I64(value) => write!(self.out, "{value}"),
            Value::U32(value) => write!(self.out, "{value}"),
            Value::U64(value) => write!(self.out, "{value}"),
            Value::F32(value) => write_float(&mut self.out, value),
            Value::F64(value) => write_float(&mut self.out, value),
            Value::Enum(names, number) => match names.name_of(number) {
                Some(name) => self.out.write_str(name),
                None => write!(self.out, "{number}"),
            },
            Value::String(text) => self.bytes(text.as_bytes()),
            Value::Bytes(bytes) => self.bytes(bytes),
            Value::Message(message) => self.braces(|printer| printer.message(message)),
            Value::List(list) => self.brackets(list.iter(), Self::value),
            Value::Map(map) => self.brackets(map.iter(), Self::entry),
        }
    }

    fn entry(&mut self, (key, value): (Value<'_>, Value<'_>)) -> fmt::Result {
        self.braces(|printer| {
            printer.field("key", key)?;
            printer.field("value", value)
        })
    }

    fn unknown(&mut self, field: &UnknownField<'_>) -> fmt::Result {
        self.next_line()?;
        write!(self.out, "{}", field.number())?;
        match field.value() {
            UnknownValue::Varint(bits) => write!(self.out, ": {bits}"),
            UnknownValue::Fixed32(bits) => write!(self.out, ": {bits:#010x}"),
            UnknownValue::Fixed64(bits) => write!(self.out, ": {bits:#018x}"),
            UnknownValue::Bytes(bytes) => {
                self.out.write_str(": ")?;
                self.bytes(bytes)
            }
            UnknownValue::Group(mut fields) => {
                self.out.write_char(' ')?;
                self.braces(|printer| fields.try_for_each(|field| printer.unknown(&field)))
            }
        }
    }

    fn bytes(&mut self, bytes: &[u8]) -> fmt::Result {
        let shown = bytes.len().min(self.style.max_bytes);
        write_quoted(&mut self.out, &bytes[..shown])?;
        if shown < bytes.len() {
            write!(self.out, "  # {shown} of {} bytes", bytes.len())?;
        }
        Ok(())
    }

    /// Prints the first items, and how many more there are.
    #[inline(never)]
    fn abridge<T>(
        &mut self,
        name: &str,
        mut items: impl Iterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        items.by_ref().take(self.style.max_elements).try_for_each(|item| print(self, item))?;
        match items.count() {
            0 => Ok(()),
            more => {
                self.next_line()?;
                write!(self.out, "# {name}: {more} more")
            }
        }
    }

    #[inline(never)]
    fn brackets<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.out.write_char('[')?;
        for (index, item) in items.enumerate() {
            self.out.write_str(if index == 0 { "" } else { ", " })?;
            print(self, item)?;
        }
        self.out.write_char(']')
    }

    fn braces(&mut self, print: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        self.out.write_char('{')?;
        self.depth += 1;
        print(self)?;
        self.depth -= 1;
        self.next_line()?;
        self.out.write_char('}')
    }

    fn label(&mut self, name: &str, separator: &str) -> fmt::Result {
        self.next_line()?;
        self.out.write_str(name)?;
        self.out.write_str(separator)
    }

    fn next_line(&mut self) -> fmt::Result {
        match (core::mem::replace(&mut self.has_begun, true), self.style.multiline) {
            (false, _) => Ok(()),
            (true, false) => self.out.write_char(' '),
            (true, true) => write!(self.out, "\n{:1$}", "", 2 * self.depth),
        }
    }
}
