"""Flies each weapon straight at its aim, at a steady speed, and sets it off on arrival."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass
from functools import partial

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.designations import Designations
from hardpoint_plugins.world import NO_PLAYER, Blame, Point, Position, Unit, World, WorldAccess, facts, orders

MOST_IN_FLIGHT = 100
"""For each mod."""
LONGEST_FLIGHT = 600
"""Seconds, after which a weapon is gone without exploding."""
LAUNCH_METRES = 2.0
"""Above the ground at least, so that one fired from the ground does not begin in it."""
Aim = str | int | Position
"""A unit's name, a laser code or a place."""


@dataclass
class Flight:
    mod: str
    blame: Blame
    aim: Aim
    speed: float
    power: float
    position: Position
    velocity: Position
    ends: float


class Flights:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self._hp = hp
        self._tell, self._give = access.tell, access.give
        self._world: World = hp.use("world")
        self._designations: Designations = hp.use("designations")
        self._flying: dict[int, Flight] = {}
        self._counts: Counter[str] = Counter()
        self._keys = itertools.count()

    def launch(self, mod: str, shooter: Unit | Position, weapon: str, aim: Aim, speed: float, power: float) -> None:
        if self._counts[mod] >= MOST_IN_FLIGHT:
            raise HardpointError(f"a mod may have {MOST_IN_FLIGHT} weapons in flight; wait until one has come down.")
        if isinstance(shooter, Unit):
            blame, at, heading = (
                Blame(shooter.name, weapon, shooter.player or NO_PLAYER, shooter.side),
                shooter.position,
                math.radians(shooter.heading),
            )
        else:
            blame, at, heading = Blame(weapon=weapon), shooter, 0.0
        start = Position(at.x, max(at.y, self._world.height(at.x, at.z) + LAUNCH_METRES), at.z)
        ahead = Position(speed * math.cos(heading), 0, speed * math.sin(heading))
        flight = Flight(mod, blame, aim, speed, power, start, ahead, self._hp.now() + LONGEST_FLIGHT)
        self._turn(flight)
        self._flying[key := next(self._keys)] = flight
        self._counts[mod] += 1
        self._hp.if_start_fails(partial(self._forget, key))
        target = aim if isinstance(aim, str) else self._lased_unit(flight)
        self._tell(facts.Fired(key, weapon, blame.by, start, flight.velocity, target))

    def advance(self, dt: float) -> None:
        if self._flying:
            for key, flight in list(self._flying.items()):
                self._fly(key, flight, dt)

    def clear(self) -> None:
        for key in list(self._flying):
            self._end(key)

    def _fly(self, key: int, flight: Flight, dt: float) -> None:
        goal, here = self._turn(flight), flight.position
        if goal and here.distance_to(goal) <= flight.speed * dt:
            self._end(key, goal)
            return
        going = flight.velocity
        flight.position = there = Position(here.x + going.x * dt, here.y + going.y * dt, here.z + going.z * dt)
        # A guided weapon is taken to fly over whatever lies between it and its aim.
        if not goal and (impact := self._impact(here, there)):
            self._end(key, impact)
        elif self._hp.now() >= flight.ends:
            self._end(key)
        else:
            self._tell(facts.WeaponMoved(key, there, going))

    def _turn(self, flight: Flight) -> Position | None:
        """Point it at its aim, and give that; or leave it as it is, if the aim is lost."""
        goal, here = self._goal(flight), flight.position
        if goal and (distance := here.distance_to(goal)):
            scale = flight.speed / distance
            flight.velocity = Position((goal.x - here.x) * scale, (goal.y - here.y) * scale, (goal.z - here.z) * scale)
        return goal

    def _goal(self, flight: Flight) -> Position | None:
        if isinstance(flight.aim, Position):
            return flight.aim
        if isinstance(flight.aim, str):
            unit = self._world.unit(flight.aim)
            return unit.position if unit else None
        spot = self._designations.nearest(flight.aim, _point(flight.position))
        return spot.position if spot else None

    def _lased_unit(self, flight: Flight) -> str | None:
        spot = self._designations.nearest(flight.aim, _point(flight.position)) if isinstance(flight.aim, int) else None
        return spot.target if spot else None

    def _impact(self, start: Position, end: Position) -> Position | None:
        below = self._world.height(end.x, end.z) - end.y
        if below < 0:
            return None
        above = max(0.0, start.y - self._world.height(start.x, start.z))
        share = above / (above + below) if above else 0.0
        return self._world.locate(Point(x=start.x + (end.x - start.x) * share, z=start.z + (end.z - start.z) * share))

    def _end(self, key: int, explosion: Position | None = None) -> None:
        flight = self._forget(key)
        self._tell(facts.WeaponGone(key))
        if explosion:
            self._give(orders.Explode(explosion, flight.power, flight.blame), flight.mod)

    def _forget(self, key: int) -> Flight:
        flight = self._flying.pop(key)
        self._counts[flight.mod] -= 1
        return flight


def _point(position: Position) -> Point:
    return Point(x=position.x, y=position.y, z=position.z)
