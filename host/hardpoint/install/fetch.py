"""Gets a mod from any kind of source. It runs none of it."""

import re
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from hardpoint.core.errors import MissionError
from hardpoint.install import transfer
from hardpoint.install.git import NoRepository, Repository
from hardpoint.install.package import Files, Package, check_size, entries_in, mod_among, package_of
from hardpoint.install.ready_made import ready_made_mods
from hardpoint.install.source import FILE_SUFFIXES, ModSource
from hardpoint.mission.text import read_bytes
from hardpoint.mods.archive import read_archive, split_version
from hardpoint.mods.files import is_litter, is_mod_file
from hardpoint.mods.manifest import as_id

_NO_NAME = re.compile(r"v?\d+|v?\d+(\.\d+)+.*|main|master|dev|develop|latest|download|[0-9a-f]{7,40}|")
"""A host of repositories names a download for its tag or branch alone."""


def fetch(source: ModSource, id: str | None = None, fits: Callable[[str], bool] = lambda version: True) -> Package:
    """Git with no `ref` gives the newest version that `fits`, or else the newest. `id` is for a mod that has none."""
    if source.kind in ("git", "git or download"):
        try:
            return _from_git(source, id, fits)
        except NoRepository:
            if source.kind == "git":
                raise
    if source.kind in ("download", "git or download"):
        with tempfile.TemporaryDirectory(prefix="hardpoint-download-", ignore_cleanup_errors=True) as scratch:
            suffix = next((each for each in FILE_SUFFIXES if source.name.lower().endswith(each)), ".zip")
            transfer.download(source, file := Path(scratch, f"download{suffix}"))
            name, files = _from_file(source, file)
    elif (path := ready_made_mods()[source.address] if source.kind == "ready-made" else Path(source.address)).is_dir():
        name, files = mod_among(source, entries_in(path))
    else:
        name, files = _from_file(source, path)
    own_name = source.name if Path(source.address).is_dir() else Path(source.name).stem
    package = package_of(source, id or split_version(name or own_name)[0], files)
    if not (id or name) and _NO_NAME.fullmatch(own_name) and package.id == as_id(split_version(own_name)[0]):
        raise source.error("holds a mod with no name. Put it in a folder of the name that you want, and add that.")
    return package


def _from_git(source: ModSource, id: str | None, fits: Callable[[str], bool]) -> Package:
    repository = Repository(source)
    ref = source.ref or repository.newest_tag(fits) or repository.newest_tag(lambda version: True)
    commit, name, files = repository.read(ref)
    package = package_of(source._replace(ref=ref), id or name or source.name.removesuffix(".git"), files)
    tag = ref if ref in repository.tags else None
    return package._replace(tag=tag, branch=ref if not tag and ref in repository.branches else None, commit=commit)


def _from_file(source: ModSource, file: Path) -> tuple[str | None, Files]:
    if is_mod_file(file.name):
        return None, {file.name: read_bytes(file)}
    try:
        name, files = read_archive(
            file,
            lambda parts: not any(map(is_litter, parts)),
            lambda _, sizes: check_size(source, len(sizes), sum(sizes)),
        )
    except MissionError as error:
        raise source.error(error.problem) from None
    if name != split_version(file.stem)[0]:
        return name, files
    with zipfile.ZipFile(file) as archive:
        tops = {each.replace("\\", "/").rpartition("/")[0].partition("/")[0] for each in archive.namelist()}
    tops = {each for each in tops if not is_litter(each)}
    return tops.pop() or None if len(tops) == 1 and _NO_NAME.fullmatch(Path(source.name).stem) else None, files
