//! The tables that drive validation and indexing, compiled from a declaration by `const fn`s.
//!
//! They hold no names, so a program that only reads does not link any.

use core::any::TypeId;

use crate::simd;
use crate::types::{Label, Type};
use crate::wire::{Span, WireType, varint};

/// The fields of a message type. Validation and every read follow from them alone, so an
/// implementation can be wrong about a schema, but cannot be unsound.
pub trait Schema: 'static {
    /// By ascending number, each with its place as its index.
    const FIELDS: &'static [Field];
}

/// What a scan does with a record that carries [`Field::scan_tag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Number,
    Bytes,
    String,
    Message,
    PackedVarints,
    Packed32,
    Packed64,
    RepeatedBytes,
    RepeatedString,
    RepeatedMessage,
}

/// One field of a message. A field that is in no oneof counts as the only member of its own.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// The tag that `op` applies to. For repeated numbers it is the packed one.
    pub(crate) scan_tag: u32,
    pub(crate) op: Op,
    pub(crate) ty: Type,
    pub(crate) label: Label,
    /// Its place among the fields, by number.
    pub(crate) index: u16,
    /// Its place, from 1, in its oneof.
    pub(crate) case: u8,
    /// The index and the number of the first member of its oneof.
    pub(crate) oneof_index: u16,
    pub(crate) oneof_number: u32,
    pub(crate) child: Option<&'static Child>,
}

/// The type of a message field, behind calls, since a message may contain itself.
#[derive(Debug)]
pub struct Child {
    /// Whether a span is a valid message of the type, below which at most so many levels open.
    pub(super) check: fn(&[u8], Span, usize) -> bool,
    pub(super) table: LazyTable,
    pub(super) id: TypeId,
}

impl Field {
    pub(crate) const PLACEHOLDER: Self = Self::new(1, Type::Bool, Label::Implicit, None);

    pub(crate) const fn new(
        number: u32,
        ty: Type,
        label: Label,
        child: Option<&'static Child>,
    ) -> Self {
        assert!(0 < number && number < 1 << 29, "a field number is out of range");
        assert!(child.is_some() == matches!(ty, Type::Message));
        let op = match (label.is_singular(), ty, ty.wire_type()) {
            (true, Type::Bytes, _) => Op::Bytes,
            (true, Type::String, _) => Op::String,
            (true, Type::Message, _) => Op::Message,
            (true, ..) => Op::Number,
            (false, Type::Bytes, _) => Op::RepeatedBytes,
            (false, Type::String, _) => Op::RepeatedString,
            (false, Type::Message, _) => Op::RepeatedMessage,
            (false, _, WireType::Fixed32) => Op::Packed32,
            (false, _, WireType::Fixed64) => Op::Packed64,
            (false, ..) => Op::PackedVarints,
        };
        let wire_type = if label.is_singular() { ty.wire_type() } else { WireType::Delimited };
        let scan_tag = wire_type.tag(number);
        Self {
            scan_tag,
            op,
            ty,
            label,
            index: 0,
            case: 1,
            oneof_index: 0,
            oneof_number: number,
            child,
        }
    }

    pub(crate) const fn number(&self) -> u32 {
        self.scan_tag >> 3
    }

    #[inline]
    pub(crate) const fn tag_width(&self) -> usize {
        varint::width(self.scan_tag as u64)
    }

    /// The tag of a record that holds one value.
    #[inline]
    pub(crate) const fn value_tag(&self) -> u32 {
        self.ty.wire_type().tag(self.number())
    }

    /// Whether a record with this tag belongs to the field, rather than being unknown.
    #[inline]
    pub(crate) const fn accepts(&self, tag: u32) -> bool {
        tag == self.scan_tag || tag == self.value_tag()
    }

    /// The table of the message that the field holds, or of its map's entries.
    #[inline]
    pub(crate) fn child_table(&self) -> &'static Table {
        self.child.map_or(&Table::EMPTY, |child| (child.table)())
    }
}

/// A table behind a call, so that a program holds one copy of it however many places name it.
pub(crate) type LazyTable = fn() -> &'static Table;

/// The fields of a message, and the way from a tag to one.
#[derive(Debug)]
pub(crate) struct Table {
    pub(super) fields: &'static [Field],
    /// For each low number, the index of its field, or of any if it has none. [`NOT_FLAG`] is added,
    /// unless it has one, and that is a varint in no oneof.
    by_number: &'static [u16],
    /// How to validate a string, if any field is one. A program with no strings links no validator.
    pub(super) is_utf8: Option<fn(&[u8], Span) -> bool>,
    pub(super) id: TypeId,
}

