"""Sends smoke, flares and sounds to the game. A released hook knows none of them."""

from collections.abc import Callable, Iterator
from itertools import islice

from hardpoint import PluginHandle
from hardpoint_plugins import link
from hardpoint_plugins.dcs.link.marks import audience_of
from hardpoint_plugins.dcs.link.wire import Command

RENEW_SECONDS = 270
"""The game's smoke lasts about five minutes."""
EFFECTS_AT_ONCE = 10


class Effects:
    def __init__(self, hp: PluginHandle, hook_is_new: Callable[[], bool]) -> None:
        self._effects = link.Effects(hp, RENEW_SECONDS)
        self._hook_is_new = hook_is_new

    def start_over(self) -> None:
        self._effects.start_over()

    def commands(self) -> Iterator[Command]:
        if not self._hook_is_new():
            return
        for id, smoke in islice(self._effects.smoke_changes(), EFFECTS_AT_ONCE):
            if smoke and (at := smoke.position):
                yield "smoke", f"e{id}", smoke.color, at.x, at.z
            else:
                yield "erase", f"e{id}"
        for effect, to in islice(self._effects.signals(), EFFECTS_AT_ONCE):
            if at := effect.position:
                yield "flare", effect.color, at.x, at.y, at.z
            elif audience := audience_of(to):
                yield "sound", *audience, effect.file
