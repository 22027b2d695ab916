"""Writes the run to a file, a slice of the units on each tick."""

import contextlib
import itertools
import math
import zipfile
from pathlib import Path
from typing import IO

from hardpoint import PluginHandle
from hardpoint_plugins.designations import DesignationPublished, DesignationRemoved, Designations
from hardpoint_plugins.tacview.settings import TacviewSettings
from hardpoint_plugins.tacview.sketch import Sketch
from hardpoint_plugins.world import UnitDestroyed, UnitSpawned, World

_ROUNDING = 1e-9


class Recorder:
    def __init__(self, hp: PluginHandle, path: Path, settings: TacviewSettings) -> None:
        self._hp = hp
        self._path = path
        self._world: World = hp.use("world")
        self._designations: Designations = hp.use("designations")
        self._interval = settings.record_interval
        self._sketch = sketch = Sketch(hp.admin.mission_name, settings.origin, self._world.projection)
        self._names: tuple[str, ...] = ()
        """The units that this round of samples has yet to read."""
        self._per_tick, self._next_round = 0, self._interval
        self._lasers: set[str] = set()
        self._open = contextlib.ExitStack()
        self._file: IO[bytes] | None = self._create()
        self._write(sketch.header)
        sketch.mark_time()
        self._sample(self._world.names())
        hp.on("unit_spawned", self._unit_spawned)
        hp.on("unit_destroyed", self._unit_destroyed)
        hp.on("designation_published", self._laser_changed)
        hp.on("designation_removed", self._laser_changed)
        hp.on("milestone_reached", lambda event: self._event("Bookmark", event.name))
        hp.on("round_started", lambda event: self._event("Bookmark", event.describe()))
        hp.on("message", lambda event: self._event("Message", event.describe()))

    def tick(self) -> None:
        now = self._hp.now()
        if not self._names and now + _ROUNDING >= self._next_round:
            self._names, self._next_round = self._world.names(), now + self._interval
            self._per_tick = max(50, math.ceil(len(self._names) * self._hp.tick_seconds / self._interval))
            self._sketch.begin(now)
            for designator in sorted(self._lasers):
                self._draw_laser(designator)
        if self._names:
            self._sample(self._names[: self._per_tick])
            self._names = self._names[self._per_tick :]
        self._write(self._sketch.take())

    def close(self) -> None:
        self._sample(self._world.names())
        self._sketch.mark_time()
        self._write(self._sketch.take())
        with contextlib.suppress(OSError):
            self._open.close()

    def _create(self) -> IO[bytes]:
        path = self._path
        if path.is_file() and path.stat().st_size:
            stem, dot, suffixes = path.name.partition(".")
            spares = (path.with_name(f"{stem}-{number}{dot}{suffixes}") for number in itertools.count(1))
            kept = path.rename(next(spare for spare in spares if not spare.exists()))
            self._hp.log(f"the earlier {path.name} is now {kept.name}.")
        if not path.name.lower().endswith((".zip.acmi", ".zip")):
            return self._open.enter_context(path.open("wb"))
        archive = self._open.enter_context(zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED))
        return self._open.enter_context(archive.open("recording.txt.acmi", "w", force_zip64=True))

    def _sample(self, names: tuple[str, ...]) -> None:
        self._sketch.begin(self._hp.now())
        for unit in self._world.read(names):
            self._sketch.unit(unit)

    def _unit_spawned(self, event: UnitSpawned) -> None:
        self._sample((event.unit,))

    def _unit_destroyed(self, event: UnitDestroyed) -> None:
        self._sketch.begin(self._hp.now())
        if event.reason == "destroyed" and event.unit in self._sketch.objects:
            self._sketch.event("Destroyed", "", about=event.unit)
        self._sketch.remove(event.unit)

    def _laser_changed(self, event: DesignationPublished | DesignationRemoved) -> None:
        if not (isinstance(event, DesignationPublished) and event.change == "moved"):
            self._sketch.begin(self._hp.now())
            self._draw_laser(event.designator)

    def _draw_laser(self, designator: str) -> None:
        entry = self._designations.get(designator)
        (self._lasers.add if entry else self._lasers.discard)(designator)
        self._sketch.laser(designator, entry, self._world.unit(designator))

    def _event(self, kind: str, text: str) -> None:
        self._sketch.time = self._hp.now()
        self._sketch.event(kind, text)

    def _write(self, text: str) -> None:
        if text and self._file:
            try:
                self._file.write(text.encode(errors="replace"))
                self._file.flush()
            except OSError as error:
                self._file = None
                self._hp.report(f"the recording has stopped: {self._path} cannot be written ({error.strerror}).")
