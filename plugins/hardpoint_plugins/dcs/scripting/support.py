"""The private `_dcs_scripts` service: what only the Lua scripting environment needs from Python."""

import contextlib
import json
import random
import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.dcs.records import FileAttributes
from hardpoint_plugins.dcs.scripting.files import ScriptFiles
from hardpoint_plugins.dcs.scripting.gaps import Gaps
from hardpoint_plugins.world import Name

MAX_NAMES = 100_000
MAX_GRANTED_FILE_BYTES = 16 * 2**20
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_OUTSIDE = "Permission denied, since it is not inside dcs.folder"
_TABLES = {"mission": "", "warehouses": "", "dictionary": "l10n/DEFAULT/", "mapResource": "l10n/DEFAULT/"}


class ScriptSupport:
    """Any mod can reach this, so every call checks what it is given."""

    def __init__(self, hp: PluginHandle, files: ScriptFiles) -> None:
        self._hp = hp
        self._files = files
        self._declared: set[str] = set()
        self._gaps = Gaps(hp, lambda: files.settings.strict)
        self._errors: Counter[str] = Counter()
        hp.on("stop", self._sum_up)

    def ejects(self, name: str) -> bool:
        """Whether the pilot of a plane just lost gets out. Every mod is told the same."""
        return random.Random(f"{name} {self._hp.now()}").random() < self._files.settings.ejections

    def to_json(self, value: Any) -> str:
        """For `net.lua2json`."""
        try:
            return json.dumps(value, ensure_ascii=False)
        except TypeError:
            raise HardpointError("JSON cannot hold a function.") from None

    def from_json(self, text: str) -> Any:
        """For `net.json2lua`."""
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise HardpointError(f"the text is not JSON: {error}.") from None

    def mission_table(self, name: str) -> str | None:
        """The Lua source of `mission`, `warehouses`, `dictionary` or `mapResource`."""
        return self._files.member(_TABLES[name] + name) if name in _TABLES else None

    def mission_name(self) -> str:
        """The `.miz` file's name without its ending. Empty if there is none."""
        return self._files.miz.stem if self._files.miz else ""

    def mission_title(self) -> str:
        """What the game would call the mission."""
        return self.mission_name() or self._hp.admin.mission_name

    def script(self, name: str) -> str:
        """An embedded script's source, or its replacement's."""
        return self._files.script(name)

    def script_name(self, name: str) -> str:
        """What errors call that script."""
        return str(self._files.replacement(name) or name)

    def find_file(self, path: str) -> str | None:
        """Where `dcs.paths` leads a script's path, if a file is there."""
        found = self._files.mapped(path)
        return str(found) if found and found.is_file() else None

    def read_file(self, path: str) -> str | None:
        """That file's source."""
        found = self._files.mapped(path)
        return self._files.from_disk(found) if found else None

    def has_folder(self) -> bool:
        """Whether `dcs.folder` is granted. The calls below take paths within it."""
        return self._files.settings.folder is not None

    def folder_read(self, path: str) -> str | None:
        """A file's text, or nothing."""
        file = self._files.granted(path)
        readable = file and file.is_file() and file.stat().st_size <= MAX_GRANTED_FILE_BYTES
        return self._hp.text_of(str(file), file.read_bytes()) if file and readable else None

    def folder_write(self, path: str, text: str, append: bool) -> bool:
        """False if it cannot be written, or would pass 16 MiB."""
        file, data = self._files.granted(path), text.encode()
        with contextlib.suppress(OSError):
            if file and len(data) + (file.stat().st_size if append and file.exists() else 0) <= MAX_GRANTED_FILE_BYTES:
                self._files.write(file, data, append)
                return True
        return False

    def folder_make(self, path: str) -> bool:
        """Make a folder."""
        with contextlib.suppress(OSError):
            if folder := self._files.granted(path):
                folder.mkdir(parents=True, exist_ok=True)
                return True
        return False

    def folder_remove(self, path: str) -> str | None:
        """Delete a file. Gives the reason if that fails."""
        file = self._changeable(path)
        if file is None:
            return _OUTSIDE
        try:
            file.unlink()
        except OSError as error:
            return error.strerror
        return None

    def folder_rename(self, path: str, new_path: str) -> str | None:
        """Move a file or a folder, over any file that is there. Gives the reason if that fails."""
        old, new = self._changeable(path), self._changeable(new_path)
        if old is None or new is None:
            return _OUTSIDE
        try:
            old.replace(new)
        except OSError as error:
            return error.strerror
        return None

    def format_time(self, pattern: str, seconds: float) -> str:
        """For `os.date`, in UTC. Only the codes that every system knows are filled in."""
        try:
            moment = _EPOCH + timedelta(seconds=seconds)
        except (OverflowError, ValueError):
            raise HardpointError(f"the time {seconds:g} is not within the years 1 to 9999.") from None
        return re.sub("%[aAbBcdDeFHIjmMpRSTUwWxXyYzZ%]", lambda code: moment.strftime(code[0]), pattern)

    def month_start(self, year: int, month: int) -> int:
        """For `os.time`: the days from 1970 to the first of that month."""
        try:
            return (date(year, month, 1) - _EPOCH.date()).days
        except (OverflowError, ValueError):
            raise HardpointError("a date must be within the years 1 to 9999.") from None

    def folder_list(self, path: str) -> tuple[str, ...]:
        """The names in a folder."""
        folder = self._files.granted(path)
        return tuple(sorted(each.name for each in folder.iterdir())) if folder and folder.is_dir() else ()

    def folder_attributes(self, path: str) -> FileAttributes | None:
        """As `lfs.attributes` gives them."""
        file = self._files.granted(path)
        if file is None or not file.exists():
            return None
        return FileAttributes("directory" if file.is_dir() else "file", file.stat().st_size, int(file.stat().st_mtime))

    def script_error(self, text: str) -> None:
        """Show and count an `env.error`. Repeats are only counted."""
        key = text if len(self._errors) < 1000 else ""
        self._errors[key] += 1
        if self._errors[key] == 1:
            self._hp.warn(f"{self._hp.caller()} called env.error at mission time {self._hp.now():g} s: {text}")

    def declare_recorded(self, name: Name) -> None:
        """Say that a function is only recorded."""
        if len(self._declared) < MAX_NAMES:
            self._declared.add(name)

    def recorded(self) -> tuple[str, ...]:
        """The functions that are only recorded."""
        return tuple(sorted(self._declared))

    def note_recorded(self, name: Name, place: str | None = None) -> None:
        """Say that such a function was used."""
        self._gaps.used(name, place)

    def note_lacking(self, name: Name, place: str | None = None) -> None:
        """Say that a script failed for want of one of the game's functions."""
        self._gaps.lacked(name, place)

    def caught_error(self, text: str) -> None:
        """Say that a script caught this error, and logged it."""
        self._gaps.caught(text)

    def _changeable(self, path: str) -> Path | None:
        """What lies within the granted folder, which the folder itself does not."""
        file, root = self._files.granted(path), self._files.granted("")
        if file is None or root is None or file.resolve() == root.resolve():
            return None
        self._files.unwatch(file)
        return file

    def _sum_up(self) -> None:
        if self._errors:
            self._hp.warn(f"scripts called env.error {self._errors.total():,} time(s).")
