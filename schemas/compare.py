#!/usr/bin/env python3
"""Prints what xlawire does not declare yet, as the source of `message!`.

With no file it looks at the jaxlib that is installed. It needs Python's protobuf, and protoc on
the PATH. It exits with 1 if it printed a declaration.
"""

import argparse
import importlib.metadata
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import declare
import descriptors
from descriptors import Type, Types
from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto

SCHEMAS = Path(__file__).parent


def members(owner: Type, types: Types) -> dict[int, tuple[str, str]]:
    """The declaration of each field or enum value by its number, with a note on where it goes."""
    if isinstance(owner.proto, EnumDescriptorProto):
        values = reversed(owner.proto.value)
        return {value.number: (f"{value.name} = {value.number},", "") for value in values}
    lines = {}
    for field in owner.proto.field:
        oneof = declare.oneof_name(owner.proto, field)
        note = f" // In the oneof {oneof}." if oneof else ""
        lines[field.number] = declare.field_line(owner, field, types), note
    return lines


def retired(owner: Type) -> set[int]:
    """The numbers of the members that have a `Retired` comment after them in schemas/."""
    *_, name = owner.name.split(".")
    path = SCHEMAS / owner.file.name
    numbers: set[int] = set()
    scopes: list[str] = []
    for words in map(str.split, path.read_text().splitlines() if path.exists() else []):
        if words[-1:] == ["{"]:
            scopes.append(scopes[-1] if words[0] == "oneof" else words[1])
        elif words == ["}"]:
            scopes.pop()
        elif "Retired" in words and scopes[-1:] == [name]:
            numbers.add(int(words[words.index("=") + 1].rstrip(";")))
    return numbers


def changes(name: str, ours: Types, theirs: Types) -> Iterator[str]:
    """The lines to add to or change in a type that both sides have."""
    here, there = members(ours[name], ours), members(theirs[name], theirs)
    for number, (line, note) in sorted(there.items()):
        if number not in here:
            yield line + note
        elif here[number] != (line, note):
            yield f"{line}{note} // Declared as `{here[number][0]}`"
    for number in sorted(here.keys() - there.keys() - retired(ours[name])):
        yield f"// Not there, so perhaps retired: {here[number][0]}"


def missing_types(roots: Iterable[str], ours: Types, theirs: Types) -> set[str]:
    """The types that `roots` lead to and that are not declared. Map entries need no declaration."""
    seen, pending = set(), list(roots)
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            if isinstance(message := theirs[name].proto, DescriptorProto):
                pending += [field.type_name[1:] for field in message.field if field.type_name]
    return {name for name in seen - ours.keys() if not is_map_entry(theirs[name])}


def is_map_entry(each: Type) -> bool:
    return isinstance(each.proto, DescriptorProto) and each.proto.options.map_entry


def is_only_a_scope(each: Type) -> bool:
    """Whether schemas/ has this message only for the types nested in it."""
    message = each.proto
    return (
        isinstance(message, DescriptorProto)
        and not message.field
        and bool(message.nested_type or message.enum_type)
    )


def report(ours: Types, theirs: Types, roots: Iterable[str]) -> Iterator[str]:
    """A paragraph for each type that differs, and then the new types."""
    shared = [
        name
        for name, each in ours.items()
        if name in theirs and not is_only_a_scope(each) and not is_map_entry(each)
    ]
    for name in shared:
        if lines := list(changes(name, ours, theirs)):
            yield "\n".join([f"// In {name}:", *lines])
    missing = missing_types([*shared, *roots], ours, theirs)
    for name, each in theirs.items():
        if name in missing and name.rpartition(".")[0] not in missing:
            source = declare.indent(declare.declaration(each, theirs, missing))
            yield f"// From {each.file.name}:\nmessage! {{\n{source}\n}}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        help="a .proto file, all of whose types are wanted, or a serialized FileDescriptorSet",
    )
    parser.add_argument(
        "-I", dest="includes", action="append", default=[], type=Path, help="a folder of imports"
    )
    parser.add_argument(
        "--type", action="append", default=[], help="the full name of a further type to declare"
    )
    args = parser.parse_args()

    our_files = descriptors.compile_protos(SCHEMAS.rglob("*.proto"), [SCHEMAS])
    roots = args.type
    if args.file is None:
        names = [file.name.removeprefix("gpu/") for file in our_files]
        files = list(descriptors.installed_jaxlib(names))
        print(f"// jaxlib {importlib.metadata.version('jaxlib')}")
    elif args.file.suffix == ".proto":
        includes = [*args.includes, args.file.parent, SCHEMAS]
        files = list(descriptors.compile_protos([args.file], includes))
        roots += descriptors.index(files[-1:])
    else:
        files = list(descriptors.read_set(args.file))
    theirs = descriptors.index(files)
    if unknown := [name for name in roots if name not in theirs]:
        parser.error(f"there is no type {unknown[0]}")

    paragraphs = list(report(descriptors.index(our_files), theirs, roots))
    print("\n\n".join(paragraphs) or "// Nothing is missing.")
    return int(bool(paragraphs))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