/// A bit above every index.
const NOT_FLAG: u16 = 1 << 15;

/// The most fields that a message may declare.
pub(super) const MAX_FIELDS: usize = NOT_FLAG as usize;

impl Table {
    pub const EMPTY: Self =
        Self { fields: &[], by_number: &[], is_utf8: None, id: TypeId::of::<Self>() };

    #[cfg(feature = "alloc")]
    pub const fn fields(&self) -> &'static [Field] {
        self.fields
    }

    /// The index of the field with this number, if that is a varint in no oneof. Otherwise `None`, or
    /// an index that no field has.
    #[inline]
    pub(super) fn flag_index(&self, number: u32) -> Option<usize> {
        self.by_number.get(number as usize).map(|&index| index.into())
    }

    /// The field that a record with this tag belongs to.
    #[inline]
    pub fn find(&self, tag: u32) -> Option<&'static Field> {
        self.near(tag >> 3).filter(|field| field.accepts(tag))
    }

    /// The field with this number. If there is none, it may give another.
    #[inline]
    pub fn near(&self, number: u32) -> Option<&'static Field> {
        match self.by_number.get(number as usize) {
            Some(&index) => self.fields.get(usize::from(index & !NOT_FLAG)),
            None => self.search(number),
        }
    }

    #[cold]
    fn search(&self, number: u32) -> Option<&'static Field> {
        self.fields.last().filter(|last| number <= last.number())?;
        self.fields.get(self.fields.partition_point(|field| field.number() < number))
    }
}

/// The [`LazyTable`] of `M`.
#[inline(never)]
pub(crate) fn table<M: Schema>() -> &'static Table {
    const {
        &Table {
            fields: fields::<M>(),
            by_number: match M::FIELDS {
                [] => &[],
                [.., last] if last.number() < 8 => ByNumber::<M, 8>::INDICES,
                [.., last] if last.number() < 32 => ByNumber::<M, 32>::INDICES,
                [.., last] if last.number() < 128 => ByNumber::<M, 128>::INDICES,
                [.., last] if last.number() < 512 => ByNumber::<M, 512>::INDICES,
                // These are the numbers whose tags take two bytes. Higher ones are searched for.
                _ => ByNumber::<M, 2048>::INDICES,
            },
            is_utf8: if has_string(M::FIELDS) { Some(simd::is_utf8) } else { None },
            id: TypeId::of::<M>(),
        }
    }
}

/// The fields of `M`. A program that uses them fails to compile unless they agree with each other.
pub(super) const fn fields<M: Schema>() -> &'static [Field] {
    const {
        assert!(M::FIELDS.len() <= MAX_FIELDS, "a message has too many fields");
        let (mut index, mut previous) = (0, 0);
        while index < M::FIELDS.len() {
            let field = &M::FIELDS[index];
            assert!(previous < field.number(), "two fields share a number");
            let derived = Field::new(field.number(), field.ty, field.label, field.child);
            assert!(field.op as u8 == derived.op as u8 && field.scan_tag == derived.scan_tag);
            assert!(field.index as usize == index);
            (index, previous) = (index + 1, field.number());
        }
        M::FIELDS
    }
}

/// The field of `M` with this number. For constants: without one, it fails to compile.
pub(crate) const fn field<M: Schema>(number: u32) -> &'static Field {
    let mut fields = fields::<M>();
    while !fields.is_empty() {
        let (lower, upper) = fields.split_at(fields.len() / 2);
        fields = match upper[0].number() {
            found if found == number => return &upper[0],
            found if found < number => upper.split_at(1).1,
            _ => lower,
        };
    }
    panic!("the message declares no field with this number")
}

const fn has_string(mut fields: &[Field]) -> bool {
    while let [first, rest @ ..] = fields
        && !matches!(first.ty, Type::String)
    {
        fields = rest;
    }
    !fields.is_empty()
}

/// [`Table::by_number`] for the numbers below `LEN`.
struct ByNumber<M, const LEN: usize>(M);

impl<M: Schema, const LEN: usize> ByNumber<M, LEN> {
    const INDICES: &'static [u16] = &{
        let (mut indices, mut fields) = ([NOT_FLAG; LEN], M::FIELDS);
        while let [field, rest @ ..] = fields
            && (field.number() as usize) < LEN
        {
            indices[field.number() as usize] = field.index;
            if field.scan_tag & 7 != WireType::Varint as u32 {
                indices[field.number() as usize] |= NOT_FLAG;
            }
            if field.case > 1 {
                indices[field.number() as usize] |= NOT_FLAG;
                indices[field.oneof_number as usize] |= NOT_FLAG;
            }
            fields = rest;
        }
        indices
    };
}
