"""Whether a recorded aircraft flies. The ground's height is seldom known, so it is told by how the aircraft moves."""

import math
from collections.abc import Callable, Mapping

from hardpoint_plugins.tacview.acmi.reader import AcmiObject
from hardpoint_plugins.tacview.track import AT_REST, FASTEST, Track
from hardpoint_plugins.world import Position, Tell, facts

Ground = Callable[[float, float], float]
"""Its height at x and z, which is 0 where there is no terrain."""

STEP_SECONDS = 1.0
"""Over less, rounded times and altitudes would hide a slope."""
HIGHEST_AIRFIELD, TERRAIN_ERROR, ON_WHEELS = 4500, 100, 3
DECK_METRES, DECK_ABEAM, HIGHEST_DECK, FASTEST_ON_DECK = 250, 60, 40, 40
RUNWAY_SLOPE, TAXIWAY_SLOPE, TAXIING_SPEED = 0.02, 0.2, 15
LIFT_METRES, DRIFT_SPEED = 10, 0.1
"""More than a noisy altitude, a rounded one or a heaving deck can account for."""
LEVEL_METRES, SETTLING_METRES, LEVEL_SECONDS, LONGEST_HOVER = 2, 0.25, 5, 60
FASTEST_FLARE, BRAKED_SPEED, BRAKED_BY, BRAKING = 85, 40, 20, 1.4
"""Metres a second, and for the last, each second. Drag alone takes less from a slow plane in level flight."""
SLOWEST_JET = 60
# By kind, in metres a second.
_FOUND_FLYING = {"plane": 20, "helicopter": 5}
_FASTEST_ROLL = {"plane": 110, "helicopter": 25}
_FASTEST_TOUCH = {"plane": 100, "helicopter": 3}
_TOO_SLOW_TO_FLY = {"plane": 10, "helicopter": 0.5}


