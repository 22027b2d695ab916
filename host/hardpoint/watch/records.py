"""Edited files as the plain data that goes through the door."""

from collections.abc import Mapping
from pathlib import Path

from hardpoint.core.errors import MissionError, Place
from hardpoint.core.records import Record
from hardpoint.mods.files import Snapshot
from hardpoint.mods.lock import Permitted


class PlainSnapshot(Record, frozen=True):
    files: dict[str, bytes]
    single_file: bool
    zipped: bool
    problem: tuple[str, Place | None] | None
    name: str | None = None


PlainSnapshots = dict[str, PlainSnapshot | None]
"""By the path of a mod or a settings file. None means that it is gone."""


class Edits(Record, frozen=True):
    snapshots: PlainSnapshots
    saved: bool = True
    """False when an admin asked for a look at every file, changed or not."""
    forced: tuple[str, ...] = ()
    """Mods that reload even if they have not changed."""
    permitted: dict[str, Permitted] | None = None
    """From `mods.lock`, if that was read. The rest of it stays out of journals."""


def pack(snapshots: Mapping[Path, Snapshot | None]) -> PlainSnapshots:
    return {str(path): _plain(each) if each else None for path, each in snapshots.items()}


def unpack(snapshots: PlainSnapshots) -> dict[Path, Snapshot | None]:
    return {Path(path): _snapshot(Path(path), each) if each else None for path, each in snapshots.items()}


def _plain(snapshot: Snapshot) -> PlainSnapshot:
    problem = (snapshot.problem.problem, snapshot.problem.place) if snapshot.problem else None
    return PlainSnapshot(snapshot.files, snapshot.single_file, snapshot.zipped, problem, snapshot.name)


def _snapshot(path: Path, plain: PlainSnapshot) -> Snapshot:
    problem = MissionError(*plain.problem) if plain.problem else None
    return Snapshot(path, plain.files, plain.single_file, problem, plain.zipped, plain.name)
