"""An event's fields, as `where` and braces see them."""

import contextlib
import enum
import math
from typing import Any

import msgspec

from hardpoint import BadValue, PluginHandle, convert
from hardpoint_plugins.milestones.entries.conditions import Part
from hardpoint_plugins.milestones.records import Fields

MOST_FIELDS, LONGEST_NAME, LONGEST_TEXT = 20, 64, 400
"""So that they fit in a packet."""
_SIMPLE = (str, int, float, bool, type(None))


def fields_of(data: Any) -> Fields:
    """All that hold text, a number, true, false or nothing."""
    given = msgspec.structs.asdict(data) if isinstance(data, msgspec.Struct) else data if isinstance(data, dict) else {}
    plain = ((name, value.value if isinstance(value, enum.Enum) else value) for name, value in given.items())
    return {name: value for name, value in plain if isinstance(name, str) and isinstance(value, _SIMPLE)}


def shortened(fields: Fields, first: set[str]) -> Fields:
    """Of too many, those in `first` stay."""
    names = sorted((name for name in fields if len(name) <= LONGEST_NAME), key=lambda name: name not in first)
    kept = set(names[:MOST_FIELDS])
    return {
        name: value[:LONGEST_TEXT] if isinstance(value, str) else value
        for name, value in fields.items()
        if name in kept and (not isinstance(value, float) or math.isfinite(value))
    }


def field_types(hp: PluginHandle, event: str) -> dict[str, Any] | None:
    """None for a mod's own event, which may have any fields."""
    kind = hp.event_kind(event)
    if kind is None:
        return None
    types = {field.name: field.type for field in msgspec.structs.fields(kind)}
    return {name: type for name, type in types.items() if _is_simple(msgspec.inspect.type_info(type))}


def wanted_by(hp: PluginHandle, part: Part) -> Fields:
    """Its `where`, spelt as the event spells it: "Red" is "red"."""
    wanted: Fields = dict(part.condition.where or {})
    for name, type in (field_types(hp, part.name) or {}).items() if wanted else ():
        with contextlib.suppress(BadValue, KeyError):
            wanted |= fields_of({name: convert(wanted[name], type, name)})
    return wanted


def _is_simple(type: Any) -> bool:
    kinds = msgspec.inspect
    if isinstance(type, kinds.UnionType):
        return any(_is_simple(each) for each in type.types if not isinstance(each, kinds.NoneType))
    simple = kinds.StrType, kinds.IntType, kinds.FloatType, kinds.BoolType, kinds.LiteralType, kinds.EnumType
    return _is_simple(type.type) if isinstance(type, kinds.Metadata) else isinstance(type, (*simple, kinds.AnyType))
