"""Has the JAX on the path write a cache entry, and run it after xlawire has edited it.

older.py BUILD_FOLDER
"""

import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import jax
import numpy as np


def compile_and_run() -> tuple[str, list[float]]:
    """The name of the module that ran, and its result."""
    jax.clear_caches()  # type: ignore[no-untyped-call]
    numbers = np.arange(4, dtype=np.float32)
    compiled = jax.jit(lambda x: x * x + 1).lower(numbers).compile()
    return str(compiled.as_text()).split()[1].rstrip(","), compiled(numbers).tolist()


with tempfile.TemporaryDirectory() as folder:
    for option, value in [
        ("jax_compilation_cache_dir", folder),
        ("jax_persistent_cache_min_compile_time_secs", 0),
        ("jax_raise_persistent_cache_errors", True),
    ]:
        jax.config.update(option, value)  # type: ignore[no-untyped-call]
    name, expected = compile_and_run()
    [entry] = Path(folder).glob("*-cache")
    command = [f"{sys.argv[1]}/interop", "edit-older"]
    edit = subprocess.run(command, input=entry.read_bytes(), capture_output=True, check=False)
    assert edit.returncode == 0, edit.stderr
    assert version("jaxlib") in edit.stderr.decode().split(), edit.stderr
    entry.write_bytes(edit.stdout)
    assert name != "renamed" and compile_and_run() == ("renamed", expected)
