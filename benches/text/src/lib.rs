//! buffa's conversions between bytes and text. Apart from the program, since it is slow to build.
//!
//! JSON is written from a view. All else needs an owned message.

use buffa::text::{self, TextFormat};
use buffa::{DecodeOptions, Message, MessageView};
use messages::xla;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[allow(warnings, clippy::all, reason = "generated")]
mod messages {
    include!(concat!(env!("OUT_DIR"), "/messages.rs"));
}

/// From bytes to text, and back; from bytes to JSON, and back. Each panics on an error.
pub type Conversions = [fn(&[u8]) -> Vec<u8>; 4];

/// The conversions of the type with this full name.
pub fn conversions(message: &str) -> Option<Conversions> {
    macro_rules! of {
        ($owned:ty, $view:ty) => {
            [
                to_text::<$owned>,
                from_text::<$owned>,
                |input| to_json::<$view>(input),
                from_json::<$owned>,
            ]
        };
    }
    Some(match message {
        "xla.CompileOptionsProto" => of!(xla::CompileOptionsProto, xla::CompileOptionsProtoView),
        "xla.GlobalTopologyProto" => of!(xla::GlobalTopologyProto, xla::GlobalTopologyProtoView),
        "xla.HloModuleProto" => of!(xla::HloModuleProto, xla::HloModuleProtoView),
        _ => return None,
    })
}

fn unlimited() -> DecodeOptions {
    DecodeOptions::new().with_element_memory_limit(usize::MAX)
}

fn to_text<M: Message + TextFormat>(input: &[u8]) -> Vec<u8> {
    let message: M = unlimited().decode_from_slice(input).expect("buffa decodes the input");
    text::encode_to_string_pretty(&message).into_bytes()
}

fn from_text<M: Message + TextFormat>(input: &[u8]) -> Vec<u8> {
    let input = str::from_utf8(input).expect("the text is UTF-8");
    let message: M = text::decode_from_str_with_element_memory_limit(input, usize::MAX)
        .expect("buffa reads the text");
    message.encode_to_vec()
}

fn to_json<'a, V: MessageView<'a> + Serialize>(input: &'a [u8]) -> Vec<u8> {
    let view: V = unlimited().decode_view(input).expect("buffa decodes the input");
    serde_json::to_vec(&view).expect("buffa writes JSON")
}

fn from_json<M: Message + DeserializeOwned>(input: &[u8]) -> Vec<u8> {
    let input = str::from_utf8(input).expect("the JSON is UTF-8");
    serde_json::from_str::<M>(input).expect("buffa reads the JSON").encode_to_vec()
}
