"""The admin's work on milestones and flags."""

from itertools import islice
from typing import Any

import msgspec

from hardpoint import HardpointError, PluginHandle, nearest_name
from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.milestones import StoryGraph, in_lines, still_waiting
from hardpoint_plugins.world import WorldAccess

MOST_FLAGS = 1_000


class StoryActions:
    def __init__(self, hp: PluginHandle, world: WorldAccess) -> None:
        self._hp = hp
        self._milestones = hp.use("milestones")
        self._flags = world.flags
        self._source_status = world.source_status

    def status(self) -> dict[str, Any]:
        return {
            "mission_time": self._milestones.time(),
            "milestones": self._milestones.all(),
            "ending": self._milestones.ending(),
            "flags": {name: flag.value for name, flag in islice(self._flags.items(), MOST_FLAGS)},
        }

    def story(self) -> dict[str, Any]:
        parts = self._hp.use("_story").why_of_all()
        milestones = [msgspec.structs.asdict(each) | {"parts": parts[each.name]} for each in self._milestones.all()]
        return self.status() | {"milestones": milestones, "version": self.graph().version}

    def graph(self) -> StoryGraph:
        graph: StoryGraph = self._hp.use("_story").graph()
        return graph

    def why(self, name: str) -> dict[str, Any]:
        """With no name, of all that wait."""
        if not name:
            return {"lines": still_waiting(self._milestones, most=100) or ["No milestone is waiting."]}
        parts = self._parts_of(name)
        return {"parts": parts, "lines": in_lines(name, parts)}

    def milestone(self, name: str) -> dict[str, Any]:
        self._parts_of(name)
        if ending := self._milestones.ending():
            raise Refusal(409, f"'{ending.milestone}' has ended the story, so no other milestone can happen.")
        if not self._milestones.reach(name):
            raise Refusal(409, f"'{name}' has been reached already.")
        milestone = next(each for each in self._milestones.all() if each.name == name)
        if (ending := self._milestones.ending()) and not milestone.reached:
            raise Refusal(409, f"time has moved on, but '{ending.milestone}' ended the story before '{name}'.")
        return {"milestone": milestone}

    def flag(self, name: str, value: float) -> dict[str, Any]:
        known, world = {*self._flags, *self.graph().flags}, self._hp.use("world")
        world.set_flag(name, value)
        notes = []
        if name not in known:
            nearest = nearest_name(name, known)
            notes += ["It is a new flag, which no milestone names.", nearest and f"Did you mean '{nearest}'?"]
        if (source := self._source_status()) and not source.up:
            notes.append(f"The game is {source.state}, and has not got it yet.")
        return {"name": name, "value": world.flag(name), "note": " ".join(filter(None, notes)) or None}

    def _parts_of(self, name: str) -> Any:
        try:
            return self._milestones.why(name)
        except HardpointError as error:
            raise Refusal(404, str(error)) from None
