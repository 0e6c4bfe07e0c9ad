//! The tables that drive validation and indexing, compiled from a declaration by `const fn`s.
//!
//! They hold no names, so a program that only reads does not link any.

use core::any::TypeId;

use super::Message;
use crate::read::{self, Kind, Slots};
use crate::reflect::{FieldDescriptor, MessageDescriptor};
use crate::wire::{Span, WireType};
use crate::{simd, varint};

/// The protobuf type of a field, or of its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named as in a .proto file")]
pub enum Type {
    Int32,
    Int64,
    Uint32,
    Uint64,
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    Sfixed32,
    Sfixed64,
    Float,
    Double,
    Bool,
    Enum,
    String,
    Bytes,
    Message,
}

impl Type {
    #[inline(always)]
    pub(crate) const fn wire_type(self) -> WireType {
        match self {
            Self::Fixed32 | Self::Sfixed32 | Self::Float => WireType::Fixed32,
            Self::Fixed64 | Self::Sfixed64 | Self::Double => WireType::Fixed64,
            Self::String | Self::Bytes | Self::Message => WireType::Delimited,
            _ => WireType::Varint,
        }
    }

    #[inline(always)]
    pub(crate) const fn is_number(self) -> bool {
        !matches!(self.wire_type(), WireType::Delimited)
    }

    /// The bits that C++ writes after it has read `bits`.
    #[inline(always)]
    pub(crate) const fn normalize(self, bits: u64) -> u64 {
        match self {
            Self::Int32 | Self::Enum => bits as i32 as u64,
            Self::Uint32 | Self::Sint32 => bits as u32 as u64,
            Self::Bool => (bits != 0) as u64,
            _ => bits,
        }
    }
}

/// How many values a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// One, whose default is not told apart from absence.
    Implicit,
    /// One or none: an `optional` field, a message, or a member of a oneof.
    Optional,
    /// Any number, written a record each.
    Repeated,
    /// Any number of numbers, written together.
    Packed,
    /// Any number, each under its own key.
    Map,
}

impl Label {
    /// Whether the field holds at most one value.
    #[inline(always)]
    pub const fn is_singular(self) -> bool {
        matches!(self, Self::Implicit | Self::Optional)
    }
}

/// What a scan does with a record that carries [`Field::scan_tag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Varint,
    Fixed32,
    Fixed64,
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

/// One field of a message.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    /// The tag that `op` applies to. For repeated numbers it is the packed one.
    pub scan_tag: u32,
    pub op: Op,
    pub ty: Type,
    pub label: Label,
    /// Its place, from 1, in its oneof. Every other field counts as a oneof of its own.
    pub case: u8,
    /// Its place among the fields, by number.
    pub index: u16,
    /// The `index` of the first member of its oneof.
    pub group: u16,
    /// The number of the first member of its oneof.
    pub group_number: u32,
    pub child: Option<&'static Child>,
}

/// The type of a message field. All lazy, since a message may contain itself.
#[derive(Debug)]
pub(crate) struct Child {
    pub check: read::Check,
    pub table: LazyTable,
}

impl Child {
    pub(crate) const fn of<M: Message>() -> &'static Self {
        const { &Self { check: read::check_for::<M>(), table: table::<M> } }
    }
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
        let (op, wire_type) = match (label.is_singular(), ty.wire_type(), ty) {
            (true, _, Type::Bytes) => (Op::Bytes, WireType::Delimited),
            (true, _, Type::String) => (Op::String, WireType::Delimited),
            (true, _, Type::Message) => (Op::Message, WireType::Delimited),
            (true, WireType::Fixed32, _) => (Op::Fixed32, WireType::Fixed32),
            (true, WireType::Fixed64, _) => (Op::Fixed64, WireType::Fixed64),
            (true, ..) => (Op::Varint, WireType::Varint),
            (false, _, Type::Bytes) => (Op::RepeatedBytes, WireType::Delimited),
            (false, _, Type::String) => (Op::RepeatedString, WireType::Delimited),
            (false, _, Type::Message) => (Op::RepeatedMessage, WireType::Delimited),
            (false, WireType::Fixed32, _) => (Op::Packed32, WireType::Delimited),
            (false, WireType::Fixed64, _) => (Op::Packed64, WireType::Delimited),
            (false, ..) => (Op::PackedVarints, WireType::Delimited),
        };
        Self {
            scan_tag: wire_type.tag(number),
            op,
            ty,
            label,
            case: 1,
            index: 0,
            group: 0,
            group_number: number,
            child,
        }
    }

    #[inline(always)]
    pub(crate) const fn number(&self) -> u32 {
        self.scan_tag >> 3
    }

    #[inline(always)]
    pub(crate) const fn tag_width(&self) -> usize {
        varint::width(self.scan_tag as u64)
    }

    /// The tag of a record that holds one value.
    #[inline(always)]
    pub(crate) const fn value_tag(&self) -> u32 {
        self.ty.wire_type().tag(self.number())
    }

    /// Whether a record with this tag belongs to the field, rather than being unknown.
    #[inline(always)]
    pub(crate) const fn accepts(&self, tag: u32) -> bool {
        tag == self.scan_tag || tag == self.value_tag()
    }

    /// The table of the message that the field holds, or of its map's entries.
    #[inline(always)]
    pub(crate) fn child_table(&self) -> &'static Table {
        self.child.map_or(&Table::EMPTY, |child| (child.table)())
    }
}

