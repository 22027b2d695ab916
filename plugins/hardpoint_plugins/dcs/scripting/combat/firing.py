"""An order to fire, and how one unit carries out its share of it."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from hardpoint import PluginHandle, Record
from hardpoint_plugins.dcs.scripting.combat.ammunition import Ammunition
from hardpoint_plugins.dcs.scripting.combat.munitions import Munition
from hardpoint_plugins.weapons import FireOptions, Weapons
from hardpoint_plugins.world import Metres, Point, Unit, UnitDestroyed

SPEEDS = {"SHELL": 500, "MISSILE": 700, "ROCKET": 500, "BOMB": 200, "TORPEDO": 20}
RELOAD_SECONDS, BURST_ROUNDS = 10, 10
MOST_IN_FLIGHT = 100
"""What `weapons` allows a mod. Units hold their fire until there is room."""
_SHARES = {"Quarter": 0.25, "Half": 0.5, "All": 1.0}
_COUNTS = {"Two": 2, "Four": 4}
_FLAGS = {"BOMB": 0x800007FE, "ROCKET": 0x7800, "MISSILE": 0x4FFF8000, "SHELL": 0x3C30000000, "TORPEDO": 0x100000000}
"""The bits of a task's `weaponType` that ask for each category."""


class AttackTask(Record, frozen=True):
    """At `targets`, or if there are none, at a place. For an engagement, these narrow what it may fire at."""

    name: str
    targets: tuple[str, ...] = ()
    x: Metres = 0
    z: Metres = 0
    radius: Annotated[float, Meta(ge=0, le=1e7)] = 0
    rounds: float | None = None
    """The most that the whole group fires."""
    passes: float | None = None
    """The most times that each unit fires."""
    expend: str = ""
    weapon_flags: float = 0
    attributes: tuple[str, ...] = ()
    """An engagement's targets have one of these, if there are any."""
    max_distance: float | None = None


@dataclass
class Attack:
    task: AttackTask
    mod: str
    rank: int
    """It waits while the group has a newer task than this one."""
    rounds: int = 0
    passes: Counter[str] = field(default_factory=Counter)
    left_route: bool = False
    has_warned: bool = False


class Firing:
    def __init__(self, hp: PluginHandle, ammunition: Ammunition) -> None:
        self._hp = hp
        self._weapons: Weapons = hp.use("weapons")
        self._ammunition = ammunition
        self._ready_at: dict[str, float] = {}
        hp.on("unit_destroyed", self._destroyed)

    def is_ready(self, unit: Unit) -> bool:
        return self._hp.now() >= self._ready_at.get(unit.name, 0)

    def asked_for(self, unit: Unit, task: AttackTask) -> list[tuple[Munition, int]]:
        """What it has left of the weapons that the task allows, with the longest-ranged first."""
        flags = int(task.weapon_flags)
        allowed = [each for each in self._ammunition.left(unit) if not flags or flags & _FLAGS[each[0].category]]
        return sorted(allowed, key=lambda each: -each[0].range)

    def fire(self, unit: Unit, weapon: Munition, left: int, target: Unit | None, attack: Attack) -> None:
        task = attack.task
        salvo = math.ceil(left * _SHARES[task.expend]) if task.expend in _SHARES else _COUNTS.get(task.expend, 1)
        allowed = (task.rounds or math.inf) - attack.rounds
        count = math.ceil(min(salvo, left, allowed, MOST_IN_FLIGHT))
        if count <= 0 or len(self._weapons.in_flight()) + count > MOST_IN_FLIGHT:
            return
        for _ in range(count):
            options = FireOptions(
                target=target.name if target else None,
                position=None if target else self._scattered(task),
                weapon=weapon.name,
                speed=SPEEDS[weapon.category],
                power=weapon.power,
            )
            self._weapons.fire(unit.name, options)
        used = min(left, count * BURST_ROUNDS) if weapon.burst else count
        self._ammunition.spend(unit.name, weapon.name, used)
        self._ready_at[unit.name] = self._hp.now() + RELOAD_SECONDS
        attack.rounds += used
        attack.passes[unit.name] += 1

    def _scattered(self, task: AttackTask) -> Point:
        away, angle = task.radius * math.sqrt(self._hp.random()), math.tau * self._hp.random()
        return Point(x=task.x + away * math.cos(angle), z=task.z + away * math.sin(angle))

    def _destroyed(self, event: UnitDestroyed) -> None:
        self._ready_at.pop(event.unit, None)


def suits(weapon: Munition, target: Unit | None) -> bool:
    """With no target, it is for a place on the ground."""
    return weapon.burst or (weapon.role in ("AAM", "SAM")) == bool(target and target.in_air)


def level_distance(unit: Unit, x: float, z: float) -> float:
    return math.hypot(x - unit.position.x, z - unit.position.z)
