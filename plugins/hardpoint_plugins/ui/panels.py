"""Text that stays on players' screens."""

from typing import NamedTuple

from hardpoint import HardpointError, Holdings, PluginHandle
from hardpoint_plugins.ui.records import Audience
from hardpoint_plugins.world import People, PlayerDisconnected

MOST_PANELS = 1000
"""For each mod."""
MOST_LINES, LONGEST_LINE = 10, 100


class _Key(NamedTuple):
    owner: str
    name: str
    audience: Audience


class Panels:
    def __init__(self, hp: PluginHandle, people: People) -> None:
        self.changes = 0
        self._people = people
        self._texts: Holdings[_Key, str] = hp.holdings("panels", self._count_change)
        hp.on("player_disconnected", self._forget_player)

    def show(self, owner: str, name: str, text: str, audience: Audience) -> None:
        key, lines = _Key(owner, name, audience), text.splitlines()
        if len(lines) > MOST_LINES:
            raise HardpointError(f"a panel may have {MOST_LINES} lines, and this has {len(lines)}.")
        if key not in self._texts and self._texts.count_for_caller() >= MOST_PANELS:
            raise HardpointError(f"a mod may have {MOST_PANELS:,} panels; remove one, or use the same key again.")
        # A line may hold a player's name, so its length is no mistake of the mod's.
        self._texts.put(key, "\n".join(_shortened(line) for line in lines))

    def remove(self, owner: str, name: str, audience: Audience | None) -> bool:
        """With no `audience`, each of that name goes."""
        keys = [key for key in self._texts if key[:2] == (owner, name) and audience in (None, key.audience)]
        for key in keys:
            self._texts.remove(key)
        return bool(keys)

    def seen_by(self, player: str) -> tuple[str, ...]:
        side = self._people.side_of(player)
        return tuple(text for key, text in self._texts.items() if key.audience.includes(player, side, self._people))

    def _forget_player(self, event: PlayerDisconnected) -> None:
        for key in [key for key in self._texts if self._people.is_among(key.audience.player, [event.player])]:
            self._texts.remove(key)

    def _count_change(self, key: _Key, old: str | None, new: str | None) -> None:
        self.changes += old != new


def _shortened(line: str) -> str:
    return line if len(line) <= LONGEST_LINE else f"{line[: LONGEST_LINE - 3]}..."
