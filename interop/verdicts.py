"""Prints XLA's verdict on each message: `ok`, or why it was refused.

Each line of the input is `module` or `options`, a space, and the message in hex. Each is judged in
a process of its own, since XLA may abort.
"""

import os
import sys
import tempfile

import jax
from jaxlib import xla_client

DOUBLE = """
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %sum = stablehlo.add %x, %x : tensor<4xf32>
  return %sum : tensor<4xf32>
}
"""


def load_module(message: bytes) -> None:
    hlo = xla_client.hlo  # type: ignore[attr-defined]
    hlo.HloModule.from_serialized_hlo_module_proto(message)


def compile_with(message: bytes) -> None:
    jax.config.update("jax_num_cpu_devices", 4)  # type: ignore[no-untyped-call]
    devices = xla_client.DeviceList(tuple(jax.devices()))
    options = xla_client.CompileOptions.ParseFromString(message)
    devices[0].client.compile_and_load(DOUBLE, devices, options)


def verdict(kind: str, message: bytes) -> str:
    # Forking is safe because this process never starts a backend, and so has no threads.
    with tempfile.TemporaryFile() as log:
        if (child := os.fork()) == 0:
            os.dup2(log.fileno(), sys.stderr.fileno())
            try:
                {"module": load_module, "options": compile_with}[kind](message)
            except Exception as error:  # noqa: BLE001
                print(error, file=sys.stderr, flush=True)
                os._exit(1)
            os._exit(0)
        _, status = os.waitpid(child, 0)
        log.seek(0)
        return "ok" if status == 0 else f"status {status}: {log.read()[:300]!r}"


if __name__ == "__main__":
    for line in sys.stdin.readlines():
        kind, digits = line.split(" ")
        print(verdict(kind, bytes.fromhex(digits)), flush=True)
