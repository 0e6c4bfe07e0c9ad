//! XLA's rules: its worked examples, an input that breaks each rule alone, and the corpus.

/// A view, which lives for ever, of a message in text format. The arguments are `format!`'s.
macro_rules! text {
    ($message:ident, $($text:tt)*) => {
        $message::parse(crate::encode($message::DESCRIPTOR, &format!($($text)*))).unwrap()
    };
}

/// A view, which lives for ever, of a file of the corpus.
macro_rules! load {
    ($message:ident, $($name:tt)*) => {
        $message::parse(xlawire_testkit::corpus::read(&(format!($($name)*) + ".binpb")).leak()).unwrap()
    };
}

mod assignment;
mod check;
mod compile;
mod corpus;
mod distributed;
mod hlo;
mod literal;
mod shape;
mod sharding;
mod tma;
mod tpu;
mod xrt;

use xlawire::reflect::MessageDescriptor;
use xlawire::text::Parser;

fn encode(descriptor: &'static MessageDescriptor, text: &str) -> &'static [u8] {
    Parser::new(descriptor).parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).leak()
}

fn hex(digits: &str) -> &'static [u8] {
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    Vec::from_iter((0..digits.len()).step_by(2).map(byte)).leak()
}
