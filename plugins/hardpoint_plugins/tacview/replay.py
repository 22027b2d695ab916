"""A recording as the world's source. Its first frame is the host's second 0."""

import math
from pathlib import Path

from hardpoint import MissionError, Place, PluginHandle
from hardpoint_plugins.tacview.acmi.files import AcmiFile, NotARecording
from hardpoint_plugins.tacview.acmi.reader import AcmiReader
from hardpoint_plugins.tacview.bad_lines import BadLines
from hardpoint_plugins.tacview.flight import Ground
from hardpoint_plugins.tacview.importer import TELLS, Importer
from hardpoint_plugins.tacview.notes import Notes
from hardpoint_plugins.tacview.settings import TacviewSettings
from hardpoint_plugins.world import Source, Tell, facts

LONGEST_GAP = 3600
"""Seconds. A longer wait for the next frame is skipped."""
_ROUNDING = 1e-6


class Replay(Source):
    tells = (*TELLS, "world_ended")

    def __init__(self, hp: PluginHandle, path: Path, settings: TacviewSettings, ground: Ground) -> None:
        self._hp = hp
        self._name = path.name
        try:
            self._recording = AcmiFile(path)
        except NotARecording as error:
            raise MissionError(str(error), Place(str(path))) from None
        self._bad_lines = BadLines(path.name, hp.warn)
        self._blocks = self._recording.blocks(self._bad_lines)
        self._reader = AcmiReader(self._bad_lines)
        self._reader.time = self._start = self._recording.start or 0.0
        self._due = -math.inf
        """When the next frame is, on the recording's clock."""
        self._importer = Importer(settings, Notes(hp, path.name), ground)
        self._opened = False
        self._untold: list[facts.Fact] = []
        """What the first frame holds besides the scenario."""
        self._reader.on_turnover = lambda: self._open() if self._reader.frames else None
        self._read(self._start)
        self._open()
        if self._recording.cut:
            hp.warn(f"{path.name} seems to be cut short at {self._recording.cut}. It plays up to there.")

    def advance(self, tell: Tell) -> None:
        """A check reads it all at once, for its bad lines and its guesses."""
        now = self._start + self._hp.now()
        if now + _ROUNDING < self._due:
            return
        reader, checking = self._reader, self._hp.admin.dry
        told: Tell = (lambda fact: None) if checking else tell
        untold, self._untold = self._untold, []
        for fact in untold:
            told(fact)
        reader.on_turnover = lambda: self._show(told)
        more = self._read(math.inf if checking else now)
        self._show(told)
        self._importer.wait(reader.time, told)
        self._due = reader.next_time if more and reader.next_time is not None else math.inf
        if not more:
            self._importer.warn_of_unused_corrections()
            seconds = reader.time - (self._recording.start or 0.0)
            self._hp.log(
                f"{self._name} had {reader.objects_seen:,} objects in {reader.frames:,} frames, over {seconds:,.2f} s."
            )
            self.close()
            tell(facts.Ended())
        elif reader.next_time is not None and (gap := reader.next_time - reader.time) > LONGEST_GAP:
            self._hp.warn(f"{self._name} has no frame for {gap:,.0f} s; skipping to the next.")
            self._start = reader.next_time - self._hp.now()

    def close(self) -> None:
        self._blocks.close()
        self._bad_lines.sum_up()

    def _open(self) -> None:
        if not self._opened:
            self.scenario, self._opened = self._importer.scenario(self._reader), True
        self._show(self._untold.append)

    def _show(self, tell: Tell) -> None:
        if self._reader.changed or self._reader.newly_unread:
            self._importer.show(self._reader, tell, -self._start)

    def _read(self, until: float) -> bool:
        """False at the end."""
        while not self._reader.read_until(until + _ROUNDING):
            try:
                self._reader.take(next(self._blocks))
            except (StopIteration, NotARecording):
                return False
        return True
