//! Seeded random messages and edits.

use fastrand::Rng;
use prost_reflect::{
    DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, ReflectMessage, Value,
};

use crate::edit::{Change, Edit, value_kind};
use crate::{oracle, wire};

/// Above every declared field number.
const FIRST_UNKNOWN: u32 = 1000;

/// A source of random inputs.
pub struct Random(Rng);

impl Random {
    /// The same seed always gives the same inputs.
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// A valid encoding of a message nested at most `depth` deep, encoded as no writer would.
    ///
    /// Fields come in any order and often twice, so messages are split, oneof members compete and
    /// map keys repeat. Numbers are packed or not, varints padded, and unknown fields mixed in.
    pub fn message(&mut self, descriptor: &MessageDescriptor, depth: u32) -> Vec<u8> {
        let mut fields: Vec<FieldDescriptor> = Vec::new();
        for _ in 0..self.0.usize(0..=2 * depth as usize + 2) {
            let again = self.0.choice(&fields).filter(|_| self.one_in(3)).cloned();
            fields.extend(again.or_else(|| self.field(descriptor)));
        }
        fields.retain(|field| depth > 0 || field.kind().as_message().is_none());
        if self.one_in(3) {
            fields.sort_by_key(FieldDescriptor::number);
        }
        let mut bytes = Vec::new();
        for field in &fields {
            bytes.extend(self.record(field, depth.saturating_sub(1)));
            if self.one_in(8) {
                bytes.extend(self.unknown());
            }
        }
        bytes
    }

    /// A few edits that reach at most `depth` deep, which are also made to `model`.
    pub fn edits(&mut self, model: &mut DynamicMessage, depth: u32) -> Vec<Edit> {
        let descriptor = model.descriptor();
        let mut edits = Vec::new();
        for _ in 0..self.0.usize(0..=depth as usize + 3) {
            let present: Vec<_> = model.fields().map(|(field, _)| field).collect();
            let present = self.0.choice(present).filter(|_| !self.one_in(3));
            let edit = match present.or_else(|| self.field(&descriptor)) {
                Some(field) if !self.one_in(25) => {
                    let change = self.change(&field, &model.get_field(&field), depth);
                    Edit::Field(field.number(), change)
                }
                _ => Edit::CopyFrom(self.message(&descriptor, depth)),
            };
            oracle::apply(model, &edit);
            edits.push(edit);
        }
        edits
    }

    fn change(&mut self, field: &FieldDescriptor, current: &Value, depth: u32) -> Change {
        let kind = value_kind(field);
        let descend = depth > 0 && kind.as_message().is_some() && !self.one_in(3);
        let depth = depth.saturating_sub(1);
        let empty = Value::default_value(&kind);
        let edits = |this: &mut Self, child: &Value| {
            this.edits(&mut child.as_message().unwrap().clone(), depth)
        };
        let value = |this: &mut Self| this.value(&kind, depth);
        match current {
            _ if self.one_in(8) => Change::Clear,
            Value::List(list) => match (self.0.choice(0..list.len()), self.0.u8(0..6)) {
                (Some(index), 0..4) if descend => Change::At(index, edits(self, &list[index])),
                _ if descend => Change::Add(edits(self, &empty)),
                (Some(index), 0..2) => Change::SetAt(index, value(self)),
                (Some(index), 2) => Change::RemoveAt(index),
                (_, 0 | 3) => Change::Push(value(self)),
                (_, 1 | 4) => Change::Extend(self.several(&kind, value)),
                _ => Change::SetList(self.several(&kind, value)),
            },
            Value::Map(map) => {
                let key_kind = field.kind().as_message().unwrap().map_entry_key_field().kind();
                let mut keys: Vec<_> = map.keys().collect();
                keys.sort();
                let key = match self.0.choice(keys) {
                    Some(key) if self.0.bool() => key.clone().into(),
                    _ => self.value(&key_kind, 0),
                };
                match self.0.u8(0..3) {
                    _ if descend => {
                        let child = map.get(&key.clone().into_map_key().unwrap());
                        Change::Entry(key, edits(self, child.unwrap_or(&empty)))
                    }
                    0 => Change::Insert(key, value(self)),
                    1 => Change::RemoveKey(key),
                    _ => Change::SetMap(
                        self.several(&kind, |this| (this.value(&key_kind, 0), value(this))),
                    ),
                }
            }
            child if descend => Change::Child(edits(self, child)),
            _ => Change::Set(value(self)),
        }
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.0.u32(0..chances) == 0
    }

    /// Any field, but more often one with structure.
    fn field(&mut self, descriptor: &MessageDescriptor) -> Option<FieldDescriptor> {
        let first = self.0.choice(descriptor.fields())?;
        let plain = !first.is_list() && first.kind().as_message().is_none();
        if plain { self.0.choice(descriptor.fields()) } else { Some(first) }
    }

    /// A few items, or for scalars sometimes enough to fill several vector registers.
    fn several<T>(&mut self, kind: &Kind, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let most = if kind.as_message().is_none() && self.one_in(6) { 80 } else { 3 };
        (0..self.0.usize(0..=most)).map(|_| item(self)).collect()
    }

