#!/usr/bin/env bash
# Prints the bytes that parsing one type, and reading all of its fields or reporting the error, add to
# a stripped program, exception tables and padding aside, with xlawire and with prost. Arguments are
# passed on to Cargo.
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
    size -A "$reader" | awk '/^\./ && $1 != ".gcc_except_table" && $1 != ".relro_padding" { sum += $2 } END { print sum }'
}

row() {
    local type=$1 file=../tests/data/$2.binpb library size sum expected
    echo -n "| \`$type\` |"
    for library in xlawire prost prost-slice; do
        size=$(size_of "$library $type")
        sum=$("$reader" <"$file")
        if [[ $sum != "${expected:=$sum}" ]]; then
            echo "error: on $file, xlawire read $expected and $library $sum" >&2
            exit 1
        fi
        echo -n " $((size - baseline)) |"
    done
    echo
}

baseline=$(size_of nothing)
echo "| reading only | xlawire | prost, from \`Bytes\` | prost, from a slice |"
echo "| --- | ---: | ---: | ---: |"
row TopologyProto tpu_topology_v4_4x4x4
row GlobalTopologyProto global_topology_gpu_8x8
row CompileOptionsProto compile_options_sharded
