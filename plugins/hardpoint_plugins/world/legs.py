"""The private service behind `hardpoint_lua/world/front.lua`, which keeps a copy of the units that a mod reads.

A unit's leg is all that it takes to work the unit out at any time until it next changes. Nothing is kept here for
any one mod: each says how far into the list of changes it has read.
"""

from collections import deque
from itertools import islice

from hardpoint import Record
from hardpoint_plugins.world.body import AT_REST, Body
from hardpoint_plugins.world.population import Population
from hardpoint_plugins.world.records import UnitFilter
from hardpoint_plugins.world.service import matching

MOST_CHANGES = 50_000
NAMES_PER_LEG = 16
"""Sending this many names costs about as much as sending one leg again."""
STILL, STRAIGHT, OVER_FLAT_GROUND, OVER_RELIEF = range(4)

Leg = tuple[str | float | bool | tuple[str, ...], ...]


class News(Record, frozen=True):
    now: float
    changes: int
    turnover: int
    changed: tuple[str, ...] | None
    """The units that changed since the reader last asked; nothing if it had better drop all that it holds."""
    legs: tuple[Leg | None, ...]
    """For each unit that was wanted."""


class Legs:
    def __init__(self, population: Population) -> None:
        self._population = population
        self._changed: deque[str] = deque(maxlen=MOST_CHANGES)
        self._changes = 0
        self._watching = False

    def catch_up(self, changes_seen: int, legs_held: int, wanted: tuple[str, ...]) -> News:
        population, unseen = self._population, self._changes - changes_seen
        if not self._watching:
            self._watching = True
            population.change_watchers.append(self._note)
        worth_listing = unseen <= min(MOST_CHANGES, NAMES_PER_LEG * legs_held)
        changed = tuple(islice(reversed(self._changed), unseen)) if worth_listing else None
        legs = tuple([self._leg(body) if body else None for body in map(population.bodies.get, wanted)])
        return News(population.now, self._changes, population.turnover, changed, legs)

    def matching(self, filter: UnitFilter) -> tuple[str, ...]:
        """The names of what `world.units` gives for a filter that says nothing of place."""
        return tuple([body.name for body in matching(self._population.bodies.values(), filter)])

    def heights(self, names: tuple[str, ...]) -> tuple[float, ...]:
        """Where these live units are now, above sea level."""
        bodies, now = self._population.bodies, self._population.now
        return tuple([bodies[name].position(now).y for name in names])

    def _note(self, body: Body) -> None:
        self._changed.append(body.name)
        self._changes += 1

    def _leg(self, body: Body) -> Leg:
        origin, velocity = body.origin, body.velocity
        over_ground = OVER_FLAT_GROUND if self._population.terrain.grid is None else OVER_RELIEF
        motion = STILL if velocity is AT_REST else over_ground if body.grounded else STRAIGHT
        return (
            body.name, motion, body.departed, origin.x, origin.y, origin.z, velocity.x, velocity.y, velocity.z,
            body.side, body.kind, body.type, body.attributes, body.heading, body.player is not None and body.player,
            body.group, body.spec.detection_range, body.life, body.in_air, body.emitting,
        )  # fmt: skip
