"""The spots on one code, with their positions in an array so that all are measured at once."""

import math

import numpy as np

from hardpoint_plugins.designations.records import Designation


class SpotIndex:
    def __init__(self) -> None:
        self._entries: list[Designation] = []
        self._row_of: dict[str, int] = {}
        self._rows = np.empty((4, 4))
        """For each entry its x, y, z and the time of its report. Rows after the last entry are spare."""

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, entry: Designation) -> None:
        position, row = entry.position, len(self._entries)
        assert position
        if row == len(self._rows):
            self._rows = np.vstack([self._rows, np.empty_like(self._rows)])
        self._entries.append(entry)
        self._row_of[entry.designator] = row
        self._rows[row] = position.x, position.y, position.z, entry.reported_at

    def remove(self, designator: str) -> None:
        """The last entry fills the gap."""
        row, last = self._row_of.pop(designator), self._entries.pop()
        if last.designator != designator:
            self._entries[row], self._row_of[last.designator] = last, row
            self._rows[row] = self._rows[len(self._entries)]

    def nearest(self, x: float, y: float, z: float, stale_at: float) -> Designation | None:
        """Of those reported after `stale_at`. Ties go to the designator whose name sorts first."""
        xs, ys, zs, reported_at = self._rows[: len(self._entries)].T
        squared_distances = (xs - x) ** 2 + (ys - y) ** 2 + (zs - z) ** 2
        squared_distances[reported_at <= stale_at] = np.inf
        least = squared_distances.min()
        if least == np.inf:
            return None
        # Squaring rounds, which must not decide a tie, so those about as near are measured again.
        close = np.flatnonzero(squared_distances <= least * (1 + 1e-12))
        return min((self._entries[row] for row in close), key=lambda entry: _rank(entry, (x, y, z)))


def _rank(entry: Designation, seeker: tuple[float, float, float]) -> tuple[float, str]:
    spot = entry.position
    assert spot
    return math.dist((spot.x, spot.y, spot.z), seeker), entry.designator
