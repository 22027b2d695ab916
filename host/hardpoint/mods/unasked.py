"""Tells a mod's author that it uses what it does not ask for."""

import re
from typing import NamedTuple

from hardpoint.core.errors import Place
from hardpoint.mission.text import read_text
from hardpoint.mods.files import MANIFEST, Snapshot
from hardpoint.mods.listings import Listing, Listings
from hardpoint.mods.manifest import Manifest, place_in_manifest


class Unasked(NamedTuple):
    mod: str
    path: str
    """The mod's folder."""
    problem: str
    place: Place
    asks: bool
    """Whether it has `[permissions]` at all. One without may be meant only for copying in by hand."""
    is_sure: bool
    """False if the call may need no permission, or has it from the mission."""


class UnaskedUses:
    def __init__(self, listings: Listings) -> None:
        self._listings = listings
        self._first: dict[tuple[str, str, str], tuple[Place | None, bool]] = {}

    def note(self, mod: str, plugin: str, name: str, place: Place | None, is_sure: bool) -> None:
        self._first.setdefault((mod, plugin, name), (place, is_sure))

    def all(self) -> list[Unasked]:
        listings, uses = self._listings.by_id, self._first.items()
        found = (_unasked(listings[mod], plugin, name, *use) for (mod, plugin, name), use in uses if mod in listings)
        return list(filter(None, found))


def _unasked(listing: Listing, plugin: str, name: str, place: Place | None, is_sure: bool) -> Unasked | None:
    id, snapshot, manifest = listing
    if not isinstance(manifest, Manifest) or snapshot.single_file or not snapshot.find(MANIFEST):
        return None
    problem = (
        f'{id} uses "{name}" but does not ask for it, so `hardpoint mods add` would not permit it. '
        f"In its mod.toml, add it to the list `{plugin}` under [permissions]."
    )
    place = place or _first_use(snapshot, name) or place_in_manifest(snapshot, "permissions")
    return Unasked(id, str(snapshot.path), problem, place, manifest.permissions is not None, is_sure)


def _first_use(snapshot: Snapshot, name: str) -> Place | None:
    use = re.compile(rf"\.{re.escape(name.rpartition('.')[2])}\s*[({{]|//{re.escape(name)}")
    for file, content in sorted(snapshot.files.items()):
        if file.lower() != MANIFEST and (found := use.search(text := read_text(content))):
            return Place(snapshot.shown(file), text.count("\n", 0, found.start()) + 1)
    return None
