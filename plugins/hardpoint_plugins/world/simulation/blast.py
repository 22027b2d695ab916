"""The one blast rule. It is a game's rule, and no model of real explosives."""

LETHAL_METRES_PER_CUBE_ROOT_KG = 3.0
REACH = 2.0
"""Damage falls evenly to nothing, at this many times the lethal distance."""


def lethal_metres(power: float) -> float:
    return float(LETHAL_METRES_PER_CUBE_ROOT_KG * power ** (1 / 3))


def share_of_life(power: float, distance: float) -> float:
    """What `power` kg of TNT takes from a unit at that distance."""
    return min(1.0, max(0.0, (REACH - distance / lethal_metres(power)) / (REACH - 1)))
