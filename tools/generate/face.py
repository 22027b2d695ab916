"""What programs see besides services and events: Python names, plugins' hooks, and commands."""

import ast
import importlib
import inspect
import pkgutil
import textwrap
from collections.abc import Collection, Iterator
from importlib import metadata
from typing import Any

import click
import msgspec

import hardpoint_plugins
from hardpoint.cli.group import main
from hardpoint.hookspecs import CommonHooks, PluginHooks


def python_names() -> dict[str, dict[str, Any]]:
    """Each package that has an `__all__`, and the objects that it names."""
    plugins = pkgutil.walk_packages(hardpoint_plugins.__path__, "hardpoint_plugins.")
    packages = map(importlib.import_module, ["hardpoint", *(each.name for each in plugins if each.ispkg)])
    return {
        package.__name__: {name: getattr(package, name) for name in package.__all__}
        for package in packages
        if hasattr(package, "__all__")
    }


def written(name: str, thing: object) -> str:
    """With its arguments, if it is a function. One marked `?` may be left out."""
    if not inspect.isroutine(thing):
        return name
    parameters = [
        each for each in inspect.signature(thing).parameters.values() if each.name != "self" and each.name[0] != "_"
    ]
    return f"{name}({', '.join(map(_parameter, parameters))})"


def members_of(kind: object, declared: Collection[type]) -> list[str]:
    """Those that a class of ours adds itself, or takes from a private base.

    The fields of `declared` records, and the calls of `declared` services, are listed elsewhere.
    """
    if not inspect.isclass(kind) or (kind in declared and not issubclass(kind, msgspec.Struct)):
        return []
    if issubclass(kind, msgspec.Struct | tuple):
        fields = getattr(kind, "__struct_fields__", None) or getattr(kind, "_fields", ())
        methods = [
            written(name, each) for name, each in vars(kind).items() if inspect.isfunction(each) and name[0] != "_"
        ]
        return [each for each in methods if each != "describe()"] if kind in declared else [*fields, *methods]
    public = [each for names in python_names().values() for each in names.values()]
    found: dict[str, str] = {}
    for base in kind.__mro__:
        if base is not kind and (not base.__module__.startswith("hardpoint") or any(base is each for each in public)):
            break
        found |= {name: name for name in (*_attributes(base), *inspect.get_annotations(base))}
        found |= {name: written(name, getattr(base, name)) for name in vars(base)}
    return [text for name, text in sorted(found.items()) if name[0] != "_"]


def hooks() -> dict[str, Any]:
    plugins = [
        entry.load()
        for entry in metadata.entry_points(group="hardpoint")
        if entry.module.startswith("hardpoint_plugins.")
    ]
    specs = [CommonHooks, PluginHooks, *filter(None, (getattr(plugin, "hookspecs", None) for plugin in plugins))]
    return dict(sorted((name, each) for spec in specs for name, each in vars(spec).items() if name[0] != "_"))


def commands(command: click.Command = main, path: str = "hardpoint") -> Iterator[tuple[str, list[str]]]:
    """Each with its arguments and flags."""
    context = click.Context(command)
    parameters = [each for each in command.get_params(context) if "--help" not in each.opts]
    yield (
        path,
        ["/".join(each.opts) if isinstance(each, click.Option) else str(each.name).upper() for each in parameters],
    )
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name) or command, f"{path} {name}")


def _parameter(each: inspect.Parameter) -> str:
    stars = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}.get(each.kind.name, "")
    return stars + each.name + "?" * (each.default is not each.empty)


def _attributes(kind: type) -> Iterator[str]:
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(kind)))):
        match node:
            case ast.Attribute(value=ast.Name("self"), ctx=ast.Store()):
                yield node.attr
