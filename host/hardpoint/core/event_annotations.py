"""Checks how a hook annotates its event. A type checker cannot tie that to the hook's name, and would believe it."""

import inspect
import sys
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any

from hardpoint.core.events import EventDeclaration


def annotation_problem(
    hook: str, event: str, function: Callable[..., object], declared: Mapping[str, EventDeclaration]
) -> str:
    """What is wrong with the annotation of `event`, or "" if nothing is."""
    declaration = declared.get(event)
    if declaration is None:
        return ""
    annotation = _annotation(inspect.unwrap(function), declared)
    if _admits(annotation, declaration.kind):
        return ""
    right, wrong = declaration.kind.__name__, getattr(annotation, "__name__", annotation)
    return f"{hook} is given a {right}, not a {wrong}; write event: {right}."


def _annotation(function: Any, declared: Mapping[str, EventDeclaration]) -> Any:
    try:
        if sys.version_info >= (3, 14):
            import annotationlib

            annotation = annotationlib.get_annotations(function, format=annotationlib.Format.STRING).get("event", Any)
        else:
            annotation = function.__annotations__.get("event", Any)
        if not isinstance(annotation, str):
            return annotation
        # An event's class may have been imported only for the type checker.
        return eval(annotation, {each.kind.__name__: each.kind for each in declared.values()} | function.__globals__)
    except Exception:  # what cannot be read cannot be shown to be wrong
        return Any


def _admits(annotation: Any, event: type) -> bool:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return _admits(arguments[0], event)
    if origin in (typing.Union, types.UnionType):
        return any(_admits(member, event) for member in arguments)
    kind = origin or annotation
    if kind is Any or not isinstance(kind, type) or getattr(kind, "_is_protocol", False):
        return True
    return kind in event.__mro__
