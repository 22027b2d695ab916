"""A mission's mods as they are on disk, its lock, and what earlier changes replaced."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from hardpoint.core.errors import MissionError, Place, suggest
from hardpoint.install.package import Package, files_in, hash_of
from hardpoint.install.source import ModSource, parse_source
from hardpoint.mission.mission import DATA_FOLDER, LOCK_FILE, MISSION_FILE, Mission
from hardpoint.mission.paths import in_any_case
from hardpoint.mission.text import read_bytes, shown
from hardpoint.mods import files
from hardpoint.mods.change import Change
from hardpoint.mods.listings import Listing, listings_in
from hardpoint.mods.lock import Locked, read_lock
from hardpoint.mods.manifest import Manifest


class Replaced(NamedTuple):
    before: Locked | None
    after: Locked | None
    kept_as: str | None
    state_version: int


class ChangeHistory(msgspec.Struct):
    changes: list[dict[str, Replaced]] = []
    """Oldest first, what each did to each mod."""
    placed: dict[str, Locked] = {}
    """What was last installed here. The lock may since have been changed elsewhere."""
    last: str = ""
    """The name of the latest change."""


class Installation:
    def __init__(self, path: Path, settings: Sequence[str] = ()) -> None:
        path = Path(os.path.abspath(path))  # noqa: PTH100 (resolve would follow the user's links)
        has_only_lock = (path / LOCK_FILE).exists() and not in_any_case(path / MISSION_FILE).exists()
        self.mission = None if has_only_lock else Mission.read(path, settings)
        if self.mission and not self.mission.files:
            raise MissionError("is no mission's folder. Run this in one, or give --mission.", Place(shown(path)))
        self.folder = self.mission.folder if self.mission else path
        self.data_folder = self.mission.data_dir if self.mission else path / DATA_FOLDER
        self.change = Change(self.folder)
        self.change.recover()
        self.lock_content = self.read_lock_file()
        self.locked = read_lock(self.change.lock, self.lock_content)

    def read_lock_file(self) -> bytes:
        return read_bytes(self.change.lock) if self.change.lock.exists() else b""

    @cached_property
    def listings(self) -> dict[str, Listing]:
        """Those that were copied in by hand too."""
        return listings_in(self.mission.mod_roots if self.mission else [self.change.mods]).by_id

    @cached_property
    def manifests(self) -> dict[str, Manifest]:
        """Those that can be read."""
        return {id: each.manifest for id, each in self.listings.items() if isinstance(each.manifest, Manifest)}

    @cached_property
    def history(self) -> ChangeHistory:
        return self.read_history()

    def read_history(self) -> ChangeHistory:
        try:
            return msgspec.json.decode(self.change.history.read_bytes(), type=ChangeHistory)
        except FileNotFoundError:
            return ChangeHistory()
        except msgspec.DecodeError as error:
            problem = f"is damaged ({error}). Delete it; earlier changes then cannot be rolled back."
            raise MissionError(problem, Place(shown(self.change.history))) from None

    def entry(self, id: str) -> Locked:
        if id in self.locked:
            return self.locked[id]
        if id in self.listings:
            place = Place(shown(self.listings[id].snapshot.path))
            raise MissionError("was copied in by hand, so it is replaced or deleted by hand too.", place)
        if not re.fullmatch(r"\w*", id):  # it may be an address, with a password
            raise MissionError("give a mod's id, as `list` shows it. To install from an address, use `add`.")
        raise MissionError(f"no mod '{id}' is installed. {suggest(id, self.locked)}")

    def source_of(self, entry: Locked) -> ModSource:
        source = parse_source(entry.source, self.folder, names_first=True)
        return source._replace(kind="git") if entry.commit else source

    def folder_of(self, id: str) -> Path:
        return self.change.mods / id

    def hash_on_disk(self, id: str) -> str | None:
        try:
            return hash_of(files_in(self.folder_of(id))) if self.folder_of(id).is_dir() else None
        except MissionError:  # a file that is too large to have been installed
            return ""

    def on_disk(self, id: str) -> Locked | None:
        """The version that its folder holds, edited or not."""
        locked, placed, found = self.locked.get(id), self.history.placed.get(id), self.hash_on_disk(id)
        if found is None:
            return None
        return locked if locked and (not placed or locked.hash in (found, placed.hash)) else placed

    def is_edited(self, id: str) -> bool:
        return (entry := self.on_disk(id)) is not None and entry.hash != self.hash_on_disk(id)

    def has_files_added(self, id: str) -> bool:
        """Such as tests, which are no part of the mod or its hash."""
        inside = (each.relative_to(self.folder_of(id)) for each in self.folder_of(id).rglob("*"))
        return any(files.is_litter(each.name) and "__pycache__" not in each.parts for each in inside)

    def check_room_for(self, package: Package) -> None:
        if self.mission and self.change.mods not in self.mission.mod_roots:
            place = self.mission.layers.place(["mission", "mods"])
            raise MissionError('mission.mods lacks "mods", which is where mods are installed. Add it.', place)
        id, folder = package.id, self.folder_of(package.id)
        other = self.listings[id].snapshot.path if id in self.listings else in_any_case(folder)
        if os.path.lexists(other) and (other != folder or id not in self.locked):
            problem = f"was copied in by hand, and is in the way of {package.title}. Move it out of the mods first."
            raise MissionError(problem, Place(shown(other)))
