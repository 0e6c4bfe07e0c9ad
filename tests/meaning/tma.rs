use xlawire::data::{PrimitiveType, ShapeError, ShapeProto};
use xlawire::tma::Status::{FailedPrecondition, InvalidArgument};
use xlawire::tma::TmaError::*;
use xlawire::tma::tma_descriptor_proto::TmaSwizzle;
use xlawire::tma::{TmaDescriptorProto, TmaError, TmaMetadataProto};

use crate::hex;

/// Validates a good descriptor of rank 3 with some fields replaced, one to a `;`.
fn validate(changes: &str) -> Result<(), TmaError> {
    let good = "element_size: 4; global_dims: [64, 8, 2]; global_strides: [256, 2048]; \
                box_dims: [16, 4, 1]; element_strides: [1, 1, 1]";
    let is_kept = |field: &&str| !changes.contains(field.split(':').next().unwrap());
    let kept = Vec::from_iter(good.split("; ").filter(is_kept)).join(" ");
    text!(TmaDescriptorProto, "{kept} {}", changes.replace(';', "")).validate()
}

#[test]
fn worked_example() {
    let shape = text!(
        ShapeProto,
        "element_type: F32 dimensions: [128, 256] layout {{ minor_to_major: [1, 0] }}"
    );
    let derive = |swizzle| TmaDescriptorProto::for_tile(&shape, &[16, 32], &[1, 1], swizzle);
    let expected = hex("08041204800280011a028008220220102a02010138034002");
    assert_eq!(derive(TmaSwizzle::SWIZZLE_BYTES128).unwrap().to_bytes(), expected);
    assert!(derive(TmaSwizzle::SWIZZLE_BYTES64).unwrap().view().box_dims().iter().eq([16, 16]));
}

#[test]
fn deriving_gives_xlas_own_descriptors() {
    // A matmul in tiles of 128 × 32 and 32 × 128, so the last two are wider than their swizzle.
    let kernel = load!(TmaMetadataProto, "gpu_tma_triton_matmul");
    for (argument, extents, tile) in
        [(0, [512, 1024], [128, 32]), (1, [1024, 2048], [32, 128]), (2, [512, 2048], [128, 128])]
    {
        let theirs = kernel.arg_index_to_tma_info().get(argument).unwrap();
        let shape = text!(ShapeProto, "element_type: BF16 dimensions: {extents:?}");
        let ours = TmaDescriptorProto::for_tile(&shape, &tile, &[1, 1], theirs.swizzle()).unwrap();
        assert_eq!(ours.view(), theirs);
    }
}

#[test]
fn deriving_follows_the_layout_and_the_tile_strides() {
    let derive = |shape, tile: &[i32], strides: &[i32]| {
        TmaDescriptorProto::for_tile(
            &text!(ShapeProto, "{shape}"),
            tile,
            strides,
            TmaSwizzle::SWIZZLE_NONE,
        )
    };
    let shape = "element_type: U8 dimensions: [32, 5, 7] layout { minor_to_major: [0, 2, 1] }";
    let expected = text!(
        TmaDescriptorProto,
        "element_size: 1 global_dims: [32, 7, 5] global_strides: [32, 224]
         box_dims: [16, 3, 4] element_strides: [1, 1, 2] l2_promotion: L2_PROMOTION_BYTES128"
    );
    assert_eq!(derive(shape, &[16, 2, 3], &[1, 2, 1]).unwrap().view(), expected);
    assert_eq!(derive(shape, &[16], &[1; 3]), Err(Length { field: "tile", found: 1, expected: 3 }));
    assert!(matches!(derive(shape, &[16, i32::MAX, 1], &[1, 8, 1]), Err(OutOfRange { .. })));
    assert_eq!(derive("element_type: F32", &[], &[]), Err(Rank(0)));
    let not_an_array = ShapeError::NotAnArray(PrimitiveType::TOKEN);
    assert_eq!(derive("element_type: TOKEN", &[], &[]), Err(Shape(not_an_array)));
}

