"""Follows a recording's Bullseye objects."""

from hardpoint_plugins.tacview.acmi.reader import AcmiObject, AcmiReader
from hardpoint_plugins.tacview.identity import side_by_color
from hardpoint_plugins.tacview.projection import Projection, is_placed
from hardpoint_plugins.world import Bullseye


class RecordedBullseyes:
    def __init__(self) -> None:
        self.found: tuple[Bullseye, ...] = ()
        self._things: dict[str, AcmiObject] = {}

    def notice(self, thing: AcmiObject) -> None:
        if "Bullseye" in thing.properties.get("Type", ""):
            self._things[thing.id] = thing

    def place(self, reader: AcmiReader, projection: Projection) -> bool:
        """True if `found` has changed. A side has one: the last that was described."""
        self._things = {id: thing for id, thing in self._things.items() if reader.objects.get(id) is thing}
        by_side = {}
        for thing in self._things.values():
            if is_placed(thing.transform) and (place := projection.read(thing.transform, reader.reference)):
                side = side_by_color(thing) or "neutral"
                by_side[side] = Bullseye(side, place[0].x, place[0].z)
        before, self.found = self.found, tuple(by_side.values())
        return self.found != before
