"""A recording as the world's feed. Its first frame is the host's second 0."""

import math
from collections.abc import Mapping
from pathlib import Path

from hardpoint import MissionError, Place, PluginHandle
from hardpoint_plugins.tacview.acmi.files import NotARecording, Recording
from hardpoint_plugins.tacview.acmi.reader import Reader
from hardpoint_plugins.tacview.bad_lines import BadLines
from hardpoint_plugins.tacview.cast import Cast
from hardpoint_plugins.world import Mirror

LONGEST_GAP = 3600
"""Seconds. A longer wait for the next frame is skipped."""
_ROUNDING = 1e-6


class Replay:
    def __init__(self, hp: PluginHandle, path: Path, radars: Mapping[str, float]) -> None:
        self._hp = hp
        self._name = path.name
        try:
            self._recording = Recording(path)
        except NotARecording as error:
            raise MissionError(str(error), Place(str(path))) from None
        self._bad_lines = BadLines(path.name, hp.warn)
        self._blocks = self._recording.blocks(self._bad_lines)
        self._reader = Reader(self._bad_lines)
        self._reader.time = self._start = self._recording.start or 0.0
        self._over = False
        self._cast = Cast(radars)
        self._read(self._start)
        self.scenario = self._cast.scenario(self._reader)
        if self._recording.cut:
            hp.warn(f"{path.name} seems to be cut short at {self._recording.cut}. It plays up to there.")

    def advance(self, mirror: Mirror) -> None:
        """A check reads it all at once, for its bad lines."""
        if self._over:
            return
        reader, more = self._reader, self._read(math.inf if self._hp.admin.dry else self._start + self._hp.now())
        if reader.changed and not self._hp.admin.dry:
            self._cast.show(reader, mirror, -self._start)
        if not more:
            self._over = True
            seconds = reader.time - (self._recording.start or 0.0)
            self._hp.log(
                f"{self._name} had {reader.objects_seen:,} objects in {reader.frames:,} frames, over {seconds:,.2f} s."
            )
            self.close()
            mirror.end()
        elif reader.next_time is not None and (gap := reader.next_time - reader.time) > LONGEST_GAP:
            self._hp.warn(f"{self._name} has no frame for {gap:,.0f} s; skipping to the next.")
            self._start = reader.next_time - self._hp.now()

    def close(self) -> None:
        self._blocks.close()
        self._bad_lines.sum_up()

    def _read(self, until: float) -> bool:
        """False at the end."""
        while not self._reader.read_until(until + _ROUNDING):
            try:
                self._reader.take(next(self._blocks))
            except (StopIteration, NotARecording):
                return False
        return True
