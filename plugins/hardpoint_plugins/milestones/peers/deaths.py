"""Which of the units and groups that conditions name have died on other peers. Each peer has its own units."""

import math
from typing import Annotated

from msgspec import Meta

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.judging.judge import Judge
from hardpoint_plugins.net import Arrival, Network

REPEAT_SECONDS, MOST_KEYS = 1.0, 5000
_Keys = Annotated[list[int], Meta(max_length=MOST_KEYS)]


class PeersDead:
    """Every peer repeats its list, so any of them can take over as the commander."""

    def __init__(self, hp: PluginHandle, network: Network, judge: Judge) -> None:
        self._hp, self._network, self._judge = hp, network, judge
        self._sent_at, self._deaths_sent, self._has_sent_any = -math.inf, 0, False
        network.add_topic("milestone deaths", _Keys, self._receive, self._collect)

    def _receive(self, keys: list[int], arrival: Arrival) -> None:
        if set(keys) != self._judge.lookups.dead_elsewhere.get(arrival.peer):
            self._judge.lookups.dead_elsewhere[arrival.peer] = set(keys)
            self._judge.note_world_moved()

    def _collect(self) -> list[list[int]]:
        judge, now = self._judge, self._hp.now()
        if judge.watcher.deaths == self._deaths_sent and now - self._sent_at < self._network.repeat_interval(
            REPEAT_SECONDS
        ):
            return []
        self._sent_at, self._deaths_sent = now, judge.watcher.deaths
        keys = judge.lookups.dead_here(judge.watcher.waiting_on)[:MOST_KEYS]
        self._has_sent_any |= bool(keys)
        return [keys] if self._has_sent_any else []
