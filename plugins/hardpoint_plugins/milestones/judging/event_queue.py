"""Events that may set a milestone off again, until they are judged.

Every peer keeps them, since it may have to take over. It strikes out those that another peer has judged.
"""

from collections import deque
from typing import NamedTuple

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.records import Fields
from hardpoint_plugins.world import WorldAccess

MOST_EVENTS = 10_000
LAG_SECONDS = 3.0
"""How much sooner or later than this host another peer may hear the same event."""


class QueuedEvent(NamedTuple):
    name: str
    keys: list[int]
    """Of the parts that it meets."""
    fields: Fields
    number: int


class EventQueue:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self.waiting: deque[QueuedEvent] = deque(maxlen=MOST_EVENTS)
        self.judges_here, self.shares_deaths = True, False
        self._hp, self._is_present = hp, access.is_present
        self._count = 0
        self._counts_when_heard: deque[tuple[float, int]] = deque()
        self._judged_early: deque[tuple[float, str]] = deque(maxlen=MOST_EVENTS)
        self._deaths_to_come: set[tuple[str, object]] = set()
        self._dropped: deque[tuple[str, object]] = deque(maxlen=MOST_EVENTS)
        self._deaths_heard: deque[tuple[str, object]] = deque(maxlen=MOST_EVENTS)

    def add(self, name: str, keys: list[int], fields: Fields, is_death: bool) -> None:
        early, death = self._judged_early, (name, fields.get("unit"))
        while early and early[0][0] < self._hp.now() - LAG_SECONDS:
            early.popleft()
        if is_death and self.shares_deaths:
            self._deaths_heard.append(death)
        # A judge hears its own events at once, but another peer's deaths only when a split has healed.
        may_be_judged = not self.judges_here or (is_death and self.shares_deaths)
        if is_death and death in self._deaths_to_come:
            self._deaths_to_come.remove(death)
        elif may_be_judged and (same := next((each for each in early if each[1] == name), None)):
            early.remove(same)
        else:
            self._count += 1
            self.waiting.append(QueuedEvent(name, keys, fields, self._count))

    def note_judged_elsewhere(self, name: str, fields: Fields, is_death: bool) -> None:
        own, death = [each for each in self.waiting if each.name == name], (name, fields.get("unit"))
        if death in self._dropped:
            self._dropped.remove(death)
        elif is_death and self.shares_deaths and (self._is_present(str(death[1])) or death not in self._deaths_heard):
            self._deaths_to_come.add(death)
        elif own:
            self.waiting.remove(next((each for each in own if each.fields.get("unit") == death[1]), own[0]))
        else:
            self._judged_early.append((self._hp.now(), name))

    def note_judge_heard(self) -> None:
        """What the peer that judges has had time to hear, and has not counted, it has passed over."""
        now, counts = self._hp.now(), self._counts_when_heard
        counts.append((now, self._count))
        while counts[0][0] <= now - LAG_SECONDS:
            _, count = counts.popleft()
            while self.waiting and self.waiting[0].number <= count:
                self.waiting.popleft()

    def leave_to_others(self) -> None:
        """For a joiner, which is told of old deaths too."""
        self._dropped += ((each.name, each.fields.get("unit")) for each in self.waiting)
        self.waiting.clear()

    def clear(self) -> None:
        for each in (self.waiting, self._judged_early, self._deaths_to_come, self._deaths_heard, self._dropped):
            each.clear()
