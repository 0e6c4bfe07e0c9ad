//! Rewrites a message as another writer might have encoded it. Works on the wire format alone,
//! with prost's varints.

use std::collections::BTreeMap;

use fastrand::Rng;
use prost_reflect::prost::encoding::{
    WireType, decode_key, decode_varint, encode_key, encode_varint,
};
use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};

/// A way to rewrite a real message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variation {
    /// Unknown fields between the known ones, as from a newer release.
    Unknown,
    /// Every message's fields in a random order. A field's own records keep theirs.
    Shuffled,
    /// Half of the integers replaced by ones of any width, some negative.
    Numbers,
    /// Half of the integers replaced by others of the same width: another message of its kind.
    Similar,
}

impl Variation {
    /// Those that give a parser other work than the original does.
    pub const UNUSUAL: [Self; 3] = [Self::Unknown, Self::Shuffled, Self::Numbers];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Shuffled => "shuffled",
            Self::Numbers => "numbers",
            Self::Similar => "similar",
        }
    }

    /// The varied `message`, which must be valid and hold no groups.
    pub fn apply(self, descriptor: &MessageDescriptor, message: &[u8], rng: &mut Rng) -> Vec<u8> {
        let mut rewriter = Rewriter { variation: self, rng };
        rewriter.message(descriptor, message)
    }
}

struct Rewriter<'a> {
    variation: Variation,
    rng: &'a mut Rng,
}

impl Rewriter<'_> {
    fn message(&mut self, descriptor: &MessageDescriptor, mut input: &[u8]) -> Vec<u8> {
        let mut fields = BTreeMap::<u32, Vec<u8>>::new();
        while !input.is_empty() {
            let (number, wire_type) = decode_key(&mut input).expect("a tag");
            let output = fields.entry(number).or_default();
            encode_key(number, wire_type, output);
            self.value(descriptor.get_field(number), wire_type, &mut input, output);
        }
        let mut fields: Vec<_> = fields.into_values().collect();
        match self.variation {
            // Libraries differ on whether a map entry can keep unknown fields.
            Variation::Unknown if !descriptor.is_map_entry() => {
                for gap in (1..fields.len()).rev() {
                    if gap == fields.len() / 2 && self.rng.bool() || self.rng.u8(..16) == 0 {
                        fields.insert(gap, self.unknown_field(descriptor));
                    }
                }
            }
            Variation::Shuffled => self.rng.shuffle(&mut fields),
            _ => {}
        }
        fields.concat()
    }

    fn value(
        &mut self,
        field: Option<FieldDescriptor>,
        wire_type: WireType,
        input: &mut &[u8],
        output: &mut Vec<u8>,
    ) {
        let take = |input: &mut &[u8], len| input.split_off(..len).expect("a value").to_vec();
        match wire_type {
            WireType::Varint => encode_varint(self.number(field.as_ref(), varint(input)), output),
            WireType::ThirtyTwoBit => output.extend(take(input, 4)),
            WireType::SixtyFourBit => output.extend(take(input, 8)),
            WireType::LengthDelimited => {
                let len = varint(input) as usize;
                let payload = self.payload(field, take(input, len));
                encode_varint(payload.len() as u64, output);
                output.extend(payload);
            }
            WireType::StartGroup | WireType::EndGroup => panic!("cannot vary a group"),
        }
    }

    fn payload(&mut self, field: Option<FieldDescriptor>, payload: Vec<u8>) -> Vec<u8> {
        match field.as_ref().map(FieldDescriptor::kind) {
            Some(Kind::Message(child)) => self.message(&child, &payload),
            Some(Kind::Int32 | Kind::Int64 | Kind::Uint32 | Kind::Uint64) => {
                let (mut packed, mut output) = (&payload[..], Vec::new());
                while !packed.is_empty() {
                    encode_varint(self.number(field.as_ref(), varint(&mut packed)), &mut output);
                }
                output
            }
            _ => payload,
        }
    }

    fn number(&mut self, field: Option<&FieldDescriptor>, value: u64) -> u64 {
        // Map keys and process ids are what things are looked up by, so they stay as they are.
        let is_key = |f: &FieldDescriptor| {
            f.name() == "process_id" || f.number() == 1 && f.parent_message().is_map_entry()
        };
        let Some(field) = field else { return value };
        let changes_numbers = matches!(self.variation, Variation::Numbers | Variation::Similar);
        if !changes_numbers || self.rng.bool() || is_key(field) {
            return value;
        }
        let (bits, signed) = match field.kind() {
            Kind::Int32 => (31, true),
            Kind::Int64 => (63, true),
            Kind::Uint32 => (32, false),
            Kind::Uint64 => (64, false),
            _ => return value,
        };
        if self.variation == Variation::Similar {
            return value & !0x7F | self.rng.u64(1..0x80);
        }
        let magnitude = self.rng.u64(..) >> (64 - self.rng.u32(1..=bits)) | 1;
        if signed && self.rng.u8(..4) == 0 { magnitude.wrapping_neg() } else { magnitude }
    }

    fn unknown_field(&mut self, descriptor: &MessageDescriptor) -> Vec<u8> {
        let mut unused = (1..).filter(|&number| descriptor.get_field(number).is_none());
        let number = unused.nth(self.rng.usize(..4)).expect("an unused number");
        let mut record = Vec::new();
        if self.rng.bool() {
            encode_key(number, WireType::Varint, &mut record);
            encode_varint(self.rng.u64(..100_000), &mut record);
        } else {
            let len = self.rng.u8(..24);
            encode_key(number, WireType::LengthDelimited, &mut record);
            record.push(len);
            record.extend((0..len).map(|_| self.rng.u8(..)));
        }
        record
    }
}

fn varint(input: &mut &[u8]) -> u64 {
    decode_varint(input).expect("a varint")
}
