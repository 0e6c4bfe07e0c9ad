//! Inputs made to be slow, and each thing that a program may do with one. The benchmark times the
//! same shapes.

use std::fmt::Write;

use xlawire::compile::CompileOptionsProto;
use xlawire::data::{FrontendAttributes, ShapeProto, ShapeProtoEditor};
use xlawire::reflect::{Dynamic, MessageDescriptor};
use xlawire::tma::TmaMetadataProto;
use xlawire::xrt::{XlaTupleNode, XlaTupleNodeEditor};
use xlawire::{UnknownFields, UnknownValue, Writer};
use xlawire_testkit::wire::{self, GROUP_END, GROUP_START, delimited, integer, packed};

/// A family of valid inputs.
pub struct Shape {
    pub name: &'static str,
    pub descriptor: &'static MessageDescriptor,
    /// An input of about this many pieces, and how many values it holds.
    pub make: fn(usize) -> (Vec<u8>, usize),
    /// Counts the values through the typed accessors.
    pub read: fn(&[u8]) -> usize,
    /// Adds one value, in the most awkward place.
    pub edit: fn(&[u8]) -> Vec<u8>,
}

pub const SHAPES: [Shape; 6] = [
    Shape {
        name: "tiny parts of one message",
        descriptor: CompileOptionsProto::DESCRIPTOR,
        make: |count| (delimited(3, &integer(16, 1)).repeat(count), count),
        read: |bytes| {
            let build =
                CompileOptionsProto::parse(bytes).unwrap().executable_build_options().unwrap();
            build.auto_spmd_partitioning_mesh_shape().iter().sum::<i64>() as usize
        },
        edit: |bytes| {
            let edited = CompileOptionsProto::parse(bytes).unwrap().edit(|options| {
                options
                    .executable_build_options_mut()
                    .auto_spmd_partitioning_mesh_shape_mut()
                    .push(1);
            });
            edited.unwrap().into_vec()
        },
    },
    Shape {
        name: "splits at each of 100 levels",
        descriptor: ShapeProto::DESCRIPTOR,
        make: |count| {
            let wrap =
                |shape: Vec<u8>, _| [packed(3, [1]), delimited(5, &delimited(10, &shape))].concat();
            ((0..50).fold(Vec::new(), wrap).repeat(count / 100), count / 100 * 50)
        },
        read: |bytes| {
            let shapes = std::iter::successors(ShapeProto::parse(bytes).ok(), |shape| {
                shape.layout()?.physical_shape()
            });
            shapes.map(|shape| shape.dimensions().len()).sum()
        },
        edit: |bytes| {
            fn descend(shape: &mut ShapeProtoEditor<'_>, levels: usize) {
                match levels {
                    0 => _ = shape.dimensions([1]),
                    _ => descend(&mut shape.layout_mut().physical_shape_mut(), levels - 1),
                }
            }
            ShapeProto::parse(bytes).unwrap().edit(|shape| descend(shape, 50)).unwrap().into_vec()
        },
    },
    Shape {
        name: "unsorted, repeated integer keys",
        descriptor: TmaMetadataProto::DESCRIPTOR,
        make: |count| {
            (keys(count).flat_map(|key| delimited(1, &integer(1, key))).collect(), count / 2)
        },
        read: |bytes| {
            TmaMetadataProto::parse(bytes).unwrap().arg_index_to_tma_info().iter().count()
        },
        edit: |bytes| {
            let edited = TmaMetadataProto::parse(bytes).unwrap().edit(|metadata| {
                metadata.arg_index_to_tma_info_mut().entry(-1).element_size(4);
            });
            edited.unwrap().into_vec()
        },
    },
    Shape {
        name: "unsorted, repeated string keys",
        descriptor: FrontendAttributes::DESCRIPTOR,
        make: |count| {
            let entry =
                |key| delimited(1, &delimited(1, format!("one_long_prefix_{key}").as_bytes()));
            (keys(count).flat_map(entry).collect(), count / 2)
        },
        read: |bytes| FrontendAttributes::parse(bytes).unwrap().map().iter().count(),
        edit: |bytes| {
            let edited = FrontendAttributes::parse(bytes).unwrap().edit(|attributes| {
                attributes.map_mut().insert("one_long_prefix_", "value");
            });
            edited.unwrap().into_vec()
        },
    },
    Shape {
        name: "groups 100 deep",
        descriptor: XlaTupleNode::DESCRIPTOR,
        make: |count| {
            // A padded varint, so that no byte of it is canonical as it stands.
            let values = b"\x08\x81\x00".repeat(count);
            (
                [
                    wire::tag(9, GROUP_START).repeat(100),
                    values,
                    wire::tag(9, GROUP_END).repeat(100),
                ]
                .concat(),
                count,
            )
        },
        read: |bytes| {
            fn count(fields: UnknownFields<'_>) -> usize {
                let each = fields.map(|field| match field.value() {
                    UnknownValue::Group(inner) => count(inner),
                    _ => 1,
                });
                each.sum()
            }
            let node = XlaTupleNode::parse(bytes).unwrap();
            count(node.unknown_fields()) + node.tuples().len()
        },
        edit: |bytes| {
            XlaTupleNode::parse(bytes)
                .unwrap()
                .edit(|node| drop(node.tuples_mut().add()))
                .unwrap()
                .into_vec()
        },
    },
    Shape {
        name: "a wide list 100 deep, out of order at each level",
        descriptor: XlaTupleNode::DESCRIPTOR,
        make: |count| {
            let wrap = |node: Vec<u8>, _| [delimited(3, &node), integer(1, 1)].concat();
            ((0..99).fold(delimited(3, &[]).repeat(count), wrap), count + 99)
        },
        read: |bytes| {
            fn count(node: XlaTupleNode<'_>) -> usize {
                node.tuples().iter().map(|child| 1 + count(child)).sum()
            }
            count(XlaTupleNode::parse(bytes).unwrap())
        },
        edit: |bytes| {
            fn descend(node: &mut XlaTupleNodeEditor<'_>, levels: usize) {
                match levels {
                    0 => drop(node.tuples_mut().add()),
                    _ => descend(&mut node.tuples_mut().at(0), levels - 1),
                }
            }
            XlaTupleNode::parse(bytes).unwrap().edit(|node| descend(node, 99)).unwrap().into_vec()
        },
    },
];

/// Each of `count / 2` keys twice, in a seeded random order.
fn keys(count: usize) -> impl Iterator<Item = u64> {
    let mut keys: Vec<_> = (0..count as u64).map(|index| index / 2).collect();
    fastrand::Rng::with_seed(7).shuffle(&mut keys);
    keys.into_iter()
}

impl Shape {
    pub fn parse<'a>(&self, bytes: &'a [u8]) -> Dynamic<'a> {
        Dynamic::parse(self.descriptor, bytes).unwrap()
    }

    pub fn canonical(&self, bytes: &[u8]) -> Vec<u8> {
        Writer::new().canonical_dynamic(self.parse(bytes)).unwrap().to_vec()
    }

    /// How many bytes `Debug` prints.
    pub fn print(&self, bytes: &[u8]) -> usize {
        struct Count(usize);
        impl Write for Count {
            fn write_str(&mut self, text: &str) -> std::fmt::Result {
                self.0 += text.len();
                Ok(())
            }
        }
        let mut count = Count(0);
        write!(count, "{:?}", self.parse(bytes)).unwrap();
        count.0
    }
}
