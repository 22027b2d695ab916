"""The Military Grid Reference System, between 80 degrees south and 84 north."""

import functools
import re
from typing import TYPE_CHECKING

from hardpoint import HardpointError

if TYPE_CHECKING:
    from pyproj import Proj

BANDS, COLUMNS, ROWS = "CDEFGHJKLMNPQRSTUVWXX", "ABCDEFGHJKLMNPQRSTUVWXYZ", "ABCDEFGHJKLMNPQRSTUV"
SQUARE = 100_000
SOUTHMOST, NORTHMOST = -80, 84


@functools.cache
def _utm(zone: int, south: bool) -> "Proj":
    return _map(f"+proj=utm +zone={zone} +ellps=WGS84{' +south' * south}")


@functools.lru_cache(maxsize=4)
def _map(definition: str) -> "Proj":
    from pyproj import Proj  # slow to import

    return Proj(definition)


def mgrs_text(projection: str, x: float, z: float) -> str | None:
    """Nothing for a place that is off the map, or too near a pole."""
    longitude, latitude = _map(projection)(z, x, inverse=True)
    if not SOUTHMOST <= latitude < NORTHMOST:
        return None
    zone, square, easting, northing = to_mgrs(latitude, longitude)
    return f"{zone} {square} {easting:05} {northing:05}"


def to_mgrs(latitude: float, longitude: float) -> tuple[str, str, int, int]:
    """The zone, square, easting and northing."""
    if not SOUTHMOST <= latitude < NORTHMOST:
        raise HardpointError(f"MGRS has no square at latitude {latitude:g}.")
    longitude = (longitude + 180) % 360 - 180
    zone, band = int((longitude + 180) // 6) + 1, BANDS[int((latitude + 80) // 8)]
    if band == "V" and 3 <= longitude < 12:  # south-west Norway
        zone = 32
    elif band == "X" and 0 <= longitude < 42:  # Svalbard
        zone = 31 + 2 * int((longitude + 3) // 12)
    east, north = map(round, _utm(zone, latitude < 0)(longitude, latitude))
    square = COLUMNS[(zone - 1) % 3 * 8 + east // SQUARE - 1] + ROWS[(north // SQUARE + 5 * (1 - zone % 2)) % 20]
    return f"{zone}{band}", square, east % SQUARE, north % SQUARE


def from_mgrs(square: str, easting: float, northing: float) -> tuple[float, float]:
    found = re.fullmatch(rf"([1-9]|0[1-9]|[1-5]\d|60)([{BANDS}]) ([{COLUMNS}])([{ROWS}])", square)
    if not found:
        raise HardpointError(f"'{square}' is no MGRS square, such as 37T GG.")
    zone, south_edge = int(found[1]), BANDS.index(found[2]) * 8 - 80
    utm = _utm(zone, south_edge < 0)
    east = (COLUMNS.index(found[3]) % 8 + 1) * SQUARE + easting
    north = (ROWS.index(found[4]) - 5 * (1 - zone % 2)) % 20 * SQUARE + northing
    # The row letters repeat every 2,000 km, and the band says which round this is.
    middle = utm(zone * 6 - 183, south_edge + 4)[1]
    longitude, latitude = utm(east, north + round((middle - north) / (20 * SQUARE)) * 20 * SQUARE, inverse=True)
    return latitude, longitude
