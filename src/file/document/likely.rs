//! Suggests types for a bare message. This is advice for a person: many types fit the same bytes.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::reflect::{Dynamic, FieldDescriptor, MessageDescriptor, Value};
use crate::{check, types};

const MAX_SUGGESTED: usize = 3;

/// How many elements of a repeated field or a map are looked at.
const SAMPLE: usize = 16;

/// The types that read `bytes` with no unknown field at the top. Those that keep XLA's rules come
/// first, then those that explain the most fields, then those that are no part of another type.
pub(super) fn types(bytes: &[u8]) -> Vec<&'static str> {
    let all = types::all();
    let parts = all.iter().flat_map(|ty| ty.fields()).filter_map(FieldDescriptor::message);
    let parts: BTreeSet<_> = parts.map(MessageDescriptor::name).collect();

    let readings = all.iter().filter_map(|ty| Dynamic::parse(ty, bytes).ok());
    let readings = readings.filter(|message| message.unknown_fields().next().is_none());
    let mut ranked: Vec<_> = readings
        .map(|message| {
            let (name, mut fit, mut breaks_rules) =
                (message.descriptor().name(), Fit::default(), false);
            fit.visit(message.into());
            check::for_each_violation(message, |_, _| breaks_rules = true);
            let explained = fit.known.len().saturating_sub(fit.unknown.len());
            (breaks_rules, Reverse(explained), parts.contains(name), name)
        })
        .collect();
    ranked.sort_unstable();

    // Almost any bytes are a packed array, so most readings explain little and are only noise.
    let best = ranked.first().map_or(0, |&(_, Reverse(explained), ..)| explained);
    ranked.retain(|&(_, Reverse(explained), ..)| 2 * explained > best);
    ranked.iter().take(MAX_SUGGESTED).map(|&(.., name)| name).collect()
}

/// The distinct fields of a message at any depth, by type and number.
#[derive(Default)]
struct Fit {
    known: BTreeSet<(&'static str, u32)>,
    unknown: BTreeSet<(&'static str, u32)>,
}

impl Fit {
    fn visit(&mut self, value: Value<'_>) {
        match value {
            Value::List(list) => list.iter().take(SAMPLE).for_each(|value| self.visit(value)),
            Value::Map(map) => map.iter().take(SAMPLE).for_each(|(_, value)| self.visit(value)),
            Value::Message(message) => {
                let name = message.descriptor().name();
                self.unknown.extend(message.unknown_fields().map(|field| (name, field.number())));
                message.with_fields(|fields| {
                    for (field, value) in fields.iter() {
                        self.known.insert((name, field.number()));
                        self.visit(value);
                    }
                });
            }
            _ => {}
        }
    }
}
