"""The private `_dcs_scripts` service: what only the Lua scripting environment needs from Python."""

import contextlib
import json
import math
from collections import Counter
from typing import Any

from hardpoint import HardpointError, PluginHandle, read_text
from hardpoint_plugins.dcs.records import FileAttributes
from hardpoint_plugins.dcs.script_files import ScriptFiles
from hardpoint_plugins.world import Name, Point, UnitFilter, World

MAX_NAMES = 100_000
MAX_GRANTED_FILE_BYTES = 16 * 2**20
EYE_METRES = 2.0
_TABLES = {"mission": "", "warehouses": "", "dictionary": "l10n/DEFAULT/", "mapResource": "l10n/DEFAULT/"}


class ScriptSupport:
    """Any mod can reach this, so every call checks what it is given."""

    def __init__(self, hp: PluginHandle, files: ScriptFiles) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._files = files
        self._declared: set[str] = set()
        self._used: set[str] = set()
        self._errors: Counter[str] = Counter()
        hp.on("stop", self._sum_up)

    def pose(self, name: str) -> tuple[float, ...] | None:
        """A live unit's position, velocity and heading in radians, as seven numbers."""
        unit = self._world.unit(name)
        if unit is None:
            return None
        at, going = unit.position, unit.velocity
        return at.x, at.y, at.z, going.x, going.y, going.z, math.radians(unit.heading)

    def near(self, point: Point, radius: float) -> tuple[str, ...]:
        """The names of the units within `radius`, nearest first."""
        return tuple(unit.name for unit in self._world.units(UnitFilter(near=point, radius=max(radius, 0))))

    def detect(self, name: str, radius: float, aircraft_only: bool) -> tuple[str, ...]:
        """The enemies that a unit has within `radius` and in sight."""
        unit = self._world.unit(name)
        if unit is None or unit.side == "neutral":
            return ()
        eye = Point(x=unit.position.x, y=unit.position.y + EYE_METRES, z=unit.position.z)
        enemies = self._world.units(UnitFilter(side="red" if unit.side == "blue" else "blue", near=eye, radius=radius))
        kinds = ("plane", "helicopter") if aircraft_only else ("plane", "helicopter", "vehicle", "ship")
        wanted = [each for each in enemies if each.kind in kinds]
        tops = tuple(Point(x=each.position.x, y=each.position.y + EYE_METRES, z=each.position.z) for each in wanted)
        return tuple(
            each.name for each, clear in zip(wanted, self._world.visible_from(eye, tops), strict=True) if clear
        )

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
        return read_text(file.read_bytes()) if file and readable else None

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

    def note_recorded(self, name: Name) -> None:
        """Say that such a function was used."""
        if len(self._used) < 1000:
            self._used.add(name)

    def _sum_up(self) -> None:
        if self._errors:
            self._hp.warn(f"scripts called env.error {self._errors.total():,} time(s).")
        if self._used:
            self._hp.log(f"only recorded, not simulated: {', '.join(sorted(self._used))}.")
