"""Turns a reader's objects into facts about units and weapons."""

import itertools
import math
from collections.abc import Iterator
from operator import attrgetter

from hardpoint_plugins.tacview.acmi.reader import AcmiObject, AcmiReader, U
from hardpoint_plugins.tacview.bullseyes import RecordedBullseyes
from hardpoint_plugins.tacview.combat import Combat, Imported
from hardpoint_plugins.tacview.flight import STEP_SECONDS, Ground, TakeOffsAndLandings
from hardpoint_plugins.tacview.identity import Identifier, pilot_of
from hardpoint_plugins.tacview.notes import Notes
from hardpoint_plugins.tacview.projection import ProjectionFitter, is_placed
from hardpoint_plugins.tacview.settings import TacviewSettings
from hardpoint_plugins.tacview.track import Track
from hardpoint_plugins.world import Kind, Point, Position, Scenario, Tell, UnitSpec, facts

_IDENTITY = attrgetter("name", "side", "kind", "type")
_MOST_STRETCH = 1.01

TELLS = (
    "unit_spawned", "unit_destroyed", "weapon_fired", "unit_took_off", "unit_landed", "group_destroyed",
    "zone_entered", "zone_left", "player_joined", "player_left", "player_connected", "player_disconnected",
)  # fmt: skip


