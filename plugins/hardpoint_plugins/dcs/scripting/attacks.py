"""The private `_dcs_attacks` service: each unit's ammunition, and each group's orders to fire, for every DCS mod."""

import math
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated

from msgspec import Meta

from hardpoint import PluginHandle, Record
from hardpoint_plugins.dcs.catalogue.types import Catalogue
from hardpoint_plugins.dcs.scripting import munitions
from hardpoint_plugins.dcs.scripting.controllers import Controllers
from hardpoint_plugins.dcs.scripting.flight_paths import AIRCRAFT
from hardpoint_plugins.dcs.scripting.munitions import Munition
from hardpoint_plugins.weapons import FireOptions, Weapons
from hardpoint_plugins.world import Kind, Metres, Point, Position, Unit, UnitDestroyed, World, WorldAccess

SPEEDS = {"SHELL": 500, "MISSILE": 700, "ROCKET": 500, "BOMB": 200}
RELOAD_SECONDS, BURST_ROUNDS = 10, 10
MOST_IN_FLIGHT = 100
"""What `weapons` allows a mod. Units hold their fire until there is room."""
MOST_WAITING = 100
"""Tasks for one group. Beyond that the oldest are dropped."""
_SHARES = {"Quarter": 0.25, "Half": 0.5, "All": 1.0}
_COUNTS = {"Two": 2, "Four": 4}
_FLAGS = {"BOMB": 0x7FE, "ROCKET": 0x7800, "MISSILE": 0x10FFF8000, "SHELL": 0x30000000}
"""The bits of a task's `weaponType` that ask for each category."""


class AttackTask(Record, frozen=True):
    """At `targets`, or if there are none, at a place."""

    name: str
    targets: tuple[str, ...] = ()
    x: Metres = 0
    z: Metres = 0
    radius: Annotated[float, Meta(ge=0, le=1e6)] = 0
    rounds: float | None = None
    """The most that the whole group fires."""
    passes: float | None = None
    """The most times that each unit fires."""
    expend: str = ""
    weapon_flags: float = 0


@dataclass
class Attack:
    task: AttackTask
    mod: str
    rounds: int = 0
    passes: Counter[str] = field(default_factory=Counter)
    diverted: bool = False


