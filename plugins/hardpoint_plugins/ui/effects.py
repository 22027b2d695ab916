"""Smoke, flares and sounds."""

import itertools
from collections import Counter
from functools import partial

from hardpoint import Handle, HardpointError, Holdings, PluginHandle
from hardpoint_plugins.ui.records import Audience, Colour, Effect
from hardpoint_plugins.world import Position

MOST_SMOKES = 200
"""Burning at once, for each mod."""
MOST_EFFECTS_A_SECOND = 200
"""Flares and sounds, for each mod."""


class EffectStore:
    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._smokes: Holdings[int, Effect] = hp.holdings("smokes")
        self._ids = itertools.count(1)
        self._lit_in_start: list[int] = []
        self._second = -1
        self._this_second: Counter[str] = Counter()
        hp.on("round_started", self._put_all_out)

    def smokes(self) -> tuple[Effect, ...]:
        return tuple(sorted(self._smokes.values(), key=lambda smoke: smoke.id))

    def smoke(self, owner: str, position: Position, color: Colour) -> Handle:
        starting = self._hp.a_mod_is_starting
        if starting and not self._lit_in_start:
            self._hp.defer(self._lit_in_start.clear)
            self._hp.if_start_fails(self._lit_in_start.clear)
        # The smoke of a version that is being replaced is about to go, so it does not count.
        ids = self._lit_in_start if starting else self._smokes
        if sum(id in self._smokes and self._smokes[id].owner == owner for id in ids) >= MOST_SMOKES:
            raise HardpointError(f"a mod may have {MOST_SMOKES} smokes burning; cancel one first.")
        smoke = Effect("smoke", next(self._ids), owner, position, color)
        self._smokes.put(smoke.id, smoke)
        if starting:
            self._lit_in_start.append(smoke.id)
        self._hp.emit(smoke)
        return Handle(partial(self._smokes.remove, smoke.id))

    def flare(self, owner: str, position: Position, color: Colour) -> None:
        self._send(Effect("flare", next(self._ids), owner, position, color))

    def sound(self, owner: str, file: str, audience: Audience) -> None:
        self._send(Effect("sound", next(self._ids), owner, file=file, side=audience.side, player=audience.player))

    def _send(self, effect: Effect) -> None:
        if (second := int(self._hp.now())) != self._second:
            self._second, self._this_second = second, Counter()
        if self._this_second[effect.owner] >= MOST_EFFECTS_A_SECOND:
            raise HardpointError(f"a mod may make {MOST_EFFECTS_A_SECOND} flares and sounds a second; spread them out.")
        self._this_second[effect.owner] += 1
        self._hp.emit(effect)

    def _put_all_out(self, event: object) -> None:
        for id in list(self._smokes):
            self._smokes.remove(id)
