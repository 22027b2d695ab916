"""How units and lasers look in ACMI."""

import math
from collections.abc import Callable

from hardpoint_plugins.designations import Designation
from hardpoint_plugins.picture import Contact
from hardpoint_plugins.tacview.acmi.writer import Writer
from hardpoint_plugins.tacview.chart import Chart
from hardpoint_plugins.tacview.settings import Origin
from hardpoint_plugins.tacview.tags import write_tags
from hardpoint_plugins.world import Position, Side, Unit

# The coalitions are as DCS writes them, since that is what radar clients expect.
_SIDES: dict[Side, dict[str, str]] = {
    "blue": {"Color": "Blue", "Coalition": "Enemies"},
    "red": {"Color": "Red", "Coalition": "Allies"},
    "neutral": {"Color": "Grey", "Coalition": "Neutrals"},
}


class Sketch(Writer):
    def __init__(self, title: str, origin: Origin, projection: Callable[[], str | None]) -> None:
        super().__init__(title)
        self._projection = projection
        self._chart = Chart.about(origin.longitude, origin.latitude)

    def begin(self, time: float) -> None:
        """A live game's map is known only once it is linked."""
        self.time = time
        if (projection := self._projection()) and projection != self._chart.projection:
            self._chart = Chart(projection)

    def unit(self, unit: Unit) -> None:
        said = {"Type": write_tags(unit.kind, unit.attributes), "Pilot": unit.name, "Group": unit.group}
        self._put(unit.name, unit, said | {"Label": "" if unit.player in (None, unit.name) else unit.player or ""})

    def contact(self, contact: Contact) -> None:
        said = {"Type": write_tags(contact.kind, ()), "Pilot": contact.player or contact.unit, "Label": contact.label}
        self._put(contact.unit, contact, said)

    def laser(self, designator: str, entry: Designation | None, source: Unit | None) -> None:
        """A point, and a beam to it if the designator is a unit."""
        if entry is None or entry.position is None:
            self.remove(("spot", designator))
        else:
            said = {"Type": "Navaid+Waypoint", "Name": f"Laser {entry.code}", "Label": designator, "Color": "Yellow"}
            self.put(("spot", designator), self._chart.write(entry.position), said)
        if entry is None or entry.position is None or source is None:
            self.remove(("beam", designator))
            return
        start, end = source.position, entry.position
        along = Position(end.x - start.x, end.y - start.y, end.z - start.z)
        said = {"Type": "Misc+Beam", "Name": f"Laser {entry.code}", "Color": "Yellow"}
        said["Length"] = f"{start.distance_to(end):.0f}"
        self.put(("beam", designator), self._chart.write(start, _bearing(along), _pitch(along)), said)

    def _put(self, name: str, unit: Unit | Contact, said: dict[str, str]) -> None:
        pitch = _pitch(unit.velocity) if unit.kind == "plane" else 0
        self.put(
            name,
            self._chart.write(unit.position, unit.heading, pitch),
            {"Name": unit.type, **_SIDES[unit.side], **said},
        )


def _bearing(along: Position) -> float:
    return math.degrees(math.atan2(along.z, along.x)) % 360


def _pitch(along: Position) -> float:
    return math.degrees(math.atan2(along.y, math.hypot(along.x, along.z)))