    fn value(&mut self, kind: &Kind, depth: u32) -> Value {
        const FLOATS: [f64; 6] = [0.0, -0.0, 1.5, -1e30, f64::INFINITY, f64::NAN];
        let bits = match self.0.u8(0..4) {
            0 => 0,
            1 => self.0.i64(-2..4) as u64,
            _ => self.0.u64(..) >> self.0.u32(0..64),
        };
        match kind {
            Kind::Bool => Value::Bool(self.0.bool()),
            Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Value::I32(bits as i32),
            Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Value::I64(bits as i64),
            Kind::Uint32 | Kind::Fixed32 => Value::U32(bits as u32),
            Kind::Uint64 | Kind::Fixed64 => Value::U64(bits),
            Kind::Enum(_) => Value::EnumNumber(bits as i32),
            Kind::Float => Value::F32(self.0.choice(FLOATS).unwrap() as f32),
            Kind::Double => Value::F64(self.0.choice(FLOATS).unwrap()),
            Kind::String => Value::String(self.text()),
            Kind::Bytes => {
                Value::Bytes(self.text().into_bytes().iter().map(|byte| !byte).collect())
            }
            Kind::Message(child) => Value::Bytes(self.message(child, depth).into()),
        }
    }

    /// Mostly short, so that keys collide, but sometimes long enough to widen the lengths around it.
    fn text(&mut self) -> String {
        let len = match self.0.u8(0..100) {
            0 => self.0.usize(4000..20_000),
            1..10 => self.0.usize(50..140),
            _ => self.0.usize(0..3),
        };
        (0..len).map(|_| self.0.choice(['a', 'b', 'é']).unwrap()).collect()
    }

    fn record(&mut self, field: &FieldDescriptor, depth: u32) -> Vec<u8> {
        let kind = field.kind();
        let (wire_type, payload) = match &kind {
            Kind::Message(entry) if field.is_map() => {
                let mut parts: Vec<_> = entry.fields().filter(|_| !self.one_in(8)).collect();
                if self.one_in(5) {
                    parts.reverse();
                }
                (wire::DELIMITED, parts.iter().flat_map(|part| self.record(part, depth)).collect())
            }
            _ if field.is_packed() && !self.one_in(4) => {
                (wire::DELIMITED, self.several(&kind, |this| this.payload(&kind, 0).1).concat())
            }
            _ => self.payload(&kind, depth),
        };
        let mut bytes = self.padded(wire::tag(field.number(), wire_type), 5);
        if wire_type == wire::DELIMITED {
            bytes.extend(self.padded(wire::varint(payload.len() as u64), 5));
        }
        [bytes, payload].concat()
    }

    /// The wire type and the encoding of a random value.
    fn payload(&mut self, kind: &Kind, depth: u32) -> (u8, Vec<u8>) {
        let integer = match self.value(kind, depth) {
            Value::Bool(value) => value.into(),
            Value::I32(value) | Value::EnumNumber(value) => value as u64,
            Value::I64(value) => value as u64,
            Value::U32(value) => value.into(),
            Value::U64(value) => value,
            Value::F64(value) => return (wire::FIXED64, value.to_le_bytes().into()),
            Value::F32(value) => return (wire::FIXED32, value.to_le_bytes().into()),
            Value::String(text) => return (wire::DELIMITED, text.into()),
            other => return (wire::DELIMITED, other.as_bytes().unwrap().to_vec()),
        };
        match kind {
            Kind::Fixed32 | Kind::Sfixed32 => (wire::FIXED32, integer.to_le_bytes()[..4].into()),
            Kind::Fixed64 | Kind::Sfixed64 => (wire::FIXED64, integer.to_le_bytes().into()),
            // Any bits are some zigzag number.
            _ => (wire::VARINT, self.padded(wire::varint(integer), 10)),
        }
    }

    /// Sometimes lengthens a varint, to at most `most` bytes.
    fn padded(&mut self, mut varint: Vec<u8>, most: usize) -> Vec<u8> {
        if self.one_in(12) {
            for _ in varint.len()..self.0.usize(..=most) {
                *varint.last_mut().unwrap() |= 0x80;
                varint.push(0);
            }
        }
        varint
    }

    fn unknown(&mut self) -> Vec<u8> {
        let number = FIRST_UNKNOWN + self.0.u32(0..3);
        let tag = |wire_type| wire::tag(number, wire_type);
        match self.0.u8(0..5) {
            0 => [tag(wire::VARINT), self.payload(&Kind::Int64, 0).1].concat(),
            1 => [tag(wire::FIXED32), self.payload(&Kind::Float, 0).1].concat(),
            2 => [tag(wire::FIXED64), self.payload(&Kind::Double, 0).1].concat(),
            3 => wire::delimited(number, self.text().as_bytes()),
            _ => [tag(wire::GROUP_START), wire::integer(1, 7), tag(wire::GROUP_END)].concat(),
        }
    }
}
