"""Keeps every peer's copy of the registry filled.

Each message is an entry's whole state, so any may be the first. Entries are repeated several times within
the timeout, with their age, so that losses neither expire a live entry nor keep a dead one.
"""

import math
from collections import deque
from typing import Annotated

import msgspec
from msgspec import Meta

from hardpoint import PluginHandle
from hardpoint_plugins.designations.records import Designation, Reason
from hardpoint_plugins.designations.registry import Registry
from hardpoint_plugins.net import Arrival, Network
from hardpoint_plugins.world import Name, Position

REPEATS_PER_TIMEOUT = 10
REMOVAL_REPEATS = 3
MOST_REPEATS_PER_SECOND = 10_000
MOST_ENTRIES_OF_ONE_PEER = 100_000
_Metres = Annotated[float, Meta(ge=-2e9, le=2e9)]


class Update(msgspec.Struct, array_like=True, tag=1):
    designator: Name
    code: Annotated[int, Meta(ge=1000, le=9999)]
    position: tuple[_Metres, _Metres, _Metres] | None
    owner: Annotated[str, Meta(max_length=2000)]
    target: Name | None
    age_ms: Annotated[int, Meta(ge=0)]


class Removal(msgspec.Struct, array_like=True, tag=2):
    designator: Name
    reason: Reason


class DesignationReplica:
    def __init__(self, hp: PluginHandle, network: Network, registry: Registry) -> None:
        self._hp = hp
        self._network = network
        self._registry = registry
        self._changed: dict[str, Reason | None] = {}
        self._removals: dict[str, tuple[Reason, int]] = {}
        self._to_repeat: deque[str] = deque()
        self._round_began, self._round_size, self._collected_at = -math.inf, 0, 0.0
        self._latest: dict[int, dict[str, tuple[Arrival, float]]] = {}
        """For each peer and designator, the newest message and when it came. It outlives a removal."""
        registry.on_own_change = self._changed.__setitem__
        network.add_topic("designations", Update | Removal, self._receive, self._collect)  # type: ignore[arg-type]
        hp.every(1, self._forget)

    def _collect(self) -> list[Update | Removal]:
        if not (self._changed or self._removals or self._registry.reports):
            return []
        for designator, reason in self._changed.items():
            if designator not in self._registry.reports:
                self._removals[designator] = (reason or "removed", REMOVAL_REPEATS)
        names = dict.fromkeys([*self._changed, *self._due_for_repeat()])
        self._changed.clear()
        return [message for name in names if (message := self._message(name))]

    def _due_for_repeat(self) -> list[str]:
        """A round of all entries, spread evenly over its interval."""
        now, waiting = self._hp.now(), self._to_repeat
        interval = self._network.repeat_interval(self._registry.settings.timeout / REPEATS_PER_TIMEOUT)
        if not waiting and now - self._round_began >= interval:
            waiting.extend([*self._registry.reports, *self._removals])
            self._round_began, self._round_size = now, len(waiting)
        elapsed, self._collected_at = min(now - self._collected_at, interval), now
        count = math.ceil(elapsed * min(self._round_size / interval, MOST_REPEATS_PER_SECOND))
        return [waiting.popleft() for _ in range(min(count, len(waiting)))]

    def _message(self, designator: str) -> Update | Removal | None:
        if report := self._registry.reports.get(designator):
            self._removals.pop(designator, None)
            entry, age = report.entry, round((self._hp.now() - report.entry.reported_at) * 1000)
            position = (entry.position.x, entry.position.y, entry.position.z) if entry.position else None
            return Update(designator, entry.code, position, entry.owner, entry.target, age)
        if designator not in self._removals:
            return None
        reason, repeats = self._removals.pop(designator)
        if repeats:
            self._removals[designator] = (reason, repeats - 1)
        return Removal(designator, reason)

    def _receive(self, message: Update | Removal, arrival: Arrival) -> None:
        now, registry, latest = self._hp.now(), self._registry, self._latest.setdefault(arrival.peer, {})
        before = latest.get(message.designator)
        if before and before[0].run is arrival.run and before[0].number > arrival.number:
            return
        if not before and len(latest) >= MOST_ENTRIES_OF_ONE_PEER:
            self._network.count_dropped(arrival.peer, "flood")
            return
        latest[message.designator] = (arrival, now)
        if isinstance(message, Removal):
            registry.remove_remote(message.designator, arrival.peer, message.reason)
            return
        reported_at = round(now - message.age_ms / 1000 - arrival.late, 6)
        # One that is all but stale would only flicker: the sweep here may have removed it already.
        margin = registry.settings.timeout / REPEATS_PER_TIMEOUT
        if reported_at - margin > registry.stale_at():
            position = Position(*message.position) if message.position else None
            registry.put_remote(
                Designation(
                    message.designator, message.code, position, message.owner, arrival.peer, reported_at, message.target
                )
            )

    def _forget(self) -> None:
        """Whatever is later than this is dropped for its lateness, so its removal need not be remembered."""
        horizon = self._hp.now() - 2 * self._registry.settings.timeout
        for latest in self._latest.values():
            for designator in [name for name, (_, when) in latest.items() if when < horizon]:
                del latest[designator]
