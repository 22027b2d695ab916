"""The spots on one code, arranged to find the nearest quickly."""

import math
import struct
from collections.abc import Iterable

import numpy as np

from hardpoint_plugins.designations.records import Designation

_UNUSED = (0.0, 0.0, 0.0, math.inf)
_RELATIVE_ROUNDING = 1e-13
_THREE_NUMBERS, _ROW = struct.Struct("3d"), struct.Struct("4d")  # quicker to write with than NumPy


class Spots:
    """Each row is (x, y, z, x² + y² + z²), so that one matrix product ranks every spot by distance."""

    def __init__(self) -> None:
        self._entries: list[Designation] = []
        self._row_of: dict[str, int] = {}
        self._rows = np.array([_UNUSED] * 4)
        self._row_bytes = self._rows.data.cast("B")
        self._query = np.ones(4)
        self._query_bytes = self._query.data.cast("B")

    def __len__(self) -> int:
        return len(self._entries)

    def put(self, entry: Designation) -> None:
        position = entry.position
        assert position
        row = self._row_of.setdefault(entry.designator, len(self._entries))
        if row == len(self._entries):
            self._entries.append(entry)
            if row == len(self._rows):
                self._rows = np.vstack([self._rows, np.tile(_UNUSED, (row // 2, 1))])
                self._row_bytes = self._rows.data.cast("B")
        self._entries[row] = entry
        x, y, z = position.x, position.y, position.z
        _ROW.pack_into(self._row_bytes, row * _ROW.size, x, y, z, x * x + y * y + z * z)

    def remove(self, designator: str) -> None:
        row, last = self._row_of.pop(designator), self._entries.pop()
        if row < len(self._entries):
            self._entries[row], self._row_of[last.designator] = last, row
            self._rows[row] = self._rows[len(self._entries)]
        self._rows[len(self._entries)] = _UNUSED

    def nearest(self, x: float, y: float, z: float, stale_at: float) -> Designation | None:
        """Of those reported after `stale_at`. Ties go to the designator whose name sorts first."""
        _THREE_NUMBERS.pack_into(self._query_bytes, 0, -2 * x, -2 * y, -2 * z)
        scores = self._rows.dot(self._query)
        row = int(scores.argmin())
        best, entry = scores.item(row), self._entries[row]
        if entry.reported_at <= stale_at:
            return _exactly_nearest(self._entries, (x, y, z), stale_at)
        # The product rounds, so any that come close to the best are compared exactly.
        close = best + _RELATIVE_ROUNDING * (abs(best) + 4 * (x * x + y * y + z * z))
        scores[row] = math.inf
        if scores.item(scores.argmin()) > close:
            return entry
        rivals = [self._entries[each] for each in np.flatnonzero(scores <= close).tolist()]
        return _exactly_nearest([entry, *rivals], (x, y, z), stale_at)


def _exactly_nearest(
    entries: Iterable[Designation], point: tuple[float, float, float], stale_at: float
) -> Designation | None:
    ranked = [
        (math.dist((position.x, position.y, position.z), point), entry.designator, entry)
        for entry in entries
        if entry.reported_at > stale_at and (position := entry.position)
    ]
    return min(ranked)[2] if ranked else None