class Attacks:
    def __init__(
        self, hp: PluginHandle, access: WorldAccess, controllers: Controllers, catalogue: Callable[[], Catalogue]
    ) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._access = access
        self._controllers = controllers
        self._catalogue = catalogue
        self._stacks: dict[str, list[list[Attack]]] = {}
        """For each group, a queue of attacks for each task that was set or pushed. The last comes first."""
        self._pylons: dict[str, tuple[str, ...]] = {}
        self._spent: dict[str, Counter[str]] = {}
        self._ready_at: dict[str, float] = {}
        self._weapons: Weapons = hp.use("weapons")
        hp.on("unit_destroyed", self._destroyed)
        hp.every(1, self._advance)

    def describe(self, weapon: str) -> Munition | None:
        """By its type name."""
        return munitions.munition(weapon)

    def load(self, type: str, kind: Kind, pylons: tuple[str, ...]) -> list[tuple[Munition, int]]:
        """What such a unit begins with. `pylons` are the `CLSID`s of its payload."""
        catalogue = self._catalogue()
        hung = munitions.on_pylons(catalogue.stores.get(each, each) for each in pylons)
        return list((munitions.built_in(type, catalogue.unit_type(type, kind)) + hung).items())

    def spent(self, unit: str) -> dict[str, int] | None:
        """How many of each weapon it has fired."""
        return dict(self._spent[unit]) if unit in self._spent else None

    def add(self, group: str, task: AttackTask, pylons: list[tuple[str, tuple[str, ...]]]) -> bool:
        """Queue an attack. False in a live game or a recording, whose units are not ours to fire."""
        if not self._access.knows_all_names:
            return False
        self._pylons |= {unit: stores for unit, stores in pylons if stores}
        stack = self._changing(group)
        if not stack:
            stack.append([])
        stack[-1] = [*stack[-1], Attack(task, self._hp.calling_mod() or self._hp.id)][-MOST_WAITING:]
        return True

    def push(self, group: str) -> None:
        """The attacks that are added next come before those that it has."""
        if group in self._stacks:
            stack = self._changing(group)
            stack[:] = [*stack, []][-MOST_WAITING:]

    def pop(self, group: str) -> None:
        """Drop the attacks of the last task."""
        if self._stacks.get(group):
            self._rejoin(group, self._changing(group).pop())

    def clear(self, group: str) -> None:
        """Drop them all."""
        while self._stacks.get(group):
            self.pop(group)

    def is_attacking(self, group: str) -> bool:
        """Whether it has an attack to finish."""
        return any(self._stacks.get(group, ()))

    def _changing(self, group: str) -> list[list[Attack]]:
        stack = self._stacks.setdefault(group, [])
        self._hp.if_start_fails(partial(self._stacks.__setitem__, group, deepcopy(stack)))
        return stack

    def _rejoin(self, group: str, ended: list[Attack]) -> None:
        if any(attack.diverted for attack in ended):
            self._controllers.resume(group)

    def _advance(self) -> None:
        for name, stack in list(self._stacks.items()):
            group, queue = self._controllers.group(name), next(filter(None, reversed(stack)), None)
            if not (group and queue and (group.active or any(map(self._world.is_waiting, group.units)))):
                del self._stacks[name]
            elif group.active and not self._controllers.is_off(name):
                with self._access.on_behalf_of(queue[0].mod):
                    if not self._press(name, self._world.read(group.units), queue[0]):
                        self._rejoin(name, [queue.pop(0)])
                        stack[:] = [each for each in stack if each or each is not queue]

    def _press(self, group: str, units: tuple[Unit, ...], attack: Attack) -> bool:
        """Fire what is ready and in range. False once the attack is over."""
        task = attack.task
        targets = sorted(self._world.read(task.targets), key=lambda each: each.name)
        if task.targets and not targets:
            return False
        distances: list[tuple[float, Position]] = []
        for index, unit in enumerate(units):
            target = targets[index % len(targets)] if targets else None
            aim = target.position if target else self._world.locate(Point(x=task.x, z=task.z))
            usable = self._usable(unit, target, task)
            if not usable or attack.passes[unit.name] >= (task.passes or math.inf):
                continue
            distance = math.hypot(aim.x - unit.position.x, aim.z - unit.position.z)
            weapon, left = max(usable, key=lambda each: each[0].range)
            distances.append((distance - weapon.range, aim))
            if distance <= weapon.range and (unit.in_air or unit.kind not in AIRCRAFT):
                self._fire(unit, weapon, left, target, attack)
        if not distances and not attack.rounds:
            self._hp.warn(f"the group '{group}' has no weapon for its {task.name} task. Check its payload and ammo.")
        if distances and max(distances, key=_first)[0] > 0 and all(unit.in_air for unit in units):
            self._controllers.divert(group, max(distances, key=_first)[1])
            attack.diverted = True
        return bool(distances) and attack.rounds < (task.rounds or math.inf)

    def _usable(self, unit: Unit, target: Unit | None, task: AttackTask) -> list[tuple[Munition, int]]:
        spent, flags = self._spent.get(unit.name, Counter()), int(task.weapon_flags)
        return [
            (weapon, count - spent[weapon.name])
            for weapon, count in self.load(unit.type, unit.kind, self._pylons.get(unit.name, ()))
            if count > spent[weapon.name]
            and (not flags or flags & _FLAGS[weapon.category])
            and (weapon.burst or (weapon.role in ("AAM", "SAM")) == bool(target and target.in_air))
        ]

    def _fire(self, unit: Unit, weapon: Munition, left: int, target: Unit | None, attack: Attack) -> None:
        task, now = attack.task, self._hp.now()
        if now < self._ready_at.get(unit.name, 0):
            return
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
        self._spent.setdefault(unit.name, Counter())[weapon.name] += used
        self._ready_at[unit.name] = now + RELOAD_SECONDS
        attack.rounds += used
        attack.passes[unit.name] += 1

    def _scattered(self, task: AttackTask) -> Point:
        away, angle = task.radius * math.sqrt(self._hp.random()), math.tau * self._hp.random()
        return Point(x=task.x + away * math.cos(angle), z=task.z + away * math.sin(angle))

    def _destroyed(self, event: UnitDestroyed) -> None:
        self._spent.pop(event.unit, None)
        self._ready_at.pop(event.unit, None)
        if not self._world.spawned_as(event.unit):
            self._pylons.pop(event.unit, None)


def _first(pair: tuple[float, Position]) -> float:
    return pair[0]
