"""JAX loads and runs the pickles that the command has edited."""

import os
import pickle
import subprocess
import unittest
from pathlib import Path

import jax
import numpy as np
from jax.experimental import serialize_executable

NAME = "serialized_executable.hlo_module.hlo_module.name"


def rename(file, name):
    command = [Path(os.environ["XLAWIRE_BUILD"], "xlawire"), "set", "-", f"{NAME}='{name}'", "-o-"]
    return subprocess.run(command, input=file, stdout=subprocess.PIPE, check=True).stdout


def serialized(size):
    """A program with a table of this many squares, as JAX's pickle and its two trees."""
    squares = np.arange(size, dtype=np.int32) ** 2
    lookup = jax.jit(lambda indices: jax.numpy.take(squares, indices))
    return serialize_executable.serialize(lookup.lower(np.int32([0, 0])).compile())


class Pickles(unittest.TestCase):
    def assert_runs_as(self, triple, name):
        devices = jax.devices()[:1]
        loaded = serialize_executable.deserialize_and_load(*triple, execution_devices=devices)
        self.assertEqual(loaded.as_text().split()[1], f"{name},")
        self.assertEqual(loaded(np.int32([3, 9])).tolist(), [9, 81])

    def test_loads_the_pickles_that_we_edited(self):
        # Python puts a small value inside a frame, and a large one between two.
        for size in [10, 40_000]:
            triple = serialized(size)
            for name in ["f", "longer" * 100]:
                with self.subTest(size=size, name=name[:9]):
                    self.assert_runs_as((rename(triple[0], name), *triple[1:]), name)
                for protocol in [3, 4, 5]:
                    with self.subTest(size=size, name=name[:9], protocol=protocol):
                        edited = rename(pickle.dumps(triple, protocol), name)
                        self.assert_runs_as(pickle.loads(edited), name)
