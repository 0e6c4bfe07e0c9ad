//! Checks a file and compares two, with what their containers hold beside the message.

use alloc::format;
use alloc::vec::Vec;

use super::{Document, DocumentError};
use crate::check::{self, Violation};
use crate::compile::ExecutableAndOptionsProto;
use crate::container::{self, Container, ContainerError, Layer, Signature};
use crate::diff::{self, Difference};
use crate::hlo::HloUnoptimizedSnapshot;
use crate::reflect::{Dynamic, Value};
use crate::types;

/// Something wrong with a file whose message is valid in the wire format.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// One of XLA's rules is broken.
    #[error(transparent)]
    Rule(Violation),
    /// The split container that is a GPU executable's payload is damaged.
    #[error("serialized_executable: {0}")]
    Payload(ContainerError),
    /// An unoptimized snapshot has more or less data than its message describes.
    #[error("the arguments should take {described} bytes, and {found} follow the message")]
    Arguments {
        /// The sum of the sizes in the message.
        described: u128,
        /// The size of the data.
        found: usize,
    },
}

impl Document<'_> {
    /// Every problem of the file, once its message is found valid in the wire format.
    ///
    /// # Errors
    ///
    /// As for [`Self::message`].
    pub fn check(&self) -> Result<Vec<Problem>, DocumentError> {
        let message = self.message()?;
        let mut problems: Vec<_> = check::check(message).into_iter().map(Problem::Rule).collect();
        problems.extend(self.split_payload(message).and_then(Result::err).map(Problem::Payload));

        if let Some(snapshot) = message.downcast::<HloUnoptimizedSnapshot>()
            && let Some(Layer::UnoptimizedSnapshot { arguments }) = self.layers.last()
        {
            let parts = snapshot.partitions().iter().flat_map(|part| part.arguments_descriptors());
            let described = parts.map(|argument| u128::from(argument.argument_size_bytes())).sum();
            if described != arguments.len() as u128 {
                problems.push(Problem::Arguments { described, found: arguments.len() });
            }
        }
        Ok(problems)
    }

    /// Every difference in meaning between two files. Format and compression make none.
    ///
    /// Where both have IFRT metadata or a snapshot's arguments, those are compared too, under the
    /// paths `(ifrt)` and `(arguments)`. Files of two types differ at `(type)` alone.
    ///
    /// # Errors
    ///
    /// As for [`Self::message`].
    pub fn diff<'s>(&'s self, other: &'s Self) -> Result<Vec<Difference<'s>>, DocumentError> {
        let whole = |path: &str, left, right| {
            let [left, right] = [left, right].map(diff::Side::Value);
            (left != right).then(|| Difference { path: path.into(), left, right })
        };
        let (left, right) = (self.message()?, other.message()?);
        if let Some(types) = whole("(type)", self.type_name().into(), other.type_name().into()) {
            return Ok([types].into());
        }

        let mut differences = diff::diff(left, right, types::resolve);
        for pair in self.layers.iter().flat_map(|a| other.layers.iter().map(move |b| (a, b))) {
            match pair {
                (Layer::Ifrt(a), Layer::Ifrt(b)) => {
                    let inner = diff::diff(Dynamic::of(a), Dynamic::of(b), types::resolve);
                    differences.extend(inner.into_iter().map(|difference| Difference {
                        path: format!("(ifrt).{}", difference.path),
                        ..difference
                    }));
                }
                (
                    Layer::UnoptimizedSnapshot { arguments: a },
                    Layer::UnoptimizedSnapshot { arguments: b },
                ) => differences.extend(whole("(arguments)", Value::Bytes(a), Value::Bytes(b))),
                _ => {}
            }
        }
        Ok(differences)
    }

    /// Opens the payload, if `message` is an executable and that is a split container.
    pub(crate) fn split_payload<'m>(
        &self,
        message: Dynamic<'m>,
    ) -> Option<Result<Container<'m>, ContainerError>> {
        let payload = message.downcast::<ExecutableAndOptionsProto>()?.serialized_executable();
        let max_decompressed = self.max_decompressed;
        let options = container::Options { message_type: None, max_decompressed };
        let is_split = Signature::of(payload) == Some(Signature::Split);
        is_split.then(|| Container::open_with(payload, options))
    }
}
