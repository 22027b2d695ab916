"""Keeps each `lase` on its target, and ends it when it can no longer hold."""

import msgspec

from hardpoint import PluginHandle
from hardpoint_plugins.designations.records import Reason
from hardpoint_plugins.designations.registry import Registry, Sighting
from hardpoint_plugins.world import Point, Position, Unit, World

EYE_HEIGHT = 2.0
"""A unit's position is at its feet, from where the least bump would hide everything."""


def _raised(position: Position) -> Point:
    return Point(x=position.x, y=position.y + EYE_HEIGHT, z=position.z)


class Lasing:
    def __init__(self, hp: PluginHandle, world: World, registry: Registry) -> None:
        self._hp = hp
        self._world = world
        self._registry = registry
        self._known_dead: set[str] = set()

    def obstacle(self, designator: Unit | None, spot: Position) -> Reason | None:
        """A designator that is no unit is nowhere in particular, so nothing stands in its way."""
        if designator is None:
            return None
        if designator.position.distance_to(spot) > self._registry.settings.lase_range:
            return "out_of_range"
        return None if self._world.visible(_raised(designator.position), _raised(spot)) else "out_of_los"

    def note_death(self, unit: str) -> None:
        if self._registry.lases:
            self._known_dead.add(unit)

    def update(self) -> None:
        if self._registry.lases:
            known_dead, self._known_dead = self._known_dead, set()
            for report in list(self._registry.lases.values()):
                reason, target = self._follow(report), report.entry.target
                if reason == "target_dead" and target and target not in known_dead:
                    # Mods have yet to hear of this death, and must then see who was lasing. It ends on the next tick.
                    self._known_dead.add(target)
                elif reason:
                    self._registry.remove(report.entry.designator, reason)

    def _follow(self, report: Sighting) -> Reason | None:
        entry, lase = report
        assert lase
        designator = self._world.unit(entry.designator) if lase.from_unit else None
        if lase.from_unit and designator is None:
            return "designator_dead"
        target = self._world.unit(entry.target) if entry.target else entry
        if target is None or target.position is None:
            return "target_dead"
        if reason := self.obstacle(designator, target.position):
            return reason
        now, settings = self._hp.now(), self._registry.settings
        # A short timeout must not let a running lase go stale between life signs.
        interval = min(settings.life_sign_interval, settings.timeout / 2)
        if target.position != entry.position or now - entry.reported_at + 1e-9 >= interval:
            self._registry.renew(report, msgspec.structs.replace(entry, position=target.position, reported_at=now))
        return None
