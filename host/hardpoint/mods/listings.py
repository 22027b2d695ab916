"""Which mod is at which path."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from hardpoint.core.errors import MissionError, Place
from hardpoint.mission.text import shown
from hardpoint.mods.files import Snapshot
from hardpoint.mods.manifest import Manifest, default_id, read_manifest

# As in spot-1.1, spot_v2, and a browser's "spot (1)". A bare number, as in wave-2, may well be another mod.
_VERSION_SUFFIX = re.compile(r"([-_ ]?(v\d+|\d+\.\d+)(\.\d+)*([-.]?[a-z]+\d*)?)?( ?\(\d+\))?$")


class Listing(NamedTuple):
    id: str
    snapshot: Snapshot
    manifest: Manifest | MissionError


class Listings:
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

    def twins(self, disabled: Collection[str]) -> Iterator[str]:
        """A warning for each mod that seems to be another version of one before it, under another id."""
        firsts: dict[str, Listing] = {}
        for id, listing in sorted(self.by_id.items()):
            snapshot = listing.snapshot
            if id in disabled or snapshot.single_file:
                continue
            name = (snapshot.path.stem if snapshot.zipped else snapshot.path.name).lower()
            first = firsts.setdefault(_VERSION_SUFFIX.sub("", name) if id == default_id(snapshot) else id, listing)
            if first is not listing and (snapshot.zipped or first.snapshot.zipped):
                yield (
                    f"{shown(snapshot.path)}: this and {shown(first.snapshot.path)} look like two versions of one "
                    f"mod, and both run, as {id} and {first.id}. Remove the older one. With an `id` in its mod.toml, "
                    "a mod keeps its settings and saved state whatever its file is called."
                )

    def persistent(self) -> set[str]:
        return {id for id, each in self.by_id.items() if isinstance(each.manifest, Manifest) and each.manifest.persist}

    def _read(self, snapshot: Snapshot) -> Listing:
        before = self._by_path.get(snapshot.path)
        return read_listing(snapshot, before.id if before else None)


def read_listing(snapshot: Snapshot, earlier_id: str | None = None) -> Listing:
    try:
        manifest = read_manifest(snapshot)
    except MissionError as error:
        return Listing(earlier_id or default_id(snapshot), snapshot, error)
    return Listing(manifest.id, snapshot, manifest)
