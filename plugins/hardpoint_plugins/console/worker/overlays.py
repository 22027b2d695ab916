"""Marks, lasers and the ground, as each side may see them."""

import base64

import numpy as np

from hardpoint_plugins.console.protocol import Laser, Overlay
from hardpoint_plugins.console.worker.client import message
from hardpoint_plugins.ui import Mark
from hardpoint_plugins.world import Grid

MOST_TERRAIN_POINTS = 600
"""Along each side."""


class Overlays:
    def __init__(self) -> None:
        self._marks: dict[int, Mark] = {}
        self._lasers: dict[str, Laser] = {}
        self._touched: set[str] = set()
        self._sent: dict[tuple[str, str], bytes] = {}

    def change(self, change: Overlay) -> None:
        self._touched |= {kind for kind in ("marks", "lasers") if getattr(change, kind)}
        for id, mark in change.marks.items():
            if mark:
                self._marks[id] = mark
            else:
                self._marks.pop(id, None)
        for designator, laser in change.lasers.items():
            if laser:
                self._lasers[designator] = laser
            else:
                self._lasers.pop(designator, None)

    def changed(self, sides: set[str]) -> dict[tuple[str, str], bytes]:
        """By side and kind. Only what differs is sent, or the mere sending would tell of the enemy's."""
        fresh = {(side, kind): self.message(side, kind) for side in sides for kind in self._touched}
        news = {key: data for key, data in fresh.items() if data != self._sent.get(key)}
        self._sent, self._touched = {key: data for key, data in self._sent.items() if key[0] in sides} | fresh, set()
        return news

    def first_message(self, side: str, kind: str) -> bytes:
        data = self.message(side, kind)
        if self._sent.setdefault((side, kind), data) != data:
            self._sent[side, kind] = b""
        return data

    def message(self, side: str, kind: str) -> bytes:
        """A mark's key and a laser's target may name a unit, so neither is sent."""
        if kind == "marks":
            marks = [m for m in self._marks.values() if side == "all" or (m.side in (None, side) and not m.player)]
            fields = ("id", "position", "text", "color", "shapes")
            return message(kind, marks=[{name: getattr(mark, name) for name in fields} for mark in marks])
        lasers = [(name, laser) for name, laser in self._lasers.items() if side in ("all", laser.side)]
        return message(kind, lasers=[{"designator": n, "code": e.code, "position": e.position} for n, e in lasers])


def terrain_message(grid: Grid) -> bytes:
    step = -(-max(grid.heights.shape) // MOST_TERRAIN_POINTS)
    heights = np.round(grid.heights[::step, ::step]).astype("<i2")
    rows, columns = heights.shape
    return message(
        "terrain", rows=rows, columns=columns, heights=base64.b64encode(heights.tobytes()).decode(),
        south=grid.south, north=grid.south + (rows - 1) * step * grid.row_metres,
        west=grid.west, east=grid.west + (columns - 1) * step * grid.column_metres,
    )  # fmt: skip
