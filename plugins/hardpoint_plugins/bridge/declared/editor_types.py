"""A mission's own declarations, as types for Lua's and Python's editors."""

from collections.abc import Iterable, Iterator

from hardpoint_plugins.bridge.declared.declaration import ApiDeclaration, parts_of

_PYTHON = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "any": "Any"}
_NOTICE = "Written by `hardpoint new types`, from the mission's declarations. Do not edit."


def in_lua(definitions: str, declarations: Iterable[ApiDeclaration]) -> str:
    """Hardpoint's own `definitions`, with these added. `hp.use` and `hp.on` can gain overloads only where they are."""
    for each in declarations:
        service = each.service
        ons = [
            f'fun(event: "{service}.{n}", f: fun(event: hardpoint.{service}.{n})): hardpoint.Handle'
            for n in each.events
        ]
        for function, overloads in (("use", [f'fun(name: "{service}"): hardpoint.{service}']), ("on", ons)):
            head = f"function hp.{function}("
            definitions = definitions.replace(head, "".join(f"---@overload {one}\n" for one in overloads) + head)
        body, end, _ = definitions.rpartition("return hp")
        definitions = body + "\n".join(_lua_lines(each)) + f"\n\n{end}\n"
    return definitions


def in_python(declaration: ApiDeclaration) -> str:
    """A stub, with a class for the service and one for each event."""
    lines = [
        f"# {_NOTICE}",
        "from collections.abc import Callable, Mapping, Sequence",
        "from typing import Any, overload",
        "",
    ]
    lines += ["from hardpoint_plugins.world import Point, Position", "", f"class {_title(declaration.service)}Service:"]
    lines.append(f"    {_line(declaration.help)!r}")
    for name, call in declaration.calls.items():
        takes = [f"{each.name}: {_python(each.type, True)}{' = ...' * each.type.endswith('?')}" for each in call.takes]
        result = f"{_plain(call.gives)} | None" if call.gives else "None"
        f = f"f: Callable[[{result}, str | None], object]"
        forms = [[*(each.removesuffix(" = ...") for each in takes[:count]), f] for count in call.shorter_counts()]
        for form in (*forms, [*takes, f"{f} | None = ..."]):
            lines += ["    @overload"] * bool(forms)
            lines += [f"    def {name}(self, {', '.join(form)}, /) -> None:", f"        {_line(call.help)!r}"]
    for name, event in declaration.events.items():
        lines += ["", f"class {_title(name)}Event:", f"    {_line(event.help)!r}"]
        lines += [f"    {field}: {_python(type)}" for field, type in event.fields.items()]
    return "\n".join(lines) + "\n"


def _lua_lines(declaration: ApiDeclaration) -> Iterator[str]:
    service = declaration.service
    yield from (f"---{_line(declaration.help)}", f"---@class hardpoint.{service}", f"local {service}_service = {{}}")
    for name, call in declaration.calls.items():
        yield from ("", f"---{_line(call.help)}")
        yield from (f"---@param {_lua(each.name, each.type, True)}" for each in call.takes)
        f = f"fun({_lua('result:', (call.gives or 'any').rstrip('?'))}, error?: string)"
        yield f"---@param f? {f}"
        for count in call.shorter_counts():
            takes = "".join(f"{_lua(each.name + ':', each.type.rstrip('?'), True)}, " for each in call.takes[:count])
            yield f"---@overload fun({takes}f: {f})"
        yield f"function {service}_service.{name}({', '.join([*(each.name for each in call.takes), 'f'])}) end"
    for name, event in declaration.events.items():
        yield from ("", f"---{_line(event.help)}", f"---@class hardpoint.{service}.{name}")
        yield from (f"---@field {_lua(field, type)}" for field, type in event.fields.items())


def _lua(name: str, type: str, from_mod: bool = False) -> str:
    base, is_list, is_optional = parts_of(type)
    if base == "point":
        base = "(hardpoint.Point|hardpoint.Position)" if from_mod else "hardpoint.Position"
    return f"{name}{'?' * is_optional} {base}{'[]' * is_list}"


def _python(type: str, from_mod: bool = False) -> str:
    base, is_list, is_optional = parts_of(type)
    kind = _PYTHON.get(base) or ("Point | Position | Mapping[str, float]" if from_mod else "Position")
    if is_list:
        kind = f"Sequence[{kind}]" if from_mod else f"tuple[{kind}, ...]"
    return kind + " | None" * is_optional


def _plain(type: str) -> str:
    """A result is plain data."""
    base, is_list, _ = parts_of(type)
    kind = _PYTHON.get(base, "dict[str, float]")
    return f"list[{kind}]" if is_list else kind


def _title(name: str) -> str:
    return name.title().replace("_", "")


def _line(help: str) -> str:
    return " ".join(help.split()).lstrip("@")
