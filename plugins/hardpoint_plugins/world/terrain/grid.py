"""Heights on a regular grid."""

from typing import NamedTuple

from hardpoint_plugins.arrays import Array


class Grid(NamedTuple):
    heights: Array
    """Rows run northward and columns eastward."""
    south: float
    west: float
    row_metres: float
    column_metres: float