/// A table behind a call, so that a program holds one copy of it however many places name it.
pub(crate) type LazyTable = fn() -> &'static Table;

/// The fields of a message.
#[derive(Debug)]
pub(crate) struct Table {
    /// In order of number.
    pub fields: &'static [Field],
    /// For each low number, the index of its field; of some other field if it has none. With
    /// [`NOT_LONE_VARINT`] added, unless it has one, and that is a varint in no oneof.
    by_number: &'static [u16],
    /// How to validate a string, if any field is one. A program with no strings links no validator.
    pub is_utf8: Option<fn(&[u8], Span) -> bool>,
}

/// A bit above every index.
const NOT_LONE_VARINT: u16 = 1 << 15;

impl Table {
    pub(crate) const EMPTY: Self = Self { fields: &[], by_number: &[], is_utf8: None };

    /// [`Self::near`], unless the number is too high for a tag of two bytes.
    #[inline(always)]
    pub(crate) fn guess(&self, number: u32) -> Option<&'static Field> {
        self.fields.get(usize::from(*self.by_number.get(number as usize)? & !NOT_LONE_VARINT))
    }

    /// The index of the field with this low number, if that is a varint in no oneof. Otherwise
    /// `None`, or an index that no field has.
    #[inline(always)]
    pub(crate) fn lone_varint(&self, number: u32) -> Option<usize> {
        self.by_number.get(number as usize).map(|&index| index.into())
    }

    /// The field that a record with this tag belongs to.
    #[inline(always)]
    pub(crate) fn find(&self, tag: u32) -> Option<&'static Field> {
        self.near(tag >> 3).filter(|field| field.accepts(tag))
    }

    #[inline]
    pub(crate) fn numbered(&self, number: u32) -> Option<&'static Field> {
        self.near(number).filter(|field| field.number() == number)
    }

    /// The field with this number, or perhaps another if there is none.
    #[inline(always)]
    fn near(&self, number: u32) -> Option<&'static Field> {
        self.guess(number).or_else(|| self.search(number))
    }

    /// [`Self::near`] in less code, and for any number.
    #[cold]
    #[inline(never)]
    pub(crate) fn search(&self, number: u32) -> Option<&'static Field> {
        self.fields.last().filter(|last| number <= last.number())?;
        self.fields.get(self.fields.partition_point(|field| field.number() < number))
    }
}

/// The compiled forms of the declaration of `M`. They hang on its slots, whose type knows how many
/// fields there are.
#[allow(private_interfaces, reason = "sealed")]
pub trait Tables<M> {
    /// The declared fields, sorted and numbered.
    const FIELDS: &'static [FieldDescriptor];
    const TABLE: &'static Table;
    const DESCRIPTOR: &'static MessageDescriptor;
}

#[allow(private_interfaces, reason = "sealed")]
impl<M: Message, const N: usize> Tables<M> for Slots<N> {
    const FIELDS: &'static [FieldDescriptor] = &arrange::<N>(M::FIELDS);
    const TABLE: &'static Table = &Table {
        fields: &without_names::<N>(<Self as Tables<M>>::FIELDS),
        by_number: match <Self as Tables<M>>::FIELDS {
            [] => &[],
            [.., last] if last.number() < 8 => ByNumber::<M, 8>::INDICES,
            [.., last] if last.number() < 32 => ByNumber::<M, 32>::INDICES,
            [.., last] if last.number() < 128 => ByNumber::<M, 128>::INDICES,
            [.., last] if last.number() < 512 => ByNumber::<M, 512>::INDICES,
            // Every tag of two bytes: a scan takes one that is not here for an unknown field.
            _ => ByNumber::<M, 2048>::INDICES,
        },
        is_utf8: if has_string(M::FIELDS) { Some(simd::is_utf8) } else { None },
    };
    const DESCRIPTOR: &'static MessageDescriptor =
        &MessageDescriptor::new::<M>(<Self as Tables<M>>::FIELDS);
}

