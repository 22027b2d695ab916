"""Moves the listed units. A unit's place is a function of mission time alone, so every peer agrees on it."""

import bisect
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hardpoint_plugins.milestones.records import Entry, Pose
from hardpoint_plugins.world import Point, Position, Unit, Waypoint, World, WorldAccess

_AT_REST = Position(0.0, 0.0, 0.0)
FASTEST_ORDER = 1000.0


class _Keyframe(NamedTuple):
    at: float
    x: float
    y: float | None
    z: float
    heading: float
    turns: bool
    """Whether it turns gradually to this heading, rather than facing the way it goes."""


class Tracks:
    def __init__(self, world: World, access: WorldAccess, alone: bool) -> None:
        self._alone = alone
        self._on_behalf_of = access.on_behalf_of
        self._mod_of: dict[str, str] = {}
        """Whose table has each unit's poses."""
        self._running = True
        self._there_at_start = set(world.names())
        self._times: list[float] = []
        self.largest_jump = 0.0
        self._world = world
        self._poses: dict[str, list[tuple[float, Pose]]] = {}
        self._starts: dict[str, _Keyframe] = {}
        self._keys: dict[str, list[_Keyframe]] = {}
        self._steer_at: dict[str, float] = {}
        """The mission time at which each unit that is still on its track next needs steering."""

    @property
    def has_poses(self) -> bool:
        return bool(self._poses)

    def start_again(self, time: float) -> None:
        self._starts.clear()
        for name in self._poses:
            self.take_up(name, time)

    def lay(self, entries: Sequence[tuple[float, Entry]], mod_of: Callable[[Entry], str], time: float) -> None:
        before, self._poses, self._times = self._poses, {}, [at for at, _ in entries]
        for at, entry in entries:
            for name, pose in entry.units.items():
                self._poses.setdefault(name, []).append((at, pose))
                self._mod_of[name] = mod_of(entry)
        for name in before.keys() - self._poses.keys():
            self._starts.pop(name, None)
            with self._on_behalf_of(self._mod_of.pop(name)):
                if self._steer_at.pop(name, None) is not None:
                    self._world.route(name, ())
        for name, poses in self._poses.items():
            if poses != before.get(name):
                self.take_up(name, time)

    def take_up(self, name: str, time: float) -> None:
        """A unit has appeared, or its poses have changed."""
        if name in self._poses and (unit := self._world.unit(name)):
            self._keys[name] = self._plan(unit, time)
            self._steer_at[name] = -math.inf

    def update(self, time: float, jumped: bool, running: bool) -> None:
        paused_or_resumed, self._running = running != self._running, running
        for name, due in list(self._steer_at.items()):
            if jumped or paused_or_resumed or time + 1e-9 >= due:
                self._steer(name, time, jumped)

    def _steer(self, name: str, time: float, jumped: bool) -> None:
        unit = self._world.unit(name)
        if unit is None:
            del self._steer_at[name]
            return
        keys = self._keys[name]
        index = bisect.bisect_right(keys, time + 1e-9, key=lambda key: key.at)
        if self._world.is_mirrored(name):
            self._send(unit, keys[min(index, len(keys) - 1) :], time)
            return
        if index in (0, len(keys)):
            rest = keys[-1 if index else 0]
            place, velocity, heading = Point(x=rest.x, y=rest.y, z=rest.z), _AT_REST, rest.heading
            self._steer_at[name] = rest.at
            if index:
                del self._steer_at[name]
        else:
            place, velocity, heading = self._between(keys[index - 1], keys[index], time)
            self._steer_at[name] = time if heading != keys[index].heading else keys[index].at
        self._world.steer(name, place, velocity if self._running else _AT_REST, heading)
        if jumped:
            self.largest_jump = max(self.largest_jump, self._world.locate(place).distance_to(unit.position))

    def _send(self, unit: Unit, keys: list[_Keyframe], time: float) -> None:
        """A game cannot put a unit somewhere, so it gets a route to its next pose, at the speed that is on time."""
        del self._steer_at[unit.name]
        if keys[0].at > time and len(keys) > 1:  # then again, so that delays do not add up
            self._steer_at[unit.name] = keys[0].at
        goal = keys[0]
        metres = math.hypot(goal.x - unit.position.x, goal.z - unit.position.z)
        speed = min(metres / (goal.at - time), FASTEST_ORDER) if goal.at > time else None
        with self._on_behalf_of(self._mod_of[unit.name]):
            self._world.route(unit.name, (Waypoint(x=goal.x, y=goal.y, z=goal.z, speed=speed),) if metres >= 1 else ())

    def _between(self, a: _Keyframe, b: _Keyframe, time: float) -> tuple[Point, Position, float]:
        seconds = max(b.at - a.at, 1e-9)
        share = max(0.0, (time - a.at) / seconds)
        y, climb = None, 0.0
        if a.y is not None or b.y is not None:
            low, high = (self._world.height(key.x, key.z) if key.y is None else key.y for key in (a, b))
            y, climb = low + (high - low) * share, (high - low) / seconds
        turn = (b.heading - a.heading + 180) % 360 - 180
        heading = (a.heading + turn * share) % 360 if turn and (b.turns or share < 1e-9) else b.heading
        place = Point(x=a.x + (b.x - a.x) * share, y=y, z=a.z + (b.z - a.z) * share)
        return place, Position((b.x - a.x) / seconds, climb, (b.z - a.z) / seconds), heading

    def _start(self, unit: Unit, time: float) -> _Keyframe:
        """A lone host goes on from where the unit is. Peers go by what all of them know, whenever they joined."""
        position, heading, spec = unit.position, unit.heading, self._world.spawned_as(unit.name)
        if spec and not self._alone and not self._world.is_mirrored(unit.name):
            position, heading = self._world.locate(spec.position), spec.heading % 360
            if spec.above_ground and spec.position.y is not None:
                position = Position(position.x, position.y + self._world.height(position.x, position.z), position.z)
            earlier = [at for at in self._times if at < self._poses[unit.name][0][0]]
            time = 0.0 if unit.name in self._there_at_start else max([spec.start_time, *earlier])
        flying = position.y > self._world.height(position.x, position.z) + 1
        return _Keyframe(time, position.x, position.y if flying else None, position.z, heading, False)

    def _plan(self, unit: Unit, time: float) -> list[_Keyframe]:
        keys = [self._starts.setdefault(unit.name, self._start(unit, time))]
        for at, pose in self._poses[unit.name]:
            last = keys[-1]
            y = last.y if pose.y is None and unit.kind in ("plane", "helicopter") else pose.y
            course = math.degrees(math.atan2(pose.z - last.z, pose.x - last.x))
            facing = last.heading if (pose.x, pose.z) == (last.x, last.z) else course
            heading = (facing if pose.heading is None else pose.heading) % 360
            keys.append(_Keyframe(at, pose.x, y, pose.z, heading, pose.heading is not None))
        return keys[1:] if keys[1].at <= keys[0].at else keys
