#!/usr/bin/env bash
# Prints the bytes that parsing one type and reading all of its fields add to a stripped program,
# exception tables aside, with xlawire and with prost. Arguments are passed on to Cargo.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")"
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}
cargo_arguments=("$@")
reader=$CARGO_TARGET_DIR/release/examples/reader

size_of() {
    cargo rustc --quiet --release "${cargo_arguments[@]}" --example reader -- \
        -C strip=symbols --cfg "reads=\"$1\""
    # The linker keeps the exception tables of functions that it drops, so those would charge each
    # library for messages that the program does not read.
    size -A "$reader" | awk '/^\./ && $1 != ".gcc_except_table" { sum += $2 } END { print sum }'
}

row() {
    local type=$1 file=../tests/data/$2.binpb ours theirs our_sum their_sum
    ours=$(size_of "xlawire $type")
    our_sum=$("$reader" <"$file")
    theirs=$(size_of "prost $type")
    their_sum=$("$reader" <"$file")
    if [[ $our_sum != Some* || $our_sum != "$their_sum" ]]; then
        echo "error: on $file, xlawire read $our_sum and prost $their_sum" >&2
        exit 1
    fi
    echo "| \`$type\` | $((ours - baseline)) | $((theirs - baseline)) |"
}

baseline=$(size_of nothing)
echo "| reading only | xlawire, bytes | prost, bytes |"
echo "| --- | ---: | ---: |"
row TopologyProto tpu_topology_v4_4x4x4
row GlobalTopologyProto global_topology_gpu_8x8
row CompileOptionsProto compile_options_sharded
