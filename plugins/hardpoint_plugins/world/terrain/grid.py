"""Heights on a regular grid."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Grid(NamedTuple):
    heights: NDArray[np.floating[Any]]
    """Rows run northward and columns eastward."""
    south: float
    west: float
    row_metres: float
    column_metres: float
