//! How JSON spells each type of message, worked out once for the life of the program.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use core::any::TypeId;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::reflect::{FieldDescriptor, Label, MessageDescriptor, Type, any};
use crate::text::context::find_from;
pub(super) use crate::text::unknown_name::camel_case;

/// A message type, with the JSON names of its fields.
pub(super) struct Names {
    pub descriptor: &'static MessageDescriptor,
    pub form: Form,
    /// In the order of the descriptor's fields.
    pub members: Box<[Member]>,
}

/// The shape that a message has in JSON. All but the first are for well-known types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Object,
    /// That of its only field: the wrappers, `Struct` and `ListValue`.
    Transparent,
    Any,
    /// Any JSON value.
    Value,
    String(StringForm),
}

/// A message that JSON writes as a string.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StringForm {
    Duration,
    Timestamp,
    FieldMask,
}

pub(super) struct Member {
    pub field: &'static FieldDescriptor,
    pub json_name: String,
    child: OnceLock<Option<&'static Names>>,
}

impl Names {
    pub(super) fn of(descriptor: &'static MessageDescriptor) -> &'static Self {
        static KNOWN: Mutex<BTreeMap<TypeId, &Names>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(descriptor.id).or_insert_with(|| {
            let members = descriptor.fields().iter().map(|field| Member {
                field,
                json_name: camel_case(field.name()),
                child: OnceLock::new(),
            });
            let form = form(descriptor).unwrap_or(Form::Object);
            Box::leak(Box::new(Self { descriptor, form, members: members.collect() }))
        })
    }

    /// The field with this name, in either spelling, now or earlier. It is likely at `next`.
    #[inline]
    pub(super) fn find(&self, name: &str, next: usize) -> Option<&Member> {
        let is_current = |member: &Member| member.json_name == name || member.field.name() == name;
        let is_former = |former: &str| former == name || camel_case(former) == name;
        find_from(&self.members, next, is_current).or_else(|| {
            self.members.iter().find(|member| member.field.names().skip(1).any(is_former))
        })
    }
}

impl Member {
    /// The message that the field holds. For a map, that of its entries.
    #[inline]
    pub(super) fn child(&self) -> Option<&'static Names> {
        if self.field.ty() != Type::Message {
            return None;
        }
        *self.child.get_or_init(|| self.field.message().map(Names::of))
    }

    /// The key and the value, if the field is a map.
    #[inline]
    pub(super) fn entry(&self) -> Option<&'static [Self; 2]> {
        if self.field.label() == Label::Map { self.child()?.members.first_chunk() } else { None }
    }

    /// Whether `null` is one of the field's values, rather than the lack of any.
    pub(super) fn holds_null(&self) -> bool {
        is_null(self.field) || self.child().is_some_and(|child| child.form == Form::Value)
    }
}

pub(super) fn is_null(field: &FieldDescriptor) -> bool {
    field.enumeration().is_some_and(|names| names.name() == "google.protobuf.NullValue")
}

/// A declaration that takes a well-known name without the fields to match is an ordinary message.
fn form(descriptor: &MessageDescriptor) -> Option<Form> {
    use Label::{Implicit, Map, Optional, Repeated};
    const TIME: &[(Label, Type)] = &[(Implicit, Type::Int64), (Implicit, Type::Int32)];
    let wrapper = |ty| [(Implicit, ty)];
    let (form, fields): (_, &[_]) = match descriptor.name().strip_prefix("google.protobuf.")? {
        "Any" => return any::fields(descriptor).map(|_| Form::Any),
        "Duration" => (Form::String(StringForm::Duration), TIME),
        "Timestamp" => (Form::String(StringForm::Timestamp), TIME),
        "FieldMask" => (Form::String(StringForm::FieldMask), &[(Repeated, Type::String)]),
        "Struct" => (Form::Transparent, &[(Map, Type::Message)]),
        "ListValue" => (Form::Transparent, &[(Repeated, Type::Message)]),
        "BoolValue" => (Form::Transparent, &wrapper(Type::Bool)),
        "Int32Value" => (Form::Transparent, &wrapper(Type::Int32)),
        "Int64Value" => (Form::Transparent, &wrapper(Type::Int64)),
        "UInt32Value" => (Form::Transparent, &wrapper(Type::Uint32)),
        "UInt64Value" => (Form::Transparent, &wrapper(Type::Uint64)),
        "FloatValue" => (Form::Transparent, &wrapper(Type::Float)),
        "DoubleValue" => (Form::Transparent, &wrapper(Type::Double)),
        "StringValue" => (Form::Transparent, &wrapper(Type::String)),
        "BytesValue" => (Form::Transparent, &wrapper(Type::Bytes)),
        "Value" => (
            Form::Value,
            &[Type::Enum, Type::Double, Type::String, Type::Bool, Type::Message, Type::Message]
                .map(|ty| (Optional, ty)),
        ),
        _ => return None,
    };
    let declared = descriptor.fields().iter().map(|field| (field.label(), field.ty()));
    declared.eq(fields.iter().copied()).then_some(form)
}
