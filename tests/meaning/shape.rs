use xlawire::data::ShapeError::*;
use xlawire::data::{PrimitiveType, ProgramShapeProto, ShapeProto};

use crate::hex;

const MIN: i64 = i64::MIN;

fn shape(text: &str) -> ShapeProto<'static> {
    text!(ShapeProto, "element_type: {text}")
}

fn matrix(layout: &str) -> ShapeProto<'static> {
    shape(&format!("F32 dimensions: [2, 3] layout {{ {layout} }}"))
}

#[test]
fn worked_examples() {
    let dense = hex("100b1a0202032a070a02010080010132020000");
    let packed = hex("10151a01052a080a01003804800101320100");
    for (bytes, text, size) in [(dense, "f32[2,3]{1,0}", 24), (packed, "s4[5]{0:E(4)}", 3)] {
        let shape = ShapeProto::parse(bytes).unwrap();
        assert_eq!(
            (&*shape.to_string(), shape.byte_size(), shape.validate()),
            (text, Ok(size), Ok(()))
        );
    }
    let built = ShapeProto::build(|shape| _ = shape.array(PrimitiveType::F32, &[2, 3]));
    assert_eq!(built.unwrap().to_vec(), dense);
}

#[test]
fn each_rule() {
    let (ordered, token) = ("minor_to_major: [1, 0]", "tuple_shapes { element_type: TOKEN }");
    for (shape, error) in [
        (shape("0"), ElementType(PrimitiveType(0))),
        (shape("99"), ElementType(PrimitiveType(99))),
        (shape("F32 is_dynamic_dimension: true"), DynamicFlags { flags: 1, rank: 0 }),
        (shape("TUPLE layout {}"), UnexpectedLayout(PrimitiveType::TUPLE)),
        (shape("TOKEN layout {}"), UnexpectedLayout(PrimitiveType::TOKEN)),
        (shape("OPAQUE_TYPE layout {}"), UnexpectedLayout(PrimitiveType::OPAQUE_TYPE)),
        (shape("BUFFER"), BufferContent),
        (shape(&format!("BUFFER {token}")), BufferContent),
        (shape("BUFFER tuple_shapes: [{ element_type: U8 }, { element_type: U8 }]"), BufferContent),
        (shape("F32 dimensions: [2, -1]"), NegativeExtent { dimension: 1, extent: -1 }),
        (shape("U8 dimensions: [0x100000000, 0x80000000]"), TooLarge),
        (shape("U16 dimensions: 0x4000000000000000"), TooLarge),
        (shape("TUPLE tuple_shapes {}"), ElementType(PrimitiveType(0))),
        (matrix("minor_to_major: 0"), LayoutRank { entries: 1, rank: 2 }),
        (matrix("minor_to_major: [1, 1]"), LayoutOrder { dimension: 1, rank: 2 }),
        (matrix("minor_to_major: [0, 2]"), LayoutOrder { dimension: 2, rank: 2 }),
        (matrix(&format!("{ordered} tiles {{}}")), Tile { tile: 0 }),
        (matrix(&format!("{ordered} tiles {{ dimensions: [1, 0] }}")), Tile { tile: 0 }),
        (matrix(&format!("{ordered} element_size_in_bits: -1")), ElementSize(-1)),
        (matrix(&format!("{ordered} tail_padding_alignment_in_elements: -1")), TailPadding(-1)),
        (matrix(&format!("{ordered} physical_shape {{}}")), Sparse("a physical shape")),
        (
            matrix(&format!("{ordered} tiles {{ dimensions: -1 }}")),
            TileExtent { tile: 0, extent: -1 },
        ),
        (
            matrix(&format!("{ordered} split_configs {{ dimension: 2 }}")),
            SplitDimension { dimension: 2, rank: 2 },
        ),
        (
            matrix(&format!("{ordered} split_configs {{ split_indices: 0 }}")),
            SplitIndex { dimension: 0, index: 0 },
        ),
    ] {
        assert_eq!(shape.validate(), Err(error), "{shape:?}");
    }
}

#[test]
fn sizes() {
    for (text, size) in [
        ("F64", Ok(8)),
        ("S4 dimensions: 5", Ok(5)),
        ("C128 dimensions: [2, 3] is_dynamic_dimension: [true, false]", Ok(96)),
        ("F32 dimensions: 3 layout { minor_to_major: 0 tiles { dimensions: 128 } }", Ok(12)),
        ("TOKEN", Ok(0)),
        ("OPAQUE_TYPE", Ok(8)),
        ("TUPLE tuple_shapes: [{ element_type: C128 }, { element_type: TOKEN }]", Ok(16)),
        ("BUFFER tuple_shapes { element_type: U16 dimensions: 3 }", Ok(6)),
        (
            &format!("F32 dimensions: {MIN} is_dynamic_dimension: true"),
            Err(Unbounded { dimension: 0 }),
        ),
    ] {
        assert_eq!((shape(text).byte_size(), shape(text).validate()), (size, Ok(())), "{text}");
    }
    assert_eq!(shape("TUPLE").element_count(), Err(NotAnArray(PrimitiveType::TUPLE)));
}

#[test]
fn offsets_follow_the_layout() {
    assert_eq!(shape("F32 dimensions: [2, 3]").offset_of(&[1, 1]), Some(4));
    let by_column = matrix("minor_to_major: [0, 1]");
    assert_eq!(by_column.offset_of(&[1, 1]), Some(3));
    for outside in [&[2, 0][..], &[0, -1], &[0]] {
        assert_eq!(by_column.offset_of(outside), None);
    }
}

/// The interop test holds many more to what jaxlib prints.
#[test]
fn text() {
    let extras = format!(
        "minor_to_major: [1, 0] tiles {{ dimensions: [8, 128] }} tiles {{ dimensions: [{MIN}, 1] }}
         tail_padding_alignment_in_elements: 2 index_primitive_type: U32 pointer_primitive_type: S64
         element_size_in_bits: 4 memory_space: 1 split_configs {{ split_indices: [1, 2] }}
         split_configs {{ dimension: 1 split_indices: 1 }} physical_shape {{ element_type: U8 }}
         dynamic_shape_metadata_prefix_bytes: 8"
    );
    let six = format!("TUPLE {}", "tuple_shapes { element_type: TOKEN }".repeat(6));
    let dynamic = format!("U8 dimensions: [4, {MIN}] is_dynamic_dimension: [true, true]");
    for (shape, text) in [
        (
            matrix(&extras),
            "f32[2,3]{1,0:T(8,128)(*,1)L(2)#(u32)*(s64)E(4)S(1)SC(0:1,2)(1:1)P(u8[])M(8)}",
        ),
        (shape(&six), "(token[], token[], token[], token[], token[], /*index=5*/token[])"),
        (shape(&dynamic), "u8[<=4,?]"),
        (shape("PRED layout {}"), "pred[]"),
        (shape("BF16 layout { memory_space: 5 }"), "bf16[]{:S(5)}"),
        (shape("OPAQUE_TYPE"), "opaque[]"),
        (shape("BUFFER tuple_shapes { element_type: F32 dimensions: 4 }"), "b(f32[4])"),
    ] {
        assert_eq!(shape.to_string(), text);
    }
    let array = "{ element_type: F32 dimensions: 4 layout { minor_to_major: 0 } }";
    let program = text!(
        ProgramShapeProto,
        "parameters: [{array}, {array}] result {{ element_type: TUPLE tuple_shapes {array} }}
         parameter_names: 'x\\033'"
    );
    assert_eq!(program.to_string(), r"(x\u{1b}: f32[4], (unknown): f32[4]) -> (f32[4])");
}
