//! One arbitrary message in two spellings, written without the codec under test.

use std::collections::{BTreeMap, VecDeque};

use arbitrary::{Result, Unstructured};
use xlawire::reflect::{FieldDescriptor, Label, MessageDescriptor, Type};
use xlawire_testkit::wire::{self, DELIMITED, FIXED32, FIXED64, GROUP_END, GROUP_START, VARINT};

/// A message, or the records of one of its fields.
#[derive(Debug, Default)]
pub struct Spellings {
    /// As C++ would write it.
    pub canonical: Vec<u8>,
    /// The same content split, reordered, unpacked, padded and after values that it replaces.
    pub records: Vec<Vec<u8>>,
}

/// A number that no message declares.
const UNKNOWN: u32 = 2500;

/// An arbitrary message that nests at most `depth` levels.
pub fn message(
    u: &mut Unstructured<'_>,
    descriptor: &MessageDescriptor,
    depth: u32,
) -> Result<Spellings> {
    let mut chosen = BTreeMap::<u32, &FieldDescriptor>::new();
    while !descriptor.fields().is_empty() && u.ratio(3, 4)? && !u.is_empty() {
        let field = u.choose(descriptor.fields())?;
        if depth > 0 || field.ty() != Type::Message {
            chosen.retain(|_, other| !are_siblings(field, other));
            chosen.insert(field.number(), field);
        }
    }
    let mut fields = Vec::new();
    for field in chosen.into_values() {
        let mut spelled = self::field(u, field, depth.saturating_sub(1))?;
        if let Some(loser) = descriptor.fields().iter().find(|other| are_siblings(field, other))
            && u.arbitrary()?
        {
            let lost = [self::field(u, field, 0)?.records, self::field(u, loser, 0)?.records];
            spelled.records.splice(..0, lost.concat());
        }
        fields.push(spelled);
    }
    fields.push(unknown(u, 2)?);
    interleave(u, fields)
}

fn are_siblings(a: &FieldDescriptor, b: &FieldDescriptor) -> bool {
    a.oneof().is_some() && a.oneof() == b.oneof() && a.number() != b.number()
}

/// Joins fields in order, and mixes their records so that those of each stay in order.
fn interleave(u: &mut Unstructured<'_>, fields: Vec<Spellings>) -> Result<Spellings> {
    let canonical = fields.iter().flat_map(|field| field.canonical.clone()).collect();
    let mut queues: Vec<VecDeque<_>> =
        fields.into_iter().map(|field| field.records.into()).collect();
    let mut records = Vec::new();
    while !queues.is_empty() {
        let index = u.choose_index(queues.len())?;
        match queues[index].pop_front() {
            Some(record) => records.push(record),
            None => drop(queues.remove(index)),
        }
    }
    Ok(Spellings { canonical, records })
}

fn field(u: &mut Unstructured<'_>, field: &FieldDescriptor, depth: u32) -> Result<Spellings> {
    let mut spelled = Spellings::default();
    match field.label() {
        Label::Map => return map(u, field, depth),
        Label::Implicit | Label::Optional => return singular(u, field, depth),
        _ if field.ty() == Type::Message => {
            for _ in 0..u.int_in_range(0..=3)? {
                let element = message(u, field.message().unwrap(), depth)?;
                spelled.canonical.extend(wire::delimited(field.number(), &element.canonical));
                spelled.records.push(record(
                    u,
                    field.number(),
                    DELIMITED,
                    &element.records.concat(),
                )?);
            }
        }
        label => {
            let count =
                if u.ratio(1, 8)? { u.int_in_range(0..=200)? } else { u.int_in_range(0..=4)? };
            let values: Vec<_> =
                (0..count).map(|_| scalar(u, field.ty())).collect::<Result<_>>()?;
            let wire_type = wire_type(field.ty());
            for run in runs(u, &values)? {
                if wire_type != DELIMITED && u.arbitrary()? {
                    let packed: Vec<u8> =
                        run.iter().flat_map(|value| value.respelled.clone()).collect();
                    spelled.records.push(record(u, field.number(), DELIMITED, &packed)?);
                    continue;
                }
                for value in run {
                    spelled.records.push(record(u, field.number(), wire_type, &value.respelled)?);
                }
            }
            let payloads = values.iter().map(|value| value.canonical.clone());
            spelled.canonical = match label {
                Label::Packed if count > 0 => {
                    wire::delimited(field.number(), &payloads.collect::<Vec<_>>().concat())
                }
                _ => payloads
                    .flat_map(|payload| plain(field.number(), wire_type, &payload))
                    .collect(),
            };
        }
    }
    Ok(spelled)
}

