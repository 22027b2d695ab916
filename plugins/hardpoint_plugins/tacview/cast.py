"""Casts a reader's objects as the world's units."""

import itertools
import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from hardpoint_plugins.tacview.acmi.reader import AcmiObject, Reader, U
from hardpoint_plugins.tacview.chart import ChartMaker, is_placed
from hardpoint_plugins.tacview.tags import read_tags
from hardpoint_plugins.world import Mirror, Point, Position, Scenario, Side, UnitSpec

VELOCITY_SECONDS = 0.5
"""Times are often rounded to 0.01 s, so a velocity from two frames in a row would be noisy."""
FASTEST = {"plane": 2000, "helicopter": 300, "vehicle": 150, "ship": 150, "static": 150}
"""Metres a second. More is a jump."""
LEAST_COAST, MOST_COAST = 2.0, 30.0
_SIDES: dict[str, Side] = {"red": "red", "blue": "blue"}
_IDENTITY = attrgetter("name", "side", "kind", "type")
_AT_REST = Position(0.0, 0.0, 0.0)


@dataclass
class _Role:
    spec: UnitSpec
    pilot: str
    heading: float
    track: deque[tuple[float, Position]] = field(default_factory=lambda: deque(maxlen=64))


class Cast:
    def __init__(self, radars: Mapping[str, float]) -> None:
        self._radars = radars
        self._roles: dict[str, _Role] = {}
        """By the object's id."""
        self._names: set[str] = set()
        self._charts = ChartMaker()

    def scenario(self, reader: Reader) -> Scenario:
        """The units that have been read so far."""
        self._fit_chart(reader)
        for thing, position, heading in self._placed(reader):
            if spec := self._describe(thing, position, heading):
                self._enter(thing, spec)
        return Scenario(tuple(role.spec for role in self._roles.values()), (), self._charts.chart.projection)

    def show(self, reader: Reader, mirror: Mirror, offset: float) -> None:
        """Take the reader's changes. `offset` turns its times into the host's."""
        if self._fit_chart(reader):
            mirror.projection = self._charts.chart.projection
        for thing in reader.changed:
            if thing.removed or thing.destroyed:
                self._leave(thing.id, mirror, thing.destroyed)
        for thing, position, heading in self._placed(reader):
            if thing.described:
                thing.described = False
                self._recast(thing, self._describe(thing, position, heading), mirror)
            if role := self._roles.get(thing.id):
                _move(role, thing.moved_at, position, heading, mirror, offset)
        reader.changed.clear()

    def keep_only(self, reader: Reader, mirror: Mirror) -> None:
        """For a new reader of the same game."""
        for id in self._roles.keys() - reader.objects.keys():
            self._leave(id, mirror, destroyed=False)
        for role in self._roles.values():
            role.track.clear()

    def _placed(self, reader: Reader) -> Iterator[tuple[AcmiObject, Position, float | None]]:
        for thing in reader.changed:
            matters = thing.id in self._roles or thing.described
            if matters and is_placed(thing.transform) and not (thing.removed or thing.destroyed):  # noqa: SIM102
                if place := self._charts.chart.read(thing.transform, reader.reference):
                    yield thing, *place

    def _fit_chart(self, reader: Reader) -> bool:
        if not self._charts.learn((thing.transform for thing in reader.changed), reader.reference):
            return False
        for id, role in self._roles.items():
            if (thing := reader.objects.get(id)) and thing.transform[U] is None:
                reader.changed[thing] = None
                role.track.clear()
        return True

    def _describe(self, thing: AcmiObject, position: Position, heading: float | None) -> UnitSpec | None:
        said = thing.properties
        tags = read_tags(said.get("Type", ""), said.get("Name", ""))
        if tags is None:
            return None
        (kind, attributes), type = tags, said.get("Name") or tags[0]
        name = self._name(thing, type)
        return UnitSpec(
            name, _SIDES.get(said.get("Color", "").strip().lower(), "neutral"), kind,
            Point(x=position.x, y=position.y, z=position.z), type, attributes,
            player=name if kind in ("plane", "helicopter") else None, heading=heading or 0,
            group=said.get("Group") or None, detection_range=self._radars.get(type, _range(said.get("RadarRange"))),
        )  # fmt: skip

    def _name(self, thing: AcmiObject, type: str) -> str:
        pilot, role = _pilot(thing), self._roles.get(thing.id)
        if role and role.pilot == pilot:
            return role.spec.name
        numbered = f"{(pilot or type)[:160]} #{thing.id}"
        choices = itertools.chain((pilot, numbered), (f"{numbered}.{number}" for number in itertools.count(2)))
        return next(name for name in choices if name and name not in self._names)

    def _recast(self, thing: AcmiObject, spec: UnitSpec | None, mirror: Mirror) -> None:
        role = self._roles.get(thing.id)
        if role and spec and _IDENTITY(spec) == _IDENTITY(role.spec):
            return
        self._leave(thing.id, mirror, destroyed=False)
        if spec:
            self._enter(thing, spec)
            mirror.add(spec)

    def _enter(self, thing: AcmiObject, spec: UnitSpec) -> None:
        self._roles[thing.id] = _Role(spec, _pilot(thing), spec.heading)
        self._names.add(spec.name)

    def _leave(self, id: str, mirror: Mirror, destroyed: bool) -> None:
        if role := self._roles.pop(id, None):
            self._names.discard(role.spec.name)
            mirror.remove(role.spec.name, "destroyed" if destroyed else "removed")


def _move(role: _Role, time: float, position: Position, heading: float | None, mirror: Mirror, offset: float) -> None:
    track, velocity, coast = role.track, _AT_REST, LEAST_COAST
    while track and track[-1][0] >= time:
        track.pop()
    while len(track) > 1 and time - track[1][0] >= VELOCITY_SECONDS:
        track.popleft()
    if track and position != track[-1][1]:
        seconds, before = time - track[0][0], track[0][1]
        if position.distance_to(before) <= FASTEST[role.spec.kind] * seconds:
            velocity = Position(
                (position.x - before.x) / seconds, (position.y - before.y) / seconds, (position.z - before.z) / seconds
            )
            coast = min(max(LEAST_COAST, 2 * seconds), MOST_COAST)
    track.append((time, position))
    if heading is None and (velocity.x or velocity.z):
        heading = math.degrees(math.atan2(velocity.z, velocity.x))
    role.heading = role.heading if heading is None else heading
    mirror.move(role.spec.name, position, velocity, role.heading, time + offset, coast)


def _pilot(thing: AcmiObject) -> str:
    return thing.properties.get("Pilot") or thing.properties.get("CallSign", "")


def _range(text: str | None) -> float:
    try:
        return metres if 0 <= (metres := float(text or 0)) <= 1e7 else 0
    except ValueError:
        return 0
