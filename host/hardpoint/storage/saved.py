"""One mod's saved state and its copies, as seen from outside a host."""

import contextlib
from pathlib import Path

from hardpoint.core.errors import MissionError, Place, suggest
from hardpoint.mission.text import shown
from hardpoint.state.memory import NO_STATE, Row
from hardpoint.storage import copies, database
from hardpoint.storage.checkpoint import round_with, states_in_round
from hardpoint.storage.copies import Copy
from hardpoint.storage.database import ROUND
from hardpoint.storage.lock import InUse, Lock
from hardpoint.storage.store import FILES


def current(folder: Path, mod: str) -> Row:
    rows = {id: row for id, row in _read(folder).items() if id != ROUND}
    if not rows and (files := _present(folder)) and all(_read_if_sound(file) is None for file in files):
        raise MissionError(
            f"has only damaged state files. If {mod} has a copy, `hardpoint state restore {mod} --copy N` uses it.",
            Place(shown(folder)),
        )
    if mod not in rows:
        advice = suggest(mod, rows) if rows else "To keep a mod's state, put persist = true at the top of its mod.toml."
        raise MissionError(f"has no saved state for '{mod}'. {advice}", Place(shown(folder)))
    return rows[mod]


def copies_of(folder: Path, mod: str) -> dict[Copy, Row]:
    """The sound ones, oldest first."""
    found = {}
    for copy in copies.find(folder):
        with contextlib.suppress(database.Damaged, KeyError):
            found[copy] = database.read(copy.file)[mod]
    return found


def chosen(folder: Path, mod: str, number: int | None) -> Row:
    """The copy with that number, or else the one from before the last migration. Copy 0 is an empty state."""
    if number == 0:
        return NO_STATE
    for copy, row in reversed(copies_of(folder, mod).items()):
        if copy.number == number or (number is None and copy.reason == "before-migration"):
            return row
    which = "from before a migration" if number is None else f"numbered {number}"
    raise MissionError(
        f"has no sound copy of {mod}'s state {which}. `hardpoint state show {mod}` lists its copies. "
        "To start that mod afresh, restore with --copy 0.",
        Place(shown(folder)),
    )


def replace(folder: Path, mod: str, row: Row) -> Copy | None:
    """Make `row` the mod's state. Returns the copy that keeps what it replaced, if there was anything."""
    lock = _locked(folder)
    try:
        rows = _read(folder)
        in_round = states_in_round(rows).get(mod)
        kept = copies.add(folder, "before-restore", mod, old) if (old := in_round or rows.get(mod)) else None
        rows |= {ROUND: round_with(rows, mod, row)} if in_round else {mod: row}
        for file in (folder / name for name in FILES):
            if file.exists() and _read_if_sound(file) is None:
                database.set_aside(file)
            # In place, so that a restore by root leaves the file to the user who runs the host.
            (database.update if file.exists() else database.create)(file, rows)
        return kept
    finally:
        lock.release()


def holds(folder: Path, mod: str, row: Row) -> bool:
    return _states(folder).get(mod) == row


def versions(folder: Path) -> dict[str, int]:
    return {id: row.version for id, row in _states(folder).items()}


def check_is_free(folder: Path) -> None:
    _locked(folder).release()


def _locked(folder: Path) -> Lock:
    lock = Lock(folder)
    try:
        lock.hold()
    except InUse:
        raise MissionError(
            "is in use by a host that watches no files, and would save over a restored state. Stop the host first.",
            Place(shown(folder)),
        ) from None
    return lock


def _states(folder: Path) -> dict[str, Row]:
    return (rows := _read(folder)) | states_in_round(rows)


def _present(folder: Path) -> list[Path]:
    return [folder / name for name in FILES if (folder / name).exists()]


def _read(folder: Path) -> dict[str, Row]:
    files = _present(folder)
    for file in files:
        database.refuse_if_newer(file)
    for file in files:
        if (rows := _read_if_sound(file)) is not None:
            return rows
    return {}


def _read_if_sound(file: Path) -> dict[str, Row] | None:
    try:
        return database.read(file)
    except database.Damaged:
        return None
