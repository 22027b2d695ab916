"""Looks in the world for what a condition names, and gives the `unit` and `player` that meet it."""

from collections.abc import Iterable

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.entries.conditions import Part
from hardpoint_plugins.milestones.history import key_of
from hardpoint_plugins.milestones.records import Fields
from hardpoint_plugins.milestones.timeline import Timeline
from hardpoint_plugins.world import UnitFilter, World, WorldAccess


class WorldLookups:
    def __init__(self, hp: PluginHandle, access: WorldAccess, timeline: Timeline) -> None:
        self.dead_elsewhere: dict[int, set[int]] = {}
        """What each other peer's `dead_here` gives."""
        self.last_to_die: dict[str, str] = {}
        """By group."""
        self._world: World = hp.use("world")
        self._remains = access.remains
        self._timeline = timeline

    def look(self, part: Part) -> Fields | None:
        """None if it does not hold."""
        world, name = self._world, part.name
        if part.kind == "flag":
            return {} if part.admits(world.flag(name)) else None
        if part.kind == "in_zone":
            return self._in_zone(part)
        if part.kind == "unit_dead":
            return self._fields_of_dead(name) if self.is_dead_anywhere(name) else None
        group = world.group(name)
        if (group and all(map(self.is_dead_anywhere, group.units))) or self._is_dead_elsewhere("group", name):
            return self._fields_of_dead(self.last_to_die.get(name) or (group.units[-1] if group else name))
        return None

    def dead_here(self, named: Iterable[tuple[str, str]]) -> list[int]:
        """Keys for those of the named units and groups that are dead, and for the dead of groups that live on."""
        dead = []
        for kind, name in named:
            if kind == "unit_dead":
                dead += [("unit", name)] * self._is_dead(name)
            elif kind == "group_dead" and (group := self._world.group(name)):
                fallen = [("unit", unit) for unit in group.units if self._is_dead(unit)]
                dead += [("group", name)] if len(fallen) == len(group.units) else fallen
        return [self._key(*each) for each in dead]

    def is_dead_anywhere(self, unit: str) -> bool:
        return self._is_dead(unit) or self._is_dead_elsewhere("unit", unit)

    def _in_zone(self, part: Part) -> Fields | None:
        world, when = self._world, part.condition
        if world.zone(part.name) is None:
            return None
        if when.unit:
            unit = world.unit(when.unit)
            unit = unit if unit and world.in_zone(when.unit, part.name) else None
        else:
            inside = world.units(UnitFilter(side=when.side, zone=part.name))
            unit = min(inside, key=lambda each: each.player is None, default=None)
        return {"unit": unit.name, "player": unit.player} if unit else None

    def _fields_of_dead(self, unit: str) -> Fields:
        remains = self._remains(unit)
        return {"unit": unit, "player": remains.player if remains else None}

    def _is_dead_elsewhere(self, kind: str, name: str) -> bool:
        return any(self._key(kind, name) in keys for keys in self.dead_elsewhere.values())

    def _key(self, kind: str, name: str) -> int:
        """A late word of an earlier life's death must not count for this one."""
        return key_of(f"{kind} {name}" + (f" {lives}" if (lives := self._timeline.lives_of(name)) else ""))

    def _is_dead(self, unit: str) -> bool:
        """A player who leaves their seat has not died."""
        remains = self._remains(unit)
        return remains is not None and remains.fate != "vacated" and self._world.is_dead(unit)
