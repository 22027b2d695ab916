"""Finds the names that a mod's source spells out, whether or not that code ever runs."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from hardpoint.mods.draft import language_of

_MEMBERS = ("on", "emit", "provide", "use")
_LUA_TOKEN = re.compile(
    r"""(?P<comment>--\[(?P<a>=*)\[.*?(?:\](?P=a)\]|\Z)|--[^\n]*)"""
    r"""|\[(?P<b>=*)\[.*?(?:\](?P=b)\]|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\w+|\.\.+|\S""",
    re.DOTALL,
)
_PLAIN_STRING = re.compile(r"""(["'])([^\\]*)\1""")


class Mention(NamedTuple):
    use: str
    """The member of `hp` that is given the name; `hook`; `set_flag`; `call`, as of "world.spawn"; or else `text`."""
    name: str
    """For `migrate`, its number, or nothing if that is not spelt out."""
    line: int
    arguments: tuple[str, ...] = ()
    """Those that a hook needs."""


def in_file(name: str, source: str) -> Iterator[Mention]:
    return _in_lua(source) if language_of(name) == "lua" else _in_python(source)


def _in_lua(source: str) -> Iterator[Mention]:
    tokens = [token for token in _LUA_TOKEN.finditer(source) if not token["comment"]]
    texts = [token[0] for token in tokens] + [""] * 8
    handles, services = {"hp"}, dict[str, str]()
    line, counted_to = 1, 0
    for index, text in enumerate(texts[: len(tokens)]):
        line, counted_to = line + source.count("\n", counted_to, tokens[index].start()), tokens[index].start()
        is_flag = texts[index - 2 : index] == ["set_flag", "("] and texts[index + 1] in (",", ")")
        if (string := _PLAIN_STRING.fullmatch(text)) or (is_flag and text.isdecimal()):
            yield Mention("set_flag" if is_flag else "text", string[2] if string else text, line)
        if text[1:-1] == "hardpoint":
            require = index - 2 if texts[index - 1] == "(" else index - 1
            if texts[require - 1 : require + 1] == ["=", "require"]:
                handles.add(texts[require - 2])
        if text == "migrate" and texts[index - 1] == ".":
            is_spelt = texts[index + 1] == "(" and texts[index + 2].isdecimal() and texts[index + 3] == ","
            yield Mention("migrate", texts[index + 2] if is_spelt else "", line)
        if text in services and texts[index + 1] == "." and texts[index + 3][:1] in ("(", "{", '"', "'"):
            yield Mention("call", f"{services[text]}.{texts[index + 2]}", line)
        if text not in handles or texts[index + 1] != "." or texts[index + 2] not in _MEMBERS:
            continue
        opening, argument, after = texts[index + 3 : index + 6]
        is_bracketed = opening == "(" and after in (",", ")")
        if not (name := _PLAIN_STRING.fullmatch(argument if is_bracketed else opening)):
            continue
        yield Mention(texts[index + 2], name[2], line)
        if texts[index + 2] == "use":
            end = index + (6 if is_bracketed else 4)
            if texts[end] == ".":
                yield Mention("call", f"{name[2]}.{texts[end + 1]}", line)
            else:
                services[_assigned_to(texts[max(0, index - 200) : index]) or name[2]] = name[2]


def _assigned_to(before: list[str]) -> str | None:
    """The variable that gets the value after these tokens, as `b` in `a, b = f(1, 2), `."""
    depth = commas = 0
    for back, text in enumerate(reversed(before), 1):
        depth += (text in (")", "}")) - (text in ("(", "{"))
        commas += depth == 0 and text == ","
        if depth < 0 or (back == 1 and text not in ("=", ",")):
            return None
        if depth == 0 and text == "=":
            names = before[:-back][::-1]
            count = next((n for n, each in enumerate(names[1::2], 1) if each != ","), (len(names) + 1) // 2)
            return names[2 * (count - 1 - commas)] if commas < count else None
    return None


def _in_python(source: str) -> Iterator[Mention]:
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    yield from _calls(module)
    yield from _migrations(module)
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _hook(statement)
    for node in ast.walk(module):
        match node:
            case ast.Constant(str(text)):
                yield Mention("text", text, node.lineno)
            case ast.Call(ast.Attribute(_, "set_flag"), [ast.Constant(name), *_]):
                yield Mention("set_flag", str(name), node.lineno)
            case ast.Call(ast.Attribute(handle, member), [ast.Constant(str(name)), *_]):
                if member in _MEMBERS and _last_name(handle).lstrip("_") == "hp":
                    yield Mention(member, name, node.lineno)


def _calls(module: ast.Module) -> Iterator[Mention]:
    services = {name: name for name in map(_service_of, ast.walk(module)) if name}
    for node in ast.walk(module):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = list(zip(targets, values, strict=False))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.Call() as value):
                pairs = [(target, value)]
            case _:
                continue
        services |= {_last_name(target): name for target, value in pairs if (name := _service_of(value))}
    for node in ast.walk(module):
        match node:
            case ast.Call(ast.Attribute(subject, member)):
                if service := _service_of(subject) or services.get(_last_name(subject) or "?"):
                    yield Mention("call", f"{service}.{member}", node.lineno)


def _migrations(module: ast.Module) -> Iterator[Mention]:
    numbers = {}
    for node in ast.walk(module):  # a call comes before its parts
        match node:
            case ast.Call(ast.Attribute(_, "migrate") as function, [ast.Constant(int(number)), *_]):
                numbers[function] = str(int(number))
            case ast.Attribute(_, "migrate"):
                yield Mention("migrate", numbers.get(node, ""), node.lineno)


def _service_of(node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Attribute(_, "use"), [ast.Constant(str(name)), *_]):
            return name
    return None


def _hook(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[Mention]:
    for decorator in function.decorator_list:
        marker, keywords = (decorator.func, decorator.keywords) if isinstance(decorator, ast.Call) else (decorator, [])
        options = {each.arg: getattr(each.value, "value", None) for each in keywords}
        name = options.get("specname", function.name)
        if _last_name(marker) == "hookimpl" and isinstance(name, str) and not options.get("optionalhook"):
            arguments = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
            needed = arguments[: len(arguments) - len(function.args.defaults)]
            yield Mention("hook", name, function.decorator_list[0].lineno, tuple(needed))


def _last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
