"""One SQLite file of saved states. Its `user_version` is the format's version."""

import contextlib
import itertools
import sqlite3
import zlib
from collections.abc import Mapping
from pathlib import Path

from hardpoint.core.errors import MissionError, Place
from hardpoint.mission.text import shown
from hardpoint.state.memory import Row
from hardpoint.system.patience import patiently

FORMAT = 2
ROUND = "host/round"
"""The id of the row that holds a checkpoint, and no mod's state."""
_SCHEMA = (
    "CREATE TABLE state (mod TEXT PRIMARY KEY, version INTEGER NOT NULL, data BLOB NOT NULL, crc INTEGER NOT NULL)"
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Damaged(Exception):
    pass


def refuse_if_newer(path: Path) -> None:
    """From the header alone, since even opening a database can change it."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        header = file.read(64)
        if header.startswith(b"SQLite format 3\0") and (found := int.from_bytes(header[60:64], "big")) > FORMAT:
            raise MissionError(
                f"was saved in format {found} by a newer Hardpoint, and this one reads format {FORMAT}. "
                "Upgrade Hardpoint, or set host.data_dir to another folder. The file is untouched.",
                Place(shown(path)),
            )


def undo_cut_save(path: Path) -> None:
    """SQLite undoes a save that a kill cut short at the next read, which changes the file. `read` reports errors."""
    if _journal(path).exists():
        with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.execute("PRAGMA user_version")


def read(path: Path) -> dict[str, Row]:
    """Raises `Damaged`, or `sqlite3.Error` if the file may be sound but cannot be read."""
    try:
        with contextlib.closing(sqlite3.connect(path)) as connection:
            connection.text_factory = lambda text: text.decode("utf-8", "replace")
            if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise Damaged
            found = connection.execute("SELECT mod, version, data, crc FROM state").fetchall()
    except sqlite3.Error as error:
        if is_damage(error):
            raise Damaged from None
        raise
    except (UnicodeDecodeError, MemoryError):  # from an error message that quotes the damage, or a length in it
        raise Damaged from None
    if not all(
        isinstance(data, bytes) and crc == _checksum(mod, Row(version, data)) for mod, version, data, crc in found
    ):
        raise Damaged
    return {mod: Row(version, data) for mod, version, data, _ in found}


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in _DAMAGE


def create(path: Path, rows: Mapping[str, Row]) -> None:
    """Under another name first, so that a state file never exists half made."""
    new = path.with_name(f"{path.name}.new")
    for leftover in (new, _journal(new), _journal(path)):
        leftover.unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(new)) as connection:
        connection.executescript(f"PRAGMA user_version = {FORMAT}; {_SCHEMA}")
    update(new, rows)
    patiently(new.replace, path)


def update(path: Path, rows: Mapping[str, Row]) -> None:
    with contextlib.closing(sqlite3.connect(path, timeout=1)) as connection, connection:
        values = [(mod, *row, _checksum(mod, row)) for mod, row in rows.items()]
        connection.executemany("INSERT OR REPLACE INTO state VALUES (?, ?, ?, ?)", values)
        connection.execute(f"PRAGMA user_version = {FORMAT}")  # so that an older Hardpoint leaves these rows alone


def set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    return patiently(path.rename, next(name for name in names if not name.exists()))


def _journal(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _checksum(mod: str, row: Row) -> int:
    return zlib.crc32(row.data, zlib.crc32(f"{mod} {row.version}".encode()))
