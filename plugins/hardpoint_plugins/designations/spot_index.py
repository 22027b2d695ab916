"""The spots on one code, with their positions in an array so that all are measured at once."""

import math

from hardpoint_plugins.arrays import np
from hardpoint_plugins.designations.records import Designation

FEW = 16
"""Up to this many are quicker to measure one by one."""


class SpotIndex:
    def __init__(self) -> None:
        self._entries: list[Designation] = []
        self._row_of: dict[str, int] = {}
        self._rows = np.empty((4, 4))
        """For each entry its x, y, z and the time of its report. Rows after the last entry are spare."""

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, entry: Designation) -> None:
        row = self._row_of[entry.designator] = len(self._entries)
        if row == len(self._rows):
            self._rows = np.vstack([self._rows, np.empty_like(self._rows)])
        self._entries.append(entry)
        self.replace(entry)

    def replace(self, entry: Designation) -> None:
        position, row = entry.position, self._row_of[entry.designator]
        assert position
        self._entries[row], self._rows[row] = entry, (position.x, position.y, position.z, entry.reported_at)

    def remove(self, designator: str) -> None:
        """The last entry fills the gap."""
        row, last = self._row_of.pop(designator), self._entries.pop()
        if last.designator != designator:
            self._entries[row], self._row_of[last.designator] = last, row
            self._rows[row] = self._rows[len(self._entries)]

    def nearest(self, x: float, y: float, z: float, stale_at: float) -> Designation | None:
        """Of those reported after `stale_at`. Ties go to the designator whose name sorts first."""
        nearest, least = None, (math.inf, "")
        for entry in self._entries if len(self._entries) <= FEW else self._about_as_near(x, y, z, stale_at):
            if entry.reported_at > stale_at and (spot := entry.position):
                rank = math.dist((spot.x, spot.y, spot.z), (x, y, z)), entry.designator
                if rank < least:
                    nearest, least = entry, rank
        return nearest

    def _about_as_near(self, x: float, y: float, z: float, stale_at: float) -> list[Designation]:
        """As the nearest. Squaring rounds, which must not decide a tie."""
        xs, ys, zs, reported_at = self._rows[: len(self._entries)].T
        squared_distances = (xs - x) ** 2 + (ys - y) ** 2 + (zs - z) ** 2
        squared_distances[reported_at <= stale_at] = np.inf
        least = squared_distances.min()
        close = np.flatnonzero(squared_distances <= least * (1 + 1e-12)) if least < np.inf else ()
        return [self._entries[row] for row in close]
