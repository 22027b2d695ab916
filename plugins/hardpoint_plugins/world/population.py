"""The live units: which square of the map each is in, and when each next needs attention."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterable
from math import floor

from hardpoint_plugins.world.body import AT_REST, Body
from hardpoint_plugins.world.records import Position, UnitSpec
from hardpoint_plugins.world.rollback import Rollback
from hardpoint_plugins.world.terrain import Terrain

SQUARE_METRES = 1000.0
DECK_HEIGHT, DECK_RADIUS, DECK_SPEED = 22, 170, 30
_ROUNDING = 1e-9
Square = tuple[int, int]


class Population:
    def __init__(self, terrain: Terrain, rollback: Rollback) -> None:
        self.terrain = terrain
        self.now = 0.0
        self.bodies: dict[str, Body] = {}
        self.watchers: list[Callable[[Body], None]] = []
        """Each is told of a unit that has appeared, gone, or may be on another course."""
        self.turnover = 0
        """Goes up whenever the list of live units may have changed."""
        self.status_changes = 0
        """Goes up with each `changed_status`, and whenever the units that are yet to come may have changed."""
        self.course_changes = 0
        """Goes up with each `changed_course`, and each waypoint that a unit reaches."""
        self.changed_flight: dict[Body, None] = {}
        """Simulated aircraft that have left or reached the ground, for the simulation to tell of."""
        self._keep = rollback.keep
        self._serials = itertools.count()
        self._riders: dict[str, dict[str, Body]] = {}
        """By the name of the unit that carries them."""
        self._squares: dict[Square, dict[str, Body]] = {}
        self._square_of: dict[str, Square] = {}
        self._due: dict[str, float] = {}
        """When each moving unit reaches its waypoint or leaves its square. For a game's it may be sooner."""
        self._schedule: list[tuple[float, int, str]] = []

    def change_terrain(self, terrain: Terrain) -> None:
        self.terrain, height = terrain, terrain.height
        for body in self.bodies.values():
            body.height = height
            self._tell_watchers(body)

    def add(self, spec: UnitSpec) -> Body:
        self._keep(self.bodies)
        self.bodies[spec.name] = body = Body(spec, next(self._serials), self.terrain.height, self.now)
        self.turnover += 1
        self._board(body)
        self.changed_course(body)
        body.in_air = body.aloft
        return body

    def remove(self, body: Body) -> None:
        self._keep(self.bodies)
        self.step_off(body)
        del self.bodies[body.name]
        self.turnover += 1
        self._due.pop(body.name, None)
        self._leave_square(body.name)
        for rider in self._riders.get(body.name, {}).values():
            self._keep(rider)
            rider.origin, rider.velocity = rider.position(self.now), AT_REST
            self.changed_course(rider)
        self._tell_watchers(body)

    def step_off(self, body: Body) -> None:
        """It is no longer carried."""
        if body.follows:
            self._keep(body)
            del self._riders[body.follows][body.name]
            if not self._riders[body.follows]:
                del self._riders[body.follows]
            body.follows = None

    def index_again(self) -> None:
        """After `bodies` and the units in it have been put back as they were."""
        indexed = [body for square in self._squares.values() for body in square.values()]
        self._squares, self._square_of, self._due, self._riders = {}, {}, {}, {}
        self._schedule.clear()
        self.turnover += 1
        for body in indexed:
            self._tell_watchers(body)
        for body in self.bodies.values():
            if body.follows:
                self._riders.setdefault(body.follows, {})[body.name] = body
            self._index(body)

    def changed_course(self, body: Body) -> None:
        self.course_changes += 1
        self._index(body)
        if body.name in self._riders:
            self._move_riders(body)

    def _move_riders(self, body: Body) -> None:
        # A rider carries nothing, so units cannot carry each other in a ring.
        if not body.spec.follows:
            for rider in self._riders[body.name].values():
                self._keep(rider)
                rider.ride(body, self.now)
                self._index(rider)

    def revision(self) -> int:
        return self.turnover + self.status_changes

    def changed_status(self, body: Body) -> None:
        """Its life, player, emission or being in the air."""
        self.status_changes += 1
        body.revision = next(self._serials)

    def advance(self, now: float) -> None:
        self.now, schedule = now, self._schedule
        while schedule and schedule[0][0] <= now + _ROUNDING:
            due, _, name = heapq.heappop(schedule)
            if self._due.get(name) == due:
                body = self.bodies[name]
                while body.arrives <= now + _ROUNDING:
                    body.arrive()
                    self.course_changes += 1
                if body.lifts_off <= now + _ROUNDING:
                    body.aloft, body.lifts_off = True, math.inf
                self._index(body)
                if name in self._riders:
                    self._move_riders(body)

    @property
    def anything_moves(self) -> bool:
        return bool(self._due)

    def positions(self, bodies: list[Body]) -> list[Position]:
        now = self.now
        return [body.position(now) for body in bodies]

    def around(self, centre: Position, radius: float) -> Iterable[Body]:
        """The units within `radius` on the map, which needs no look at the ground."""
        if radius == math.inf:
            return self.bodies.values()
        now, x, z, hypot = self.now, centre.x, centre.z, math.hypot
        return [
            body
            for body in self._in_squares_near(centre, radius)
            if hypot(
                body.origin.x + body.velocity.x * (now - body.departed) - x,
                body.origin.z + body.velocity.z * (now - body.departed) - z,
            )
            <= radius
        ]

    def _board(self, body: Body) -> None:
        if body.follows:
            self._riders.setdefault(body.follows, {})[body.name] = body
            if (carrier := self.bodies.get(body.follows)) and not carrier.spec.follows:
                body.ride(carrier, self.now)

    def _tell_watchers(self, body: Body) -> None:
        for watcher in self.watchers:
            watcher(body)

    def _is_on_deck(self, body: Body) -> bool:
        """The ground under a carrier is the sea, so an aircraft on its deck would seem to fly."""
        at, going = body.origin, body.velocity
        if at.y > DECK_HEIGHT or going.y > 0 or math.hypot(going.x, going.z) > DECK_SPEED or body.from_game:
            return False
        return any("AircraftCarrier" in each.spec.attributes for each in self.around(at, DECK_RADIUS))

    def _index(self, body: Body) -> None:
        if body.aloft and self._is_on_deck(body):
            body.aloft = False
        for watcher in self.watchers:
            watcher(body)
        if body.aloft != body.in_air and not body.from_game:
            self.changed_flight[body] = None
        name, origin, velocity, elapsed = body.name, body.origin, body.velocity, self.now - body.departed
        north, east = velocity.x, velocity.z
        x, z = origin.x + north * elapsed, origin.z + east * elapsed
        square = row, column = floor(x / SQUARE_METRES), floor(z / SQUARE_METRES)
        if self._square_of.get(name) != square:
            self._leave_square(name)
            self._square_of[name] = square
            self._squares.setdefault(square, {})[name] = body
        if body.arrives == math.inf and velocity is AT_REST:
            self._due.pop(name, None)
            return
        # Every report of a move comes this way, and calls, even of `min` and `max`, cost more than the sums do.
        in_row = ((row + 1 if north > 0 else row) * SQUARE_METRES - x) / north if north else math.inf
        in_column = ((column + 1 if east > 0 else column) * SQUARE_METRES - z) / east if east else math.inf
        stays = in_column if in_column < in_row else in_row
        leaves = self.now + (2 * _ROUNDING if stays < 2 * _ROUNDING else stays)
        turns = body.lifts_off if body.lifts_off < body.arrives else body.arrives
        due = leaves if leaves < turns else turns
        if body.from_game and self.now + _ROUNDING < self._due.get(name, math.inf) < due:
            return  # being looked at early now and then costs less than a new entry for each report
        self._due[name] = due
        heapq.heappush(self._schedule, (due, body.serial, name))
        if len(self._schedule) > 2 * len(self._due) + 100:
            self._schedule[:] = [(due, self.bodies[name].serial, name) for name, due in self._due.items()]
            heapq.heapify(self._schedule)

    def _in_squares_near(self, centre: Position, radius: float) -> Iterable[Body]:
        if radius / SQUARE_METRES > math.sqrt(len(self.bodies)):
            return self.bodies.values()
        found: list[Body] = []
        for row in _squares_spanned(centre.x, radius):
            gap = max(0.0, abs((row + 0.5) * SQUARE_METRES - centre.x) - SQUARE_METRES / 2 - 1)
            for column in _squares_spanned(centre.z, math.sqrt(max(0.0, radius * radius - gap * gap))):
                if square := self._squares.get((row, column)):
                    found += square.values()
        return found

    def _leave_square(self, name: str) -> None:
        if square := self._square_of.pop(name, None):
            del self._squares[square][name]
            if not self._squares[square]:
                del self._squares[square]


def _squares_spanned(centre: float, radius: float) -> range:
    """With a metre to spare, for a unit that is just crossing an edge."""
    return range(int((centre - radius - 1) // SQUARE_METRES), int((centre + radius + 1) // SQUARE_METRES) + 1)
