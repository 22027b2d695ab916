"""Works out one view: a side's own units, and the others that its radars detect."""

from collections.abc import Mapping, Sequence
from time import perf_counter

from hardpoint_plugins.picture.records import Contact, Symbol
from hardpoint_plugins.world import Terrain, Unit, detect

Labels = Mapping[str, tuple[Symbol, str]]
"""The symbols and labels that one view's controllers have set, by unit."""


def compute_view(
    units: Sequence[Unit], terrain: Terrain, side: str, radar: str | None, labels: Labels
) -> tuple[tuple[Contact, ...], dict[str, float]]:
    """The contacts, and the seconds that each step took. The side "all" sees everything, as blue would mark it."""
    began = perf_counter()
    own = [unit for unit in units if side in (unit.side, "all")]
    others = [unit for unit in units if side not in (unit.side, "all")]
    radars = [unit for unit in own if radar in (None, unit.name)]
    seconds = {"radar": 0.0, "terrain": 0.0}
    detected = detect(radars, others, terrain, seconds)
    contacts = [_contact(unit, side, labels, True) for unit in own]
    contacts += [_contact(unit, side, labels, False) for unit in detected]
    seconds["filtering"] = perf_counter() - began - seconds["radar"] - seconds["terrain"]
    return tuple(contacts), seconds


def usual_symbol(side: str, viewer: str) -> Symbol:
    return (
        "friend" if side == ("blue" if viewer == "all" else viewer) else "neutral" if side == "neutral" else "hostile"
    )


def _contact(unit: Unit, viewer: str, labels: Labels, own: bool) -> Contact:
    symbol, label = labels.get(unit.name) or (usual_symbol(unit.side, viewer), "")
    private = (unit.player, unit.detection_range, unit.emitting, unit.group) if own else (None, None, None, None)
    return Contact(
        unit.name, unit.side, unit.kind, unit.type, unit.position, unit.velocity, unit.heading, symbol, label, *private
    )
