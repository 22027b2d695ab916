"""What one side may be told of weapons and deaths, which its picture does not hold."""

from collections.abc import Sequence

from hardpoint_plugins.picture import Contact
from hardpoint_plugins.tacview.track import AT_REST
from hardpoint_plugins.world import Position, Terrain, Unit, World, detect


def seen(places: Sequence[Position], contacts: Sequence[Contact], world: World, terrain: Terrain) -> set[Position]:
    """The places that the radars of a side's own contacts cover."""
    if not places:
        return set()
    radars = world.read(tuple(contact.unit for contact in contacts if contact.detection_range))
    probes = [Unit("", "neutral", "plane", "", (), place, AT_REST, 0, None, "", 0) for place in places]
    return {probe.position for probe in detect(radars, probes, terrain)}
