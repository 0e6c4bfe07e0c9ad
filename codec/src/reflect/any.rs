//! `google.protobuf.Any`: a message of any type as bytes, with a URL that names the type.

use super::descriptor::{FieldDescriptor, MessageDescriptor};
use super::value::{Dynamic, Value};
use crate::types::{Label, Type};
use crate::wire::MAX_DEPTH;

/// Gives the type with a full protobuf name, so that the message inside an `Any` can be read.
pub type Resolver = fn(&str) -> Option<&'static MessageDescriptor>;

/// The [`Resolver`] that knows no type, and so leaves every `Any` as a URL and bytes.
pub const fn no_types(_name: &str) -> Option<&'static MessageDescriptor> {
    None
}

/// The URL and the value, if the type is `Any`.
#[inline]
pub(crate) fn fields(descriptor: &MessageDescriptor) -> Option<&'static [FieldDescriptor; 2]> {
    let fields @ [url, value]: &[_; 2] = descriptor.fields().try_into().ok()?;
    let is = |field: &FieldDescriptor, ty| field.ty() == ty && field.label() == Label::Implicit;
    (is(url, Type::String) && is(value, Type::Bytes) && descriptor.name() == "google.protobuf.Any")
        .then_some(fields)
}

/// The type that a URL names.
pub(crate) fn resolve(url: &str, resolver: Resolver) -> Option<&'static MessageDescriptor> {
    resolver(url.rsplit_once('/')?.1)
}

/// The URL and the bytes, if the message is an `Any`.
#[inline]
pub(crate) fn parts(message: Dynamic<'_>) -> Option<(&str, &[u8])> {
    let [url, value] = fields(message.descriptor())?;
    message.with_fields(|own| match (own.get_or_default(url)?, own.get_or_default(value)?) {
        (Value::String(url), Value::Bytes(bytes)) => Some((url, bytes)),
        _ => None,
    })
}

/// The URL of an `Any` and the message inside, if that is a valid one of a known type.
///
/// Validation stops at an `Any`, so each could open as many levels again. Only those whose `depth`
/// below the outermost message is within the limit are opened.
#[inline]
pub(crate) fn unpack(
    message: Dynamic<'_>,
    resolver: Resolver,
    depth: usize,
) -> Option<(&str, Dynamic<'_>)> {
    let (url, bytes) = parts(message).filter(|_| depth < MAX_DEPTH)?;
    Some((url, Dynamic::parse(resolve(url, resolver)?, bytes).ok()?))
}

/// Whether a URL can stand between the brackets of text format as it is.
pub(crate) fn is_plain_url(url: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~!$&()*+,;=%/".contains(&byte);
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    url.bytes().all(is_plain)
        && url.split('%').skip(1).all(is_escape)
        && url.rfind('/').is_some_and(|slash| slash > 0)
}
