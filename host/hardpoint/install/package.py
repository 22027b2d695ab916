"""One version of a mod, in memory: checked, and not yet trusted or written anywhere."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from hardpoint.core.errors import MissionError, shorten
from hardpoint.install.source import ModSource
from hardpoint.mission.text import read_bytes
from hardpoint.mods.archive import folder_of_mod
from hardpoint.mods.files import MAINS, MANIFEST, MAX_FILES, MAX_MOD_BYTES, Snapshot, is_litter, is_mod_file
from hardpoint.mods.manifest import Manifest, read_manifest, reserved_ids
from hardpoint.mods.permissions import Permissions

Files = dict[str, bytes]
"""By their `/`-separated names within the mod."""
FileEntry = tuple[tuple[str, ...], Callable[[], bytes] | None]
"""A file's path and what reads it. A link has no reader."""
MOST_ENTRIES = 50_000
_PYTHON = (".py", ".pyc", ".pyd", ".pyw", ".so")
_NOT_ON_WINDOWS = re.compile(r'[\x00-\x1f<>:"|?*\\/\ud800-\udfff]|[. ]$|^$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)


class Package(NamedTuple):
    source: ModSource
    files: Files
    manifest: Manifest
    tag: str | None = None
    branch: str | None = None
    commit: str | None = None

    @property
    def id(self) -> str:
        return self.manifest.id

    @property
    def title(self) -> str:
        return f"{self.id} {self.manifest.version}"

    @property
    def asks(self) -> Permissions:
        return self.manifest.permissions or Permissions()

    @property
    def python(self) -> str | None:
        """One of its Python files, if it has any."""
        return min((name for name in self.files if name.lower().endswith(_PYTHON)), key=len, default=None)

    @property
    def snapshot(self) -> Snapshot:
        return _snapshot(self.id, self.files)


def package_of(source: ModSource, name: str, files: Files) -> Package:
    """`name` gives its id, unless its `mod.toml` does."""
    _check_names(source, files)
    if len(files) == 1 and is_mod_file(only := next(iter(files))) and only.lower() != MANIFEST:
        files = {f"main{Path(only).suffix.lower()}": files[only]}
    snapshot = _snapshot(name, files)
    if not any(map(snapshot.find, (*MAINS, MANIFEST))):
        raise source.error("holds no mod. A mod is a folder with a main.lua, a main.py or a mod.toml.")
    try:
        manifest = read_manifest(snapshot)
    except MissionError as error:
        raise source.error(f"holds a mod that its author must mend: {error}") from None
    id = manifest.id
    if id in reserved_ids() or id[:1] in "_" or is_litter(id) or _NOT_ON_WINDOWS.search(id) or len(id) > 100:
        raise source.error(
            f"holds a mod with the id '{shorten(id)}', which no mod may have. Its author must rename it."
        )
    if not (manifest.library or snapshot.find("main.py")):  # so that nothing can run what was never trusted
        files = {name: content for name, content in files.items() if not name.lower().endswith(_PYTHON)}
    return Package(source, files, manifest)


def mod_among(source: ModSource, entries: Iterator[FileEntry]) -> tuple[str | None, Files]:
    """The one mod in a repository or a folder, and the name of its own folder if it lies further in."""
    found = {}
    for count, (parts, read) in enumerate(entries):
        if count > MOST_ENTRIES:
            raise source.error(f"holds over {MOST_ENTRIES:,} files. Name the mod's own folder or repository.")
        found["", *parts] = read
    try:
        root, name = folder_of_mod(Path(), found)
    except MissionError as error:
        problem = error.problem.replace("Unpack it, and add", "Clone it, and add" if source.kind != "path" else "Add")
        raise source.error(problem) from None
    files: Files = {}
    size = 0
    for parts, read in found.items():
        if parts[: len(root)] == root:
            file = "/".join(parts[len(root) :])
            if read is None:
                raise source.error(
                    f"is refused: '{shorten(file)}' is a link or a submodule. A mod must hold its own files."
                )
            if any(map(_NOT_ON_WINDOWS.search, parts[len(root) :])):
                raise _bad_name(source, file)
            files[file] = read()
            check_size(source, len(files), size := size + len(files[file]))
    if not any(name.lower() in (*MAINS, MANIFEST) for name in files):
        files = {}
    return name, files


def check_size(source: ModSource, count: int, size: int) -> None:
    if count > MAX_FILES or size > MAX_MOD_BYTES:
        raise source.error(f"is larger than a mod may be: {MAX_FILES:,} files, and {MAX_MOD_BYTES >> 20} MiB.")


def entries_in(folder: Path, above: tuple[str, ...] = ()) -> Iterator[FileEntry]:
    with os.scandir(folder) as entries:
        found = sorted((each for each in entries if not is_litter(each.name)), key=lambda each: each.name)
    for each in found:
        parts, path = (*above, each.name), Path(each)
        if each.is_dir(follow_symlinks=False):
            yield from entries_in(path, parts)
        else:
            yield parts, (lambda path=path: read_bytes(path)) if each.is_file(follow_symlinks=False) else None  # type: ignore[misc]


def files_in(folder: Path) -> Files:
    """An installed mod's, as they are now."""
    return {"/".join(parts): read() if read else b"" for parts, read in entries_in(folder)}


def hash_of(files: Mapping[str, bytes]) -> str:
    """Of what `sha256sum` would list for them, in order of name."""
    lines = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return f"sha256:{hashlib.sha256(''.join(lines).encode(errors='replace')).hexdigest()}"


def _snapshot(name: str, files: Files) -> Snapshot:
    own = {file: content for file, content in files.items() if is_mod_file(file.rpartition("/")[2])}
    return Snapshot(Path(name), own, single_file=False, name=name)


def _check_names(source: ModSource, files: Files) -> None:
    """A lock must give the same files on every system."""
    spellings: dict[str, str] = {}
    for name in files:
        parts = name.split("/")
        if any(map(_NOT_ON_WINDOWS.search, parts)):
            raise _bad_name(source, name)
        for path in (*("/".join(parts[:length]) + "/" for length in range(1, len(parts))), name):
            if (other := spellings.setdefault(path.rstrip("/").casefold(), path)) != path:
                raise source.error(f"is refused: '{shorten(other)}' and '{shorten(path)}' are one name on Windows.")


def _bad_name(source: ModSource, name: str) -> MissionError:
    return source.error(f"is refused: '{shorten(name)}' is not a safe name for a file on every system.")
