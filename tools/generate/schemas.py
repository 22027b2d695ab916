"""The JSON Schemas of `mission.toml` and `mod.toml`."""

import json
from typing import Any

from tools.generate.annotations import Field, RecordType, bounds, doc_of, members, name_of, split
from tools.generate.declarations import NOTICE, Api, settings_of

Schema = dict[str, Any]
_NOT_IN_TOML = ("function", "nothing")
_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string"}


def render_mission(api: Api) -> str:
    definitions: Schema = {}
    tables = {
        "description": "Each table is the settings of the plugin or mod of that id.",
        "type": "object",
        "properties": {id: _record(record, definitions) for id, record in api.settings.items()},
        "additionalProperties": {"description": "A mod's settings.", "type": "object"},
    }
    return _document("mission.toml", tables, definitions)


def render_mod(api: Api) -> str:
    definitions: Schema = {}
    return _document("mod.toml", _record(api.manifest, definitions), definitions)


def toml_fields(record: RecordType) -> list[Field]:
    """A TOML file can hold no function."""
    return [each for each in settings_of(record) if any(form not in _NOT_IN_TOML for form, _ in members(each.kind))]


def _document(title: str, root: Schema, definitions: Schema) -> str:
    # Draft 7 is the newest that TOML editors all read.
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": NOTICE, "title": f"Hardpoint {title}"}
    tail = {"definitions": dict(sorted(definitions.items()))} if definitions else {}
    return json.dumps(head | root | tail, indent=2) + "\n"


def _record(record: RecordType, definitions: Schema) -> Schema:
    fields = toml_fields(record)
    schema = {
        "description": doc_of(record) or None,
        "type": "object",
        "properties": {field.name: _field(field, definitions) for field in fields},
        "required": [field.name for field in fields if field.required] or None,
        "additionalProperties": False,
    }
    return _present(schema)


def _field(field: Field, definitions: Schema) -> Schema:
    default = field.default if isinstance(field.default, str | int | float) else None
    notes, schema = _present({"description": field.doc or None, "default": default}), _type(field.kind, definitions)
    # Draft 7 ignores whatever stands beside a $ref.
    return notes | ({"allOf": [schema]} if notes and "$ref" in schema else schema)


def _type(kind: Any, definitions: Schema) -> Schema:
    (form, parts), meta = split(kind), bounds(kind)
    match form:
        case "scalar":
            limits = {"minimum": meta.ge, "exclusiveMinimum": meta.gt, "maximum": meta.le}
            lengths = {"minLength": meta.min_length, "maxLength": meta.max_length}
            return _present({"type": _SCALARS[parts[0]]} | limits | lengths)
        case "choice":
            return {"enum": list(parts)}
        case "union":
            choices = [_type(part, definitions) for part in parts if split(part)[0] not in _NOT_IN_TOML]
            return choices[0] if len(choices) == 1 else {"anyOf": choices}
        case "list":
            lengths = {"minItems": meta.min_length, "maxItems": meta.max_length}
            return _present({"type": "array", "items": _type(parts[0], definitions)} | lengths)
        case "map":
            keys, values = (_type(part, definitions) for part in parts)
            return {"type": "object", "propertyNames": keys, "additionalProperties": values}
        case "record":
            name = name_of(parts[0])
            if name not in definitions:
                definitions[name] = {}  # a record may hold its own kind
                definitions[name] = _record(parts[0], definitions)
            return {"$ref": f"#/definitions/{name}"}
    return {}


def _present(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if value is not None}
