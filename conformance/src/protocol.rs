//! What the runner asks and the testee answers, as far as the testee needs it.

xlawire_codec::message! {
    /// One case.
    pub struct Request = "conformance.ConformanceRequest" {
        oneof payload {
            1 binary: bytes,
            2 json: string,
            8 text: string,
        },
        3 output: enum Format,
        4 message_type: string,
        5 category: enum Category,
        9 print_unknown_fields: bool,
    }

    /// The testee's answer.
    pub struct Response = "conformance.ConformanceResponse" {
        oneof result {
            1 parse_error: string,
            3 binary: bytes,
            4 json: string,
            5 skipped: string,
            6 serialize_error: string,
            8 text: string,
        },
    }

    /// The format of an answer.
    pub enum Format = "conformance.WireFormat" {
        BINARY = 1,
        JSON = 2,
        TEXT = 4,
    }

    /// The kind of a case.
    pub enum Category = "conformance.TestCategory" {
        JSON_IGNORING_UNKNOWN = 3,
    }
}
