"""Whether a recorded aircraft flies. The ground's height is seldom known, so it is told by how the aircraft moves."""

import math
from collections import deque
from collections.abc import Callable, Mapping

from hardpoint_plugins.tacview.track import AT_REST, FASTEST, Track
from hardpoint_plugins.world import Position, Tell, facts

Ground = Callable[[float, float], float]
"""Its height at x and z, which is 0 where there is no terrain."""

STEP_SECONDS = 1.0
"""Over less, rounded times and altitudes would hide a slope."""
HIGHEST_AIRFIELD, TERRAIN_ERROR, ON_WHEELS = 4500, 100, 3
DECK_METRES, HIGHEST_DECK, FASTEST_ON_DECK, HEAVE_METRES = 250, 60, 40, 3
RUNWAY_SLOPE, TAXIWAY_SLOPE, BUMP_METRES, LIFT_METRES = 0.02, 0.2, 0.15, 2
TAXIING_SPEED, BRAKED_SPEED = 15, 50
BRAKING = 1.4
"""Metres a second, each second. Drag alone takes less than that from a slow plane in level flight."""
LEVEL_SECONDS = 3
# By kind, in metres a second.
_FOUND_FLYING = {"plane": 20, "helicopter": 5}
_FASTEST_ROLL = {"plane": 110, "helicopter": 25}
_FASTEST_TOUCH = {"plane": 100, "helicopter": 3}
_STOPPED = {"plane": TAXIING_SPEED, "helicopter": 0.5}


class Flight:
    def __init__(self, name: str, kind: str, track: Track, ground: Ground, ships: Mapping[str, Track]) -> None:
        self._name, self._kind, self._track, self._ground, self._ships = name, kind, track, ground, ships
        self.in_air: bool | None = None
        self._is_sure = self._is_stated = False
        self._time, self._position, self._speed = track.time, track.position, 0.0
        self._deck: str | None = None
        self._floor = self._turn = track.position.y
        """How high it could have rolled, and the altitude at which it last rose or sank by a metre."""
        self._came_down = kind == "plane"
        self._level: deque[tuple[float, float]] = deque()
        """The start and the speed of each of the last steps, while it has kept level."""

    def follow(self, on_ground: str | None, tell: Tell) -> None:
        """After its track has moved. `on_ground` is what the recording states."""
        time, position = self._track.time, self._track.position
        if on_ground in ("0", "1"):
            self._is_stated = True
            self._become(on_ground == "0", self.in_air is None, tell)
        elif self.in_air is None:  # its speed is not known yet
            self._become(self._is_high(position), True, tell)
        elif time - self._time >= STEP_SECONDS or (
            not self._is_sure and time > self._time and position != self._position
        ):
            self._step(time, position, tell)

    def wait(self, now: float, tell: Tell) -> None:
        """A recording lists only what moves, so silence from a slow aircraft means that it stands still."""
        is_silent = now - self._track.time > self._track.coast and now - self._time >= STEP_SECONDS
        if self.in_air and is_silent and self._is_sure and not self._is_stated and self._speed < TAXIING_SPEED:
            self._step(now, self._track.position, tell)

    def _step(self, time: float, at: Position, tell: Tell) -> None:
        began, before, seconds = self._time, self._position, time - self._time
        north, rise, east = at.x - before.x, at.y - before.y, at.z - before.z
        carried = self._find_deck(time, at) if math.hypot(north, east) < FASTEST_ON_DECK * seconds else AT_REST
        run = math.hypot(north - carried.x * seconds, east - carried.z * seconds)
        self._time, self._position, self._speed = time, at, run / seconds
        if self._speed > FASTEST[self._kind]:  # it was put elsewhere, or the map was fitted anew
            self._is_sure = False
            return
        heave = HEAVE_METRES if self._deck else 0
        self._note_level(began, rise, abs(rise) <= RUNWAY_SLOPE * run + BUMP_METRES + heave / 6)
        slope = TAXIWAY_SLOPE if self._speed < TAXIING_SPEED else RUNWAY_SLOPE
        self._floor = at.y if self.in_air else min(at.y, self._floor + slope * run)
        if self._is_high(at):
            in_air = True
        elif not self._is_sure:
            in_air = math.hypot(run, rise) / seconds > _FOUND_FLYING[self._kind] and not self._touches(at)
        elif self.in_air:
            in_air = not (self._came_down and (self._touches(at) or self._has_stopped_flying()))
        else:
            in_air = at.y - self._floor > LIFT_METRES + heave or self._speed > _FASTEST_ROLL[self._kind]
            self._came_down &= not in_air
        self._become(in_air, not self._is_sure, tell)
        self._is_sure = True

    def _find_deck(self, time: float, at: Position) -> Position:
        """Gives the deck's velocity."""
        ships = self._ships.items() if at.y < HIGHEST_DECK else ()
        gap, name = min(((track.at(time).distance_to(at), name) for name, track in ships), default=(math.inf, ""))
        self._deck = name if gap < DECK_METRES else None
        return self._ships[name].velocity if self._deck else AT_REST

    def _note_level(self, began: float, rise: float, is_level: bool) -> None:
        level, altitude = self._level, self._position.y
        if is_level:
            self._turn += rise
            level.append((began, self._speed))
            while len(level) > 1 and self._time - level[1][0] > LEVEL_SECONDS:
                level.popleft()
        else:
            level.clear()
            if abs(altitude - self._turn) > 1:
                self._came_down, self._turn = altitude < self._turn, altitude

    def _has_stopped_flying(self) -> bool:
        level = self._level
        if not level or self._time - level[0][0] < LEVEL_SECONDS:
            return False
        if max(speed for _, speed in level) < _STOPPED[self._kind] + bool(self._deck):
            return True
        (began, faster), (ended, slower) = level[0], level[-1]
        return self._kind == "plane" and slower < BRAKED_SPEED and faster - slower > BRAKING * (ended - began)

    def _touches(self, at: Position) -> bool:
        return self._speed < _FASTEST_TOUCH[self._kind] and abs(at.y - self._ground(at.x, at.z)) <= ON_WHEELS

    def _is_high(self, at: Position) -> bool:
        ground = self._ground(at.x, at.z)
        return at.y > (ground + TERRAIN_ERROR if ground else HIGHEST_AIRFIELD)

    def _become(self, in_air: bool, found: bool, tell: Tell) -> None:
        if in_air != self.in_air:
            self.in_air = in_air
            tell((facts.TookOff if in_air else facts.Landed)(self._name, self._deck, found))
            self._deck = None if in_air else self._deck