fn singular(u: &mut Unstructured<'_>, field: &FieldDescriptor, depth: u32) -> Result<Spellings> {
    let (number, wire_type) = (field.number(), wire_type(field.ty()));
    if let Some(descriptor) = field.message() {
        let child = message(u, descriptor, depth)?;
        let parts = runs(u, &child.records)?
            .into_iter()
            .map(|part| record(u, number, DELIMITED, &part.concat()));
        let records = parts.collect::<Result<_>>()?;
        return Ok(Spellings { canonical: wire::delimited(number, &child.canonical), records });
    }
    let mut spelled = Spellings::default();
    for _ in 0..u.int_in_range(1..=2)? {
        let value = scalar(u, field.ty())?;
        let is_zero = if wire_type == DELIMITED {
            value.canonical.is_empty()
        } else {
            value.canonical.iter().all(|&byte| byte == 0)
        };
        let is_omitted = is_zero && field.label() == Label::Implicit;
        spelled.canonical =
            if is_omitted { Vec::new() } else { plain(number, wire_type, &value.canonical) };
        spelled.records.push(record(u, number, wire_type, &value.respelled)?);
    }
    Ok(spelled)
}

fn map(u: &mut Unstructured<'_>, field: &FieldDescriptor, depth: u32) -> Result<Spellings> {
    let (key_field, value_field) = field.map_fields().unwrap();
    let (mut live, mut records) = (BTreeMap::new(), Vec::new());
    let count = if u.ratio(1, 16)? { u.int_in_range(0..=400)? } else { u.int_in_range(0..=4)? };
    for _ in 0..count {
        let key = scalar(u, key_field.ty())?;
        let key_type = wire_type(key_field.ty());
        let key_record = record(u, 1, key_type, &key.respelled)?;
        let key_spelled =
            Spellings { canonical: plain(1, key_type, &key.canonical), records: vec![key_record] };
        let value = singular(u, value_field, if count > 4 { 0 } else { depth })?;
        // C++ drops what else an entry holds.
        let dropped = Spellings { canonical: Vec::new(), ..unknown(u, 0)? };
        let entry = interleave(u, vec![key_spelled, value, dropped])?;
        records.push(record(u, field.number(), DELIMITED, &entry.records.concat())?);
        live.insert(key.order, wire::delimited(field.number(), &entry.canonical));
    }
    Ok(Spellings { canonical: live.into_values().flatten().collect(), records })
}

fn unknown(u: &mut Unstructured<'_>, depth: u32) -> Result<Spellings> {
    let mut spelled = Spellings::default();
    while u.int_in_range(0..=7)? == 7 {
        let number = UNKNOWN + u.int_in_range(0..=2)?;
        if depth > 0 && u.ratio(1, 4)? {
            let inner = unknown(u, depth - 1)?;
            spelled.canonical.extend(
                [wire::tag(number, GROUP_START), inner.canonical, wire::tag(number, GROUP_END)]
                    .concat(),
            );
            let (start, end) =
                (record(u, number, GROUP_START, &[])?, record(u, number, GROUP_END, &[])?);
            spelled.records.push([start, inner.records.concat(), end].concat());
            continue;
        }
        let ty = *u.choose(&[Type::Uint64, Type::Fixed32, Type::Fixed64, Type::Bytes])?;
        let value = scalar(u, ty)?;
        spelled.canonical.extend(plain(number, wire_type(ty), &value.canonical));
        spelled.records.push(record(u, number, wire_type(ty), &value.respelled)?);
    }
    Ok(spelled)
}

