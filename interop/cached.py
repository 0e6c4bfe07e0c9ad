"""Runs one function under JAX's persistent cache, and prints the cache hits and the result.

cached.py FOLDER zstd|zlib
"""

import json
import sys

folder, compression = sys.argv[1:]
if compression == "zlib":
    # JAX falls back on zlib when it can import neither.
    sys.modules["zstandard"] = sys.modules["compression"] = None  # type: ignore[assignment]

import jax
import numpy as np

for option, value in [
    ("jax_compilation_cache_dir", folder),
    ("jax_persistent_cache_min_compile_time_secs", 0),
    ("jax_raise_persistent_cache_errors", True),
]:
    jax.config.update(option, value)  # type: ignore[no-untyped-call]
events = []
jax.monitoring.register_event_listener(lambda event, **_: events.append(event))

# Large enough for the entry to take many blocks of either compression.
squares = np.arange(40_000, dtype=np.int32) ** 2
result = jax.jit(lambda indices: jax.numpy.take(squares, indices))(np.int32([3, 200, 39_999]))
hits = events.count("/jax/compilation_cache/cache_hits")
print(json.dumps({"hits": hits, "result": result.tolist()}))
