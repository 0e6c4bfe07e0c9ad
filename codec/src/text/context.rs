//! What the parsers of text and of JSON have in common.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use super::unknown_name::{Scope, UnknownName};
use crate::reflect::{FieldDescriptor, Resolver, Type, no_types};
use crate::{MAX_DEPTH, WriteError};

/// What the caller of a parser chose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub resolver: Resolver,
    /// Whether to pass over a name that is not declared.
    pub ignores: fn(&str) -> bool,
}

impl Options {
    pub(crate) const NEW: Self = Self { resolver: no_types, ignores: |_| false };
}

/// The names that one parse met and that are not declared.
#[derive(Debug, Default)]
pub(crate) struct Log {
    /// Whether to pass over all of them, and list them.
    is_lenient: bool,
    passed_over: RefCell<BTreeMap<(Option<&'static str>, String), UnknownName>>,
    /// The one that ended the parse. An error of `serde` has no room for it.
    pub refused: RefCell<Option<UnknownName>>,
}

impl Log {
    pub(crate) fn lenient() -> Self {
        Self { is_lenient: true, ..Self::default() }
    }

    pub(crate) fn into_passed_over(self) -> Vec<UnknownName> {
        self.passed_over.into_inner().into_values().collect()
    }
}

/// The caller's choices, and how deep the parser is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Context<'c> {
    pub options: Options,
    pub log: Option<&'c Log>,
    depth: usize,
    /// The greatest depth allowed here. The payload of an `Any` has a limit of its own.
    limit: usize,
}

impl<'c> Context<'c> {
    pub(crate) const NEW: Self = Self::new(Options::NEW, None);

    pub(crate) const fn new(options: Options, log: Option<&'c Log>) -> Self {
        Self { options, log, depth: 0, limit: MAX_DEPTH }
    }

    /// Whether every name that is not declared is passed over and listed.
    #[inline]
    pub(crate) fn is_lenient(&self) -> bool {
        self.log.is_some_and(|log| log.is_lenient)
    }

    /// Passes over a name that is not declared if the caller allows that, or else gives it back.
    #[cold]
    pub(crate) fn pass_over(&self, scope: Scope, name: &str) -> Result<(), UnknownName> {
        let unknown = UnknownName::new(scope, name);
        match self.log {
            Some(log) if log.is_lenient => {
                log.passed_over.borrow_mut().insert((unknown.parent(), name.into()), unknown);
                Ok(())
            }
            _ if !matches!(scope, Scope::Types) && (self.options.ignores)(name) => Ok(()),
            Some(log) => Err(log.refused.borrow_mut().insert(unknown).clone()),
            None => Err(unknown),
        }
    }

    /// The context of a message inside this one.
    #[inline]
    pub(crate) const fn nested(self) -> Result<Self, WriteError> {
        match self.depth < self.limit {
            true => Ok(Self { depth: self.depth + 1, ..self }),
            false => Err(WriteError::TooDeep),
        }
    }

    /// The context of the payload, if this message is an `Any`.
    pub(crate) const fn payload(self) -> Result<Self, WriteError> {
        let depth = self.depth + 1;
        match depth <= MAX_DEPTH {
            true => Ok(Self { depth, limit: depth + MAX_DEPTH, ..self }),
            false => Err(WriteError::TooDeep),
        }
    }
}

/// The fields of one message that have been given. The members of a oneof count as one.
#[derive(Default)]
pub(crate) struct Seen {
    first: u64,
    rest: Vec<u64>,
}

impl Seen {
    /// Notes a field, and says whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, field: &FieldDescriptor) -> bool {
        let place = usize::from(field.field.oneof_index);
        let word = match (place / 64).checked_sub(1) {
            None => &mut self.first,
            Some(index) => {
                if self.rest.len() <= index {
                    self.rest.resize(index + 1, 0);
                }
                &mut self.rest[index]
            }
        };
        let bit = 1 << (place % 64);
        core::mem::replace(word, *word | bit) & bit == 0
    }
}

#[cold]
pub(crate) fn given_twice(field: &FieldDescriptor) -> String {
    match field.oneof() {
        Some(oneof) => format!("{} is in the oneof {oneof}, which is already set", field.name()),
        None => format!("{} is given twice", field.name()),
    }
}

#[cold]
pub(crate) fn out_of_range(field: &FieldDescriptor) -> String {
    format!("the number is out of range for {} ({})", field.name(), field.type_name())
}

/// The wire's bits for an integer, if the type can hold it.
#[inline(always)]
pub(crate) fn integer_bits(ty: Type, value: i128) -> Option<u64> {
    let fits = match ty {
        Type::Int32 | Type::Sint32 | Type::Sfixed32 | Type::Enum => i32::try_from(value).is_ok(),
        Type::Int64 | Type::Sint64 | Type::Sfixed64 => i64::try_from(value).is_ok(),
        Type::Uint32 | Type::Fixed32 => u32::try_from(value).is_ok(),
        Type::Uint64 | Type::Fixed64 => u64::try_from(value).is_ok(),
        Type::Bool => matches!(value, 0 | 1),
        Type::Float | Type::Double | Type::String | Type::Bytes | Type::Message => false,
    };
    fits.then(|| ty.encode(value as u64))
}

/// The wire's bits for a `float` or a `double`.
#[inline]
pub(crate) fn float_bits(ty: Type, value: f64) -> u64 {
    if ty == Type::Float { (value as f32).to_bits().into() } else { value.to_bits() }
}

/// Searches from `start` round to the place before it. Fields mostly come in order, so this seldom
/// looks far from where the last one was found.
#[inline(always)]
pub(crate) fn find_from<T>(items: &[T], start: usize, is_it: impl Fn(&T) -> bool) -> Option<&T> {
    let (earlier, later) = items.split_at_checked(start)?;
    later.iter().find(|item| is_it(item)).or_else(|| earlier.iter().find(|item| is_it(item)))
}

/// Some editors put a byte-order mark before the text.
pub(crate) fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
