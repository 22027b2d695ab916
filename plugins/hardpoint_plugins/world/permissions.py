"""`[world.allow]`: which mod may make which calls on a live game."""

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal

from hardpoint_plugins.world.orders import CALLS

ACTS = ("click", "place_mark", "say", "join", "reach")
"""The calls that act in another's name. They are done in the host, and yet players see what follows."""
if TYPE_CHECKING:
    Call = str
else:
    Call = Literal[(*CALLS, *ACTS, "all")]
Allowed = tuple[Call, ...] | Call
_ADMINS = ("host", "console")


class Permissions:
    def __init__(self, allowed: Mapping[str, Allowed] | None = None) -> None:
        self._has_table = allowed is not None
        self._calls = {mod: [each] if isinstance(each, str) else list(each) for mod, each in (allowed or {}).items()}

    def allows(self, mod: str, call: str) -> bool:
        given = (self._calls.get(each, ()) for each in (mod, "*"))
        return any(call in calls or "all" in calls for calls in given) or (call in ACTS and mod in _ADMINS)

    def how_to_allow(self, mod: str, calls: Iterable[str]) -> str:
        """The lines to paste. TOML refuses a second table or key of the same name, so what is there counts."""
        line = f"{mod} = {json.dumps([*self._calls.get(mod, ()), *calls])}"
        if not self._has_table:
            return f"Add these lines to mission.toml:\n[world.allow]\n{line}"
        return f"Under [world.allow], {'change its line to' if mod in self._calls else 'add this line'}:\n{line}"
