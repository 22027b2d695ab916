"""`[world.allow]` and `mods.lock`: which mod may make which calls on a live game."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hardpoint import BadValue, Permission, covers, suggest
from hardpoint_plugins.world.orders import CALLS_IN_WORDS, CALLS_KEPT_BY_HOST

CALLS_IN_ANOTHERS_NAME = {
    "click": "press menu entries in a player's name",
    "place_mark": "place marks in a player's name",
    "say": "chat and give commands in a player's name, an admin's too",
    "join": "put players in units",
    "reach": "make the mission's milestones happen",
}
"""They are done in the host, and yet players see what follows."""
WORLD_CALLS = CALLS_IN_WORDS | CALLS_KEPT_BY_HOST | CALLS_IN_ANOTHERS_NAME
"""All that need permission, but for a game's own. Each has what it lets a mod do."""
Allowed = tuple[str, ...] | str
_ADMINS = ("host", "console")
_CONSOLE_CALLS = ("kick", "set_flag")
"""The admin has asked for each of these, and would be the one to allow it."""


class CallPermissions:
    def __init__(
        self, allowed: Mapping[str, Allowed] | None, declared: Mapping[str, bool], locked: Mapping[str, tuple[str, ...]]
    ) -> None:
        """`declared` says of each declared call whether it only reads."""
        self.calls = (*WORLD_CALLS, *declared)
        self.names = (*self.calls, "all", *{_all_of(call): None for call in declared})
        self._locked = locked
        self._declared = declared
        self._has_table = allowed is not None
        self._calls = {mod: [each] if isinstance(each, str) else list(each) for mod, each in (allowed or {}).items()}

    def check(self) -> None:
        for mod, calls in self._calls.items():
            for call in calls:
                if call not in self.names:
                    raise BadValue(f"has '{call}', which is no call. {suggest(call, self.names)}", "allow", mod)

    def allows(self, mod: str, call: str) -> bool:
        is_admins = (call in CALLS_IN_ANOTHERS_NAME and mod in _ADMINS) or (call in _CONSOLE_CALLS and mod == "console")
        return self._declared.get(call) or is_admins or covers(self._given(mod), call)

    def of(self, mod: str, asked: Sequence[str]) -> Iterator[Permission]:
        given = self._given(mod)
        for name in dict.fromkeys((*asked, *given)):
            yield Permission("world", name, covers(asked, name), self.allows(mod, name))

    def is_needed_for(self, call: str) -> bool:
        """A flag works without it."""
        return call in self.calls and call != "set_flag" and not self._declared.get(call)

    def how_to_allow(self, mod: str, calls: Iterable[str]) -> str:
        """The lines to paste. TOML refuses a second table or key of the same name, so what is there counts."""
        line = f"{mod} = {json.dumps([*self._calls.get(mod, ()), *calls])}"
        if not self._has_table:
            return f"Add these lines to mission.toml:\n[world.allow]\n{line}"
        return f"Under [world.allow], {'change its line to' if mod in self._calls else 'add this line'}:\n{line}"

    def _given(self, mod: str) -> tuple[str, ...]:
        return *self._calls.get(mod, ()), *self._calls.get("*", ()), *self._locked.get(mod, ())


def _all_of(call: str) -> str:
    return f"{call.partition('.')[0]}.*"
