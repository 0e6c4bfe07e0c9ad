//! The serializer behind [`Json::export`](super::Json::export).
//!
//! `serde_json` does all the formatting. Its own serializer looks for escapes a byte at a time, which
//! took longer than all the rest, so this one lets plain strings go straight to the formatter.

use core::fmt::Display;
use std::io::{self, Write};

use serde::ser::{Error as _, Impossible, Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::Error;
use serde_json::ser::Formatter;

use crate::text::output::is_all_plain;

type Outcome<T = ()> = Result<T, Error>;

/// Writes the JSON text of `value`, in printable ASCII, and gives the writer back.
pub(super) fn write<W: Write>(
    value: &impl Serialize,
    format: impl Formatter,
    out: W,
) -> Outcome<W> {
    let mut export = Export { out, format };
    value.serialize(&mut export)?;
    Ok(export.out)
}

struct Export<F, W> {
    out: W,
    format: F,
}

impl<F, W> Export<F, W> {
    #[inline(always)]
    fn write(&mut self, write: impl FnOnce(&mut F, &mut W) -> io::Result<()>) -> Outcome {
        write(&mut self.format, &mut self.out).map_err(Error::io)
    }
}

/// Also escapes what JSON allows in a string, but a terminal might act on.
struct Ascii;

impl Formatter for Ascii {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if is_all_plain(text.as_bytes()) {
            return out.write_all(text.as_bytes());
        }
        text.encode_utf16().try_for_each(|unit| match u8::try_from(unit) {
            Ok(byte @ ..=b'~') => out.write_all(&[byte]),
            _ => write!(out, "\\u{unit:04x}"),
        })
    }
}

macro_rules! by_formatter {
    ($($method:ident($value:ty) => $write:ident,)*) => {$(
        #[inline]
        fn $method(self, value: $value) -> Outcome {
            self.write(|format, out| format.$write(out, value))
        }
    )*};
}

macro_rules! not_in_a_message {
    ($($method:ident$(<$value:ident>)?($($argument:ty),*) -> $output:ty,)*) => {$(
        fn $method$(<$value: Serialize + ?Sized>)?(self, $(_: $argument),*) -> Outcome<$output> {
            Err(Error::custom(concat!("a message does not call ", stringify!($method))))
        }
    )*};
}

type Never = Impossible<(), Error>;

impl<'e, F: Formatter, W: Write> Serializer for &'e mut Export<F, W> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'e, F, W>;
    type SerializeMap = Compound<'e, F, W>;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    by_formatter! {
        serialize_bool(bool) => write_bool,
        serialize_i32(i32) => write_i32,
        serialize_u32(u32) => write_u32,
        serialize_f32(f32) => write_f32,
        serialize_f64(f64) => write_f64,
    }

    fn serialize_unit(self) -> Outcome {
        self.write(F::write_null)
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Outcome {
        if !is_all_plain(text.as_bytes()) {
            return text
                .serialize(&mut serde_json::Serializer::with_formatter(&mut self.out, Ascii));
        }
        self.write(F::begin_string)?;
        self.write(|format, out| format.write_string_fragment(out, text))?;
        self.write(F::end_string)
    }

    /// A message calls this only for base64, which needs no escapes.
    fn collect_str<T: Display + ?Sized>(self, text: &T) -> Outcome {
        self.write(|_, out| write!(out, "\"{text}\""))
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Outcome<Compound<'e, F, W>> {
        self.write(F::begin_array).map(|()| Compound { export: self, is_first: true })
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Outcome<Compound<'e, F, W>> {
        self.write(F::begin_object).map(|()| Compound { export: self, is_first: true })
    }

    not_in_a_message! {
        serialize_i8(i8) -> (),
        serialize_i16(i16) -> (),
        serialize_i64(i64) -> (),
        serialize_u8(u8) -> (),
        serialize_u16(u16) -> (),
        serialize_u64(u64) -> (),
        serialize_char(char) -> (),
        serialize_bytes(&[u8]) -> (),
        serialize_none() -> (),
        serialize_some<T>(&T) -> (),
        serialize_unit_struct(&str) -> (),
        serialize_unit_variant(&str, u32, &str) -> (),
        serialize_newtype_struct<T>(&str, &T) -> (),
        serialize_newtype_variant<T>(&str, u32, &str, &T) -> (),
        serialize_tuple(usize) -> Never,
        serialize_tuple_struct(&str, usize) -> Never,
        serialize_tuple_variant(&str, u32, &str, usize) -> Never,
        serialize_struct(&str, usize) -> Never,
        serialize_struct_variant(&str, u32, &str, usize) -> Never,
    }
}

/// An array or an object that is open.
struct Compound<'e, F, W> {
    export: &'e mut Export<F, W>,
    is_first: bool,
}

impl<F: Formatter, W: Write> SerializeSeq for Compound<'_, F, W> {
    type Ok = ();
    type Error = Error;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome {
        let is_first = core::mem::take(&mut self.is_first);
        self.export.write(|format, out| format.begin_array_value(out, is_first))?;
        value.serialize(&mut *self.export)?;
        self.export.write(F::end_array_value)
    }

    #[inline]
    fn end(self) -> Outcome {
        self.export.write(F::end_array)
    }
}

impl<F: Formatter, W: Write> SerializeMap for Compound<'_, F, W> {
    type Ok = ();
    type Error = Error;

    #[inline(always)]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome {
        let is_first = core::mem::take(&mut self.is_first);
        self.export.write(|format, out| format.begin_object_key(out, is_first))?;
        key.serialize(&mut *self.export)?;
        self.export.write(F::end_object_key)
    }

    #[inline(always)]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome {
        self.export.write(F::begin_object_value)?;
        value.serialize(&mut *self.export)?;
        self.export.write(F::end_object_value)
    }

    #[inline]
    fn end(self) -> Outcome {
        self.export.write(F::end_object)
    }
}
