"""One live unit, and how it moves.

A unit travels in straight legs, and its position is worked out when someone asks. So a frame costs nothing
for a moving unit, except when it reaches a waypoint.
"""

import math
from collections.abc import Callable

from hardpoint_plugins.world.records import Kind, Point, Position, Unit, UnitSpec, Waypoint

USUAL_ATTRIBUTES: dict[Kind, tuple[str, ...]] = {
    "plane": ("Planes",),
    "helicopter": ("Helicopters",),
    "vehicle": ("Vehicles",),
    "ship": ("Ships",),
    "static": (),
}
USUAL_SPEED: dict[Kind, float] = {"plane": 200, "helicopter": 50, "vehicle": 10, "ship": 10, "static": 0}
AT_REST = Position(0.0, 0.0, 0.0)
SHORTEST_LAP = 0.05
AIRCRAFT = ("plane", "helicopter")
CLEAR_OF_GROUND = 1.0


class Body:
    # Past 30 attributes, CPython gives each object a dictionary of its own, which is large and slow to read.
    __slots__ = (
        "_destination",
        "_lap_began",
        "_loop",
        "_route",
        "_speed",
        "aloft",
        "arrives",
        "attributes",
        "departed",
        "emitting",
        "flight_is_reported",
        "follows",
        "from_game",
        "grounded",
        "group",
        "heading",
        "height",
        "in_air",
        "kind",
        "life",
        "lifts_off",
        "name",
        "origin",
        "player",
        "player_from_game",
        "revision",
        "serial",
        "side",
        "spec",
        "type",
        "velocity",
        "was_reported",
        "waypoints_reached",
    )  # fmt: skip

    def __init__(self, spec: UnitSpec, serial: int, height: Callable[[float, float], float], now: float) -> None:
        self.spec = spec
        self.serial = serial
        self.name, self.side, self.kind = spec.name, spec.side, spec.kind
        self.type = spec.type or spec.kind
        self.group = spec.group or spec.name
        # As in DCS, soldiers are ground units but not vehicles.
        usual = () if "Infantry" in spec.attributes else USUAL_ATTRIBUTES[spec.kind]
        self.attributes = tuple(dict.fromkeys((*spec.attributes, *usual)))
        self.revision = serial
        """No other unit, and no other status of this one, has had this number."""
        self.player: str | None = None
        self.life, self.emitting = 1.0, True
        self.from_game = self.player_from_game = False
        """Whether a recording or a live game controls it, and its player."""
        self.flight_is_reported = self.was_reported = False
        self.follows = spec.follows
        self.lifts_off = math.inf
        self.aloft = False
        """Whether its course has it off the ground. `in_air` follows, when a fact says so."""
        self.heading = spec.heading % 360
        self.height = height
        self._route, self._loop, self.waypoints_reached = spec.route, spec.loop, 0
        self._speed = USUAL_SPEED[spec.kind]
        self._lap_began = now
        self._destination = AT_REST
        self.place(spec.position, now, spec.above_ground)
        self.in_air = self.aloft

    @property
    def route(self) -> tuple[Waypoint, ...]:
        return self._route

    def position(self, now: float) -> Position:
        origin, velocity = self.origin, self.velocity
        if velocity is AT_REST:
            return origin
        elapsed = now - self.departed
        x, z = origin.x + velocity.x * elapsed, origin.z + velocity.z * elapsed
        return Position(x, self.height(x, z) if self.grounded else origin.y + velocity.y * elapsed, z)

    def unit(self, now: float) -> Unit:
        return self.unit_at(self.position(now))

    def unit_at(self, position: Position) -> Unit:
        return Unit(
            self.name, self.side, self.kind, self.type, self.attributes, position, self.velocity,
            self.heading, self.player, self.group, self.spec.detection_range, self.life, self.in_air, self.emitting,
        )  # fmt: skip

    def place(self, point: Point, now: float, above_ground: bool = False) -> None:
        """Put it somewhere else, from where it heads for the same waypoint."""
        self.grounded = point.y is None
        self.origin = self._resolve(point.x, point.y, point.z, above_ground)
        self._depart(now)

    def follow(self, route: tuple[Waypoint, ...], loop: bool, now: float) -> None:
        self.origin = self.position(now)
        self._route, self._loop, self.waypoints_reached, self._lap_began = route, loop, 0, now
        self._depart(now)

    def drift(self, point: Point, velocity: Position, heading: float, now: float) -> None:
        self._route = ()
        self.place(point, now)
        self.velocity, self.heading = AT_REST if velocity == AT_REST else velocity, heading % 360
        if self.kind in AIRCRAFT and not (self.aloft or self.grounded) and velocity.y > 0:
            self.lifts_off = now + CLEAR_OF_GROUND / velocity.y

    def ride(self, carrier: "Body", now: float) -> None:
        at, offset = carrier.position(now), self.spec.offset
        north, east = turned(offset.x, offset.z, carrier.heading)
        self.origin, self.velocity = Position(at.x + north, at.y + (offset.y or 0), at.z + east), carrier.velocity
        self.departed, self.arrives, self.lifts_off = now, math.inf, math.inf
        self.heading = (self.spec.heading + carrier.heading - carrier.spec.heading) % 360
        self.grounded, self.aloft = carrier.grounded and not offset.y, False

    def coast(self, position: Position, velocity: Position, heading: float, at: float, seconds: float) -> None:
        """Fly on from `position`, and after `seconds` be back there at rest."""
        self._route, self.grounded, self.heading = (), False, heading % 360
        self.origin = self._destination = position
        self.departed, self.lifts_off = at, math.inf
        self.velocity, self.arrives = (AT_REST, math.inf) if velocity == AT_REST else (velocity, at + seconds)

    def arrive(self) -> None:
        self.origin = self._destination
        if self._route:  # and not the end of coasting
            self.waypoints_reached += 1
        # A lap that takes no time would never end.
        if self._loop and self.waypoints_reached == len(self._route) and self.arrives - self._lap_began >= SHORTEST_LAP:
            self.waypoints_reached, self._lap_began = 0, self.arrives
        self._depart(self.arrives)

    def skip(self, seconds: float, now: float) -> None:
        """Be where that much more time on its route would have it."""
        self._shift(-seconds)
        laps = 0
        while self.arrives <= now:
            began = self._lap_began
            self.arrive()
            if self._lap_began != began and (laps := laps + 1) == 2:  # every later lap is like the second
                lap = self._lap_began - began
                self._shift((now - self._lap_began) // lap * lap)

    def _shift(self, seconds: float) -> None:
        self.departed += seconds
        self.arrives += seconds
        self.lifts_off += seconds
        self._lap_began += seconds

    def _depart(self, now: float) -> None:
        self.departed, self.arrives, self.velocity = now, math.inf, AT_REST
        if self.kind in AIRCRAFT:
            self.aloft, self.lifts_off = self.above_ground(self.origin) > CLEAR_OF_GROUND, math.inf
        if self.waypoints_reached >= len(self._route):
            return
        waypoint, origin = self._route[self.waypoints_reached], self.origin
        self._speed = self._speed if waypoint.speed is None else waypoint.speed
        if self._speed == 0:
            return
        flying = self.kind in AIRCRAFT and not self.grounded
        self.grounded = waypoint.y is None and not flying
        y = origin.y if waypoint.y is None and flying else waypoint.y
        above_ground = waypoint.above_ground and waypoint.y is not None
        self._destination = end = self._resolve(waypoint.x, y, waypoint.z, above_ground)
        dx, dy, dz = end.x - origin.x, 0.0 if self.grounded else end.y - origin.y, end.z - origin.z
        seconds = math.hypot(dx, dy, dz) / self._speed
        self.arrives = now + seconds
        if seconds > 0:
            self.velocity = Position(dx / seconds, dy / seconds, dz / seconds)
        if dx or dz:
            self.heading = math.degrees(math.atan2(dz, dx)) % 360
        if self.kind in AIRCRAFT and not self.aloft and (climb := self.above_ground(end)) > CLEAR_OF_GROUND:
            self.lifts_off = now + seconds * CLEAR_OF_GROUND / climb

    def above_ground(self, position: Position) -> float:
        return position.y - self.height(position.x, position.z)

    def _resolve(self, x: float, y: float | None, z: float, above_ground: bool) -> Position:
        if y is None or above_ground:
            y = self.height(x, z) + (y or 0.0)
        return Position(x, y, z)


def turned(ahead: float, right: float, heading: float) -> tuple[float, float]:
    """An offset from something on that heading, as metres north and east."""
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    return ahead * cos - right * sin, ahead * sin + right * cos
