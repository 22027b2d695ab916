"""Which zones, weapons and effects a view shows, and what it says of them.

No weapon's or effect's id is sent: all sides' are counted together, so a gap would tell of the enemy's.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from hardpoint_plugins.console.protocol import CarriedZone, Signal
from hardpoint_plugins.picture import Contact
from hardpoint_plugins.world import Position, Weapon, Zone

EYESIGHT_METRES = 10_000
_AT_REST = Position(0, 0, 0)


def zones_seen(
    side: str, fixed: Iterable[Zone], carried: Iterable[CarriedZone], shown: Sequence[str], t: float
) -> list[dict[str, Any]]:
    """A fixed zone has no side, and may mark an ambush. So a side sees only those that `shown` names."""
    seen = [_zone(zone, None, t) for zone in fixed if side == "all" or _is_named(zone.name, shown)]
    return seen + [_zone(each.zone, each.velocity, t) for each in carried if side in ("all", each.side)]


def weapons_seen(
    side: str, weapons: Iterable[Weapon], contacts: Mapping[str, Contact], lased: Container[str | None], t: float
) -> list[dict[str, Any]]:
    """An enemy's weapon points back at its shooter, so it is left out.

    One's own points at its target. Unless the side detects or lases that, it is told only who fired.
    """
    seen = []
    for each in (each for each in weapons if side in ("all", each.side)):
        if side == "all" or each.target is None or each.target in contacts or each.target in lased:
            seen.append(_weapon(each, each.position, each.velocity, t))
        elif shooter := contacts.get(each.by or ""):
            seen.append(_weapon(each, shooter.position, _AT_REST, None) | {"shown_at": each.by})
    return seen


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


def _weapon(weapon: Weapon, position: Position, velocity: Position, t: float | None) -> dict[str, Any]:
    return {"weapon": weapon.weapon, "side": weapon.side, "position": position, "velocity": velocity, "t": t}


def _zone(zone: Zone, velocity: Position | None, t: float) -> dict[str, Any]:
    corners = [{"x": corner.x, "z": corner.z} for corner in zone.corners] if len(zone.corners) >= 3 else []
    motion = {"velocity": velocity, "t": None if velocity in (None, _AT_REST) else t}  # or it would be sent each time
    return {"name": zone.name, "x": zone.x, "z": zone.z, "radius": zone.radius, "corners": corners} | motion
