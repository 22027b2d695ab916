"""The definitions for lua-language-server."""

import json
import re
import textwrap
from typing import Any

from hardpoint import Handle, Mod, System
from hardpoint.runtimes.lua.runtime import PYTHON_ONLY
from tools.generate.annotations import (
    Call,
    Form,
    RecordType,
    doc_of,
    fields_of,
    may_be_nothing,
    members,
    name_of,
    split,
)
from tools.generate.declarations import NOTICE, Api, Service

SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string"}


def render(api: Api) -> str:
    blocks = [
        ["---@meta hardpoint", f"-- {NOTICE}"],
        [*_comment(doc_of(Handle)), "---@class hardpoint.Handle", "---@field cancel fun()"],
        [
            *_comment(doc_of(System)),
            "---@class hardpoint.System: hardpoint.Handle",
            *(f"---@field {name} fun(component: any)" for name in System.__slots__),
        ],
        [f"---@alias hardpoint.{name} {'|'.join(map(json.dumps, each))}" for each, name in api.choice_names.items()],
        *(_record(api, record) for record in api.records),
        *(block for service in api.services for block in _service(api, service)),
        [
            *_comment(doc_of(Mod)),
            "---@class hardpoint.Mod",
            *(f"---@field {each.name} {_type(api, each.kind, False)} {each.doc}" for each in api.properties),
            "local hp = {}",
        ],
        *(_function(api, "hp", call, _overloads(api, call)) for call in api.calls if call.name not in PYTHON_ONLY),
        ["return hp"],
    ]
    return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks) + "\n"


def _record(api: Api, record: RecordType) -> list[str]:
    lines = [*_comment(doc_of(record)), f"---@class hardpoint.{name_of(record)}"]
    written = record in api.inputs
    for field in fields_of(record):
        optional = may_be_nothing(field.kind) or (written and not field.required)
        lines += _comment(field.doc)
        lines.append(f"---@field {field.name}{'?' * optional} {_type(api, field.kind, written)}")
    return lines


def _service(api: Api, service: Service) -> list[list[str]]:
    head = [*_comment(doc_of(service.kind)), f"---@class {_service_class(service)}", f"local {service.name} = {{}}"]
    return [head, *(_function(api, service.name, call, _shorter_forms(api, call)) for call in service.calls)]


def _shorter_forms(api: Api, call: Call) -> list[str]:
    return [
        f"fun({', '.join(f'{each.name}: {_type(api, each.kind, True)}' for each in form)})" for form in call.shorter
    ]


def _service_class(service: Service) -> str:
    return f"hardpoint.{name_of(service.kind)}Service"


def _function(api: Api, table: str, call: Call, overloads: list[str]) -> list[str]:
    lines = _comment(call.doc)
    for each in call.parameters:
        optional = not each.required or may_be_nothing(each.kind)
        lines.append(f"---@param {each.name}{'?' * optional} {_type(api, each.kind, True)}")
    if split(call.result)[0] != "nothing":
        lines.append(f"---@return {_type(api, call.result, False)}{'?' * may_be_nothing(call.result)}")
    lines += [f"---@overload {each}" for each in overloads]
    return [*lines, f"function {table}.{call.name}({', '.join(each.name for each in call.parameters)}) end"]


def _overloads(api: Api, call: Call) -> list[str]:
    if call.name == "on":
        data = {name: f"event: hardpoint.{name_of(event)}" for name, event in api.events.items()} | {"stop": ""}
        return [f'fun(event: "{name}", f: fun({each})): hardpoint.Handle' for name, each in data.items()]
    if call.name == "use":
        options = _type(api, call.parameters[1].kind, True)
        return [
            f'fun(name: "{service.name}"{more}): {_service_class(service)}{"?" * bool(more)}'
            for service in api.services
            for more in ("", f", options: {options}")
        ]
    return []


def _type(api: Api, kind: Any, written: bool) -> str:
    """Without any nil, which is marked on the name instead."""
    return "|".join(_member(api, form, parts, written) for form, parts in members(kind) if form != "nothing")


def _member(api: Api, form: Form, parts: tuple[Any, ...], written: bool) -> str:
    match form:
        case "scalar":
            return SCALARS[parts[0]]
        case "choice":
            name = api.choice_names.get(parts)
            return f"hardpoint.{name}" if name else "|".join(map(json.dumps, parts))
        case "list":
            item = _type(api, parts[0], written)
            return f"({item})[]" if "|" in item else f"{item}[]"
        case "map":
            return f"table<{_type(api, parts[0], written)}, {_type(api, parts[1], written)}>"
        case "function":
            if len(parts) == 3 and may_be_nothing(parts[1]):  # a declared call's
                return f"fun(result: {_type(api, parts[0], False) or 'nil'}, error?: string): any"
            return f"fun({', '.join(f'{_argument_name(each)}: {_type(api, each, False)}' for each in parts[:-1])}): any"
        case "record" | "handle":
            stand_ins = api.stand_ins(parts[0]) if written and form == "record" else []
            return "|".join(f"hardpoint.{name_of(each)}" for each in (parts[0], *stand_ins))
    return "any"


def _argument_name(kind: Any) -> str:
    """Lua's notation wants a name for a callback's argument, and Python's has none."""
    form, parts = split(kind)
    if form == "record":
        return str(re.findall(r"[A-Z][a-z]*", name_of(parts[0]))[-1].lower())
    return {"list": "items", "any": "data"}.get(form, "value")


def _comment(doc: str) -> list[str]:
    return [f"---{line}" for line in textwrap.wrap(re.sub(r"\bNone\b", "nil", doc), 110)]
