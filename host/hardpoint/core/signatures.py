"""What a service function takes and gives, read from its type annotations."""

import inspect
import types
import typing
from collections.abc import Callable, Sequence
from typing import Any

from hardpoint.core.errors import BadValue, HardpointError
from hardpoint.core.ownership import Handle
from hardpoint.core.records import Record
from hardpoint.core.shapes import ANY, Shape, shape_of, share
from hardpoint.core.values import Wrap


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
        self._result: Shape = shape_of(hints.get("return", Any))
        self.takes_callbacks = self._variadic or any(shape.callbacks for shape in shapes)
        self.shares_result = trusted and self._result.frozen

    def arguments(self, given: Sequence[Any], wrap: Wrap, trusted: bool) -> list[Any]:
        """A `trusted` caller's records are taken as they are."""
        converters, trusted = self._converters, trusted and not self._variadic
        if not self._required <= len(given) <= len(converters):
            converters = self._converters_for(len(given))
        converted, index = [], 0
        try:
            for value in given:
                ready = trusted and type(value) in self._records[index]
                converted.append(value if ready else converters[index](value, wrap))
                index += 1
        except BadValue as error:
            name = self._names[index] if index < len(self._names) else f"argument {index + 1}"
            raise error.inside(f"{self.label}: {name}") from None
        return converted

    def result(self, value: Any) -> Any:
        if isinstance(value, Handle):
            return value
        try:
            return share(value) if self._result is ANY else self._result.convert(value, None)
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


def _read(function: Callable[..., Any]) -> tuple[dict[str, Any], list[inspect.Parameter]]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # some built-ins have no signature
        parameters = [inspect.Parameter("args", inspect.Parameter.VAR_POSITIONAL)]
    try:
        return typing.get_type_hints(function, include_extras=True), parameters
    except (NameError, TypeError):  # names imported only for the type checker, or no annotations to read
        return {}, parameters
