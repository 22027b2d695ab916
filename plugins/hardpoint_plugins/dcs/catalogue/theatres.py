"""Each DCS map is a transverse Mercator on WGS84. The figures are those that pydcs 1.0.0 measured.

It lacks Iraq and MarianaIslandsWWII, whose figures are those that other public DCS tools use.
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

from hardpoint_plugins.dcs.records import DcsMap
from hardpoint_plugins.world import projector

# Central meridian, false easting, false northing.
THEATRES: dict[str, tuple[float, float, float]] = {
    "Afghanistan": (63, -300150, -3759657),
    "Caucasus": (33, -99517, -4998115),
    "Falklands": (-57, 147640, 5815417),
    "GermanyCW": (21, 35427.62, -6061633.128),
    "Iraq": (45, 72290, -3680057),
    "Kola": (21, -62702, -7543625),
    "MarianaIslands": (147, 238418, -1491840),
    "MarianaIslandsWWII": (147, 238418, -1491840),
    "Nevada": (-117, -193996.81, -4410028.064),
    "Normandy": (-3, -195526, -5484813),
    "PersianGulf": (57, 75756, -2894933),
    "SinaiMap": (33, 169222, -3325313),
    "Syria": (39, 282801, -3879866),
    "TheChannel": (3, 99376, -5636889),
}


def projection_of(theatre: str, maps: Mapping[str, DcsMap] | None = None) -> str | None:
    """`maps` is the setting, which comes first."""
    if maps and (own := maps.get(theatre)):
        meridian, east, north = own.central_meridian, own.false_easting, own.false_northing
    elif theatre in THEATRES:
        meridian, east, north = THEATRES[theatre]
    else:
        return None
    return f"+proj=tmerc +lat_0=0 +lon_0={meridian} +k_0=0.9996 +x_0={east} +y_0={north} +ellps=WGS84 +units=m"


@cache
def theatre_of(projection: str) -> str:
    """The map that has the same origin, or an empty name."""

    def origin(of: str | None) -> Any:
        return projector(of)(0, 0, inverse=True)

    return next((name for name in THEATRES if math.dist(origin(projection_of(name)), origin(projection)) < 1e-3), "")
