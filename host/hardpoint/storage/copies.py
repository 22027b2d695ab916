"""Copies to go back to. Each is a state file with one row, named `copies/<number>-<reason>.sqlite`."""

import re
import threading
import time
from pathlib import Path
from typing import Literal, NamedTuple

from hardpoint.state.memory import Row
from hardpoint.storage import database

Reason = Literal["before-migration", "before-restore", "set-aside"]
_NUMBERING = threading.Lock()


class Copy(NamedTuple):
    number: int
    reason: str
    file: Path

    @property
    def made_at(self) -> float:
        return self.file.stat().st_mtime

    @property
    def date(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(self.made_at))


def find(folder: Path) -> list[Copy]:
    """Oldest first."""
    names = ((re.fullmatch(r"([0-9]+)-(.+)\.sqlite", file.name), file) for file in folder.glob("copies/*"))
    return sorted(Copy(int(name[1]), name[2], file) for name, file in names if name)


def add(folder: Path, reason: Reason, mod: str, row: Row) -> Copy:
    with _NUMBERING:
        number = max((each.number for each in find(folder)), default=0) + 1
        file = folder / "copies" / f"{number}-{reason}.sqlite"
        file.parent.mkdir(exist_ok=True)
        database.create(file, {mod: row})
    return Copy(number, reason, file)
