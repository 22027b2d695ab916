"""What the story rests on beside its history, which forgets. It is saved, and the commander's counts for all peers."""

import sys
from typing import Annotated

import msgspec
from msgspec import Meta

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.history import Count, key_of
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.records import Fields
from hardpoint_plugins.milestones.timeline import Timeline
from hardpoint_plugins.world import World, WorldAccess

_Number = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]


class StoryMemory(msgspec.Struct, array_like=True):
    seed: _Number
    counters: dict[Count, _Number]
    """By the hash of each flag's name."""
    held: dict[Count, _Number]
    happened: dict[Count, Fields]


class Memories:
    def __init__(self, hp: PluginHandle, access: WorldAccess, timeline: Timeline, progress: Progress) -> None:
        self._hp, self._access, self._timeline, self._progress = hp, access, timeline, progress
        self._world: World = hp.use("world")

    def take(self) -> StoryMemory:
        judge, flags = self._progress.judge, self._access.flags
        counters = {key_of(name): flags[name].value if name in flags else 0 for name in self._timeline.counters}
        return StoryMemory(self._progress.seed, counters, judge.held, judge.watcher.happened)

    def adopt(self, memory: StoryMemory) -> None:
        """Once this host has done all that the memory's host had."""
        judge, self._progress.seed = self._progress.judge, memory.seed
        watcher = judge.watcher
        triggers = {part.event_key for wait in watcher.waits.values() for part in wait.trigger_events}
        own = {key: fields for key, fields in watcher.happened.items() if key in memory.happened or key not in triggers}
        if (memory.held, memory.happened.keys() | own) != (judge.held, set(watcher.happened)):
            judge.held, watcher.happened = dict(memory.held), memory.happened | own
            judge.test_all()
        watcher.ignore(self._hp.events_from(lambda: self._set_counters(memory)))

    def _set_counters(self, memory: StoryMemory) -> None:
        for name, mod in self._timeline.counters.items():
            if (value := memory.counters.get(key_of(name))) not in (None, self._world.flag(name)):
                with self._access.on_behalf_of(mod):
                    self._world.set_flag(name, value or 0)
