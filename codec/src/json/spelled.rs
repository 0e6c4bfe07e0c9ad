//! The well-known types that JSON spells as strings: `Duration`, `Timestamp` and `FieldMask`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::names::{Names, Spelled, camel_case};
use crate::reflect::{Fields, Value};
use crate::write::{Scalar, Sink};

const DAY: i64 = 24 * 60 * 60;
/// Ten thousand years each way.
const DURATIONS: RangeInclusive<i64> = -315_576_000_000..=315_576_000_000;
/// The years 1 to 9999.
const INSTANTS: RangeInclusive<i64> = days(1, 1, 1) * DAY..=days(10_000, 1, 1) * DAY - 1;
const MAX_NANOS: i32 = 999_999_999;

impl Spelled {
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
                let spell = |path: Value<'_>| {
                    let path = <&str>::try_from(path).ok()?;
                    Some(camel_case(path)).filter(|camel| snake_case(camel) == path)
                };
                Some(paths.iter().map(spell).collect::<Option<Vec<_>>>()?.join(","))
            }
            _ => None,
        }
    }

    /// Writes the fields that `text` spells, if it is valid.
    pub(super) fn parse(self, names: &Names, text: &str, sink: &mut Sink<'_>) -> Option<()> {
        let (seconds, nanos) = match self {
            Self::Duration => parse_duration(text)?,
            Self::Timestamp => parse_instant(text)?,
            Self::FieldMask => {
                for path in text.split(',').filter(|path| !path.is_empty()) {
                    sink.put(names.members[0].field, Scalar::Bytes(snake_case(path).as_bytes()));
                }
                return (!text.contains('_')).then_some(());
            }
        };
        for (member, value) in names.members.iter().zip([seconds, nanos.into()]) {
            sink.put(member.field, Scalar::Bits(value as u64));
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
    let (date, time) = (seconds.div_euclid(DAY), seconds.rem_euclid(DAY));
    let latest_year = 1971 + date / 365;
    let year = (1..=latest_year + 1).rfind(|&year| days(year, 1, 1) <= date)?;
    let month = (1..=12).rfind(|&month| days(year, month, 1) <= date)?;
    let day = date - days(year, month, 1) + 1;
    let (hour, minute, second) = (time / 3600, time / 60 % 60, time % 60);
    Some(format!(
        "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{}Z",
        fraction(nanos)
    ))
}

fn parse_instant(text: &str) -> Option<(i64, i32)> {
    let (date, time) = text.split_once('T')?;
    let (time, zone) = time.split_at(time.find(['Z', '+', '-'])?);
    let (time, nanos) = split_fraction(time)?;
    let [year, month, day] = numbers(date, '-', [(4, 9999), (2, 12), (2, 31)])?;
    let [hour, minute, second] = numbers(time, ':', [(2, 23), (2, 59), (2, 59)])?;
    let offset = match zone.split_at(1) {
        ("Z", rest) => rest.is_empty().then_some(0)?,
        (sign, offset) => {
            let [hours, minutes] = numbers(offset, ':', [(2, 23), (2, 59)])?;
            (hours * 60 + minutes) * if sign == "-" { -60 } else { 60 }
        }
    };
    let date = days(year, month, day);
    let seconds = date * DAY + hour * 3600 + minute * 60 + second - offset;
    let is_real = month > 0 && day > 0 && date < days(year, month + 1, 1);
    (is_real && INSTANTS.contains(&seconds)).then_some((seconds, nanos))
}

/// The days from 1970 to a Gregorian date. Month 13 is the next January.
const fn days(year: i64, month: i64, day: i64) -> i64 {
    // Years start in March here, which puts the leap day last.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 + day - 719_469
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

/// Numbers between separators, each with its count of digits and its greatest value.
fn numbers<const N: usize>(
    text: &str,
    separator: char,
    shape: [(usize, i64); N],
) -> Option<[i64; N]> {
    let (mut parts, mut numbers) = (text.split(separator), [0; N]);
    for (number, (width, most)) in numbers.iter_mut().zip(shape) {
        *number =
            natural(parts.next().filter(|part| part.len() == width)?).filter(|own| *own <= most)?;
    }
    parts.next().is_none().then_some(numbers)
}

fn natural(digits: &str) -> Option<i64> {
    digits.parse().ok().filter(|_| digits.bytes().all(|digit| digit.is_ascii_digit()))
}
