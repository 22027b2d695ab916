"""A zone's shape on the map. Height plays no part."""

import math

from hardpoint_plugins.world.body import turned
from hardpoint_plugins.world.records import Point, Position, Zone


def is_polygon(zone: Zone) -> bool:
    return len(zone.corners) >= 3


def reach(zone: Zone) -> float:
    """From its centre to its farthest point."""
    if not is_polygon(zone):
        return zone.radius
    return max(math.hypot(corner.x - zone.x, corner.z - zone.z) for corner in zone.corners)


def metres_outside(zone: Zone, x: float, z: float) -> float:
    """The distance to its edge, negative from within. The edge itself is inside."""
    if not is_polygon(zone):
        return math.hypot(x - zone.x, z - zone.z) - zone.radius if zone.radius else math.inf
    inside, nearest, a = False, math.inf, zone.corners[-1]
    for b in zone.corners:
        dx, dz = b.x - a.x, b.z - a.z
        if (a.z > z) != (b.z > z) and x < a.x + dx * (z - a.z) / dz:
            inside = not inside
        along = min(max(((x - a.x) * dx + (z - a.z) * dz) / (dx * dx + dz * dz or 1), 0), 1)
        nearest, a = min(nearest, math.hypot(a.x + along * dx - x, a.z + along * dz - z)), b
    return -nearest if inside else nearest


def carried(zone: Zone, at: Position, heading: float) -> Zone:
    """Where it lies when the unit that it follows is there."""
    north, east = turned(zone.offset.x, zone.offset.z, heading)
    x, z = at.x + north, at.z + east
    spokes = [turned(corner.x - zone.x, corner.z - zone.z, heading) for corner in zone.corners]
    corners = tuple(Point(x=x + north, z=z + east) for north, east in spokes)
    return Zone(zone.name, x, z, zone.radius, corners, zone.follows, zone.offset)