#[test]
fn each_invalid_argument() {
    let range = |field, index, value, least, most| OutOfRange { field, index, value, least, most };
    let negative = |field| Negative { field, index: 1, value: -1 };
    for (changes, error) in [
        ("interleave: 3", UnknownValue { field: "interleave", value: 3 }),
        ("swizzle: 4", UnknownValue { field: "swizzle", value: 4 }),
        ("l2_promotion: 4", UnknownValue { field: "l2_promotion", value: 4 }),
        ("float_oob_fill: 2", UnknownValue { field: "float_oob_fill", value: 2 }),
        ("global_dims: [64, -1, 2]", negative("global_dims")),
        ("global_strides: [256, -1]", negative("global_strides")),
        ("box_dims: [16, -1, 1]", negative("box_dims")),
        ("element_strides: [1, -1, 1]", negative("element_strides")),
        ("element_size: 3", ElementSize(3)),
        ("global_dims: []", Rank(0)),
        ("global_dims: [1, 1, 1, 1, 1, 1]", Rank(6)),
        ("global_dims: [64, 8, 0]", range("global_dims", 2, 0, 1, 1 << 32)),
        ("global_dims: [64, 8, 0x100000001]", range("global_dims", 2, (1 << 32) + 1, 1, 1 << 32)),
        ("global_strides: [72, 2304]", StrideAlignment { index: 0, stride: 72, alignment: 16 }),
        (
            "global_strides: [256, 0x10000000000]",
            range("global_strides", 1, 1 << 40, 0, (1 << 40) - 1),
        ),
        ("box_dims: [16, 0, 1]", range("box_dims", 1, 0, 1, 256)),
        ("box_dims: [16, 257, 1]", range("box_dims", 1, 257, 1, 256)),
        ("element_strides: [2, 1, 1]", InnerStride(2)),
        ("element_strides: [1, 0, 1]", range("element_strides", 1, 0, 1, 8)),
        ("element_strides: [1, 1, 9]", range("element_strides", 2, 9, 1, 8)),
    ] {
        assert_eq!((validate(changes), error.status()), (Err(error), InvalidArgument), "{changes}");
    }
}

#[test]
fn each_failed_precondition() {
    let rank_one = "global_dims: 64; global_strides: []; box_dims: 16; element_strides: 1";
    let misaligned = StrideAlignment { index: 0, stride: 80, alignment: 32 };
    for (changes, error) in [
        ("box_dims: [16, 4]", Length { field: "box_dims", found: 2, expected: 3 }),
        ("element_strides: 1", Length { field: "element_strides", found: 1, expected: 3 }),
        ("global_strides: 256", Length { field: "global_strides", found: 1, expected: 2 }),
        (&format!("{rank_one}; interleave: 1"), InterleavedRank(1)),
        ("global_strides: [80, 160]; interleave: 2; swizzle: 1", misaligned),
        ("global_strides: [256, 272]", StrideMultiple { index: 1, stride: 272, previous: 256 }),
        ("global_strides: [48, 96]", StrideTooSmall { index: 0, stride: 48, extent: 64 }),
        ("global_strides: [0, 96]", StrideTooSmall { index: 0, stride: 0, extent: 64 }),
        ("box_dims: [3, 4, 1]", RowAlignment { bytes: 12 }),
        ("swizzle: 1", RowExceedsSwizzle { bytes: 64, span: 32 }),
        ("interleave: 2; swizzle: 2", InterleaveSwizzle(TmaSwizzle::SWIZZLE_BYTES64)),
    ] {
        assert_eq!(
            (validate(changes), error.status()),
            (Err(error), FailedPrecondition),
            "{changes}"
        );
    }
}

#[test]
fn the_limits_themselves_pass() {
    for changes in [
        "global_dims: [64, 8, 0x100000000]; global_strides: [64, 0xffffffffc0]",
        "box_dims: [256, 256, 256]; element_strides: [1, 8, 8]",
        "swizzle: 2",
        "interleave: 1; swizzle: 1; box_dims: [35, 4, 1]",
    ] {
        assert_eq!(validate(changes), Ok(()), "{changes}");
    }
}

#[test]
fn one_bad_descriptor_fails_the_map() {
    assert_eq!(TmaMetadataProto::default().validate(), Ok(()));
    let error =
        text!(TmaMetadataProto, "arg_index_to_tma_info {{ key: 4 }}").validate().unwrap_err();
    assert_eq!((error.argument, error.error), (4, ElementSize(0)));
}
