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
    nearest, a = math.inf, zone.corners[-1]
    for b in zone.corners:
        dx, dz = b.x - a.x, b.z - a.z
        along = min(max(((x - a.x) * dx + (z - a.z) * dz) / (dx * dx + dz * dz or 1), 0), 1)
        nearest, a = min(nearest, math.hypot(a.x + along * dx - x, a.z + along * dz - z)), b
    return -nearest if _encloses(zone.corners, x, z) else nearest


def covers(zone: Zone, x: float, z: float) -> bool:
    if not is_polygon(zone):
        return zone.radius != 0 and math.hypot(x - zone.x, z - zone.z) <= zone.radius
    return _encloses(zone.corners, x, z) or metres_outside(zone, x, z) <= 0


def _encloses(corners: tuple[Point, ...], x: float, z: float) -> bool:
    """For a point on an edge, it may say either."""
    inside, a = False, corners[-1]
    for b in corners:
        if (a.z > z) != (b.z > z) and x < a.x + (b.x - a.x) * (z - a.z) / (b.z - a.z):
            inside = not inside
        a = b
    return inside


def carried(zone: Zone, at: Position, heading: float) -> Zone:
    """Where it lies when the unit that it follows is there."""
    north, east = turned(zone.offset.x, zone.offset.z, heading)
    x, z = at.x + north, at.z + east
    spokes = [turned(corner.x - zone.x, corner.z - zone.z, heading) for corner in zone.corners]
    corners = tuple(Point(x=x + north, z=z + east) for north, east in spokes)
    return Zone(zone.name, x, z, zone.radius, corners, zone.follows, zone.offset)
