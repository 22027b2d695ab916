"""Which mod is at which path."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hardpoint.core.errors import MissionError, Place
from hardpoint.mission.text import shown
from hardpoint.mods.files import Snapshot
from hardpoint.mods.manifest import Manifest, default_id, read_manifest


class Listing(NamedTuple):
    id: str
    snapshot: Snapshot
    manifest: Manifest | MissionError


class Catalogue:
    def __init__(self) -> None:
        self.by_id: dict[str, Listing] = {}
        self._by_path: dict[Path, Listing] = {}

    def update(self, snapshots: Mapping[Path, Snapshot | None]) -> list[tuple[str, MissionError]]:
        """Take in saved, new and deleted (None) mods. Returns those whose id another mod has."""
        for path, snapshot in snapshots.items():
            if snapshot is None:
                self._by_path.pop(path, None)
            else:
                self._by_path[path] = self._read(snapshot)
        holders = {listing.snapshot.path: id for id, listing in self.by_id.items()}
        # The mod that has an id keeps it, so a stray copy never displaces a running mod.
        paths = sorted(self._by_path, key=lambda path: holders.get(path) != self._by_path[path].id)
        self.by_id, duplicates = {}, []
        for listing in map(self._by_path.__getitem__, paths):
            first = self.by_id.setdefault(listing.id, listing)
            if first is not listing and listing.snapshot.path in snapshots:
                problem = (
                    f"has the id '{listing.id}', and so has {shown(first.snapshot.path)}, which is used. "
                    "Rename or remove one of them."
                )
                duplicates.append((listing.id, MissionError(problem, Place(shown(listing.snapshot.path)))))
        return duplicates

    def persistent(self) -> set[str]:
        return {id for id, each in self.by_id.items() if isinstance(each.manifest, Manifest) and each.manifest.persist}

    def _read(self, snapshot: Snapshot) -> Listing:
        try:
            manifest = read_manifest(snapshot)
        except MissionError as error:
            before = self._by_path.get(snapshot.path)
            return Listing(before.id if before else default_id(snapshot), snapshot, error)
        return Listing(manifest.id, snapshot, manifest)
