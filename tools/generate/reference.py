"""The reference page."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tools.generate import face
from tools.generate.annotations import (
    Call,
    Field,
    Form,
    RecordType,
    bounds,
    doc_of,
    fields_of,
    may_be_nothing,
    members,
    name_of,
    records_in,
    split,
)
from tools.generate.declarations import NOTICE, Api, Service
from tools.generate.lua_types import SCALARS
from tools.generate.schemas import toml_fields

_INTRODUCTION = """\
# Reference

[`hp`](#hp) · [Services](#services) · [Events](#events) · [Records](#records) · [Choices](#choices) ·
[mission.toml](#missiontoml) · [mod.toml](#modtoml) · [Commands](#commands) · [Hooks](#hooks) ·
[Python names](#python-names)

This page and [the console's API](console-api.md) list all that is public, and later releases keep it working.
Anything else is private, whatever its name.

Calls have the same names and positional arguments in Lua and Python. An argument marked `?` may be left out, and a
value whose type is marked `?` may be nothing.

| | Lua | Python |
|---|---|---|
| Getting `hp` | `local hp = require("hardpoint")` | `@hookimpl` on `def on_start(hp: Mod)` |
| A service | `local world = hp.use("world")` | `world = hp.use("world")` |
| A record that you pass | `{ x = 0, z = 0 }` | `{"x": 0, "z": 0}`, or the class |
| A record that you get | a table | a frozen object |
| nothing | `nil` | `None` |
| boolean, integer, number, string | the same | `bool`, `int`, `float`, `str` |
| T[] | a table with keys 1..n | a tuple; you may pass a list |
| map of K to V | a table | a dict |
| Handle | `handle.cancel()` | `handle.cancel()` |
| System | `system.add(c)`, `.remove(c)`, `.cancel()` | the same |"""

_EVENTS = """\
Both languages subscribe with `hp.on("unit_hit", f)`. In Python, an event with no dot in its name also has a hook and a
class: mark `def on_unit_hit(hp, event: UnitHit)` with `@hookimpl`. Import the host's classes from `hardpoint`, and a
plugin's from `hardpoint_plugins.<plugin>`."""
_NAME_LENGTH = 200
_RECORDS = f"""\
In a record that you pass, a key may be left out if it has a default or is marked `?`. A name is at most
{_NAME_LENGTH} characters long."""


def render(api: Api) -> str:
    tables = [*api.settings.values(), api.manifest]
    nested = records_in(field.kind for table in tables for field in toml_fields(table))
    only_events = set(api.events.values()) - set(records_in(call.result for call in api.every_call))
    records = sorted({*api.records, *nested} - only_events, key=name_of)
    properties = [(f"`hp.{each.name}`", "", _type(api, each.kind), each.doc) for each in api.properties]
    blocks = [
        f"<!-- {NOTICE} -->",
        _INTRODUCTION,
        "## hp",
        _table(
            ("Member", "Arguments", "Gives", "Meaning"), properties + [_call(api, "hp", each) for each in api.calls]
        ),
        "## Services",
        *(block for service in api.services for block in _service(api, service)),
        "## Events",
        _EVENTS,
        *_events(api),
        "## Records",
        _RECORDS,
        *(block for record in records for block in _record(api, record, records)),
        "## Choices",
        _table(("Name", "One of"), sorted((name, _choices(each)) for each, name in api.choice_names.items())),
        "## mission.toml",
        "Any other table is the settings of the mod of that id.",
        *_settings(api),
        "## mod.toml",
        _fields(api, toml_fields(api.manifest)),
        "## Commands",
        "Each has `--help`, which explains its flags. A command under `ctl` or `mods` also takes that group's flags.",
        _table(("Command", "Takes"), _commands()),
        "## Hooks",
        "Besides each event's. Mods have only `on_start` and `on_stop`; the rest are for [plugins](plugins.md).",
        _table(("Hook", "Meaning"), [(_code([face.written(*each)]), doc_of(each[1])) for each in face.hooks().items()]),
        "## Python names",
        "What may be imported. Services, events and records have the members given above, and a class has its base's.\n"
        "A `Game` is a `Peer`, a `PluginHandle` a `Mod`, and a `System` a `Handle`.",
        *_python_names([*records, *api.events.values(), *(service.kind for service in api.services)]),
    ]
    return "\n\n".join(block for block in blocks if block) + "\n"


def _settings(api: Api) -> Iterator[str]:
    """Keys that plugins share through a base class are explained under the first."""
    first_under: dict[tuple[str, str], str] = {}
    for id, table in api.settings.items():
        fields = toml_fields(table)
        shared = [each for each in fields if each.doc and first_under.setdefault((each.name, each.doc), id) != id]
        if fields:
            yield f"### [{id}]"
            if shared:
                first = first_under[shared[0].name, shared[0].doc]
                yield f"{_code(each.name for each in shared)} are as in [`[{first}]`](#{first})."
            yield _fields(api, [each for each in fields if each not in shared])


def _commands() -> Iterator[tuple[str, str]]:
    takes = dict(face.commands())
    for command, flags in takes.items():
        group = command.rpartition(" ")[0]
        yield f"`{command}`", _code(flag for flag in flags if flag not in takes.get(group, ()))


def _python_names(given_above: Sequence[type]) -> Iterator[str]:
    for package, names in face.python_names().items():
        members = {name: face.members_of(thing, given_above) for name, thing in names.items()}
        yield f"### `{package}`"
        yield _code(face.written(name, thing) for name, thing in names.items() if not members[name])
        if rows := [(f"`{name}`", _code(listed)) for name, listed in members.items() if listed]:
            yield _table(("Class", "Members"), rows)


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _service(api: Api, service: Service) -> list[str]:
    rows = [_call(api, service.name, call) for call in service.calls]
    return [
        f"### {service.name} service",
        doc_of(service.kind),
        _table(("Call", "Arguments", "Gives", "Meaning"), rows),
    ]


def _call(api: Api, owner: str, call: Call) -> tuple[str, ...]:
    names = ", ".join(each.name + "?" * (not each.required) for each in call.parameters)
    kinds = ", ".join(_type(api, each.kind).removesuffix("?") for each in call.parameters)
    return f"`{owner}.{call.name}({names})`", kinds, _type(api, call.result), call.doc


def _events(api: Api) -> list[str]:
    by_declarer: dict[str, list[tuple[str, ...]]] = {}
    for name, event in api.events.items():
        package, plugin, *_ = (*event.__module__.split("."), event.__module__)
        fields = [f"`{each.name}` {_type(api, each.kind)}" for each in fields_of(event)]
        notes = [f"`{each.name}`: {each.doc}" for each in fields_of(event) if each.doc]
        row = (f"`{name}`", ", ".join(fields), " ".join([doc_of(event), *notes]))
        by_declarer.setdefault("host" if package == "hardpoint" else plugin, []).append(row)
    head = ("Event", "Fields", "Meaning")
    return [f"### {declarer} events\n\n{_table(head, rows)}" for declarer, rows in by_declarer.items()]


def _record(api: Api, record: RecordType, listed: Sequence[RecordType]) -> list[str]:
    """One line, unless several of its keys need explaining."""
    fields, about = list(fields_of(record)), doc_of(record)
    for base in record.__bases__:
        if base in listed:
            inherited = {field.name for field in fields_of(base)}
            fields = [field for field in fields if field.name not in inherited]
            about += f" It also has the keys of {_type(api, base)}."
    notes = [f"- `{field.name}`: {field.doc}" for field in fields if field.doc]
    if len(notes) > 2:
        return [f"### {name_of(record)}", about.strip(), _fields(api, fields)]
    return [f"### {name_of(record)}", about.strip(), "; ".join(_key(api, each) for each in fields), "\n".join(notes)]


def _key(api: Api, field: Field) -> str:
    default = _default(field)
    return f"`{field.name}` {_type(api, field.kind)}{default and f' = {default}'}{_range(field.kind)}"


def _fields(api: Api, fields: Iterable[Field]) -> str:
    rows = [(f"`{each.name}`", _type(api, each.kind) + _range(each.kind), _default(each), each.doc) for each in fields]
    return _table(("Key", "Type", "Default", "Meaning"), rows)


def _default(field: Field) -> str:
    if field.required or field.default is None:
        return ""
    return "`{}`" if split(field.kind)[0] == "record" else f"`{json.dumps(field.default)}`"


def _range(kind: Any) -> str:
    form, parts = split(kind)
    if form == "union":
        return "".join(map(_range, parts))
    meta = bounds(kind)
    length = None if meta.max_length == _NAME_LENGTH else meta.max_length
    limits = {"≥": meta.ge, ">": meta.gt, "≤": meta.le, "length ≤": length}
    # Bounds this wide only keep arithmetic finite.
    return "".join(
        f", {sign} {limit:,.10g}" for sign, limit in limits.items() if limit is not None and abs(limit) < 1e6
    )


def _type(api: Api, kind: Any) -> str:
    text = " or ".join(dict.fromkeys(_member(api, form, parts) for form, parts in members(kind) if form != "nothing"))
    return text + "?" if text and may_be_nothing(kind) else text


def _member(api: Api, form: Form, parts: tuple[Any, ...]) -> str:
    match form:
        case "scalar":
            return SCALARS[parts[0]]
        case "choice":
            return f"[{api.choice_names[parts]}](#choices)" if parts in api.choice_names else _choices(parts)
        case "list":
            item = _type(api, parts[0])
            return f"({item})[]" if " " in item else f"{item}[]"
        case "map":
            return f"map of {_type(api, parts[0])} to {_type(api, parts[1])}"
        case "function":
            return f"function({', '.join(_type(api, part) or 'nothing' for part in parts[:-1])})"
        case "record":
            return f"[{name_of(parts[0])}](#{name_of(parts[0]).lower()})"
        case "handle":
            return name_of(parts[0])
    return "any"


def _choices(choices: tuple[Any, ...]) -> str:
    return " / ".join(f"`{json.dumps(choice)}`" for choice in choices)


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Without the columns that are empty."""
    columns = [column for column in zip(head, *rows, strict=True) if any(column[1:])]
    lines = [f"| {' | '.join(cell.replace('|', '&#124;') for cell in row)} |" for row in zip(*columns, strict=True)]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]])
