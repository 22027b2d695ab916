"""What lies on the map besides units, and the clock, as each view may see them."""

import base64
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from hardpoint_plugins.console.protocol import Laser, Overlay, Signal, Survey
from hardpoint_plugins.console.settings import ConsoleSettings
from hardpoint_plugins.console.worker.client import PageClient, message
from hardpoint_plugins.console.worker.sight import effects_seen, weapons_seen, zones_seen
from hardpoint_plugins.console.worker.views import Key, PictureView
from hardpoint_plugins.ui import Mark
from hardpoint_plugins.world import Grid, Zone

MOST_TERRAIN_POINTS = 600
"""Along each side."""
SURVEYED = ("zones", "weapons", "effects", "clock")


class Overlays:
    def __init__(self, settings: ConsoleSettings) -> None:
        self.settings = settings
        self._marks: dict[int, Mark] = {}
        self._mark_ids: dict[str, dict[int, int]] = {}
        self._next_ids: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(1))
        self._lasers: dict[str, Laser] = {}
        self._survey = Survey(0, None, [], (), None, 0, 0)
        self._fixed_zones: list[Zone] = []
        self._signals: list[Signal] = []
        self._touched: set[str] = set()
        self._sent: dict[tuple[Key, str], bytes] = {}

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

    def take_survey(self, survey: Survey, clients: Iterable[PageClient]) -> None:
        self._survey = survey
        time = self._time()
        for client in clients:  # at once, since any delay would show as a jerk
            client.replace("time", time)
        self._touched.update(SURVEYED)
        if survey.fixed_zones is not None:
            self._fixed_zones = survey.fixed_zones
        if survey.signals is not None:
            self._signals = survey.signals

    def send_changes(self, views: Iterable[PictureView]) -> None:
        """Only what differs is sent, or the mere sending would tell of the enemy's."""
        sent, self._sent = self._sent, {}
        for view in views:
            for kind in ("marks", "lasers", *SURVEYED):
                data = before = sent.get((view.key, kind), b"")
                if kind in self._touched or not before:
                    data = self._message(view, kind)
                self._sent[view.key, kind] = data
                for client in view.clients if data != before else ():
                    _send(client, kind, data)
        self._touched = set()

    def send_all(self, client: PageClient, view: PictureView) -> None:
        """A newcomer gets what the view's other clients have, so that all are in step for the next change."""
        client.replace("time", self._time())
        for kind in ("marks", "lasers", *SURVEYED):
            if len(view.clients) == 1 or not self._sent.get((view.key, kind)):
                self._sent[view.key, kind] = self._message(view, kind)
            _send(client, kind, self._sent[view.key, kind])

    def _time(self) -> bytes:
        return message("time", t=self._survey.t, speed=self._survey.speed)

    def _message(self, view: PictureView, kind: str) -> bytes:
        return message(kind, **{"mission_time" if kind == "clock" else kind: self._seen(view, kind)})

    def _seen(self, view: PictureView, kind: str) -> Any:
        """A mark's key and a laser's target may name a unit, so neither is sent."""
        side, survey = view.key[0], self._survey
        match kind:
            case "marks":
                marks = [m for m in self._marks.values() if side == "all" or (m.side in (None, side) and not m.player)]
                ids, fields = self._ids_for(side, marks), ("position", "text", "color", "shapes")
                return [{"id": ids[mark.id]} | {name: getattr(mark, name) for name in fields} for mark in marks]
            case "lasers":
                lasers = [(name, laser) for name, laser in self._lasers.items() if side in ("all", laser.side)]
                return [{"designator": name, "code": each.code, "position": each.position} for name, each in lasers]
            case "zones":
                shown = next((names for whose, names in self.settings.zones.items() if whose == side), ())
                return zones_seen(side, self._fixed_zones, survey.carried_zones, shown, survey.t)
            case "weapons":
                lased = {laser.target for laser in self._lasers.values() if laser.side == side}
                return weapons_seen(side, survey.weapons, view.contacts, lased, survey.t)
            case "effects":
                return effects_seen(side, self._signals, view.contacts)
        return int(survey.mission_time)

    def _ids_for(self, side: str, marks: list[Mark]) -> dict[int, int]:
        """Each side's marks are numbered apart, or the gaps would tell how many the enemy has made."""
        if side == "all":
            return {mark.id: mark.id for mark in marks}
        known = self._mark_ids.get(side, {})
        self._mark_ids[side] = {mark.id: known.get(mark.id) or next(self._next_ids[side]) for mark in marks}
        return self._mark_ids[side]


def _send(client: PageClient, kind: str, data: bytes) -> None:
    if not (kind == "clock" and client.is_admin):  # whose status has the time
        client.replace(kind, data)


def terrain_message(grid: Grid) -> bytes:
    step = -(-max(grid.heights.shape) // MOST_TERRAIN_POINTS)
    heights = np.round(grid.heights[::step, ::step]).astype("<i2")
    rows, columns = heights.shape
    return message(
        "terrain", rows=rows, columns=columns, heights=base64.b64encode(heights.tobytes()).decode(),
        south=grid.south, north=grid.south + (rows - 1) * step * grid.row_metres,
        west=grid.west, east=grid.west + (columns - 1) * step * grid.column_metres,
    )  # fmt: skip
