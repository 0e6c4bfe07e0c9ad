//! The declaration of `cpp/every_type.proto`.

xlawire::message! {
    /// Each encoding in each position, and recursion through several fields.
    pub struct EveryType = "fuzz.EveryType" {
        1 sint32: sint32,
        2 sint64: optional sint64,
        3 fixed32: fixed32,
        4 sfixed32: optional sfixed32,
        5 sfixed64: sfixed64,
        6 left: EveryType,
        7 right: EveryType,
        oneof choice {
            8 chosen: EveryType,
            10 flag: bool,
            3000 text: string,
        },
        9 children: repeated EveryType,
        11 sint32s: repeated sint32,
        12 sfixed32s: repeated sfixed32,
        13 doubles: repeated double,
        14 single_sint64s: unpacked sint64,
        15 single_floats: unpacked float,
        16 blobs: repeated bytes,
        17 by_sint32: map<sint32, EveryType>,
        18 by_sfixed32: map<sfixed32, bytes>,
        19 by_bool: map<bool, float>,
        20 by_uint32: map<uint32, sint64>,
        21 by_fixed64: map<fixed64, string>,
        22 by_string: map<string, bool>,
        536870911 last: repeated string,
    }
}
