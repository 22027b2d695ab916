"""How units, weapons, deaths and lasers look in ACMI."""

import math
from collections.abc import Callable, Hashable

from hardpoint_plugins.designations import Designation
from hardpoint_plugins.picture import Contact
from hardpoint_plugins.tacview.acmi.writer import AcmiWriter
from hardpoint_plugins.tacview.projection import Projection
from hardpoint_plugins.tacview.settings import Origin
from hardpoint_plugins.tacview.tags import write_tags
from hardpoint_plugins.world import Position, Side, Unit, Weapon

# The coalitions are as DCS writes them, since that is what radar clients expect.
_SIDES: dict[Side, dict[str, str]] = {
    "blue": {"Color": "Blue", "Coalition": "Enemies"},
    "red": {"Color": "Red", "Coalition": "Allies"},
    "neutral": {"Color": "Grey", "Coalition": "Neutrals"},
}


class Exporter(AcmiWriter):
    def __init__(self, title: str, origin: Origin, projection: Callable[[], str | None]) -> None:
        super().__init__(title)
        self._world_projection = projection
        self._projection = Projection.about(origin.longitude, origin.latitude)

    def begin(self, time: float) -> None:
        """A live game's map is known only once it is linked."""
        self.time = time
        if (projection := self._world_projection()) and projection != self._projection.text:
            self._projection = Projection(projection)

    def unit(self, unit: Unit) -> None:
        said = {"Type": write_tags(unit.kind, unit.attributes), "Pilot": unit.name, "Group": unit.group}
        said["Player"] = unit.player or ""
        if unit.kind in ("plane", "helicopter"):
            said["OnGround"] = "0" if unit.in_air else "1"
        self._put(unit.name, unit, said | {"Label": "" if unit.player in (None, unit.name) else unit.player or ""})

    def contact(self, contact: Contact) -> None:
        said = {"Type": write_tags(contact.kind, ()), "Pilot": contact.player or contact.unit, "Label": contact.label}
        self._put(contact.unit, contact, said)

    def weapon(self, weapon: Weapon, by: str | None = None, target: str | None = None) -> None:
        """Its side, shooter and target are written once, when it first shows."""
        key, going = ("weapon", weapon.id), weapon.velocity
        if written := self.objects.get(key):
            said = written.properties
        else:
            ids = {"Parent": self.objects.get(by), "LockedTarget": self.objects.get(target)}
            said = {
                "Type": "Weapon+Bomb" if "bomb" in weapon.weapon.lower() else "Weapon+Missile",
                "Name": weapon.weapon,
                **_SIDES[weapon.side or "neutral"],
                **{name: unit.id for name, unit in ids.items() if unit},
            }
        self.put(key, self._projection.write(weapon.position, _bearing(going), _pitch(going)), said)

    def place(self, name: str, position: Position) -> None:
        """Only the position changes."""
        if written := self.objects.get(name):
            self.put(name, self._projection.write(position), written.properties)

    def destroy(self, name: str, by: str | None, weapon: str | None) -> None:
        """The format has no place for blame, so it is the event's text for people, and properties for a replay."""
        if name in self.objects:
            if by or weapon:
                self.amend(name, {"KilledBy": by or "", "KilledWith": weapon or ""})
            blame = [f"by {by}" if by else "", f"with {weapon}" if weapon else ""]
            self.event("Destroyed", " ".join(filter(None, blame)), about=name)
            self.remove(name)

    def leave(self, key: Hashable) -> None:
        """Without the event, Tacview may show a kill."""
        if key in self.objects:
            self.event("LeftArea", "", about=key)
            self.remove(key)

    def laser(self, designator: str, entry: Designation | None, source: Unit | None) -> None:
        """A point, and a beam to it if the designator is a unit."""
        if entry is None or entry.position is None:
            self.remove(("spot", designator))
        else:
            said = {"Type": "Navaid+Waypoint", "Name": f"Laser {entry.code}", "Label": designator, "Color": "Yellow"}
            self.put(("spot", designator), self._projection.write(entry.position), said)
        if entry is None or entry.position is None or source is None:
            self.remove(("beam", designator))
            return
        start, end = source.position, entry.position
        along = Position(end.x - start.x, end.y - start.y, end.z - start.z)
        said = {"Type": "Misc+Beam", "Name": f"Laser {entry.code}", "Color": "Yellow"}
        said["Length"] = f"{start.distance_to(end):.0f}"
        self.put(("beam", designator), self._projection.write(start, _bearing(along), _pitch(along)), said)

    def _put(self, name: str, unit: Unit | Contact, said: dict[str, str]) -> None:
        pitch = _pitch(unit.velocity) if unit.kind == "plane" else 0
        self.put(
            name,
            self._projection.write(unit.position, unit.heading, pitch),
            {"Name": unit.type, **_SIDES[unit.side], **said},
        )


def _bearing(along: Position) -> float:
    return math.degrees(math.atan2(along.z, along.x)) % 360


def _pitch(along: Position) -> float:
    return math.degrees(math.atan2(along.y, math.hypot(along.x, along.z)))
