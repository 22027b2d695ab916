"""Starts the recording, and says how to replay a failure. It sends no event, since a replay would lack it."""

import math
import re
import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from hardpoint import JournalWriter, ModFailed, PluginHandle, Record, hookimpl
from hardpoint_plugins.journal.folder import JournalFolder

REPEAT_SECONDS = 60
"""A mod that keeps failing has its command shown this seldom."""


class JournalSettings(Record, frozen=True):
    file: str | None = None
    """Record the run to this file."""
    auto: bool = True
    """With no `file`, record a real-time run of a live game or of peers, in `journals` in the data folder."""
    keep_mib: Annotated[float, Meta(gt=0, le=1e9)] = 1024
    """The room for `file`, or for all of `journals`, where the oldest go first. Each journal takes half of it."""


class JournalPlugin:
    optional = ("net", "world")  # which say, as they start, whether they are live

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._writer: JournalWriter | None = None
        self._has_rolled = False
        self._began_at = 0.0
        self._told_at: dict[str, float] = {}

    @hookimpl
    def on_start(self, hp: PluginHandle) -> None:
        settings = hp.settings_as(JournalSettings)
        if hp.dry:
            return
        room = int(settings.keep_mib * 2**20)
        if settings.file:
            hp.admin.record(partial(self._open_named, hp.path(settings.file), room // 2))
        elif settings.auto and hp.admin.real_time and hp.admin.live_links:
            try:
                folder = JournalFolder(hp.admin.data_folder / "journals", room)
                first = folder.next(None)
            except OSError as error:
                self._warn(
                    f"this run is not recorded: {error.filename}: {error.strerror}. "
                    "Set journal.file to another place, or journal.auto = false."
                )
            else:
                hp.admin.record(partial(self._open_in, folder, first, room // 2))

    @hookimpl
    def on_mod_failed(self, hp: PluginHandle, event: ModFailed) -> None:
        now = hp.uptime()
        if event.phase == "crash":  # it is in an earlier run's journal
            return
        if self._writer and self._writer.recording and now >= self._told_at.get(event.mod, -math.inf) + REPEAT_SECONDS:
            self._told_at[event.mod] = now
            file, seconds = (
                _quoted(str(self._writer.path.absolute())),
                math.ceil(now - self._began_at + hp.tick_seconds),
            )
            hp.admin.tell(f"To replay up to this failure: hardpoint replay {file} --for {seconds}")

    def _open_in(self, folder: JournalFolder, first: Path, most_bytes: int, header: dict[str, Any]) -> JournalWriter:
        path = folder.next(self._writer.path) if self._writer else first
        return self._open(path, most_bytes, folder.make_room, header)

    def _open_named(self, path: Path, most_bytes: int, header: dict[str, Any]) -> JournalWriter:
        """Of this run's journals, the full one is kept beside the new one, and the one before that goes."""
        try:
            if self._writer and self._has_rolled and self._writer.set_aside:
                self._writer.set_aside.unlink(missing_ok=True)
            self._has_rolled = self._writer is not None
            return self._open(
                path, most_bytes if path.is_file() or not path.exists() else 2**62, lambda size: None, header
            )
        except OSError as error:
            problem = f"names {path}, which cannot be written: {error.strerror}. Name another file"
            raise self._hp.setting_error(problem, "file") from None

    def _open(
        self, path: Path, most_bytes: int, make_room: Callable[[int], None], header: dict[str, Any]
    ) -> JournalWriter:
        self._writer = JournalWriter(path, header, most_bytes, make_room, self._warn)
        self._began_at = self._hp.uptime()
        if self._writer.set_aside:
            self._hp.admin.tell(f"The earlier {path.name} is now {self._writer.set_aside.name}.")
        return self._writer

    def _warn(self, text: str) -> None:
        self._hp.admin.tell(f"Warning: {text}")


def _quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w:\\.-]+", word) else f'"{word}"'
