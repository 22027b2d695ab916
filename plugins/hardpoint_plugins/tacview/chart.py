"""Between the world's metres and ACMI's degrees."""

import math
import re
from typing import Self

import pyproj

from hardpoint_plugins.tacview.acmi.reader import ALTITUDE, HEADING, LATITUDE, LONGITUDE, YAW, U, V
from hardpoint_plugins.world import Position

Transform = list[float | None]
_UTM_ZONE_DEGREES = 6


class Chart:
    def __init__(self, projection: str) -> None:
        self.projection = projection
        self._project = pyproj.Proj(projection)
        meridian = re.search(r"proj=tmerc .*lon_0=(\S+)", projection)
        self._meridian = float(meridian[1]) if meridian else None

    @classmethod
    def about(cls, longitude: float, latitude: float) -> Self:
        return cls(f"+proj=tmerc +lat_0={latitude} +lon_0={(longitude + 180) % 360 - 180} +ellps=WGS84 +units=m")

    @classmethod
    def fitted(cls, transform: Transform, reference: tuple[float, float]) -> Self:
        """The map on which an object has the U and V that it gives. Without those, the object is the origin."""
        (longitude, latitude), yaw, heading = _degrees(transform, reference), transform[YAW], transform[HEADING]
        if transform[U] is None or transform[V] is None:
            return cls.about(longitude, latitude)
        meridian = longitude
        if yaw is not None and heading is not None and abs(latitude) > 5:
            # The angle between true and map north tells the map's meridian, which in DCS is a UTM zone's.
            guess = longitude - ((yaw - heading + 180) % 360 - 180) / math.sin(math.radians(latitude))
            nearest = guess // _UTM_ZONE_DEGREES * _UTM_ZONE_DEGREES + _UTM_ZONE_DEGREES / 2
            meridian = nearest if abs(nearest - guess) < 1 and abs(nearest - longitude) < 20 else longitude
        bare = f"+proj=tmerc +lon_0={meridian} +k_0=0.9996 +ellps=WGS84 +units=m"
        east, north = pyproj.Proj(bare)(longitude, latitude)
        return cls(f"{bare} +x_0={transform[U] - east:.2f} +y_0={transform[V] - north:.2f}")

    def read(self, transform: Transform, reference: tuple[float, float]) -> tuple[Position, float | None] | None:
        """The position and any heading; nothing if it is off the map."""
        east, north, heading, yaw = transform[U], transform[V], transform[HEADING], transform[YAW]
        if east is None and north is None:
            east, north = self._project(*_degrees(transform, reference))
            if not math.hypot(east, north) < 1e9:
                return None
        if heading is None and yaw is not None:
            heading = yaw - self._convergence(*_degrees(transform, reference))
        return Position(north or 0.0, transform[ALTITUDE] or 0.0, east or 0.0), heading

    def write(self, position: Position, heading: float | None = None, pitch: float = 0) -> str:
        longitude, latitude = self._project(position.z, position.x, inverse=True)
        if not math.isfinite(longitude + latitude):  # far off the map; U and V still say where
            longitude = latitude = 0.0
        place, flat = f"{longitude:.7f}|{latitude:.7f}|{position.y:.2f}", f"{position.z:.2f}|{position.x:.2f}"
        if heading is None:
            return f"{place}|{flat}"
        yaw = (heading + self._convergence(longitude, latitude)) % 360
        return f"{place}|0|{pitch:.2f}|{yaw:.2f}|{flat}|{heading:.2f}"

    def _convergence(self, longitude: float, latitude: float) -> float:
        if self._meridian is None:
            return 0.0
        return ((longitude - self._meridian + 180) % 360 - 180) * math.sin(math.radians(latitude))


def _degrees(transform: Transform, reference: tuple[float, float]) -> tuple[float, float]:
    latitude = (transform[LATITUDE] or 0.0) + reference[1]
    return ((transform[LONGITUDE] or 0.0) + reference[0] + 180) % 360 - 180, max(-90.0, min(latitude, 90.0))
