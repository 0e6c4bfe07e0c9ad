"""Loads protobuf descriptors from .proto files, a descriptor set or an installed jaxlib."""

import importlib.util
import mmap
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)
from google.protobuf.message import DecodeError

# The fields of a FileDescriptorProto that have a length, and those that are varints.
LENGTH_TAGS = {number << 3 | 2 for number in (1, 2, 3, 4, 5, 6, 7, 8, 12)}
VARINT_TAGS = {10 << 3, 11 << 3, 14 << 3}


@dataclass
class Type:
    """A message or an enum, with its full name and its file."""

    name: str
    file: FileDescriptorProto
    proto: DescriptorProto | EnumDescriptorProto


Types = dict[str, Type]


def index(files: Iterable[FileDescriptorProto]) -> Types:
    """Every type of the files by its full name, each before those nested in it."""

    def walk(
        file: FileDescriptorProto,
        scope: str,
        protos: Iterable[DescriptorProto | EnumDescriptorProto],
    ) -> Iterator[Type]:
        for proto in protos:
            name = f"{scope}.{proto.name}".removeprefix(".")
            yield Type(name, file, proto)
            if isinstance(proto, DescriptorProto):
                yield from walk(file, name, [*proto.nested_type, *proto.enum_type])

    return {
        each.name: each
        for file in files
        for each in walk(file, file.package, [*file.message_type, *file.enum_type])
    }


def read_set(path: Path) -> Sequence[FileDescriptorProto]:
    """The files of a serialized FileDescriptorSet."""
    return FileDescriptorSet.FromString(path.read_bytes()).file


def compile_protos(
    sources: Iterable[Path], includes: Iterable[Path]
) -> Sequence[FileDescriptorProto]:
    """Runs protoc. Imported files come first."""
    with tempfile.NamedTemporaryFile() as out:
        flags = ["--include_imports", f"-o{out.name}"]
        flags += [f"-I{folder}" for folder in includes]
        subprocess.run(["protoc", *flags, *sources], check=True)
        return read_set(Path(out.name))


def installed_jaxlib(names: Iterable[str]) -> list[FileDescriptorProto]:
    """Those of the named files that are built into jaxlib, and all that they import."""
    spec = importlib.util.find_spec("jaxlib")
    if spec is None or spec.origin is None:
        raise SystemExit("jaxlib is not installed in this Python")
    libraries = []
    for path in Path(spec.origin).parent.rglob("*.so"):
        with path.open("rb") as library:
            libraries.append(mmap.mmap(library.fileno(), 0, access=mmap.ACCESS_READ))

    files: dict[str, FileDescriptorProto | None] = {}
    pending = list(names)
    while pending:
        if (name := pending.pop()) not in files:
            found = (embedded_file(library, name) for library in libraries)
            files[name] = file = next(filter(None, found), None)
            pending += file.dependency if file else []
    return [file for file in files.values() if file]


def embedded_file(library: mmap.mmap, name: str) -> FileDescriptorProto | None:
    """The descriptor that generated C++ code embeds, which opens with the file's name."""
    start = library.find(FileDescriptorProto(name=name).SerializeToString() + b"\x12")
    if start < 0:
        return None
    end, previous = start, 0
    # Its fields ascend, and it ends where they stop doing so.
    while (tag := library[end]) >= previous and tag in LENGTH_TAGS | VARINT_TAGS:
        value, end = read_varint(library, end + 1)
        end, previous = end + (value if tag in LENGTH_TAGS else 0), tag
    try:
        return FileDescriptorProto.FromString(library[start:end])
    except DecodeError:
        return None


def read_varint(data: mmap.mmap, pos: int) -> tuple[int, int]:
    """A varint's value, and the position after it."""
    value = shift = 0
    while data[pos] & 0x80:
        value, shift, pos = value | (data[pos] & 0x7F) << shift, shift + 7, pos + 1
    return value | data[pos] << shift, pos + 1
