"""Which mod is at which path."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from hardpoint.core.errors import MissionError, Place
from hardpoint.mission.text import shown
from hardpoint.mods.archive import split_version
from hardpoint.mods.files import Snapshot, snapshots_in
from hardpoint.mods.manifest import Manifest, default_id, read_manifest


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
        # The mod that has an id keeps it, so a stray copy never displaces a running mod. A newer download does.
        paths = sorted(self._by_path, key=lambda path: holders.get(path) != self._by_path[path].id)
        listings, self.by_id = [self._by_path[path] for path in paths], {}
        for listing in listings:
            if _is_newer_download(listing, self.by_id.setdefault(listing.id, listing)):
                self.by_id[listing.id] = listing
        return [
            (each.id, _namesake(each, used))
            for each in listings
            if (used := self.by_id[each.id]) is not each
            and (each.snapshot.path in snapshots or holders.get(each.snapshot.path) == each.id)
        ]

    def once_called(self, id: str) -> str | None:
        """The zipped mod that had this id while a zip's whole name was its id, as `pay` for `pay_1_0`."""
        present = self.by_id.get(split_version(id)[0]) or self.by_id.get(split_version(id.replace("_", "."))[0])
        is_named_by_zip = present and present.snapshot.name and present.id == default_id(present.snapshot)
        return present.id if present and is_named_by_zip and id not in self.by_id else None

    def all(self) -> list[Listing]:
        """Also those whose id another has."""
        return list(self._by_path.values())

    def persistent(self) -> set[str]:
        return {id for id, each in self.by_id.items() if isinstance(each.manifest, Manifest) and each.manifest.persist}

    def _read(self, snapshot: Snapshot) -> Listing:
        before = self._by_path.get(snapshot.path)
        return read_listing(snapshot, before.id if before else None)


def listings_in(roots: Iterable[Path]) -> Listings:
    listings = Listings()
    listings.update({snapshot.path: snapshot for snapshot in snapshots_in(roots)})
    return listings


def _is_newer_download(one: Listing, other: Listing) -> bool:
    if not (one.snapshot.name and other.snapshot.name and isinstance(one.manifest, Manifest)):
        return False
    return _newness(one) > _newness(other)


def _newness(download: Listing) -> tuple[Version, tuple[int, ...]]:
    stated = download.manifest.version if isinstance(download.manifest, Manifest) else "0"
    return Version(stated), split_version(download.snapshot.path.stem)[1]


def _namesake(unused: Listing, used: Listing) -> MissionError:
    remedy = "Remove one, or give it another `id` in its mod.toml."
    problem = f"has the id '{used.id}', and so has {shown(used.snapshot.path)}, which is used. {remedy}"
    return MissionError(problem, Place(shown(unused.snapshot.path)))


def read_listing(snapshot: Snapshot, earlier_id: str | None = None) -> Listing:
    try:
        manifest = read_manifest(snapshot)
    except MissionError as error:
        return Listing(earlier_id or default_id(snapshot), snapshot, error)
    return Listing(manifest.id, snapshot, manifest)
