"""Which zones, weapons and effects a view shows, and what it says of them.

No weapon's or effect's id is sent: all sides' are counted together, so a gap would tell of the enemy's.
"""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from hardpoint_plugins.console.protocol import CarriedZone, Signal
from hardpoint_plugins.picture import Contact
from hardpoint_plugins.world import Position, Weapon, Zone

EYESIGHT_METRES = 10_000


def zones_seen(
    side: str, fixed: Iterable[Zone], carried: Iterable[CarriedZone], shown: Sequence[str]
) -> list[dict[str, Any]]:
    """A fixed zone has no side, and may mark an ambush. So a side sees only those that `shown` names."""
    seen = [_zone(zone, None) for zone in fixed if side == "all" or _is_named(zone.name, shown)]
    return seen + [_zone(each.zone, each.velocity) for each in carried if side in ("all", each.side)]


def weapons_seen(side: str, weapons: Iterable[Weapon], contacts: Mapping[str, Contact]) -> list[dict[str, Any]]:
    """An enemy's weapon points back at its shooter, and one's own points at its target."""
    return [
        {"weapon": each.weapon, "side": each.side, "position": each.position, "velocity": each.velocity}
        for each in weapons
        if side == "all" or (each.side == side and (each.target is None or each.target in contacts))
    ]


def effects_seen(side: str, signals: Sequence[Signal], contacts: Mapping[str, Contact]) -> Sequence[Signal]:
    """Smoke and flares have no side: whoever is near sees them."""
    if side == "all" or not signals:
        return signals
    eyes = np.array([complex(each.position.x, each.position.z) for each in contacts.values() if each.side == side])
    return [
        each for each in signals if (abs(eyes - complex(each.position.x, each.position.z)) <= EYESIGHT_METRES).any()
    ]


def _is_named(name: str, patterns: Sequence[str]) -> bool:
    """Brackets are common in zones' names, so they stand for themselves."""
    return any(fnmatchcase(name, pattern.replace("[", "[[]")) for pattern in patterns)


def _zone(zone: Zone, velocity: Position | None) -> dict[str, Any]:
    corners = [{"x": corner.x, "z": corner.z} for corner in zone.corners] if len(zone.corners) >= 3 else []
    return {"name": zone.name, "x": zone.x, "z": zone.z, "radius": zone.radius, "corners": corners} | {
        "velocity": velocity
    }
