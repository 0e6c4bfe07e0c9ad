//! Compares two files, with what their containers hold beside the message.

use alloc::format;
use alloc::vec::Vec;
use core::convert::Infallible;

use super::paths::IFRT;
use super::{Document, DocumentError, payload};
use crate::diff::{self, Difference};
use crate::file::container::Layer;
use crate::reflect::{Dynamic, Value};
use crate::types;

impl Document<'_> {
    /// Every difference in meaning between two files. Format and compression make none.
    /// Payloads for the same platform are compared field by field.
    ///
    /// Where both have IFRT metadata or a snapshot's arguments, those are compared too, under the
    /// paths `(ifrt)` and `(arguments)`. Files of two types differ at `(type)` alone.
    ///
    /// # Errors
    ///
    /// As for [`Self::message`].
    pub fn diff<'s>(&'s self, other: &'s Self) -> Result<Vec<Difference<'s>>, DocumentError> {
        let mut found = Vec::new();
        let Ok(()) = self.try_for_each_difference(other, |difference| {
            found.push(difference);
            Ok::<(), Infallible>(())
        })?;
        Ok(found)
    }

    /// Calls `report` with each difference that [`Self::diff`] finds, and keeps none of them. The
    /// inner result is the first error of `report`, which ends the comparison.
    ///
    /// # Errors
    ///
    /// As for [`Self::message`].
    pub fn try_for_each_difference<'s, E>(
        &'s self,
        other: &'s Self,
        mut report: impl FnMut(Difference<'s>) -> Result<(), E>,
    ) -> Result<Result<(), E>, DocumentError> {
        let (mut left, mut right) = (self.message()?, other.message()?);
        if self.stated_payload != other.stated_payload {
            (left, right) = (self.stored_message()?, other.stored_message()?);
        }
        // Payloads that are the same bytes need not be opened.
        if self.is_executable() && left.get(payload::FIELD) != right.get(payload::FIELD) {
            let (a, b) = (self.deepest_message()?, other.deepest_message()?);
            if a.descriptor() == b.descriptor() {
                (left, right) = (a, b);
            }
        }
        if let Some(types) = whole("(type)", self.type_name().into(), other.type_name().into()) {
            return Ok(report(types));
        }
        let mut pairs = self.layers.iter().flat_map(|a| other.layers.iter().map(move |b| (a, b)));
        let messages = diff::try_for_each(left, right, types::resolve, &mut report);
        Ok(messages.and_then(|()| pairs.try_for_each(|(a, b)| layers(a, b, &mut report))))
    }
}

fn layers<'s, E>(
    left: &'s Layer<'_>,
    right: &'s Layer<'_>,
    report: &mut impl FnMut(Difference<'s>) -> Result<(), E>,
) -> Result<(), E> {
    match (left, right) {
        (Layer::Ifrt(a), Layer::Ifrt(b)) => {
            diff::try_for_each(Dynamic::of(a), Dynamic::of(b), types::resolve, |inner| {
                report(Difference { path: format!("{IFRT}.{}", inner.path), ..inner })
            })
        }
        (
            Layer::UnoptimizedSnapshot { arguments: a },
            Layer::UnoptimizedSnapshot { arguments: b },
        ) => whole("(arguments)", Value::Bytes(a), Value::Bytes(b)).map_or(Ok(()), report),
        _ => Ok(()),
    }
}

fn whole<'s>(path: &str, left: Value<'s>, right: Value<'s>) -> Option<Difference<'s>> {
    let [left, right] = [left, right].map(diff::Side::Value);
    (left != right).then(|| Difference { path: path.into(), left, right })
}
