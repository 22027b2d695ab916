"""The tasks that fire at whatever a group detects as it goes, such as `EngageTargets`."""

import math
from collections.abc import Callable
from typing import NamedTuple

from hardpoint_plugins.dcs.catalogue.types import Catalogue
from hardpoint_plugins.dcs.miz.flight_paths import AIRCRAFT
from hardpoint_plugins.dcs.scripting.combat.detection import Detection
from hardpoint_plugins.dcs.scripting.combat.firing import Attack, AttackTask, Firing, level_distance, suits
from hardpoint_plugins.dcs.scripting.combat.munitions import Munition
from hardpoint_plugins.world import Unit, WorldAccess


class _Armed(NamedTuple):
    unit: Unit
    weapons: list[tuple[Munition, int]]
    reach: float


class Engagements:
    def __init__(
        self, access: WorldAccess, detection: Detection, firing: Firing, catalogue: Callable[[], Catalogue]
    ) -> None:
        self._in_flight = access.weapons
        self._detection = detection
        self._firing = firing
        self._catalogue = catalogue

    def carry_out(self, units: tuple[Unit, ...], attack: Attack) -> None:
        """Each unit that is ready fires at the nearest target in its reach. Nothing misses, so one weapon will do."""
        task = attack.task
        able = [unit for unit in units if not unit.player and (unit.in_air or unit.kind not in AIRCRAFT)]
        armed = []
        for unit in filter(self._firing.is_ready, able):
            weapons = [each for each in self._firing.asked_for(unit, task) if self._can_guide(units, unit, each[0])]
            armed += [_Armed(unit, weapons, weapons[0][0].range + unit.position.y)] if weapons else []
        if not armed or not self._may_find_target(armed, task):
            return
        for unit, weapons, reach in armed:
            wanted = [
                enemy
                for enemy in self._detection.enemies(unit, reach)
                if self._is_wanted(enemy, task)
                and level_distance(enemy, unit.position.x, unit.position.z) <= (task.max_distance or math.inf)
            ]
            under_fire = {weapon.target for weapon in self._in_flight()} if wanted else set()
            shots = {
                enemy.name: (weapon, left)
                for enemy in wanted
                for weapon, left in reversed(weapons)
                if enemy.name not in under_fire and self._reaches(unit, weapon, enemy)
            }
            in_reach = [enemy for enemy in wanted if enemy.name in shots]
            if in_reach and (target := self._first_detected(units, in_reach)):
                self._firing.fire(unit, *shots[target.name], target, attack)

    def _may_find_target(self, armed: list[_Armed], task: AttackTask) -> bool:
        """One look for the whole group, since mostly it has nothing to fire at."""
        first = armed[0].unit
        if any(each.unit.side != first.side for each in armed):
            return True
        widest = max(each.reach + each.unit.position.distance_to(first.position) for each in armed)
        return any(self._is_wanted(enemy, task) for enemy in self._detection.enemies(first, widest + 1))

    def _can_guide(self, units: tuple[Unit, ...], unit: Unit, weapon: Munition) -> bool:
        """A missile that the table lacks is taken to need a radar, unless its launcher's type says otherwise."""
        facts = self._catalogue().unit_type(unit.type, unit.kind)
        if weapon.guidance != "RADAR_SEMI_ACTIVE" or "IR Guided SAM" in facts.attributes:
            return True
        return any(map(self._detection.radar_range, units))

    def _first_detected(self, units: tuple[Unit, ...], enemies: list[Unit]) -> Unit | None:
        detected = {name for unit in units for name in self._detection.among(unit, enemies)}
        return next((enemy for enemy in enemies if enemy.name in detected), None)

    def _is_wanted(self, enemy: Unit, task: AttackTask) -> bool:
        attributes = {*enemy.attributes, *self._catalogue().unit_type(enemy.type, enemy.kind).attributes}
        return (
            (not task.targets or enemy.name in task.targets)
            and (not task.attributes or not attributes.isdisjoint(task.attributes))
            and (not task.radius or level_distance(enemy, task.x, task.z) <= task.radius)
        )

    def _reaches(self, unit: Unit, weapon: Munition, enemy: Unit) -> bool:
        at, ceiling = enemy.position, self._catalogue().unit_type(unit.type, unit.kind).ceiling
        distance = unit.position.distance_to(at) if weapon.burst else level_distance(unit, at.x, at.z)
        return (
            suits(weapon, enemy)
            and distance <= weapon.range
            and at.y - unit.position.y <= (ceiling or math.inf)
            and (enemy.kind == "ship" or not (weapon.role == "ANTI_SHIP" or weapon.category == "TORPEDO"))
            and (weapon.guidance != "RADAR_PASSIVE" or self._detection.radar_range(enemy) > 0)
        )
