"""A game's declared calls, as a milestone makes them."""

import contextlib
from typing import Any, Protocol


class GameCalls(Protocol):
    """What `bridge` offers. It builds on this plugin's layer, so it is not imported."""

    def declaration(self, name: str) -> Any: ...
    def checked(self, name: str, values: list[Any]) -> object: ...
    def make(self, mod: str, name: str, values: list[Any]) -> None: ...


def arguments_for(calls: GameCalls, name: str, given: tuple[Any, ...]) -> list[Any]:
    """Braces give text, even where the call takes a number."""
    values = list(given)
    for index, (value, parameter) in enumerate(zip(given, calls.declaration(name).takes, strict=False)):
        if isinstance(value, str) and parameter.type.rstrip("?") in ("integer", "number"):
            with contextlib.suppress(ValueError):
                values[index] = float(value)
    return values
