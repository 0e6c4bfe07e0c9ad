//! Which rules apply to which message.

use super::walk::Walk;
use crate::Message;
use crate::compile::{CompileOptionsProto, ExecutableBuildOptionsProto};
use crate::data::{DeviceAssignmentProto, LiteralError, LiteralProto, ShapeProto};
use crate::distributed::GlobalTopologyProto;
use crate::hlo::{Callees, HloComputationProto, HloModuleProto, Scope};
use crate::reflect::{Dynamic, FieldDescriptor};
use crate::tma::TmaDescriptorProto;
use crate::tpu::TopologyProto;
use crate::xrt::{XlaComputationConfig, XlaTupleNode};

/// How much of a message its rules have dealt with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Covered {
    Itself,
    /// The messages within it too, which only make sense in the light of this one.
    Everything,
}

/// Applies the rules of the message's type, if it has any.
pub(super) fn apply(walk: &mut Walk<'_>, message: Dynamic<'_>) -> Covered {
    let mut rules = Rules { walk, message };
    rules.of::<ShapeProto>(|walk, shape| walk.note(shape.validate_outermost()));
    rules.of::<DeviceAssignmentProto>(|walk, assignment| walk.note(assignment.validate()));
    rules.of::<TopologyProto>(|walk, topology| walk.note(topology.validate()));
    rules.of::<GlobalTopologyProto>(|walk, topology| walk.note(topology.validate()));
    rules.of::<TmaDescriptorProto>(|walk, descriptor| walk.note(descriptor.validate()));
    rules.of::<XlaComputationConfig>(|walk, config| walk.note(config.validate()));
    rules.of::<ExecutableBuildOptionsProto>(build_options);
    rules.of::<CompileOptionsProto>(compile_options);
    rules.of::<HloModuleProto>(module);
    rules.of::<HloComputationProto>(computation);

    // How many inputs a tree has is not in the message.
    let is_tree = rules.of::<XlaTupleNode>(|walk, tree| walk.note(tree.validate(usize::MAX)));
    let is_literal = rules.of::<LiteralProto>(literal);
    if is_tree || is_literal { Covered::Everything } else { Covered::Itself }
}

/// Whether this is the empty shape that XLA writes into a field that it has no use for.
pub(super) fn is_placeholder(field: &FieldDescriptor, message: Dynamic<'_>) -> bool {
    field.name() == "tile_shape" && message == Dynamic::empty(ShapeProto::DESCRIPTOR)
}

struct Rules<'w, 'r, 'a> {
    walk: &'w mut Walk<'r>,
    message: Dynamic<'a>,
}

impl<'a> Rules<'_, '_, 'a> {
    /// Runs `rule` if the message is an `M`. Not inlined, to keep views out of the recursion.
    #[inline(never)]
    fn of<M: Message>(&mut self, rule: impl FnOnce(&mut Walk<'_>, &M::View<'a>)) -> bool {
        self.message.downcast::<M>().map(|view| rule(self.walk, &view)).is_some()
    }
}

fn build_options(walk: &mut Walk<'_>, options: &ExecutableBuildOptionsProto<'_>) {
    options.own_faults().for_each(|error| walk.report(error));
}

fn compile_options(walk: &mut Walk<'_>, options: &CompileOptionsProto<'_>) {
    if let Some(error) = options.own_fault() {
        walk.report(error);
    }
    if options.executable_build_options().is_none() {
        build_options(walk, &options.build_options());
    }
    for (key, value) in options.env_option_overrides() {
        if let Err(error) = value.validate(key) {
            let key = crate::reflect::Value::String(key);
            walk.within(format_args!("env_option_overrides[{key}]"), |walk| {
                walk.report(error.fault)
            });
        }
    }
}

fn module(walk: &mut Walk<'_>, module: &HloModuleProto<'_>) {
    let mut callees = Callees::default();
    for (index, computation) in module.computations().iter().enumerate() {
        walk.within(format_args!("computations[{index}]"), |walk| {
            for (index, caller) in computation.instructions().iter().enumerate() {
                if let Err(error) = callees.require(&caller) {
                    walk.within(format_args!("instructions[{index}]"), |walk| walk.report(error));
                }
            }
            walk.note(callees.define(&computation));
        });
    }
    walk.note(callees.require_entry(module));
}

fn computation(walk: &mut Walk<'_>, computation: &HloComputationProto<'_>) {
    let mut scope = Scope::default();
    for (index, instruction) in computation.instructions().iter().enumerate() {
        if let Err(error) = scope.define(&instruction) {
            walk.within(format_args!("instructions[{index}]"), |walk| walk.report(error));
        }
    }
    walk.note(scope.require_root(computation));
}

fn literal(walk: &mut Walk<'_>, literal: &LiteralProto<'_>) {
    match literal.shape() {
        None => walk.report(LiteralError::NoShape),
        Some(shape) if shape.validate().is_ok() => literal_part(walk, literal, &shape),
        Some(shape) => walk.within(format_args!("shape"), |walk| walk.message(shape.reflect())),
    }
}

fn literal_part(walk: &mut Walk<'_>, literal: &LiteralProto<'_>, shape: &ShapeProto<'_>) {
    walk.note(literal.validate_outermost_as(shape));
    for (index, (part, shape)) in literal.parts(shape).enumerate() {
        walk.within(format_args!("tuple_literals[{index}]"), |walk| {
            literal_part(walk, &part, &shape)
        });
    }
}
