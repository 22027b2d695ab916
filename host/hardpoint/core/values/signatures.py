"""What a service function takes and gives, read from its type annotations."""

import functools
import inspect
import sys
import types
import typing
from collections.abc import Callable, Sequence
from typing import Any

from hardpoint.core.errors import BadValue, HardpointError
from hardpoint.core.ownership import Handle
from hardpoint.core.records import Record
from hardpoint.core.values.plain import Wrap
from hardpoint.core.values.shapes import ANY, ValueShape, shape_of, share


class Signature:
    def __init__(self, label: str, function: Callable[..., Any], trusted: bool) -> None:
        """A `trusted` function is taken at its word about its result, which saves a copy."""
        self.label = label
        hints, parameters = _read(function)
        fixed = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
        shapes = [shape_of(hints.get(parameter.name, Any)) for parameter in fixed]
        self._names = [parameter.name for parameter in fixed]
        self._converters = [shape.convert for shape in shapes]
        self._records = [_frozen_records(hints.get(parameter.name)) for parameter in fixed]
        self._required = sum(parameter.default is parameter.empty for parameter in fixed)
        self._variadic = any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters)
        self._result: ValueShape = shape_of(hints.get("return", Any))
        self.unchecked = {
            name: shape.unchecked for name, shape in zip(self._names, shapes, strict=True) if shape.unchecked
        }
        """For each argument that has any, the types that cannot be checked."""
        self.takes_callbacks = self._variadic or any(shape.callbacks for shape in shapes)
        self.shares_result = trusted and self._result.frozen

    def arguments(self, given: Sequence[Any], wrap: Wrap, trusted: bool) -> list[Any]:
        """A `trusted` caller's records are taken as they are."""
        converters, trusted = self._converters, trusted and not self._variadic
        if not self._required <= len(given) <= len(converters):
            converters = self._converters_for(len(given))
        converted = []
        try:
            for index, value in enumerate(given):
                ready = trusted and type(value) in self._records[index]
                converted.append(value if ready else converters[index](value, wrap))
        except BadValue as error:
            name = self._names[index] if index < len(self._names) else f"argument {index + 1}"
            raise error.inside(f"{self.label}: {name}") from None
        return converted

    def result(self, value: Any) -> Any:
        if isinstance(value, Handle):
            return value
        try:
            return share(value) if self._result.convert is ANY.convert else self._result.convert(value, None)
        except BadValue as error:
            raise error.inside("the result") from None

    def _converters_for(self, count: int) -> list[Callable[[Any, Wrap], Any]]:
        if self._variadic and count >= self._required:
            return self._converters + [ANY.convert] * (count - len(self._converters))
        names = [name if i < self._required else f"{name}?" for i, name in enumerate(self._names)]
        raise HardpointError(f"{self.label} takes ({', '.join(names)}), but was given {count} argument(s).")


def _frozen_records(hint: Any) -> tuple[type, ...]:
    kinds = typing.get_args(hint) if isinstance(hint, types.UnionType) else (hint,)
    return tuple(
        kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Record) and shape_of(kind).frozen
    )


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    if sys.version_info >= (3, 14):  # there, reading an annotation evaluates it
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    return inspect.signature(function)


def _read(function: Callable[..., Any]) -> tuple[dict[str, Any], list[inspect.Parameter]]:
    try:
        parameters = list(_signature(function).parameters.values())
    except ValueError:  # some built-ins have no signature
        parameters = [inspect.Parameter("args", inspect.Parameter.VAR_POSITIONAL)]
    try:
        return typing.get_type_hints(function, include_extras=True), parameters
    except (NameError, AttributeError, TypeError):
        annotations = {each.name: each.annotation for each in parameters if each.annotation is not each.empty}
        return {name: _resolve(function, annotation) for name, annotation in annotations.items()}, parameters


def _resolve(function: Callable[..., Any], annotation: Any) -> Any:
    """One annotation by itself. If it names what only the type checker imports, it stays as text."""
    while isinstance(function, functools.partial):
        function = function.func
    holder = types.SimpleNamespace(__annotations__={"it": annotation})
    try:
        names = getattr(inspect.unwrap(function), "__globals__", {})
        return typing.get_type_hints(holder, names, include_extras=True)["it"]
    except (NameError, AttributeError, TypeError):
        return annotation
