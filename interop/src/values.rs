//! Shapes and literals, with the text that XLA should print for each.

use std::collections::BTreeSet;

use xlawire::Enumeration;
use xlawire::compile::CompileOptionsProto;
use xlawire::data::{Element, FloatBits, LiteralProto, PrimitiveType, ShapeProto};
use xlawire::hlo::HloModuleProto;
use xlawire::text::Parser;

use crate::{Result, case};

const MIN: i64 = i64::MIN;

/// Each part of the text, each element type, and every shape in two of XLA's own modules.
pub fn shapes() -> Result {
    let extras = [
        "",
        "tiles { dimensions: [8, 128] } tiles { dimensions: [2, 1] }",
        &format!("tiles {{ dimensions: [{MIN}, 2] }}"),
        "tail_padding_alignment_in_elements: 4",
        "index_primitive_type: U32 pointer_primitive_type: S64",
        "index_primitive_type: F32",
        "element_size_in_bits: 4",
        "memory_space: 1",
        "split_configs { dimension: 1 split_indices: [1, 2] } split_configs { split_indices: 1 }",
        "physical_shape { element_type: S32 dimensions: 6 layout { minor_to_major: 0 } }",
        "dynamic_shape_metadata_prefix_bytes: 8",
    ];
    let together = [&extras[1..2], &extras[3..5], &extras[6..]].concat().join(" ");
    let mut texts = Vec::new();
    for extra in extras.into_iter().chain([&*together]) {
        let order = "minor_to_major: [0, 1]";
        texts.push(format!("element_type: S4 dimensions: [2, 3] layout {{ {order} {extra} }}"));
        texts.push(format!("element_type: F32 layout {{ {extra} }}"));
    }
    for (name, number) in PrimitiveType::DESCRIPTOR.values() {
        if PrimitiveType(*number).is_array() {
            texts.push(format!("element_type: {name} dimensions: 0"));
        }
    }
    let array = "tuple_shapes { element_type: F32 dimensions: 4 layout { minor_to_major: 0 } }";
    texts.extend([
        format!(
            "element_type: U8 dimensions: [4, {MIN}, 2] is_dynamic_dimension: [true, true, false]"
        ),
        format!("element_type: TUPLE {}", array.repeat(11)),
        format!("element_type: TUPLE tuple_shapes {{ element_type: TUPLE }} {array}"),
        format!("element_type: BUFFER {array}"),
        format!("element_type: F32 layout {{ tiles {{ dimensions: [{}, 2] }} }}", MIN + 1),
        "element_type: TOKEN".to_owned(),
        "element_type: OPAQUE_TYPE".to_owned(),
        "element_type: F32 dimensions: -1".to_owned(),
    ]);

    let mut shapes = BTreeSet::new();
    for text in texts {
        shapes.insert(Parser::new(ShapeProto::DESCRIPTOR).parse(&text)?);
    }
    for file in ["hlo_spmd_after", "hlo_spmd_after_jaxlib_0_4_30"] {
        let bytes = std::fs::read(format!("tests/data/{file}.binpb"))?;
        let computations = HloModuleProto::parse(&bytes)?.computations();
        for instruction in computations.iter().flat_map(|computation| computation.instructions()) {
            shapes.insert(instruction.shape().unwrap_or_default().canonical()?.into_vec());
        }
    }
    for bytes in shapes {
        let shape = ShapeProto::parse(&bytes)?;
        // Compile options are the only way in which jaxlib takes a shape's bytes.
        let options = CompileOptionsProto::single_device().edit(|options| {
            options.argument_layouts([&shape]);
        })?;
        case(format_args!("{shape:?}"), &options.into_vec(), &shape);
    }
    Ok(())
}

/// An array of each way of storing elements.
pub fn literals() -> Result {
    constant(PrimitiveType::PRED, [true, false], "{1, 0}")?;
    constant(PrimitiveType::S4, [-8i8, 7], "{-8, 7}")?;
    constant(PrimitiveType::U2, [3u8, 1], "{3, 1}")?;
    constant(PrimitiveType::S16, [i16::MIN, 258], "{-32768, 258}")?;
    constant(PrimitiveType::S64, [-1i64, 1 << 40], "{-1, 1099511627776}")?;
    constant(PrimitiveType::F32, [1.5f32, -0.0], "{1.5, -0}")?;
    constant(PrimitiveType::BF16, [FloatBits(0x3fc0u16), FloatBits(0xc000)], "{1.5, -2}")?;
    constant(PrimitiveType::F8E5M2, [FloatBits(0x3eu8), FloatBits(0xc0)], "{1.5, -2}")?;
    constant(PrimitiveType::C64, [[1f32, 2.0], [3.0, -4.0]], "{(1, 2), (3, -4)}")
}

/// A module that returns two values.
fn constant<T: Element>(ty: PrimitiveType, values: [T; 2], text: &str) -> Result {
    let literal = LiteralProto::from_slice(ty, &[2], &values)?;
    let shape = literal.view().shape().unwrap_or_default();
    let module = HloModuleProto::build(|module| {
        module.name("module").entry_computation_id(1).host_program_shape_mut().result(&shape);
        let mut entry = module.computations_mut().add();
        entry.name("main").id(1).root_id(2).program_shape_mut().result(&shape);
        let mut root = entry.instructions_mut().add();
        root.name("root").opcode("constant").shape(&shape).literal(&literal).id(2);
    })?;
    case(ty, &module.into_vec(), format_args!("{shape} constant({text})"));
    Ok(())
}
