use std::fmt::Debug;

use xlawire::Enumeration;
use xlawire::data::LiteralError::*;
use xlawire::data::{Element, FloatBits, LiteralProto, PrimitiveType, ShapeError};

use crate::hex;

const VECTOR: &str = "{ element_type: S32 dimensions: 1 layout { minor_to_major: 0 } }";

/// Reads an array that XLA wrote, and builds the same bytes from its values.
fn assert_holds<T: Element + PartialEq + Debug>(literal: Option<LiteralProto<'_>>, values: &[T]) {
    let literal = literal.unwrap();
    assert_eq!(Vec::from_iter(literal.values::<T>().unwrap()), values);
    let shape = literal.shape().unwrap();
    let built =
        LiteralProto::from_slice(shape.element_type(), &Vec::from_iter(shape.dimensions()), values);
    assert_eq!(built.unwrap().to_bytes(), literal.as_bytes().unwrap());
}

#[test]
fn worked_example() {
    let literal = LiteralProto::from_slice(PrimitiveType::S4, &[3], &[-1i8, 2, -8]).unwrap();
    assert!(literal.to_bytes().ends_with(hex("aa01030f0208")));
    let noisy =
        literal.view().edit(|literal| _ = literal.s4s(b"\xff\xf2\x78")).unwrap().into_owned();
    assert!(noisy.view().values::<i8>().unwrap().eq([-1, 2, -8]));
}

#[test]
fn values_that_xla_wrote() {
    let parts = load!(LiteralProto, "literal_tuple").tuple_literals();
    let inner = parts.get(1).unwrap().tuple_literals();
    assert_holds(inner.get(0), &[-1, 0, i32::MAX]);
    assert_holds(inner.get(1), &[true, false]);
    assert_holds(parts.get(2), &[u64::MAX]);
    assert_holds(parts.get(3), &[1e-300, -2.5]);
    assert_holds(parts.get(4), &[[1f32, 2.0], [0.0, -1.0]]);
    assert_holds(parts.get(5), &[-128i8, -1, 0, 127]);
    assert_holds(parts.get(6), &[FloatBits(0x3800u16), FloatBits(0x7bff)]);
    assert_holds(parts.get(7), &[7, u32::MAX]);
}

#[test]
fn raw_data_is_borrowed() {
    for (name, size) in [("bf16_128x256", 1 << 16), ("f32_1m", 1 << 22)] {
        let literal = load!(LiteralProto, "literal_{name}");
        let data = literal.raw_data().unwrap().unwrap();
        assert!(literal.as_bytes().unwrap().as_ptr_range().contains(&data.as_ptr()));
        assert_eq!(data.len(), size);
    }
    assert_eq!(text!(LiteralProto, "shape {VECTOR} s32s: 1").raw_data(), Ok(None));
}

#[test]
fn each_array_type_has_one_rust_type_and_its_own_field() {
    fn field<T: Element + Default>(ty: PrimitiveType) -> Option<&'static str> {
        let literal = LiteralProto::from_slice(ty, &[], &[T::default()]).ok()?;
        assert_eq!(literal.view().values::<T>().unwrap().count(), 1);
        literal.view().reflect().with_fields(|fields| Some(fields.iter().last()?.0.name()))
    }
    let rust_types = [
        field::<bool>,
        field::<i8>,
        field::<i16>,
        field::<i32>,
        field::<i64>,
        field::<u8>,
        field::<u16>,
        field::<u32>,
        field::<u64>,
        field::<f32>,
        field::<f64>,
        field::<[f32; 2]>,
        field::<[f64; 2]>,
        field::<FloatBits<u8>>,
        field::<FloatBits<u16>>,
    ];
    for &(name, number) in PrimitiveType::DESCRIPTOR.values() {
        let ty = PrimitiveType(number);
        let is_array =
            !["PRIMITIVE_TYPE_INVALID", "TUPLE", "OPAQUE_TYPE", "TOKEN", "BUFFER"].contains(&name);
        let fields = Vec::from_iter(rust_types.iter().filter_map(|field| field(ty)));
        assert_eq!(fields, Vec::from_iter(is_array.then(|| name.to_lowercase() + "s")));
    }
}

#[test]
fn each_rule() {
    let tuple = format!("shape {{ element_type: TUPLE tuple_shapes {VECTOR} }}");
    let length = |element_type, found, expected| DataLength { element_type, found, expected };
    let tiled = VECTOR.replace("major: 0", "major: 0 tiles { dimensions: 2 }");
    for (text, error) in [
        ("", NoShape),
        ("shape {}", Shape(ShapeError::ElementType(PrimitiveType(0)))),
        ("shape { element_type: S32 } s32s: 1", NoLayout),
        ("shape { element_type: OPAQUE_TYPE }", Unsupported(PrimitiveType::OPAQUE_TYPE)),
        (&tuple, TupleLength { found: 0, expected: 1 }),
        (&format!("{tuple} tuple_literals {{ s32s: 1 }}"), NoShape),
        (&format!("{tuple} tuple_literals {{ shape {tiled} s32s: 1 }}"), ShapeMismatch),
        (&format!("shape {VECTOR} s32s: [1, 2]"), length(PrimitiveType::S32, 2, 1)),
        ("shape { element_type: C64 layout {} } c64s: 1", length(PrimitiveType::C64, 1, 2)),
        ("shape { element_type: F16 layout {} } f16s: 'abc'", length(PrimitiveType::F16, 3, 2)),
    ] {
        assert_eq!(text!(LiteralProto, "{text}").validate(), Err(error), "{text}");
    }
    let spelled_out = VECTOR
        .replace("0 }", "0 tail_padding_alignment_in_elements: 1 } is_dynamic_dimension: false");
    let literal =
        text!(LiteralProto, "{tuple} tuple_literals {{ shape {spelled_out} s32s: 1 f32s: 2 }}");
    assert_eq!(literal.validate(), Ok(()));
}

#[test]
fn misuse() {
    let element_type = PrimitiveType::S4;
    let build = |dimensions: &[i64], values: &[i8]| {
        LiteralProto::from_slice(element_type, dimensions, values)
    };
    assert_eq!(build(&[2], &[7, 8]), Err(OutOfRange { element_type, index: 1 }));
    assert_eq!(build(&[2], &[7]), Err(DataLength { element_type, found: 1, expected: 2 }));
    let error = build(&[], &[7]).unwrap().view().values::<u8>().err();
    assert_eq!(error, Some(WrongType { element_type, rust_type: "u8" }));
}
