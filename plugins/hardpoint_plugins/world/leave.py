"""`[world.allow]`: which mod may give which orders to a live game."""

from collections.abc import Mapping
from typing import Literal

Call = Literal[
    "spawn", "activate", "move", "route", "steer", "remove", "destroy", "damage", "set_emission", "explode", "set_flag",
    "all",
]  # fmt: skip
Allowed = tuple[Call, ...] | Call


class Leave:
    def __init__(self, allowed: Mapping[str, Allowed]) -> None:
        self._calls = {mod: {calls} if isinstance(calls, str) else set(calls) for mod, calls in allowed.items()}

    def allows(self, mod: str, call: str) -> bool:
        given = (self._calls.get(each, ()) for each in (mod, "*"))
        return any(call in calls or "all" in calls for calls in given)
