"""The legs that an aircraft flies besides its route's own: leaving the ground, and orbits."""

import math
from typing import Literal

from hardpoint_plugins.dcs.miz.reader import MizGroup
from hardpoint_plugins.world import Kind, Waypoint

AIRCRAFT = ("plane", "helicopter")
Start = Literal["cold", "hot"]

TAXI_SECONDS = 60
TAXI_SPEED = {"plane": 5, "helicopter": 0.5}
CRUISE_SPEED = {"plane": 150, "helicopter": 40}
CLIMB_METRES = {"plane": (3000, 500), "helicopter": (500, 100)}
"""How far a climb from the ground goes, and how high."""
TURN_ACCELERATION = 9.81 * math.tan(math.radians(30))
CORNERS = 16


def start_of(group: MizGroup) -> Start | None:
    """Nothing for a group that does not begin by taking off."""
    how = group.points[0].type if group.points and group.kind in AIRCRAFT else ""
    if not how.startswith("TakeOff"):
        return None
    return "cold" if how in ("TakeOffParking", "TakeOffGround") else "hot"


def departure(kind: Kind, x: float, z: float, heading: float, to: Waypoint | None, taxi: float) -> tuple[Waypoint, ...]:
    """What gets it off the ground before it heads for `to`. `heading` is in radians, and `taxi` in seconds."""
    if to and (to.y or 0) > 1 and not taxi:
        return ()  # the leg itself climbs
    if to and (to.x, to.z) != (x, z):
        heading = math.atan2(to.z - z, to.x - x)

    def ahead(metres: float, height: float, speed: float) -> Waypoint:
        north, east = metres * math.cos(heading), metres * math.sin(heading)
        return Waypoint(x=x + north, y=height, z=z + east, speed=speed, above_ground=True)

    climb = ahead(*CLIMB_METRES[kind], (to and to.speed) or CRUISE_SPEED[kind])
    return (ahead(TAXI_SPEED[kind] * taxi, 0, TAXI_SPEED[kind]), climb) if taxi else (climb,)


def circuit(first: Waypoint, second: Waypoint | None) -> tuple[Waypoint, ...]:
    """Left turns at the height and speed of `first`: round it, or along the line to `second` and back."""
    radius = max(100, min(first.speed or 0, 1000) ** 2 / TURN_ACCELERATION)
    course = math.atan2(second.z - first.z, second.x - first.x) if second else 0
    left_x, left_z = (radius * math.sin(course), -radius * math.cos(course)) if second else (0, 0)

    def corner(end: Waypoint, step: int) -> Waypoint:
        bearing = course + math.pi / 2 - step * math.tau / CORNERS
        x, z = end.x + left_x + radius * math.cos(bearing), end.z + left_z + radius * math.sin(bearing)
        return Waypoint(x=x, y=first.y, z=z, speed=first.speed, above_ground=first.above_ground)

    if second is None:
        return tuple(corner(first, step) for step in range(CORNERS))
    half = CORNERS // 2
    far_turn = [corner(second, step) for step in range(half + 1)]
    return (corner(first, 0), *far_turn, *(corner(first, step) for step in range(half, CORNERS)))
