"""Writes the run to a file, a slice of the units on each tick."""

import contextlib
import io
import math
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from hardpoint import OutputFile, PluginHandle, Spool
from hardpoint_plugins.designations import DesignationPublished, DesignationRemoved, Designations
from hardpoint_plugins.tacview.exporter import Exporter
from hardpoint_plugins.tacview.settings import TacviewSettings
from hardpoint_plugins.tacview.track import AT_REST
from hardpoint_plugins.world import Position, Unit, UnitDestroyed, UnitSpawned, Weapon, WeaponFired, World

_ROUNDING = 1e-9


class AcmiRecorder:
    def __init__(
        self, hp: PluginHandle, path: Path, settings: TacviewSettings, weapons: Callable[[], tuple[Weapon, ...]]
    ) -> None:
        self._weapons = weapons
        self._flying: dict[int, Weapon] = {}
        """As of the last tick."""
        self._hp = hp
        self._path = path
        self._world: World = hp.use("world")
        self._designations: Designations = hp.use("designations")
        self._interval = settings.record_interval
        self._exporter = exporter = Exporter(hp.admin.mission_name, settings.origin, self._world.projection)
        self._names: tuple[str, ...] = ()
        """The units that this round of samples has yet to read."""
        self._per_tick, self._next_round = 0, self._interval
        self._lasers: set[str] = set()
        self._open = contextlib.ExitStack()
        self._file = self._create()
        self._spool = Spool(self._store, hp.admin.real_time)
        self._stopped = False
        self._write(exporter.header)
        exporter.mark_time()
        self._sample(self._world.names())
        hp.on("unit_spawned", self._unit_spawned)
        hp.on("unit_destroyed", self._unit_destroyed)
        hp.on("unit_took_off", lambda event: self._flew("TakenOff", event.unit))
        hp.on("unit_landed", lambda event: self._flew("Landed", event.unit))
        hp.on("weapon_fired", self._weapon_fired)
        hp.on("player_joined", lambda event: self._sample((event.unit,)))
        hp.on("designation_published", self._laser_changed)
        hp.on("designation_removed", self._laser_changed)
        hp.on("milestone_reached", lambda event: self._event("Bookmark", event.name))
        hp.on("round_started", lambda event: self._event("Bookmark", event.describe()))
        hp.on("message", lambda event: self._event("Message", event.describe()))

    def tick(self) -> None:
        now = self._hp.now()
        due = not self._names and now + _ROUNDING >= self._next_round
        if self._flying:
            self._follow_weapons(due)
        if due:
            self._names, self._next_round = self._world.names(), now + self._interval
            self._per_tick = max(50, math.ceil(len(self._names) * self._hp.tick_seconds / self._interval))
            self._exporter.begin(now)
            for designator in sorted(self._lasers):
                self._draw_laser(designator)
        if self._names:
            self._sample(self._names[: self._per_tick])
            self._names = self._names[self._per_tick :]
        self._write(self._exporter.take())

    def close(self) -> None:
        self._sample(self._world.names())
        self._exporter.mark_time()
        self._write(self._exporter.take())
        if self._spool.close():
            with contextlib.suppress(OSError):
                self._open.close()
        self._write("")

    def _create(self) -> IO[bytes]:
        path = self._path
        output = OutputFile(path)
        self._open.callback(output.close)
        if kept := output.begin():
            self._hp.log(f"the earlier {path.name} is now {kept.name}.")
        raw: Any = output.file
        file = self._open.enter_context(io.BufferedWriter(raw))
        if not path.name.lower().endswith((".zip.acmi", ".zip")):
            return file
        archive = self._open.enter_context(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED))
        return self._open.enter_context(archive.open("recording.txt.acmi", "w", force_zip64=True))

    def _sample(self, names: tuple[str, ...]) -> None:
        self._exporter.begin(self._hp.now())
        for unit in self._world.read(names):
            self._exporter.unit(unit)

    def _unit_spawned(self, event: UnitSpawned) -> None:
        # It may be gone again by the time that this is heard.
        unit = self._world.unit(event.unit)
        self._exporter.begin(self._hp.now())
        self._exporter.unit(
            unit or Unit(event.unit, event.side, event.kind, event.type, (), event.position, AT_REST, 0, None, "", 0)
        )

    def _unit_destroyed(self, event: UnitDestroyed) -> None:
        self._exporter.begin(self._hp.now())
        if event.reason == "destroyed":
            self._exporter.place(event.unit, event.position)
            self._exporter.destroy(event.unit, event.by, event.weapon)
        else:
            self._exporter.leave(event.unit)

    def _flew(self, kind: str, name: str) -> None:
        self._sample((name,))
        if name in self._exporter.objects:
            self._exporter.event(kind, "", about=name)

    def _weapon_fired(self, event: WeaponFired) -> None:
        """One that has come down already is shown at its shooter or its target."""
        weapon = next((each for each in self._weapons() if each.id == event.id), None)
        if weapon is None:
            shooter, target = (self._world.unit(name) if name else None for name in (event.by, event.target))
            place = near.position if (near := shooter or target) else Position(0, 0, 0)
            weapon = Weapon(event.id, event.weapon, event.by, place, AT_REST, shooter.side if shooter else None)
        self._flying[event.id] = weapon
        self._exporter.begin(self._hp.now())
        self._exporter.weapon(weapon, event.by, event.target)

    def _follow_weapons(self, due: bool) -> None:
        flying = {weapon.id: weapon for weapon in self._weapons()}
        self._exporter.begin(self._hp.now())
        for id, last in list(self._flying.items()):
            if id not in flying:
                self._exporter.weapon(last)
                self._exporter.remove(("weapon", id))
                del self._flying[id]
                continue
            self._flying[id] = flying[id]
            if due:
                self._exporter.weapon(flying[id])

    def _laser_changed(self, event: DesignationPublished | DesignationRemoved) -> None:
        if not (isinstance(event, DesignationPublished) and event.change == "moved"):
            self._exporter.begin(self._hp.now())
            self._draw_laser(event.designator)

    def _draw_laser(self, designator: str) -> None:
        entry = self._designations.get(designator)
        (self._lasers.add if entry else self._lasers.discard)(designator)
        self._exporter.laser(designator, entry, self._world.unit(designator))

    def _event(self, kind: str, text: str) -> None:
        self._exporter.time = self._hp.now()
        self._exporter.event(kind, text)

    def _write(self, text: str) -> None:
        """Each line builds on the earlier ones, so the first loss ends the recording."""
        if self._stopped:
            return
        if text:
            self._spool.put(text.encode(errors="replace"))
        if self._spool.problem:
            self._stopped = True
            self._hp.report(f"the recording has stopped: {self._path} cannot be written ({self._spool.problem}).")

    def _store(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()
