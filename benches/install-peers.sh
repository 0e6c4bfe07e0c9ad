#!/usr/bin/env bash
# Installs C++ protobuf, upb, libzstd and a compiler that matches them in target/peers, where the
# benchmark's `cpp` feature looks for them. Needs micromamba.
set -euo pipefail
prefix=$(cd "$(dirname "$0")/.." && pwd)/target/peers

if [[ ! -x $prefix/bin/protoc || ! -x $prefix/bin/c++ ]]; then
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        libprotobuf=7.35.1 cxx-compiler zstd
fi
echo "$prefix"