/// The payload of a value that is no message.
struct Scalar {
    canonical: Vec<u8>,
    respelled: Vec<u8>,
    /// How it sorts as a key.
    order: (i128, Vec<u8>),
}

fn scalar(u: &mut Unstructured<'_>, ty: Type) -> Result<Scalar> {
    if wire_type(ty) == DELIMITED {
        let mut bytes = u
            .arbitrary::<&[u8]>()?
            .iter()
            .take(u.int_in_range(0..=40)?)
            .copied()
            .collect::<Vec<_>>();
        if ty == Type::String {
            bytes = String::from_utf8_lossy(&bytes).into_owned().into();
        }
        if u.int_in_range(0..=63)? == 63 {
            bytes.resize(bytes.len() + u.int_in_range(100..=20_000)?, b'x');
        }
        return Ok(Scalar {
            canonical: bytes.clone(),
            respelled: bytes.clone(),
            order: (0, bytes),
        });
    }
    let bits = (u.arbitrary::<i64>()? >> u.int_in_range(0..=63)?) as u64;
    let unzigzag = |bits: u64| {
        if bits.is_multiple_of(2) { i128::from(bits / 2) } else { -i128::from(bits / 2) - 1 }
    };
    let low = u64::from(bits as u32);
    // What C++ keeps of the bits, and the number that they mean.
    let (kept, number) = match ty {
        Type::Int32 | Type::Enum | Type::Sfixed32 => (bits as i32 as u64, (bits as i32).into()),
        Type::Uint32 | Type::Fixed32 => (low, low.into()),
        Type::Sint32 => (low, unzigzag(low)),
        Type::Sint64 => (bits, unzigzag(bits)),
        Type::Int64 | Type::Sfixed64 => (bits, (bits as i64).into()),
        Type::Bool => ((bits != 0).into(), (bits != 0).into()),
        _ => (bits, bits.into()),
    };
    let (canonical, respelled) = match wire_type(ty) {
        FIXED32 => (bits.to_le_bytes()[..4].into(), bits.to_le_bytes()[..4].into()),
        FIXED64 => (bits.to_le_bytes().into(), bits.to_le_bytes().into()),
        _ => {
            let spelled = if u.arbitrary()? { bits } else { kept };
            (wire::varint(kept), padded(u, spelled, 10)?)
        }
    };
    Ok(Scalar { canonical, respelled, order: (number, Vec::new()) })
}

fn wire_type(ty: Type) -> u8 {
    match ty {
        Type::Fixed32 | Type::Sfixed32 | Type::Float => FIXED32,
        Type::Fixed64 | Type::Sfixed64 | Type::Double => FIXED64,
        Type::String | Type::Bytes | Type::Message => DELIMITED,
        _ => VARINT,
    }
}

/// Cuts a list into one or more runs, which may be empty.
fn runs<'t, T>(u: &mut Unstructured<'_>, mut items: &'t [T]) -> Result<Vec<&'t [T]>> {
    let mut runs = Vec::new();
    while u.int_in_range(0..=2)? == 2 {
        runs.extend(items.split_off(..u.int_in_range(0..=items.len())?));
    }
    runs.push(items);
    Ok(runs)
}

fn plain(number: u32, wire_type: u8, payload: &[u8]) -> Vec<u8> {
    match wire_type {
        DELIMITED => wire::delimited(number, payload),
        _ => [&wire::tag(number, wire_type), payload].concat(),
    }
}

fn record(u: &mut Unstructured<'_>, number: u32, wire_type: u8, payload: &[u8]) -> Result<Vec<u8>> {
    let mut record = padded(u, u64::from(number) << 3 | u64::from(wire_type), 5)?;
    if wire_type == DELIMITED {
        record.extend(padded(u, payload.len() as u64, 5)?);
    }
    Ok([&record, payload].concat())
}

fn padded(u: &mut Unstructured<'_>, value: u64, max_width: usize) -> Result<Vec<u8>> {
    let mut varint = wire::varint(value);
    while varint.len() < max_width && u.int_in_range(0..=5)? == 5 {
        *varint.last_mut().unwrap() |= 0x80;
        varint.push(0);
    }
    Ok(varint)
}