class TakeOffsAndLandings:
    def __init__(self, name: str, kind: str, track: Track, ground: Ground, ships: Mapping[str, Track]) -> None:
        self._name, self._kind, self._track, self._ground, self._ships = name, kind, track, ground, ships
        self.in_air: bool | None = None
        self._is_sure = False
        self._stated: str | None = None
        """Its last `OnGround`."""
        self._time, self._position, self._speed = track.time, track.position, 0.0
        self._deck: str | None = None
        self._runway = self._turn = track.position.y
        """How high it would be on wheels, and its altitude without the smallest changes."""
        self._came_down = False
        self._level_since, self._level = track.time, track.position.y
        """Since when it has been too slow to fly, and at what altitude."""
        self._flare = track.time, track.position.y, math.inf
        """When it levelled off, how high it would be on a runway, and its speed then if that ended a descent."""
        self._first_seen: tuple[float, float] | None = None
        """The time and the speed, for one that seemed to fly but has yet to do what it could not do on wheels."""

    def follow(self, thing: AcmiObject, ours: bool, tell: Tell) -> None:
        """After its track has moved."""
        time, position = self._track.time, self._track.position
        stated, took_off, thing.took_off = thing.properties.get("OnGround"), thing.took_off, None
        if took_off is not None:
            if not self._is_sure:
                self._become(not took_off, True, tell)
            self._become(took_off, False, tell)
            self._time, self._position, self._is_sure, self._first_seen = time, position, True, None
        elif stated in ("0", "1"):
            if stated != self._stated:  # ours state each event too, so any other change only mends a first guess
                self._become(stated == "0", ours or self.in_air is None, tell)
            self._stated, self._is_sure = stated, True
        elif self.in_air is None:  # its speed is not known yet
            self._become(self._is_high(position), True, tell)
        elif position == self._position and self._speed > TAXIING_SPEED:
            pass  # nothing stops dead, so it is paused or its news is late
        elif time - self._time >= STEP_SECONDS or (
            not self._is_sure and time > self._time and position != self._position
        ):
            self._step(time, position, tell)

    def wait(self, now: float, tell: Tell) -> None:
        """A recording lists only what moves, so silence from a slow aircraft means that it stands still."""
        is_silent = now - self._track.time > self._track.coast and now - self._time >= STEP_SECONDS
        if self.in_air and is_silent and self._is_sure and not self._stated and self._speed < TAXIING_SPEED:
            self._step(now, self._track.position, tell)

    def _step(self, time: float, at: Position, tell: Tell) -> None:
        before, seconds = self._position, time - self._time
        north, rise, east = at.x - before.x, at.y - before.y, at.z - before.z
        carried = self._find_deck(time, at) if math.hypot(north, east) < FASTEST_ON_DECK * seconds else AT_REST
        run = math.hypot(north - carried.x * seconds, east - carried.z * seconds)
        speed = max(self._speed, run / seconds)  # one slow step may be only a gap in the news
        self._time, self._position, self._speed = time, at, run / seconds
        if self._speed > FASTEST[self._kind]:  # it was put elsewhere, or the map was fitted anew
            self._is_sure = False
            return
        self._note_altitude(seconds, speed)
        must_fly = abs(at.y - self._runway) > LIFT_METRES or self._speed > _FASTEST_ROLL[self._kind]
        if must_fly:
            self._first_seen = None
        if self._is_high(at):
            self._become(True, not self._is_sure, tell)
        elif not self._is_sure:
            self._become(
                math.hypot(run, rise) / seconds > _FOUND_FLYING[self._kind] and not self._touches(), True, tell
            )
            self._runway = at.y
            self._first_seen = (time, self._speed) if self.in_air else None
        elif not self.in_air:
            self._become(must_fly, False, tell)
        elif (self._came_down and self._touches()) or self._has_braked(speed):
            self._become(False, False, tell)
        elif self._has_stopped() or self._is_on_its_roll():
            self._become(False, self._first_seen is not None, tell)
        self._is_sure = True

    def _find_deck(self, time: float, at: Position) -> Position:
        """Gives the deck's velocity."""
        ships = self._ships.items() if at.y < HIGHEST_DECK else ()
        gap, name = min(((_gap_to_deck(track, time, at), name) for name, track in ships), default=(math.inf, ""))
        self._deck = name if gap < DECK_METRES else None
        return self._ships[name].velocity if self._deck else AT_REST

    def _note_altitude(self, seconds: float, speed: float) -> None:
        altitude = self._position.y
        slope = TAXIWAY_SLOPE if self._kind == "plane" and self._speed < TAXIING_SPEED else RUNWAY_SLOPE
        self._runway = _nearest(altitude, self._runway, (slope * self._speed + DRIFT_SPEED) * seconds)
        if (turn := _nearest(self._turn, altitude, SETTLING_METRES)) != self._turn:
            self._came_down, self._turn = turn < self._turn, turn
        if speed > _TOO_SLOW_TO_FLY[self._kind] + bool(self._deck) or abs(altitude - self._level) > LEVEL_METRES:
            self._level_since, self._level = self._time, altitude
        since, level, faster = self._flare
        level = _nearest(altitude, level, RUNWAY_SLOPE * speed * seconds)
        if abs(altitude - level) > LEVEL_METRES:
            since, level, faster = self._time, altitude, speed if altitude < level else math.inf
        self._flare = since, level, faster

    def _has_braked(self, speed: float) -> bool:
        since, _, faster = self._flare
        is_slow = self._kind == "plane" and faster < FASTEST_FLARE and speed < BRAKED_SPEED
        return is_slow and faster - speed > max(BRAKED_BY, BRAKING * (self._time - since))

    def _has_stopped(self) -> bool:
        may_hover = self._kind == "helicopter" and not self._came_down
        return self._time - self._level_since >= (LONGEST_HOVER if may_hover else LEVEL_SECONDS)

    def _is_on_its_roll(self) -> bool:
        """A plane that flies so slowly cannot gain speed so fast, which is by over 1 m/s each second."""
        time, speed = self._first_seen or (0, math.inf)
        return self._kind == "plane" and speed < SLOWEST_JET and self._speed - speed > 5 + self._time - time

    def _touches(self) -> bool:
        at = self._position
        return self._speed < _FASTEST_TOUCH[self._kind] and abs(at.y - self._ground(at.x, at.z)) <= ON_WHEELS

    def _is_high(self, at: Position) -> bool:
        ground = self._ground(at.x, at.z)
        return at.y > (ground + TERRAIN_ERROR if ground else HIGHEST_AIRFIELD)

    def _become(self, in_air: bool, found: bool, tell: Tell) -> None:
        if in_air != self.in_air:
            tell((facts.TookOff if in_air else facts.Landed)(self._name, self._deck, found))
            self.in_air, self._came_down, self._first_seen = in_air, False, None
            self._level_since, self._runway = self._track.time, self._track.position.y
            self._flare = self._track.time, self._runway, math.inf
            self._deck = None if in_air else self._deck


def _nearest(wanted: float, start: float, reach: float) -> float:
    return max(start - reach, min(wanted, start + reach))


def _gap_to_deck(ship: Track, time: float, at: Position) -> float:
    """A deck is long and narrow, and lies along the ship's course."""
    centre, going = ship.at(time), ship.velocity
    across = abs((at.x - centre.x) * going.z - (at.z - centre.z) * going.x)
    return math.inf if across > DECK_ABEAM * math.hypot(going.x, going.z) else centre.distance_to(at)
