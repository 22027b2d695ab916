"""Finds the units that enter and leave zones, without testing every unit on every tick.

Each unit has a clear circle about it, which no zone's edge crosses. It is tested again only when it may have left
that circle. A zone that follows a unit has no fixed edge, so the units near it are tested on each tick.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from hardpoint import PluginHandle
from hardpoint_plugins.arrays import np
from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.events import ZoneEntered, ZoneLeft
from hardpoint_plugins.world.geometry import covers, is_polygon, metres_outside, reach
from hardpoint_plugins.world.population import Population
from hardpoint_plugins.world.records import Position, Zone

MOST_PAIRS_AT_ONCE = 200_000
Crossing = tuple[int, bool, str, Body]
"""In the order of telling: the unit's serial, whether it entered, and the zone."""


class _Circle(NamedTuple):
    x: float
    z: float
    radius: float


class Crossings:
    """It starts from where the units are now, and tells of none of that."""

    def __init__(
        self, hp: PluginHandle, population: Population, zones: Mapping[str, Zone], as_now: Callable[[Zone], Zone]
    ) -> None:
        self._hp = hp
        self._population = population
        self._zones = zones
        self._as_now = as_now
        self._members: dict[str, set[Body]] = {}
        self._within: dict[Body, set[str]] = {}
        self._circles: dict[Body, _Circle] = {}
        self._due: dict[Body, float] = {}
        self._schedule: list[tuple[float, int, Body]] = []
        self._changed: dict[Body, None] = {}
        self._zones_changed = True
        population.watchers.append(self._note)
        for name in zones:
            self.zone_changed(name)

    def close(self) -> None:
        self._population.watchers.remove(self._note)

    def zone_changed(self, name: str) -> None:
        """Those that are in a new zone are simply there, so that a reload tells of nobody again."""
        self._zones_changed = True
        if name not in self._zones:
            for body in self._members.pop(name):
                self._within[body].remove(name)
        elif name not in self._members:
            self._members[name] = self._units_in(self._as_now(self._zones[name]))
            for body in self._members[name]:
                self._within.setdefault(body, set()).add(name)

    def lose(self, body: Body, player: str | None) -> None:
        for name in sorted(self._forget(body)):
            self._hp.emit(ZoneLeft(name, body.name, body.side, player))

    def look(self) -> None:
        if self._zones_changed:
            self._sort_zones()
        now, schedule, due = self._population.now, self._schedule, self._due
        stirring = bool(self._changed) or self._population.anything_moves
        while schedule and schedule[0][0] < now:
            time, _, body = heapq.heappop(schedule)
            if due.get(body) == time:
                self._changed[body] = None
        crossings = self._of_fixed_zones() if self._changed else []
        for zone in self._following if stirring else ():
            members, inside = self._members[zone.name], self._units_in(self._as_now(zone))
            crossings += [(body.serial, body in inside, zone.name, body) for body in members ^ inside]
        for _, entered, name, body in sorted(crossings):
            self._tell(body, name, entered)

    def _note(self, body: Body) -> None:
        self._changed[body] = None

    def _sort_zones(self) -> None:
        self._following = [zone for zone in self._zones.values() if zone.follows]
        self._fixed = fixed = [zone for zone in self._zones.values() if not zone.follows]
        self._fixed_names = {zone.name for zone in fixed}
        self._x, self._z, self._reach = np.array([(z.x, z.z, reach(z)) for z in fixed]).reshape(-1, 3).T
        self._circles.clear()
        self._changed |= dict.fromkeys(self._population.bodies.values())
        self._zones_changed = False

    def _of_fixed_zones(self) -> list[Crossing]:
        changed, self._changed, now = self._changed, {}, self._population.now
        unsure: list[tuple[Body, float, float]] = []
        for body in changed:
            if self._population.bodies.get(body.name) is not body:
                self._forget(body)
                continue
            x, z = _on_map(body, now)
            circle = self._circles.get(body)
            # Near its circle's edge it would soon be due again, so it gets a new one now.
            if circle and (gone := math.hypot(x - circle.x, z - circle.z)) < circle.radius / 2:
                self._look_again(body, circle.radius - gone)
            elif self._fixed:
                unsure.append((body, x, z))
        size = MOST_PAIRS_AT_ONCE // (len(self._fixed) + 1) + 1
        return [each for start in range(0, len(unsure), size) for each in self._test(unsure[start : start + size])]

    def _test(self, units: list[tuple[Body, float, float]]) -> Iterable[Crossing]:
        places = np.array([unit[1:] for unit in units])
        north, east = places[:, :1] - self._x, places[:, 1:] - self._z
        outside = np.sqrt(north * north + east * east) - self._reach
        inside: dict[int, set[str]] = {}
        # A polygon's own edge matters only once a unit is about as near as its corners.
        for row, column in np.argwhere(outside <= 0).tolist():
            zone = self._fixed[column]
            if is_polygon(zone) or not zone.radius:
                outside[row, column] = metres_outside(zone, *units[row][1:])
            if outside[row, column] <= 0:
                inside.setdefault(row, set()).add(zone.name)
        for row, ((body, x, z), clear) in enumerate(zip(units, np.abs(outside).min(axis=1).tolist(), strict=True)):
            self._circles[body] = _Circle(x, z, clear)
            self._look_again(body, clear)
            if row in inside or self._within.get(body):
                zones = inside.get(row, set())
                for name in zones ^ (self._within.get(body, set()) & self._fixed_names):
                    yield body.serial, name in zones, name, body

    def _look_again(self, body: Body, clear: float) -> None:
        speed = math.hypot(body.velocity.x, body.velocity.z)
        if not speed:
            self._due.pop(body, None)
            return
        # A hair early, so that a unit which reaches an edge exactly on a tick is seen on that tick.
        self._due[body] = due = max(self._population.now, self._population.now + clear / speed - 1e-6)
        heapq.heappush(self._schedule, (due, body.serial, body))
        if len(self._schedule) > 2 * len(self._due) + 100:
            self._schedule[:] = sorted((due, body.serial, body) for body, due in self._due.items())

    def _units_in(self, zone: Zone) -> set[Body]:
        near, now = self._population.around(Position(zone.x, 0, zone.z), reach(zone)), self._population.now
        return {body for body in near if covers(zone, *_on_map(body, now))}

    def _tell(self, body: Body, zone: str, entered: bool) -> None:
        self._members[zone] ^= {body}
        self._within.setdefault(body, set()).symmetric_difference_update({zone})
        self._hp.emit((ZoneEntered if entered else ZoneLeft)(zone, body.name, body.side, body.player))

    def _forget(self, body: Body) -> set[str]:
        self._circles.pop(body, None)
        self._due.pop(body, None)
        zones = self._within.pop(body, set())
        for name in zones:
            self._members[name].remove(body)
        return zones


def _on_map(body: Body, now: float) -> tuple[float, float]:
    elapsed = now - body.departed
    return body.origin.x + body.velocity.x * elapsed, body.origin.z + body.velocity.z * elapsed
