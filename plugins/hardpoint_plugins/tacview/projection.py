"""Between the world's metres and ACMI's degrees."""

import math
import re
from collections.abc import Iterable
from typing import Self

import pyproj

from hardpoint_plugins.tacview.acmi.reader import ALTITUDE, HEADING, LATITUDE, LONGITUDE, YAW, U, V
from hardpoint_plugins.world import Position

Transform = list[float | None]
_UTM_ZONE_DEGREES = 6
_LEAST_METRES, _ENOUGH_METRES = 50, 20_000
_EARTH = pyproj.Geod(ellps="WGS84")
_WIDEST_ARC = 3.14


class Projection:
    def __init__(self, text: str) -> None:
        self.text = text
        self._project = pyproj.Proj(text)
        meridian = re.search(r"proj=tmerc .*lon_0=(\S+)", text)
        self._meridian = float(meridian[1]) if meridian else None
        self._centre = self._project(0, 0, inverse=True) if "proj=aeqd" in text else None
        """Only for a recording with no map."""

    @classmethod
    def about(cls, longitude: float, latitude: float) -> Self:
        return cls(f"+proj=tmerc +lat_0={latitude} +lon_0={(longitude + 180) % 360 - 180} +ellps=WGS84 +units=m")

    @classmethod
    def fitted(cls, first: Transform, second: Transform, reference: tuple[float, float]) -> Self:
        """The map on which two places have the U and V that they give. Without those, the first is the origin."""
        (longitude, latitude), u, v = _degrees(first, reference), first[U], first[V]
        local, meridian = cls.about(longitude, latitude), longitude
        if u is None or v is None:
            return cls(local.text.replace("tmerc", "aeqd"))  # it reaches the far side of the earth
        if second is not first and abs(latitude) > 1:
            # The angle between true and map north tells the map's meridian, which in DCS is a UTM zone's.
            true = math.atan2(*local._project(*_degrees(second, reference)))
            turn = math.degrees(true - math.atan2((second[U] or 0) - u, (second[V] or 0) - v))
            guess = longitude - ((turn + 180) % 360 - 180) / math.sin(math.radians(latitude))
            nearest = guess // _UTM_ZONE_DEGREES * _UTM_ZONE_DEGREES + _UTM_ZONE_DEGREES / 2
            if abs(guess - longitude) < 20:
                meridian = nearest if abs(nearest - guess) < 0.3 else guess
        bare = f"+proj=tmerc +lon_0={meridian} +k_0=0.9996 +ellps=WGS84 +units=m"
        east, north = pyproj.Proj(bare)(longitude, latitude)
        return cls(f"{bare} +x_0={u - east:.2f} +y_0={v - north:.2f}")

    def read(self, transform: Transform, reference: tuple[float, float]) -> tuple[Position, float | None] | None:
        """The position and any heading; nothing if it is off the map."""
        east, north, heading, yaw = transform[U], transform[V], transform[HEADING], transform[YAW]
        if east is None or north is None:
            projected = self._project(*_degrees(transform, reference))
            if not math.hypot(*projected) < 1e9:
                return None
            east, north = projected[0] if east is None else east, projected[1] if north is None else north
        if heading is None and yaw is not None:
            heading = yaw - self._convergence(*_degrees(transform, reference))
        return Position(north, transform[ALTITUDE] or 0.0, east), heading

    def stretch(self, at: Position) -> float:
        """The most that a metre on the earth can measure on the map."""
        arc = min(math.hypot(at.x, at.z) / _EARTH.a, _WIDEST_ARC) if self._centre else 0
        return arc / math.sin(arc) if arc else 1.0

    def write(self, position: Position, heading: float | None = None, pitch: float = 0) -> str:
        longitude, latitude = self._project(position.z, position.x, inverse=True)
        if not math.isfinite(longitude + latitude):  # far off the map; U and V still say where
            longitude = latitude = 0.0
        place, flat = f"{longitude:.7f}|{latitude:.7f}|{position.y:.2f}", f"{position.z:.2f}|{position.x:.2f}"
        if heading is None:
            return place if self._centre else f"{place}|{flat}"
        place += f"|0|{pitch:.2f}|{(heading + self._convergence(longitude, latitude)) % 360:.2f}"
        # With U and V, a reader would take a recording that has no map for one that has.
        return place if self._centre else f"{place}|{flat}|{heading:.2f}"

    def _convergence(self, longitude: float, latitude: float) -> float:
        if self._centre:
            outwards, back, _ = _EARTH.inv(*self._centre, longitude, latitude)
            return float(back + 180 - outwards)
        if self._meridian is None:
            return 0.0
        return ((longitude - self._meridian + 180) % 360 - 180) * math.sin(math.radians(latitude))


class ProjectionFitter:
    """A recording does not name its map, so the projection is fitted again as its objects tell more."""

    def __init__(self) -> None:
        self.projection = Projection.about(0, 0)
        self._first: Transform | None = None
        self._second: Transform = []
        self._span = 0.0
        self._reference = (0.0, 0.0)

    def learn(self, transforms: Iterable[Transform], reference: tuple[float, float]) -> bool:
        """True if the projection has changed."""
        before = self._second, self._reference
        for transform in transforms if self._span < _ENOUGH_METRES else ():
            first = self._first
            if not _is_mapped(transform):
                if first is None and is_placed(transform):
                    self._first = self._second = transform
            elif first is None or not _is_mapped(first):
                self._first = self._second = transform
            elif (span := math.dist(first[U : V + 1], transform[U : V + 1])) > max(_LEAST_METRES, 4 * self._span):  # type: ignore[arg-type]
                self._second, self._span = transform, span
        self._reference = reference
        if self._first is None or (self._second is before[0] and reference == before[1]):
            return False
        self.projection = Projection.fitted(self._first, self._second, reference)
        return True


def is_placed(transform: Transform) -> bool:
    return transform.count(None) < len(transform)


def _is_mapped(transform: Transform) -> bool:
    return None not in (transform[LONGITUDE], transform[LATITUDE], transform[U], transform[V])


def _degrees(transform: Transform, reference: tuple[float, float]) -> tuple[float, float]:
    latitude = (transform[LATITUDE] or 0.0) + reference[1]
    return ((transform[LONGITUDE] or 0.0) + reference[0] + 180) % 360 - 180, max(-90.0, min(latitude, 90.0))
