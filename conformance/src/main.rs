//! Answers Google's conformance runner on standard input and output. `conformance/run` starts it.

mod messages;
mod protocol;
mod rewrite;
mod well_known;

use std::error::Error;
use std::io::{self, BufRead, Read, Write};

use messages::TestAllTypesProto3;
use protocol::request::Payload;
use protocol::{Category, Format, Request, Response, ResponseEditor};
use rewrite::Rewrite;
use xlawire_codec::reflect::MessageDescriptor;
use xlawire_codec::{json, text};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MESSAGE: &MessageDescriptor = TestAllTypesProto3::DESCRIPTOR;

fn main() -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    while !input.fill_buf()?.is_empty() {
        let mut len = [0; 4];
        input.read_exact(&mut len)?;
        let mut request = vec![0; u32::from_le_bytes(len).try_into()?];
        input.read_exact(&mut request)?;

        let request = Request::parse(&request)?;
        let response = Response::build(|response| answer(&request, response))?;
        output.write_all(&u32::try_from(response.len())?.to_le_bytes())?;
        output.write_all(&response.to_vec())?;
        output.flush()?;
    }
    Ok(())
}

fn answer(request: &Request<'_>, response: &mut ResponseEditor<'_>) {
    if request.message_type() != MESSAGE.name() {
        response.skipped("only proto3 can be declared");
        return;
    }
    let outcome = read(request).and_then(|bytes| {
        if let Err(error) = write(request, &TestAllTypesProto3::parse(&bytes)?, response) {
            response.serialize_error(&error.to_string());
        }
        Ok(())
    });
    if let Err(error) = outcome {
        response.parse_error(&error.to_string());
    }
}

fn read(request: &Request<'_>) -> Result<Vec<u8>> {
    let json = json::Parser::new(MESSAGE).resolving(resolve);
    let text = text::Parser::new(MESSAGE).resolving(resolve);
    Ok(match request.payload().ok_or("the request has no payload")? {
        Payload::Binary(bytes) => bytes.to_vec(),
        Payload::Json(input) if request.category() == Category::JSON_IGNORING_UNKNOWN => {
            json.ignore_unknown().parse(input)?
        }
        Payload::Json(input) => json.parse(input)?,
        // The schema reserves this name, and text format passes over reserved names.
        Payload::Text(input) => {
            text.ignore_unknown_if(|name| name == "reserved_field").parse(input)?
        }
    })
}

fn write(
    request: &Request<'_>,
    message: &TestAllTypesProto3<'_>,
    response: &mut ResponseEditor<'_>,
) -> Result<()> {
    let json = json::Json::new(message.reflect()).resolving(resolve);
    let text = text::Text::new(message.reflect()).resolving(resolve);
    match request.output() {
        Format::BINARY => {
            response.binary(TestAllTypesProto3::build(|new| message.rewrite(new))?.to_vec())
        }
        Format::JSON => response.json(&json.without_unknown().export()?),
        Format::TEXT if request.print_unknown_fields() => response.text(&text.to_string()),
        Format::TEXT => response.text(&text.without_unknown().export()?),
        _ => response.skipped("the format is not an open one"),
    };
    Ok(())
}

/// The suite's `Any`s hold its message, or one of that message's fields.
fn resolve(name: &str) -> Option<&'static MessageDescriptor> {
    MESSAGE.fields().iter().filter_map(|field| field.message()).find(|held| held.name() == name)
}
