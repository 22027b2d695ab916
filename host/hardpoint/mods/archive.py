"""Reads a zipped mod into memory. Nothing is ever unpacked to disk."""

import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Collection, Sequence
from pathlib import Path, PurePosixPath

from hardpoint.core.errors import MissionError, Place, shorten
from hardpoint.mission.text import MAX_FILE_BYTES, shown

_ENCRYPTED = 0x1
_MARKS_OF_A_MOD = ("main.lua", "main.py", "mod.toml")
_NO_NAME = ("src", "source", "mod", "lua", "python", "scripts", "dist", "app", "code", "main")
_NO_MOD = {"example", "examples", "samples", "docs", "test"}
_PRE_RELEASE = r"(?i)\W?(rc|alpha|beta|pre|dev)"
# As in pay-1.1, pay_v2, pay-main and a browser's "pay (1)". A bare number, as in wave-2, may well be another mod.
_VERSION = (
    r"(?i)((?P<number>[-_. ]v\d+([._]\d+)*|[-_ ]\d+([._]\d+)+|\d+(\.\d+)+)(?P<label>[-+._]?[a-z][a-z\d.+]*)?"
    r"|[-_](main|master|trunk|dev|develop|latest|nightly|(?=[a-f]*\d)[0-9a-f]{7,40}))?"
    r"( ?\(\d+\)|__\d+_)?$"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def split_version(name: str) -> tuple[str, tuple[int, ...]]:
    """A download's name without its version or branch, and numbers that put versions in order."""
    suffix = re.compile(_VERSION).search(name, 1)  # here, as it is slow and most missions have no zip
    assert suffix
    numbers = [int(each) for each in re.findall(r"\d{1,9}", suffix["number"] or "")]
    stage = -2 if re.match(_PRE_RELEASE, suffix["label"] or "") else 0 if suffix["label"] else -1
    return name[: suffix.start()], (*numbers, stage) if numbers else ()


def read_archive(
    path: Path, wanted: Callable[[Sequence[str]], bool], check_size: Callable[[Path, Sequence[int]], None]
) -> tuple[str, dict[str, bytes]]:
    """The mod's name, and its `wanted` files by their names within it. `check_size` sees their sizes first."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = {}
            for entry in archive.infolist():
                if escape := _escape(entry):
                    name = shorten(entry.orig_filename)
                    raise _refusal(path, f"is refused: its entry '{name}' {escape}, so it could lead out of the mod.")
                name = entry.filename.replace("\\", "/")  # PowerShell writes backslashes
                parts = PurePosixPath(name).parts
                if parts and not name.endswith("/") and wanted(parts):
                    entries[parts] = entry
            root, own_name = folder_of_mod(path, entries)
            entries = {parts[len(root) :]: each for parts, each in entries.items() if parts[: len(root)] == root}
            check_size(path, [entry.file_size for entry in entries.values()])
            name = split_version(own_name or path.stem)[0]
            return name, {"/".join(parts): _unzip(path, archive, entry) for parts, entry in entries.items()}
    except _DAMAGE as error:
        raise _refusal(path, f"is damaged, or is not a zip file ({error}). Zip or download it again.") from None
    except OSError as error:
        raise _refusal(path, f"cannot be read, or is damaged: {error.strerror}.") from None


def folder_of_mod(path: Path, files: Collection[tuple[str, ...]]) -> tuple[tuple[str, ...], str | None]:
    """A download of a repository has a folder of its own. A mod that lies further in is named for its own folder."""
    marked = {parts[:-1] for parts in files if parts[-1].lower() in _MARKS_OF_A_MOD}
    marked = {each for each in marked if not _NO_MOD.intersection(part.lower() for part in each[:-1])}
    outermost = sorted(each for each in marked if not any(each[:length] in marked for length in range(len(each))))
    if len(outermost) > 1:
        names = shorten(", ".join("/".join(filter(None, each)) for each in outermost), 500)
        raise _refusal(path, f"holds several mods: {names}. Unpack it, and add the folder of each that you want.")
    tops = {parts[:-1][:1] for parts in files}
    root = outermost[0] if outermost else tops.pop() if len(tops) == 1 else ()
    return root, root[-1] if len(root) > 1 and root[-1].lower() not in _NO_NAME else None


def _escape(entry: zipfile.ZipInfo) -> str | None:
    name = entry.orig_filename.replace("\\", "/")
    if name.startswith("/"):
        return "is an absolute path"
    if re.search(r"(^|/)[A-Za-z]:", name):
        return "has a drive letter"
    if ".." in name.split("/"):
        return "has .. in its path" + (" (a backslash counts as /)" if "\\" in entry.orig_filename else "")
    return "is a symbolic link" if stat.S_ISLNK(entry.external_attr >> 16) else None


def _unzip(path: Path, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    name = shorten(entry.filename)
    if entry.flag_bits & _ENCRYPTED:
        raise _refusal(path, "needs a password. Zip it again without one.")
    # zipfile puts no bound on what one read of the other methods may grow to.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _refusal(path, f"packs '{name}' by an unusual method. Zip it again with the usual one, Deflate.")
    if entry.file_size > MAX_FILE_BYTES:
        raise _refusal(path, f"holds '{name}', which is larger than {MAX_FILE_BYTES >> 20} MiB; split it up.")
    with archive.open(entry) as file:
        # The stated size may be a lie. Reading no further makes that a failed checksum.
        return file.read(entry.file_size + 1)


def _refusal(path: Path, problem: str) -> MissionError:
    return MissionError(problem, Place(shown(path)))
