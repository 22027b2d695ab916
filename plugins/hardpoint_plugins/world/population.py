"""The live units, and the schedule of their arrivals."""

import heapq
import itertools
import math

from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.records import Position, UnitSpec
from hardpoint_plugins.world.terrain import Terrain

_ROUNDING = 1e-9


class Population:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.now = 0.0
        self.bodies: dict[str, Body] = {}
        self._serials = itertools.count()
        self._arrivals: list[tuple[float, int, str]] = []

    def add(self, spec: UnitSpec) -> Body:
        self.bodies[spec.name] = body = Body(spec, next(self._serials), self.terrain, self.now)
        self.changed_course(body)
        return body

    def remove(self, body: Body) -> None:
        del self.bodies[body.name]

    def changed_course(self, body: Body) -> None:
        if body.arrives == math.inf:
            return
        heapq.heappush(self._arrivals, (body.arrives, body.serial, body.name))
        if len(self._arrivals) > 2 * len(self.bodies) + 100:
            moving = (each for each in self.bodies.values() if each.arrives < math.inf)
            self._arrivals[:] = sorted((each.arrives, each.serial, each.name) for each in moving)

    def advance(self, now: float) -> None:
        self.now, arrivals = now, self._arrivals
        while arrivals and arrivals[0][0] <= now + _ROUNDING:
            due, _, name = heapq.heappop(arrivals)
            body = self.bodies.get(name)
            if body and body.arrives == due:
                body.arrive()
                self.changed_course(body)

    def within(self, centre: Position, radius: float) -> list[Body]:
        """Nearest first."""
        found = [(body.position(self.now).distance_to(centre), body.name) for body in self.bodies.values()]
        return [self.bodies[name] for distance, name in sorted(found) if distance <= radius]
