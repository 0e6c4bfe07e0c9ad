#!/usr/bin/env python3
"""Reports how the schemas in this folder differ from those built into an installed jaxlib.

Run it with a Python that has jaxlib and protobuf, and with protoc on the PATH. It exits with 1 if
jaxlib has a field or an enum value that the schemas lack or declare differently. What only the
schemas have is listed too, but is no fault: they keep what older releases wrote.
"""

import importlib.metadata
import importlib.util
import mmap
import pathlib
import subprocess
import sys
import tempfile

from google.protobuf import descriptor_pb2
from google.protobuf.message import DecodeError

Field = descriptor_pb2.FieldDescriptorProto
SCHEMAS = pathlib.Path(__file__).parent
# The fields of a FileDescriptorProto that have a length, and its one varint, `edition`.
FILE_TAGS = {number << 3 | 2 for number in (1, 2, 3, 4, 5, 6, 7, 8, 12)}
NUMBER_TAGS = {10 << 3, 11 << 3, 14 << 3}


def our_files():
    with tempfile.NamedTemporaryFile() as out:
        sources = [str(path) for path in SCHEMAS.rglob("*.proto")]
        subprocess.run(["protoc", f"-I{SCHEMAS}", f"-o{out.name}", *sources], check=True)
        return descriptor_pb2.FileDescriptorSet.FromString(out.read()).file


def read_varint(data, pos):
    value = shift = 0
    while data[pos] & 0x80:
        value, shift, pos = value | (data[pos] & 0x7F) << shift, shift + 7, pos + 1
    return value | data[pos] << shift, pos + 1


def embedded_file(library, name):
    """The descriptor that generated C++ code embeds, which opens with the file's name."""
    start = library.find(descriptor_pb2.FileDescriptorProto(name=name).SerializeToString() + b"\x12")
    if start < 0:
        return None
    end, previous = start, 0
    # Its fields ascend, and it ends where they stop doing so.
    while (tag := library[end]) >= previous and tag in FILE_TAGS | NUMBER_TAGS:
        value, end = read_varint(library, end + 1)
        end, previous = end + (value if tag in FILE_TAGS else 0), tag
    try:
        return descriptor_pb2.FileDescriptorProto.FromString(library[start:end])
    except DecodeError:
        return None


def members(scope, messages, enums):
    """Yields each type's full name, and its members' declarations by number."""
    for enum in enums:
        yield f"{scope}.{enum.name}", {value.number: value.name for value in reversed(enum.value)}
    for message in messages:
        name = f"{scope}.{message.name}"
        yield name, {field.number: declaration(message, field) for field in message.field}
        yield from members(name, message.nested_type, message.enum_type)


def declaration(message, field):
    if field.label == Field.LABEL_REPEATED:
        label = "repeated "
    elif field.proto3_optional:
        label = "optional "
    elif field.HasField("oneof_index"):
        label = f"oneof {message.oneof_decl[field.oneof_index].name} "
    else:
        label = ""
    type_name = field.type_name[1:] or Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    return f"{label}{type_name} {field.name}"


def types(file):
    return dict(members(file.package, file.message_type, file.enum_type))


def main():
    folder = pathlib.Path(importlib.util.find_spec("jaxlib").origin).parent
    libraries = []
    for path in folder.rglob("*.so"):
        with path.open("rb") as file:
            libraries.append(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))

    faults = 0
    for file in sorted(our_files(), key=lambda file: file.name):
        found = (embedded_file(library, file.name) for library in libraries)
        if (upstream := next(filter(None, found), None)) is None:
            print(f"not in jaxlib   {file.name}")
            continue
        theirs = types(upstream)
        for name, ours in types(file).items():
            if not ours and any(other.startswith(f"{name}.") for other in types(file)):
                continue  # Declared only as the scope of a nested type.
            if name not in theirs:
                print(f"only here       {name}")
                continue
            for number in sorted(ours.keys() | theirs[name].keys()):
                here, there = ours.get(number), theirs[name].get(number)
                if there is None:
                    print(f"only here       {name}: {here} = {number}")
                elif here != there:
                    faults += 1
                    verdict = "only in jaxlib" if here is None else "differs"
                    print(f"{verdict:15} {name}: {there} = {number}" + (f", here {here}" if here else ""))
    version = importlib.metadata.version("jaxlib")
    print(f"{faults} declarations of jaxlib {version} are missing or different")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
