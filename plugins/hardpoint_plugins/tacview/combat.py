"""A recording's shots and kills. DCS names neither shooter nor killer, so they are guessed from what is near."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from hardpoint_plugins.tacview.acmi.reader import AcmiObject
from hardpoint_plugins.tacview.flight import TakeOffsAndLandings
from hardpoint_plugins.tacview.identity import Identifier
from hardpoint_plugins.tacview.notes import Notes
from hardpoint_plugins.tacview.settings import TacviewSettings
from hardpoint_plugins.tacview.track import Track
from hardpoint_plugins.world import Fate, Position, Tell, UnitSpec, facts

DYING_SECONDS = 10
"""How long after a weapon has ended beside it a unit may go, and be that weapon's kill."""
COLLISION_METRES, COLLISION_SPEED = 50, 20
"""Aircraft that go at once have collided if they were this near, and closed this fast. A formation does not close."""


class RecordedShot(NamedTuple):
    weapon: str
    by: str | None
    track: Track


@dataclass
class Imported:
    """An object that is a unit."""

    spec: UnitSpec
    pilot: str
    heading: float
    track: Track
    flight: TakeOffsAndLandings | None = None
    struck: tuple[float, RecordedShot] | None = None
    """When a weapon last ended beside it."""


class Combat:
    def __init__(self, settings: TacviewSettings, identifier: Identifier, notes: Notes) -> None:
        self._settings = settings
        self._identifier = identifier
        self._notes = notes
        self.shots: dict[str, RecordedShot] = {}
        """By the object's id."""

    def launch(self, thing: AcmiObject, position: Position, units: dict[str, Imported], ours: bool, tell: Tell) -> None:
        said, corrected = thing.properties, self._identifier.correction(thing)
        weapon = corrected.weapon or said.get("Name") or "weapon"
        parent, target = thing.reference("Parent"), units.get(thing.reference("LockedTarget"))
        shooter, track = units.get(parent), Track("weapon", thing.moved_at, position)
        if corrected.by is not None:
            by = corrected.by or None
        elif shooter or ours:
            by = shooter.spec.name if shooter else None
        elif parent in self.shots:
            by = self.shots[parent].by
        else:
            shooter = self._nearest_shooter(thing, position, units.values())
            by = shooter.spec.name if shooter else None
            guess = f"is taken to be fired by {by}, the nearest" if by else "has no shooter within launch_radius"
            self._notes.say(f"{weapon} #{thing.id} {guess}. tacview.corrections can name another.")
        if shooter:
            track.velocity = shooter.track.velocity
        self.shots[thing.id] = RecordedShot(weapon, by, track)
        tell(facts.Fired(thing.id, weapon, by, position, track.velocity, target.spec.name if target else None))

    def move(self, thing: AcmiObject, position: Position, tell: Tell) -> None:
        track = self.shots[thing.id].track
        track.add(thing.moved_at, position)
        tell(facts.WeaponMoved(thing.id, position, track.velocity))

    def end(self, id: str, time: float, units: Iterable[Imported], tell: Tell) -> None:
        """`units` are those that it may have struck."""
        shot = self.shots.pop(id)
        for unit in units:
            if self._is_beside(shot, unit, time):
                unit.struck = time, shot
        tell(facts.WeaponGone(id))

    def fate(
        self, thing: AcmiObject, unit: Imported, departed: Iterable[Imported], time: float, ours: bool
    ) -> facts.Gone:
        """`departed` are all that go in this frame."""
        name, said, corrected = unit.spec.name, thing.properties, self._identifier.correction(thing)
        stated: Fate | None = "destroyed" if thing.destroyed else "removed" if thing.left or ours else None
        fate = corrected.fate or stated or ("destroyed" if corrected.by else None)
        if fate not in (None, "destroyed"):
            return facts.Gone(name, "removed")
        shot = None if ours else self._killer(unit, time)
        by, weapon = (shot.by, shot.weapon) if shot else (said.get("KilledBy"), said.get("KilledWith"))
        other = None if ours or shot else _collided_with(unit, departed, time)
        if other:
            by, weapon = other.spec.name, "collision"
        if other and corrected.by is None:
            self._notes.say(
                f"{name} went as it met {by}, so they are taken to collide. tacview.corrections can change that."
            )
        elif shot and corrected.by is None:
            guess = f"went beside {weapon}, so it is taken to be destroyed by {by or 'an unknown shooter'}"
            self._notes.say(f"{name} {guess}. tacview.corrections can change that.")
        elif not (shot or other or fate):
            guess = "went with no event and no weapon beside it, so it is taken to be removed"
            self._notes.say(f"{name} {guess}. tacview.corrections can give it another fate.")
            return facts.Gone(name, "removed")
        by = by if corrected.by is None else corrected.by
        return facts.Gone(name, "destroyed", by or None, corrected.weapon or weapon or None)

    def _nearest_shooter(self, thing: AcmiObject, position: Position, units: Iterable[Imported]) -> Imported | None:
        def gap(unit: Imported) -> float:
            return unit.track.at(thing.moved_at).distance_to(position)

        side = self._identifier.side(thing)
        nearest = min((unit for unit in units if side in ("neutral", unit.spec.side)), key=gap, default=None)
        return nearest if nearest and gap(nearest) < self._settings.launch_radius else None

    def _killer(self, unit: Imported, time: float) -> RecordedShot | None:
        if unit.struck and time - unit.struck[0] <= DYING_SECONDS:
            return unit.struck[1]
        return next((shot for shot in self.shots.values() if self._is_beside(shot, unit, time)), None)

    def _is_beside(self, shot: RecordedShot, unit: Imported, time: float) -> bool:
        """A weapon is often removed some frames after its last sample, so both moments are tried."""
        return shot.by != unit.spec.name and any(
            shot.track.at(moment).distance_to(unit.track.at(moment)) < self._settings.kill_radius
            for moment in (time, shot.track.time)
        )


def _collided_with(unit: Imported, departed: Iterable[Imported], time: float) -> Imported | None:
    if unit.flight and unit.flight.in_air:
        here, going = unit.track.at(time), unit.track.velocity
        for other in departed:
            closes = other.flight and other.flight.in_air and other.track.velocity.distance_to(going) > COLLISION_SPEED
            if closes and other.track.at(time).distance_to(here) < COLLISION_METRES:
                return other
    return None
