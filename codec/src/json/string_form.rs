//! The well-known types that JSON writes as strings: `Duration`, `Timestamp` and `FieldMask`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use time::format_description::well_known::Rfc3339;
use time::{OffsetDateTime, UtcDateTime};

use super::names::{Names, StringForm, camel_case};
use crate::reflect::{Builder, Fields, Scalar, Value};

/// Ten thousand years each way.
const DURATIONS: RangeInclusive<i64> = -315_576_000_000..=315_576_000_000;
/// The years 1 to 9999.
const INSTANTS: RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;
const MAX_NANOS: i32 = 999_999_999;

impl StringForm {
    pub(super) const fn example(self) -> &'static str {
        match self {
            Self::Duration => "a duration such as \"1.5s\"",
            Self::Timestamp => "a time such as \"2001-02-03T04:05:06Z\"",
            Self::FieldMask => "a field mask such as \"fooBar,baz\"",
        }
    }

    /// The string for a message, if JSON has one for its value.
    pub(super) fn print(self, names: &Names, fields: Fields<'_, '_>) -> Option<String> {
        let mut values = names.members.iter().filter_map(|own| fields.get_or_default(own.field));
        match (self, values.next()?, values.next()) {
            (Self::Duration, Value::I64(seconds), Some(Value::I32(nanos))) => {
                duration(seconds, nanos)
            }
            (Self::Timestamp, Value::I64(seconds), Some(Value::I32(nanos))) => {
                instant(seconds, nanos)
            }
            (Self::FieldMask, Value::List(paths), None) => {
                let convert = |path: Value<'_>| {
                    let path = <&str>::try_from(path).ok()?;
                    Some(camel_case(path)).filter(|camel| snake_case(camel) == path)
                };
                Some(paths.iter().map(convert).collect::<Option<Vec<_>>>()?.join(","))
            }
            _ => None,
        }
    }

    /// Writes the fields that `text` stands for, if it is valid.
    pub(super) fn parse(self, names: &Names, text: &str, builder: &mut Builder<'_>) -> Option<()> {
        let (seconds, nanos) = match self {
            Self::Duration => parse_duration(text)?,
            Self::Timestamp => parse_instant(text)?,
            Self::FieldMask => {
                for path in text.split(',').filter(|path| !path.is_empty()) {
                    builder.put(names.members[0].field, Scalar::Bytes(snake_case(path).as_bytes()));
                }
                return (!text.contains('_')).then_some(());
            }
        };
        for (member, value) in names.members.iter().zip([seconds, nanos.into()]) {
            builder.put(member.field, Scalar::Bits(value as u64));
        }
        Some(())
    }
}

fn snake_case(camel: &str) -> String {
    let letters = camel.chars().map(|letter| (letter.is_ascii_uppercase(), letter));
    letters
        .flat_map(|(is_upper, letter)| {
            is_upper.then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
        })
        .collect()
}

fn duration(seconds: i64, nanos: i32) -> Option<String> {
    let is_valid = DURATIONS.contains(&seconds)
        && (-MAX_NANOS..=MAX_NANOS).contains(&nanos)
        && seconds.signum() * i64::from(nanos) >= 0;
    let sign = if seconds < 0 || nanos < 0 { "-" } else { "" };
    is_valid.then(|| format!("{sign}{}{}s", seconds.abs(), fraction(nanos.abs())))
}

fn parse_duration(text: &str) -> Option<(i64, i32)> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |size| (-1, size));
    let (seconds, nanos) = split_fraction(text.strip_suffix('s')?)?;
    let seconds = natural(seconds).filter(|seconds| DURATIONS.contains(seconds))?;
    Some((i64::from(sign) * seconds, sign * nanos))
}

fn instant(seconds: i64, nanos: i32) -> Option<String> {
    if !INSTANTS.contains(&seconds) || !(0..=MAX_NANOS).contains(&nanos) {
        return None;
    }
    let whole = UtcDateTime::from_unix_timestamp(seconds).ok()?.format(&Rfc3339).ok()?;
    Some(format!("{}{}Z", whole.strip_suffix('Z')?, fraction(nanos)))
}

fn parse_instant(text: &str) -> Option<(i64, i32)> {
    let instant = OffsetDateTime::parse(text, &Rfc3339).ok()?;
    // Protobuf is stricter than RFC 3339: upper case, no leap second, and at most nine decimals.
    let (_, time) = text.split_once('T')?;
    let (time, _) = split_fraction(&time[..time.find(['Z', '+', '-'])?])?;
    let seconds = instant.unix_timestamp();
    let is_allowed = !time.ends_with("60") && INSTANTS.contains(&seconds);
    is_allowed.then_some((seconds, instant.nanosecond() as i32))
}

/// No digits, or three, six or nine.
fn fraction(nanos: i32) -> String {
    let digits = format!(".{nanos:09}");
    digits.trim_end_matches("000").trim_end_matches('.').into()
}

/// The text before any decimal point, and the nanoseconds after it.
fn split_fraction(text: &str) -> Option<(&str, i32)> {
    let (whole, digits) = text.split_once('.').unwrap_or((text, "0"));
    let scale = 10i64.pow(9usize.checked_sub(digits.len())? as u32);
    Some((whole, (natural(digits)? * scale) as i32))
}

fn natural(digits: &str) -> Option<i64> {
    digits.parse().ok().filter(|_| digits.bytes().all(|digit| digit.is_ascii_digit()))
}
