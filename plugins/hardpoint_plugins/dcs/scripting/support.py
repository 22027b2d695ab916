"""The mission's scripts and tables, and what Lua cannot do itself. It is part of the `_dcs_scripts` service."""

import json
import random
import re
from datetime import UTC, date, datetime, timedelta
from typing import Any

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.dcs.scripting.files import ScriptFiles

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TABLES = {"mission": "", "warehouses": "", "dictionary": "l10n/DEFAULT/", "mapResource": "l10n/DEFAULT/"}


class ScriptSupport:
    def __init__(self, hp: PluginHandle, files: ScriptFiles) -> None:
        self._hp = hp
        self._files = files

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
        return self._files.script_name(name)

    def find_file(self, path: str) -> str | None:
        """Where `dcs.paths` leads a script's path, if a file is there."""
        return self._files.find(path)

    def read_file(self, path: str) -> str | None:
        """That file's source."""
        found, name = self._files.mapped(path), self._files.find(path)
        return self._files.from_disk(found, name) if found and name else None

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
