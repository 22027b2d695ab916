"""Where a mod came from, what it asks for, and what it is allowed."""

import os
from collections.abc import Iterable
from pathlib import Path

from hardpoint.core.records import Record
from hardpoint.mission.text import read_bytes, shown
from hardpoint.mods.listings import Listing
from hardpoint.mods.lock import read_lock
from hardpoint.mods.manifest import Manifest


class Permission(Record, frozen=True):
    kind: str
    """The plugin that it is asked of: `world` or `http`."""
    name: str
    asked: bool
    allowed: bool


class AboutMod(Record, frozen=True):
    path: str
    version: str | None
    """On disk, as is `description`."""
    description: str | None
    source: str | None
    """What `hardpoint mods add` was given. None for a mod that is not in `mods.lock`."""
    tag: str | None
    commit: str | None
    has_python: bool
    permissions: list[Permission]


def about(listing: Listing, lock_file: Path | None, permissions: Iterable[Permission]) -> AboutMod:
    locked = read_lock(lock_file, read_bytes(lock_file)) if lock_file and os.path.isfile(lock_file) else {}  # noqa: PTH113 (Path's raises)
    entry, snapshot = locked.get(listing.id), listing.snapshot
    manifest = listing.manifest if isinstance(listing.manifest, Manifest) else None
    return AboutMod(
        path=shown(snapshot.path),
        version=manifest.version if manifest else None,
        description=manifest.description if manifest else None,
        source=entry.source if entry else None,
        tag=(entry.tag or entry.branch) if entry else None,
        commit=entry.commit if entry else None,
        has_python=any(name.lower().endswith(".py") for name in snapshot.files),
        permissions=sorted(permissions, key=lambda each: each.kind == "http"),
    )
