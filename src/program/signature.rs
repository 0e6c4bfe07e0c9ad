//! What a program takes and returns.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Program;
use crate::data::op_sharding::Type;
use crate::data::{OpSharding, PrimitiveType, ShapeProto};

/// The arrays and tokens that a program takes and returns, with tuples flattened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signature<'a> {
    /// What it takes, in order.
    pub parameters: Vec<Parameter<'a>>,
    /// What it returns, in order.
    pub outputs: Vec<Output<'a>>,
}

/// A parameter, or one leaf of a parameter that is a tuple.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter<'a> {
    /// Its name in the user's program, or else in the HLO.
    pub name: &'a str,
    /// The parameter's number.
    pub number: usize,
    /// The way to this leaf. Empty unless the parameter is a tuple.
    pub index: Vec<i64>,
    /// Its shape, which holds its layout. After partitioning it is that of one device's part.
    pub shape: ShapeProto<'a>,
    /// How it is spread over devices; see [`crate::sharding`].
    pub sharding: Option<OpSharding<'a>>,
    /// Whether the program may overwrite it.
    pub is_donated: bool,
    /// The position in [`Signature::outputs`] of the output that reuses its buffer.
    pub aliased_output: Option<usize>,
}

/// One leaf of the result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output<'a> {
    /// The way to this leaf. Empty unless the result is a tuple.
    pub index: Vec<i64>,
    /// Its shape, as for a [`Parameter`].
    pub shape: ShapeProto<'a>,
    /// How it is spread over devices.
    pub sharding: Option<OpSharding<'a>>,
    /// The position in [`Signature::parameters`] of the parameter whose buffer it reuses.
    pub aliased_parameter: Option<usize>,
}

impl<'a> Program<'a> {
    /// Its parameters and outputs.
    pub fn signature(&self) -> Signature<'a> {
        let module = &self.module;
        let entry = module.entry_computation().unwrap_or_default();
        let shape = module.host_program_shape().or(entry.program_shape()).unwrap_or_default();

        let mut declared = BTreeMap::new();
        for each in entry.instructions().iter().filter(|each| each.opcode() == "parameter") {
            let name = each.metadata().map(|metadata| metadata.op_name());
            let name = name.filter(|name| !name.is_empty()).unwrap_or(each.name());
            declared.insert(each.parameter_number(), (name, each.sharding()));
        }
        // The partitioner moves shardings from the instructions to the module.
        let mut partitioned = module.spmd_parameters_shardings().iter();
        let mut parameters = Vec::new();
        for (number, shape) in shape.parameters().iter().enumerate() {
            let (name, own) = declared.remove(&(number as i64)).unwrap_or_default();
            for_each_leaf(shape, partitioned.next().or(own), |index, shape, sharding| {
                let (is_donated, aliased_output) = (false, None);
                let leaf =
                    Parameter { name, number, index, shape, sharding, is_donated, aliased_output };
                parameters.push(leaf);
            });
        }

        let mut outputs = Vec::new();
        if let Some(result) = shape.result() {
            let sharding = module.spmd_output_sharding().or_else(|| entry.root()?.sharding());
            for_each_leaf(result, sharding, |index, shape, sharding| {
                outputs.push(Output { index, shape, sharding, aliased_parameter: None });
            });
        }
        let mut signature = Signature { parameters, outputs };
        self.link_aliases(&mut signature);
        signature
    }

    /// Leaves are sorted by their indices. An entry that names no leaf is passed over.
    fn link_aliases(&self, Signature { parameters, outputs }: &mut Signature<'_>) {
        let find = |parameters: &[Parameter<'_>], number: i64, index: Vec<i64>| {
            let key = (number, &index);
            parameters.binary_search_by(|each| (each.number as i64, &each.index).cmp(&key)).ok()
        };
        for donor in self.module.buffer_donor().unwrap_or_default().entries() {
            let index = donor.parameter_shape_index().iter().collect();
            if let Some(parameter) = find(parameters, donor.parameter_number(), index) {
                parameters[parameter].is_donated = true;
            }
        }
        for alias in self.module.input_output_alias().unwrap_or_default().entries() {
            let index = alias.parameter_shape_index().iter().collect();
            let output_index = Vec::from_iter(alias.output_shape_index());
            if let Some(parameter) = find(parameters, alias.parameter_number(), index)
                && let Ok(output) = outputs.binary_search_by(|each| each.index.cmp(&output_index))
            {
                parameters[parameter].is_donated = true;
                parameters[parameter].aliased_output = Some(output);
                outputs[output].aliased_parameter = Some(parameter);
            }
        }
    }
}

/// A tuple's sharding lists those of its leaves, whatever their depth. Any other stands for all.
fn for_each_leaf<'a>(
    shape: ShapeProto<'a>,
    sharding: Option<OpSharding<'a>>,
    mut visit: impl FnMut(Vec<i64>, ShapeProto<'a>, Option<OpSharding<'a>>),
) {
    let tuple = sharding.as_ref().filter(|sharding| sharding.r#type() == Type::TUPLE);
    let mut listed = tuple.map(|tuple| tuple.tuple_shardings().iter());
    descend(shape, &mut Vec::new(), &mut |index, leaf| {
        visit(index.into(), leaf, listed.as_mut().map_or_else(|| sharding.clone(), Iterator::next));
    });
}

fn descend<'a>(
    shape: ShapeProto<'a>,
    index: &mut Vec<i64>,
    visit: &mut impl FnMut(&[i64], ShapeProto<'a>),
) {
    if shape.element_type() != PrimitiveType::TUPLE {
        return visit(index, shape);
    }
    for (position, element) in (0..).zip(shape.tuple_shapes()) {
        index.push(position);
        descend(element, index, visit);
        index.pop();
    }
}
