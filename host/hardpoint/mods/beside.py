"""Finds the libraries that lie beside a mod, for running it without its mission."""

import contextlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from hardpoint.core.errors import MissionError
from hardpoint.mods import files
from hardpoint.mods.manifest import Manifest, read_manifest


def libraries_beside(mods: Sequence[Path], mission_mods: Sequence[Path]) -> list[Path]:
    """The libraries that these mods require and that are not given, theirs included, from the folders they lie in."""
    pending = list(_manifests(mods).items())
    if not any(manifest.requires for _, manifest in pending):
        return []
    given, found = {each.id for each in _manifests([*mods, *mission_mods]).values()}, []
    for path, manifest in pending:
        if manifest.requires.keys() <= given:
            continue
        beside = [each for each in sorted(path.parent.iterdir()) if _may_be_library(each)]
        for place, other in _manifests(beside).items():
            if other.library and other.id in manifest.requires.keys() - given:
                given.add(other.id)
                found.append(place)
                pending.append((place, other))
    return found


def _may_be_library(path: Path) -> bool:
    hidden = path.name.startswith("_") or files.is_litter(path.name)
    return not hidden and (path.suffix.lower() == ".zip" or (os.path.isdir(path) and files.is_single_mod(path)))  # noqa: PTH112


def _manifests(roots: Iterable[Path]) -> dict[Path, Manifest]:
    """Without the broken ones, which the host reports if it loads them."""
    found = {}
    for snapshot in files.snapshots_in(roots):
        with contextlib.suppress(MissionError):
            found[snapshot.path] = read_manifest(snapshot)
    return found