class Importer:
    def __init__(self, settings: TacviewSettings, notes: Notes, ground: Ground) -> None:
        self._radars = settings.radars
        self._notes = notes
        self._identifier = Identifier(settings.corrections, notes)
        self._ground = ground
        self._fitter = ProjectionFitter()
        self._combat = Combat(settings, self._identifier, notes)
        self._units: dict[str, Imported] = {}
        """By the object's id."""
        self._names: set[str] = set()
        self._ships: dict[str, Track] = {}
        """By name."""
        self._waited_at = -math.inf
        self._ours = False
        self._bullseyes = RecordedBullseyes()

    def scenario(self, reader: AcmiReader) -> Scenario:
        """The units that have been read so far."""
        self._fit_projection(reader)
        for thing, position, heading in self._placed(reader):
            self._bullseyes.notice(thing)
            role, attributes = self._identifier.role(thing, position, reader.ours)
            if role != "weapon" and role != "ignored" and not thing.gone:
                self._enter(thing, self._describe(thing, role, attributes, position, heading), position)
        self._bullseyes.place(reader, self._fitter.projection)
        units = tuple(unit.spec for unit in self._units.values())
        return Scenario(units, (), self._fitter.projection.text, bullseyes=self._bullseyes.found)

    def show(self, reader: AcmiReader, tell: Tell, offset: float) -> None:
        """Take the reader's changes. `offset` turns its times into the host's."""
        self._ours = reader.ours
        if self._fit_projection(reader):
            tell(facts.Mapped(self._fitter.projection.text))
        # Moves come first, since shooters and killers are judged by where things are.
        described = []
        for thing, position, heading in self._placed(reader):
            if unit := self._units.get(thing.id):
                self._move(unit, thing, position, heading, tell, offset)
            elif thing.id in self._combat.shots:
                self._combat.move(thing, position, tell)
            if thing.id in self._identifier.watched:
                self._identifier.watch(thing, position)
            if thing.described and not thing.gone:
                thing.described = False
                described.append((thing, position, heading))
        departed = self._show_departures(reader, tell)
        launched = []
        for thing, position, heading in described:
            self._bullseyes.notice(thing)
            role, attributes = self._identifier.role(thing, position, reader.ours)
            if role != "weapon" and role != "ignored":
                spec = self._describe(thing, role, attributes, position, heading)
                if unit := self._redescribe(thing, spec, position, tell):
                    self._move(unit, thing, position, heading, tell, offset)
                continue
            self._remove(thing.id, tell)
            if role == "weapon" and thing.id not in self._combat.shots:
                launched.append((thing, position))
        shooters = self._units | departed if launched else {}
        for thing, position in launched:
            self._combat.launch(thing, position, shooters, reader.ours, tell)
        if self._bullseyes.place(reader, self._fitter.projection):
            tell(facts.Bullseyes(self._bullseyes.found))
        self._note_the_unread(reader)
        reader.changed.clear()

    def wait(self, now: float, tell: Tell) -> None:
        """For what follows from time alone. `now` is on the recording's clock."""
        if abs(now - self._waited_at) >= STEP_SECONDS:
            self._waited_at = now
            for unit in self._units.values():
                if unit.flight:
                    unit.flight.wait(now, tell)

    def keep_only(self, reader: AcmiReader, tell: Tell) -> None:
        """For a new reader of the same game."""
        for id in [id for id in self._units if id not in reader.objects]:
            self._remove(id, tell)
        for id in [id for id in self._combat.shots if id not in reader.objects]:
            self._combat.end(id, reader.time, (), tell)
        self._identifier.watched.clear()
        for unit in self._units.values():
            unit.track.samples.clear()

    def warn_of_unused_corrections(self) -> None:
        for key in self._identifier.unused_corrections:
            self._notes.warn_once(
                f"correction {key}",
                f"'{key}' in tacview.corrections matched no object. Use an id (as #a01), a Pilot, a Name or a Type.",
            )

    def _show_departures(self, reader: AcmiReader, tell: Tell) -> dict[str, Imported]:
        gone = [thing for thing in reader.changed if thing.gone]
        for thing in gone:
            self._identifier.watched.pop(thing.id, None)
            if thing.id in self._combat.shots:
                self._combat.end(thing.id, reader.time, () if reader.ours or thing.left else self._units.values(), tell)
            elif thing.described and thing.id not in self._units:
                lack = "went in the frame that they came in" if is_placed(thing.transform) else "never had a position"
                self._notes.once(lack, f"objects that {lack}, as #{thing.id}, are left out.")
        departed = {thing: unit for thing in gone if (unit := self._forget(thing.id))}
        for thing, unit in departed.items():
            tell(self._combat.fate(thing, unit, departed.values(), reader.time, reader.ours))
        return {thing.id: unit for thing, unit in departed.items()}

    def _note_the_unread(self, reader: AcmiReader) -> None:
        if reader.decimal_commas:
            self._notes.warn_once(",", "its numbers have decimal commas, which are read as decimal points.")
        if reader.newly_unread:
            self._notes.say(f"these are not read: {', '.join(reader.newly_unread)}.")
            reader.newly_unread.clear()

    def _placed(self, reader: AcmiReader) -> Iterator[tuple[AcmiObject, Position, float | None]]:
        units, shots, watched = self._units, self._combat.shots, self._identifier.watched
        for thing in reader.changed:
            if not (thing.id in units or thing.described or thing.id in shots or thing.id in watched):
                continue
            if thing.described and not is_placed(thing.transform):  # any other has been placed before
                self._notes.once("unplaced", f"objects with no position, as #{thing.id}, wait until they have one.")
            elif place := self._fitter.projection.read(thing.transform, reader.reference):
                yield thing, *place
            else:
                self._notes.warn_once("off the map", f"positions far off the map, as #{thing.id}'s, are left out.")

    def _fit_projection(self, reader: AcmiReader) -> bool:
        if not self._fitter.learn((thing.transform for thing in reader.changed), reader.reference):
            return False
        units = [(id, unit.track) for id, unit in self._units.items()]
        shots = [(id, shot.track) for id, shot in self._combat.shots.items()]
        for id, track in (*units, *shots, *self._identifier.watched.items()):
            if (thing := reader.objects.get(id)) and thing.transform[U] is None:
                reader.changed[thing] = None
                track.samples.clear()
        return True

    def _describe(
        self, thing: AcmiObject, kind: Kind, attributes: tuple[str, ...], position: Position, heading: float | None
    ) -> UnitSpec:
        said, type = thing.properties, thing.properties.get("Name") or kind
        name, player = self._name(thing, type), self._identifier.correction(thing).player
        if player is None and not (player := said.get("Player")) and kind in ("plane", "helicopter"):
            player = name
            self._notes.once("players", "aircraft count as players of their own name. tacview.corrections can say who.")
        return UnitSpec(
            name, self._identifier.side(thing), kind, Point(x=position.x, y=position.y, z=position.z), type, attributes,
            player=player or None, heading=heading or 0, group=said.get("Group") or None,
            detection_range=self._radars.get(type, _range(said.get("RadarRange"))),
        )  # fmt: skip

    def _name(self, thing: AcmiObject, type: str) -> str:
        pilot, unit = pilot_of(thing), self._units.get(thing.id)
        if unit and unit.pilot == pilot:
            return unit.spec.name
        numbered = f"{(pilot or type)[:160]} #{thing.id}"
        choices = itertools.chain((pilot, numbered), (f"{numbered}.{number}" for number in itertools.count(2)))
        return next(name for name in choices if name and name not in self._names)

    def _redescribe(self, thing: AcmiObject, spec: UnitSpec, position: Position, tell: Tell) -> Imported | None:
        """Gives the unit, if it is a new one."""
        unit = self._units.get(thing.id)
        if unit and _IDENTITY(spec) == _IDENTITY(unit.spec):
            if spec.player != unit.spec.player:
                unit.spec = spec
                tell(facts.Seated(spec.name, spec.player))
            return None
        self._remove(thing.id, tell)
        tell(facts.Appeared(spec))
        return self._enter(thing, spec, position)

    def _enter(self, thing: AcmiObject, spec: UnitSpec, position: Position) -> Imported:
        unit = Imported(spec, pilot_of(thing), spec.heading, Track(spec.kind, thing.moved_at, position))
        self._units[thing.id] = unit
        self._names.add(spec.name)
        if spec.kind == "ship":
            self._ships[spec.name] = unit.track
        elif spec.kind in ("plane", "helicopter"):
            unit.flight = TakeOffsAndLandings(spec.name, spec.kind, unit.track, self._ground, self._ships)
        return unit

    def _forget(self, id: str) -> Imported | None:
        if unit := self._units.pop(id, None):
            self._names.discard(unit.spec.name)
            self._ships.pop(unit.spec.name, None)
        return unit

    def _remove(self, id: str, tell: Tell) -> None:
        if unit := self._forget(id):
            tell(facts.Gone(unit.spec.name, "removed"))

    def _move(
        self, unit: Imported, thing: AcmiObject, position: Position, heading: float | None, tell: Tell, offset: float
    ) -> None:
        track, stretch = unit.track, self._fitter.projection.stretch(position)
        if stretch > _MOST_STRETCH:
            self._notes.warn_once(
                "stretch",
                f"it has no map, and {unit.spec.name} is {math.hypot(position.x, position.z) / 1000:,.0f} km from its "
                f"first object. That far out, speeds and distances are stretched by up to {stretch - 1:.0%}.",
            )
        track.add(thing.moved_at, position, stretch)
        velocity = track.velocity
        if heading is None and (velocity.x or velocity.z):
            heading = math.degrees(math.atan2(velocity.z, velocity.x))
        unit.heading = unit.heading if heading is None else heading
        tell(facts.Moved(unit.spec.name, position, velocity, unit.heading, thing.moved_at + offset, track.coast))
        if unit.flight:
            unit.flight.follow(thing, self._ours, tell)


def _range(text: str | None) -> float:
    try:
        return metres if 0 <= (metres := float(text or 0)) <= 1e7 else 0
    except ValueError:
        return 0
