"""The stub that makes `use` precise for type checkers."""

import json
from typing import Any

from hardpoint import Handle
from tools.generate.annotations import (
    Form,
    RecordType,
    doc_of,
    fields_of,
    members,
    name_of,
    records_in,
)
from tools.generate.declarations import NOTICE, Api, Service

_HEAD = f"""\
# {NOTICE}
# fmt: off
# ruff: noqa: E501, I001
# A service extends its provider's class, so that it passes for one, but takes its arguments by position only.
# mypy: disable-error-code="override"
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NotRequired, Protocol, TypeAlias, TypedDict, overload
"""
_LOOSE_DICT = '''\
class DeclaredKeysAndTypes:
    """Nothing is one of these, so a dict of them admits `dict[str, Any]` but no literal with a mistake."""
'''


def render(api: Api) -> str:
    return _Stub(api).text()


class _Stub:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._imports: set[type] = {Handle}

    def text(self) -> str:
        api = self._api
        taken = [each.kind for service in api.services for call in service.calls for each in call.parameters]
        blocks = [
            *(self._input(record) for record in records_in(taken, through_callbacks=False)),
            *(self._service(service) for service in api.services),
            self._use("mod_use", with_options=True),
            self._use("host_use", with_options=False),
        ]
        imports = sorted(
            f"from {each.__module__.replace('.core.ownership', '')} import {each.__name__}\n" for each in self._imports
        )
        return "\n".join([_HEAD, "".join(imports), _LOOSE_DICT, *("\n".join(block) + "\n" for block in blocks)])

    def _input(self, record: RecordType) -> list[str]:
        name = name_of(record)
        lines = [f"class {name}Dict(TypedDict):", *_docstring(doc_of(record), 1)]
        for field in fields_of(record):
            kind = self._type(field.kind, written=True)
            lines += [f"    {field.name}: {kind if field.required else f'NotRequired[{kind}]'}"]
            lines += _docstring(field.doc, 1)
        records = " | ".join(map(self._imported, (record, *self._api.stand_ins(record))))
        return [*lines, "", f"{name}Like: TypeAlias = {records} | {name}Dict | dict[str, DeclaredKeysAndTypes]"]

    def _service(self, service: Service) -> list[str]:
        base = "" if service.kind.__module__ == "builtins" else f"({self._imported(service.kind)})"
        lines = [f"class {_class_of(service)}{base}:", *_docstring(doc_of(service.kind), 1)]
        for call in service.calls:
            for form in (*call.shorter, call.parameters):
                parameters = [
                    f"{each.name}: {self._type(each.kind, written=True)}{'' if each.required else ' = ...'}"
                    for each in form
                ]
                result = self._type(call.result, written=False)
                lines += ["    @overload"] * bool(call.shorter)
                lines.append(f"    def {call.name}({', '.join(['self', *parameters, '/'])}) -> {result}:")
                lines += _docstring(call.doc, 2) or ["        ..."]
        return lines

    def _use(self, decorator: str, with_options: bool) -> list[str]:
        signatures = []
        for service in self._api.services:
            name = f'name: Literal["{service.name}"]'
            signatures.append((name + ", options: None = ..." * with_options, _class_of(service)))
            if with_options:
                signatures.append((f"{name}, options: Mapping[str, Any]", f"{_class_of(service)} | None"))
        signatures.append(("name: str" + ", options: Mapping[str, Any] | None = ..." * with_options, "Any"))
        return _decorator(decorator, signatures, self._api.call("use").doc if with_options else "A service.")

    def _type(self, kind: Any, written: bool) -> str:
        return " | ".join(self._member(form, parts, written) for form, parts in members(kind))

    def _member(self, form: Form, parts: tuple[Any, ...], written: bool) -> str:
        match form:
            case "nothing":
                return "None"
            case "choice":
                return f"Literal[{', '.join(map(json.dumps, parts))}]"
            case "list":
                item = self._type(parts[0], written)
                return f"Sequence[{item}]" if written else f"tuple[{item}, ...]"
            case "map":
                key, item = (self._type(part, written) for part in parts)
                return f"{'Mapping' if written else 'dict'}[{key}, {item}]"
            case "function":
                *arguments, result = (self._type(part, written=False) for part in parts)
                return f"Callable[[{', '.join(arguments)}], {result}]"
            case "record" if written:
                return f"{name_of(parts[0])}Like"
            case "record" | "handle":
                return self._imported(parts[0])
        return name_of(parts[0])

    def _imported(self, kind: type) -> str:
        self._imports.add(kind)
        return kind.__name__


def _class_of(service: Service) -> str:
    return f"{name_of(service.kind)}Service"


def _decorator(name: str, signatures: list[tuple[str, str]], doc: str) -> list[str]:
    protocol = name.title().replace("_", "")
    lines = [f"class {protocol}(Protocol):", *_docstring(doc, 1)]
    for parameters, result in signatures:
        lines += ["    @overload", f"    def __call__(self, {parameters}) -> {result}: ..."]
    return [*lines, "", f"def {name}(method: object) -> {protocol}: ..."]


def _docstring(doc: str, depth: int) -> list[str]:
    padding = " " * doc.endswith('"')
    return [f'{"    " * depth}"""{doc}{padding}"""'] if doc else []
