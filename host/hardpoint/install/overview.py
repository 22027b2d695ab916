"""What the commands that change nothing print."""

import contextlib
import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from hardpoint.core.errors import MissionError
from hardpoint.install.description import describe, in_words, services_named
from hardpoint.install.fetch import fetch
from hardpoint.install.installation import Installation
from hardpoint.install.package import files_in, package_of
from hardpoint.install.ready_made import ready_made_mods
from hardpoint.install.source import ModSource, parse_source
from hardpoint.install.updates import newest
from hardpoint.mods.permissions import Permissions


def show(installation: Installation | None, text: str) -> Iterator[str]:
    """`text` is a source, or an installed mod's id."""
    entry = installation.locked.get(text) if installation else None
    if installation and entry and installation.folder_of(text).is_dir():
        source = ModSource("ready-made" if entry.source in ready_made_mods() else "path", entry.source, entry.tag)
        package = package_of(source, text, files_in(installation.folder_of(text)))._replace(commit=entry.commit)
    else:
        package = fetch(parse_source(text, Path.cwd()))
    yield from describe(package)
    if entry and (lacking := package.asks.beyond(entry)) != Permissions():
        yield "  Of that, mods.lock does not permit it to:"
        yield from in_words(lacking)
    yield from services_named(package)


def listing(installation: Installation) -> Iterator[str]:
    ids = sorted({*installation.locked, *installation.listings})
    with contextlib.redirect_stderr(io.StringIO()), ThreadPoolExecutor(8) as threads:  # no bars among the lines
        newer = dict(
            zip(
                installation.locked,
                threads.map(partial(_newer_version, installation), installation.locked),
                strict=True,
            )
        )
    rows = [("MOD", "VERSION", "NEWER", "FILES", "SOURCE")]
    for id in ids:
        if entry := installation.locked.get(id):
            present = installation.on_disk(id)
            files = "edited" if installation.is_edited(id) else "unchanged" if present == entry else "needs sync"
            rows.append((id, (present or entry).version, newer[id][0], files, entry.source))
        else:
            manifest = installation.manifests.get(id)
            rows.append((id, manifest.version if manifest else "?", "-", "-", "copied in by hand"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows) if ids else ["There are no mods."]
    yield from (f"{id}: {problem}" for id, (_, problem) in newer.items() if problem)


def _newer_version(installation: Installation, id: str) -> tuple[str, str | None]:
    """With why that is unknown, if it is."""
    try:
        package = newest(installation, id)
    except (MissionError, OSError) as error:
        return "unknown", str(error)
    if package and package.manifest.version == installation.locked[id].version:
        return package.tag or f"{package.manifest.version}, changed", None
    return package.manifest.version if package else "-", None
