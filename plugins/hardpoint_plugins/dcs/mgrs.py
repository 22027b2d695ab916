"""The Military Grid Reference System, between 80 degrees south and 84 north."""

import functools
import re

import pyproj

from hardpoint import HardpointError
from hardpoint_plugins.dcs.records import Mgrs

BANDS, COLUMNS, ROWS = "CDEFGHJKLMNPQRSTUVWXX", "ABCDEFGHJKLMNPQRSTUVWXYZ", "ABCDEFGHJKLMNPQRSTUV"
SQUARE = 100_000


@functools.cache
def _utm(zone: int, south: bool) -> pyproj.Proj:
    return pyproj.Proj(proj="utm", zone=zone, ellps="WGS84", south=south)


def to_mgrs(latitude: float, longitude: float) -> Mgrs:
    if not -80 <= latitude < 84:
        raise HardpointError(f"MGRS has no square at latitude {latitude:g}.")
    longitude = (longitude + 180) % 360 - 180
    zone, band = int((longitude + 180) // 6) + 1, BANDS[int((latitude + 80) // 8)]
    if band == "V" and 3 <= longitude < 12:  # south-west Norway
        zone = 32
    elif band == "X" and 0 <= longitude < 42:  # Svalbard
        zone = 31 + 2 * int((longitude + 3) // 12)
    east, north = map(round, _utm(zone, latitude < 0)(longitude, latitude))
    square = COLUMNS[(zone - 1) % 3 * 8 + east // SQUARE - 1] + ROWS[(north // SQUARE + 5 * (1 - zone % 2)) % 20]
    return Mgrs(f"{zone}{band}", square, east % SQUARE, north % SQUARE)


def from_mgrs(grid: Mgrs) -> tuple[float, float]:
    found = re.fullmatch(rf"([1-9]|0[1-9]|[1-5]\d|60)([{BANDS}]) ([{COLUMNS}])([{ROWS}])", f"{grid.zone} {grid.square}")
    if not found:
        raise HardpointError(f"'{grid.zone} {grid.square}' is no MGRS square, such as 37T GG.")
    zone, south_edge = int(found[1]), BANDS.index(found[2]) * 8 - 80
    utm = _utm(zone, south_edge < 0)
    east = (COLUMNS.index(found[3]) % 8 + 1) * SQUARE + grid.easting
    north = (ROWS.index(found[4]) - 5 * (1 - zone % 2)) % 20 * SQUARE + grid.northing
    # The row letters repeat every 2,000 km, and the band says which round this is.
    middle = utm(zone * 6 - 183, south_edge + 4)[1]
    longitude, latitude = utm(east, north + round((middle - north) / (20 * SQUARE)) * 20 * SQUARE, inverse=True)
    return latitude, longitude