/// The [`LazyTable`] of `M`.
#[inline(never)]
pub(crate) fn table<M: Message>() -> &'static Table {
    <M::Slots as Tables<M>>::TABLE
}

/// The field of `M` with this number. For constants: without one, it fails to compile.
pub(crate) const fn field<M: Message>(number: u32) -> Field {
    declared::<M>(number).field
}

const fn declared<M: Message>(number: u32) -> &'static FieldDescriptor {
    let mut fields = <M::Slots as Tables<M>>::FIELDS;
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

/// The field of `M` with this number, which must be declared with the kind `K`, and be singular or
/// not as `SINGULAR` says. Every accessor and setter comes through here.
#[inline(always)]
pub(crate) fn field_of<M: Message, const NUMBER: u32, K: Kind, const SINGULAR: bool>()
-> &'static Field {
    let field = const {
        &{
            let field = field::<M>(NUMBER);
            assert!(field.ty as u8 == K::TYPE as u8, "the field has another type");
            assert!(field.label.is_singular() == SINGULAR, "the field has another label");
            field
        }
    };
    // A constant cannot compare types. The optimizer can, and leaves nothing of this.
    if const { matches!(K::TYPE, Type::Message) } {
        let id = const { declared::<M>(NUMBER).message_id() };
        assert!(id() == TypeId::of::<K>(), "the field holds another message");
    }
    field
}

/// Sorts fields by number, and tells each its place in the message and in its oneof.
const fn arrange<const N: usize>(declared: &[FieldDescriptor]) -> [FieldDescriptor; N] {
    assert!(declared.len() == N, "a message needs one slot for each field");
    assert!(N <= NOT_LONE_VARINT as usize, "a message has too many fields");
    let mut fields = *declared.first_chunk::<N>().unwrap();
    let mut next = 1;
    while next < N {
        let mut at = next;
        while at > 0 && fields[at - 1].number() >= fields[at].number() {
            assert!(fields[at - 1].number() != fields[at].number(), "two fields share a number");
            fields.swap(at - 1, at);
            at -= 1;
        }
        next += 1;
    }

    let mut index = 0;
    while index < N {
        fields[index].field.index = index as u16;
        fields[index].field.group = index as u16;
        let mut earlier = if fields[index].oneof().is_some() { index } else { 0 };
        while earlier > 0 {
            earlier -= 1;
            if fields[index].shares_oneof(&fields[earlier]) {
                let (sibling, field) = (fields[earlier].field, &mut fields[index].field);
                field.case = sibling.case.checked_add(1).expect("a oneof has over 255 members");
                field.group = sibling.group;
                field.group_number = sibling.group_number;
                break;
            }
        }
        index += 1;
    }
    fields
}

const fn has_string(mut fields: &[FieldDescriptor]) -> bool {
    while let [first, rest @ ..] = fields {
        if matches!(first.ty(), Type::String) {
            return true;
        }
        fields = rest;
    }
    false
}

const fn without_names<const N: usize>(named: &[FieldDescriptor]) -> [Field; N] {
    let mut fields = [Field::PLACEHOLDER; N];
    let mut index = 0;
    while index < N {
        fields[index] = named[index].field;
        index += 1;
    }
    fields
}

/// [`Table::by_number`] for the numbers below `LEN`.
struct ByNumber<M, const LEN: usize>(M);

impl<M: Message, const LEN: usize> ByNumber<M, LEN> {
    const INDICES: &'static [u16] = &{
        let fields = <M::Slots as Tables<M>>::FIELDS;
        let mut indices = [NOT_LONE_VARINT; LEN];
        let mut index = 0;
        while index < fields.len() && (fields[index].number() as usize) < LEN {
            let is_lone =
                matches!(fields[index].field.op, Op::Varint) && fields[index].oneof().is_none();
            indices[fields[index].number() as usize] =
                index as u16 | if is_lone { 0 } else { NOT_LONE_VARINT };
            index += 1;
        }
        indices
    };
}
