"""Finds mods on disk, and takes snapshots of their files."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hardpoint.core.errors import MissionError, Place
from hardpoint.mission.text import MAX_FILE_BYTES, read_bytes, shown
from hardpoint.mods.archive import is_zip, read_archive, split_version

MANIFEST = "mod.toml"
MAINS = ("main.lua", "main.py")
MAX_FILES = 2_000
MAX_MOD_BYTES = 2 * MAX_FILE_BYTES
_NOT_THE_MOD = {"__pycache__", "__macosx", "node_modules", "tests", "venv", "conftest.py"}

Stamp = tuple[int, int, int, int]
Signature = dict[str, Stamp]
"""For each file, its size, times and inode: enough to notice a save without reading it."""


class Snapshot(NamedTuple):
    """A mod's files at one moment, by their `/`-separated names. All that the mod runs comes from here."""

    path: Path
    files: dict[str, bytes]
    single_file: bool
    problem: MissionError | None = None
    zipped: bool = False
    name: str | None = None
    """What a zipped mod is called."""

    def shown(self, name: str) -> str:
        return shown(self.path if self.single_file else self.path / name)

    def find(self, name: str) -> str | None:
        """A file's real name, in whatever case it was saved."""
        return name if name in self.files else next((n for n in self.files if n.lower() == name.lower()), None)

    def manifest_file(self) -> tuple[Path, bytes]:
        """The path and content of its `mod.toml`. A missing one is as good as an empty one."""
        name = None if self.single_file else self.find(MANIFEST)
        return self.path / (name or MANIFEST), self.files[name] if name else b""


def is_litter(name: str) -> bool:
    """Whether editors, systems or tests left this, so that it is no part of a mod."""
    name = name.lower()
    return (
        name.startswith((".", "#", "~"))
        or name.endswith(("~", "_test.lua", "_test.py"))
        or (name.startswith("test_") and name.endswith(".py"))
        or name in _NOT_THE_MOD
    )


def is_mod_file(name: str) -> bool:
    return (name.lower().endswith((".lua", ".py")) or name.lower() == MANIFEST) and not is_litter(name)


def is_single_mod(root: Path) -> bool:
    if root.is_file():
        return True
    return root.name != "mods" and any(entry.name.lower() in (*MAINS, MANIFEST) for entry in _entries(root))


def candidates(roots: Iterable[Path], earlier: Mapping[str, Path] = {}) -> dict[str, Path]:
    """Every path that may be a mod, by its real path. It is one if its `signature` is not empty.

    This runs between frames, and `Path` is slow to make and to hash, so those of an `earlier` answer are used again.
    """
    found: dict[str, Path] = {}
    for root in roots:
        real_root = os.path.realpath(root)
        if is_single_mod(root):
            found.setdefault(real_root, root)
            continue
        for entry in _children(root):
            real = os.path.realpath(entry) if _may_be_link(entry) else real_root.rstrip(os.sep) + os.sep + entry.name
            known = earlier.get(real)
            found.setdefault(real, known if known and str(known) == entry.path else root / entry.name)
    return found


def signature(path: Path) -> Signature:
    found = {}
    for name, file in _walk(path):
        try:
            status = os.stat(file)  # noqa: PTH116 (making a Path costs more than the call)
        except OSError:
            continue
        found[name] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
        if len(found) > MAX_FILES:
            break
    return found


def take_snapshot(path: Path, files: Signature) -> Snapshot | None:
    """None if there is no mod at `path`."""
    if not files:
        return None
    zipped = is_zip(path.name) and path.is_file()
    single = path.is_file() and not zipped
    try:
        if zipped:
            name, contents = read_archive(path, _belongs_to_mod, _check_size)
            return Snapshot(path, contents, single, zipped=True, name=name)
        _check_size(path, [stamp[0] for stamp in files.values()])
        return Snapshot(path, {name: read_bytes(path if single else path / name) for name in files}, single)
    except MissionError as problem:
        return Snapshot(path, {}, single, problem, zipped, split_version(path.stem)[0] if zipped else None)


def snapshots_in(roots: Iterable[Path]) -> Iterator[Snapshot]:
    """Every mod there, as it is now."""
    return filter(None, (take_snapshot(path, signature(path)) for path in candidates(roots).values()))


def _belongs_to_mod(parts: Sequence[str]) -> bool:
    return is_mod_file(parts[-1]) and not any(map(is_litter, parts))


def _check_size(path: Path, sizes: Sequence[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_MOD_BYTES:
        raise MissionError(
            f"is larger than a mod may be ({MAX_FILES:,} source files, {MAX_MOD_BYTES >> 20} MiB); "
            "move out what it does not run.",
            Place(shown(path)),
        )


def _entries(folder: Path | str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError:
        return []


def _children(root: Path) -> Iterator[os.DirEntry[str]]:
    for entry in _entries(root):
        wanted = not is_litter(entry.name) and not entry.name.startswith("_")
        if wanted and (is_mod_file(entry.name) or is_zip(entry.name) or os.path.isdir(entry)):  # noqa: PTH112
            yield entry


def _may_be_link(entry: os.DirEntry[str]) -> bool:
    """A Windows junction is no symlink."""
    return entry.is_symlink() or (os.name == "nt" and entry.is_dir())


def _walk(path: Path) -> Iterator[tuple[str, str]]:
    if not path.is_dir():
        if path.is_file():
            yield path.name, str(path)
        return
    inside = os.path.realpath(path) + os.sep
    pending, seen = [("", str(path))], {inside[:-1]}
    while pending:
        prefix, folder = pending.pop()
        for entry in _entries(folder):
            if is_litter(entry.name):
                continue
            # A mod's folder may itself be a link, but a link in it must not lead out of it.
            is_folder = os.path.isdir(entry)  # noqa: PTH112 (the entry's own method raises on a looped link)
            real = os.path.realpath(entry.path) if is_folder or entry.is_symlink() else None
            if real is not None and not real.startswith(inside):
                continue
            if is_folder and real not in seen:
                seen.add(str(real))
                pending.append((f"{prefix}{entry.name}/", entry.path))
            elif not is_folder and is_mod_file(entry.name) and os.path.isfile(entry):  # noqa: PTH113
                yield prefix + entry.name, entry.path
