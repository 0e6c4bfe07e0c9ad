"""Writes descriptors as the source of `message!`."""

import re
import textwrap
from collections.abc import Container, Iterator

from descriptors import Type, Types
from google.protobuf.descriptor_pb2 import (
    EDITION_2023,
    DescriptorProto,
    EnumDescriptorProto,
    FeatureSet,
)
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

KEYWORDS = re.compile(
    "abstract|as|async|await|become|box|break|const|continue|do|dyn|else|enum|extern|false|final|fn"
    "|for|gen|if|impl|in|let|loop|macro|match|mod|move|mut|override|priv|pub|ref|return|static"
    "|struct|trait|true|try|type|typeof|unsafe|unsized|use|virtual|where|while|yield"
)
WORD = re.compile(r"[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+")


def identifier(name: str) -> str:
    return f"r#{name}" if KEYWORDS.fullmatch(name) else name


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in WORD.findall(name))


def snake_case(name: str) -> str:
    return "_".join(word.lower() for word in WORD.findall(name))


def rust_path(target: Type, user: Type) -> str:
    """How `user` names `target`. A nested type sees its siblings and its parents' siblings."""
    *parents, name = target.name.removeprefix(f"{target.file.package}.").split(".")
    *scopes, _ = user.name.removeprefix(f"{target.file.package}.").split(".")
    while parents and parents[:1] == scopes[:1]:
        del parents[0], scopes[0]
    return "::".join([*map(snake_case, parents), camel_case(name)])


def map_entry(field: Field, types: Types) -> DescriptorProto | None:
    """The type of the field's entries, if it is a map."""
    held = types[field.type_name[1:]].proto if field.type_name else None
    return held if isinstance(held, DescriptorProto) and held.options.map_entry else None


def oneof_name(message: DescriptorProto, field: Field) -> str | None:
    is_member = field.HasField("oneof_index") and not field.proto3_optional
    return message.oneof_decl[field.oneof_index].name if is_member else None


def label(owner: Type, field: Field) -> str:
    """The word before a field's type, by the rules of its file's syntax or edition."""
    features = FeatureSet()
    if owner.file.syntax == "proto3":
        features.field_presence = FeatureSet.IMPLICIT
    elif owner.file.edition < EDITION_2023:
        features.repeated_field_encoding = FeatureSet.EXPANDED
    features.MergeFrom(owner.file.options.features)
    features.MergeFrom(field.options.features)

    if field.label == Field.LABEL_REPEATED:
        is_packed = features.repeated_field_encoding != FeatureSet.EXPANDED
        if field.options.HasField("packed"):
            is_packed = field.options.packed
        is_number = field.type not in (Field.TYPE_STRING, Field.TYPE_BYTES, Field.TYPE_MESSAGE)
        return "unpacked " if is_number and not is_packed else "repeated "
    if field.type == Field.TYPE_MESSAGE or field.HasField("oneof_index"):
        return "optional " if field.proto3_optional and field.type != Field.TYPE_MESSAGE else ""
    return "" if features.field_presence == FeatureSet.IMPLICIT else "optional "


def field_type(owner: Type, field: Field, types: Types) -> str:
    def element(field: Field) -> str:
        if field.type == Field.TYPE_GROUP:
            raise SystemExit(f"{owner.name}.{field.name} is a group, which cannot be declared")
        if not field.type_name:
            return Field.Type.Name(field.type).removeprefix("TYPE_").lower()
        path = rust_path(types[field.type_name[1:]], owner)
        return f"enum {path}" if field.type == Field.TYPE_ENUM else path

    if entry := map_entry(field, types):
        return f"map<{', '.join(map(element, entry.field))}>"
    return label(owner, field) + element(field)


def field_line(owner: Type, field: Field, types: Types) -> str:
    return f"{field.number} {identifier(field.name)}: {field_type(owner, field, types)},"


def body(owner: Type, types: Types) -> Iterator[str]:
    """The lines between a declaration's braces."""
    if isinstance(owner.proto, EnumDescriptorProto):
        yield from (f"{identifier(value.name)} = {value.number}," for value in owner.proto.value)
        return
    groups: dict[str | int, list[str]] = {}
    for field in sorted(owner.proto.field, key=lambda field: field.number):
        group = oneof_name(owner.proto, field) or field.number
        groups.setdefault(group, []).append(field_line(owner, field, types))
    for group, lines in groups.items():
        if isinstance(group, str):
            lines = [f"oneof {identifier(group)} {{", *map(indent, lines), "},"]
        yield from lines


def declaration(owner: Type, types: Types, wanted: Container[str]) -> str:
    """A whole type, with those of its nested types that are `wanted`."""
    keyword = "struct" if isinstance(owner.proto, DescriptorProto) else "enum"
    lines = "".join(f"\n{indent(line)}" for line in body(owner, types))
    source = f'pub {keyword} {camel_case(owner.proto.name)} = "{owner.name}" '
    source += f"{{{lines}\n}}" if lines else "{}"
    nested = "\n\n".join(
        declaration(each, types, wanted)
        for name, each in types.items()
        if name.rpartition(".")[0] == owner.name and name in wanted
    )
    return f"{source} nested {{\n{indent(nested)}\n}}" if nested else source


def indent(text: str) -> str:
    return textwrap.indent(text, "    ")
