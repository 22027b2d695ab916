"""Reads a zipped mod into memory. Nothing is ever unpacked to disk."""

import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

from hardpoint.core.errors import MissionError, Place, shorten
from hardpoint.mission.text import MAX_FILE_BYTES, shown

_ENCRYPTED = 0x1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def read_archive(
    path: Path, wanted: Callable[[Sequence[str]], bool], check_size: Callable[[Path, Sequence[int]], None]
) -> dict[str, bytes]:
    """The `wanted` files, by their names within the mod. `check_size` sees their sizes before any is unzipped."""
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
            check_size(path, [entry.file_size for entry in entries.values()])
            in_one_folder = len({parts[0] for parts in entries}) == 1 and all(len(parts) > 1 for parts in entries)
            start = 1 if in_one_folder else 0
            return {"/".join(parts[start:]): _unzip(path, archive, entry) for parts, entry in entries.items()}
    except _DAMAGE as error:
        raise _refusal(path, f"is damaged, or is not a zip file ({error}). Zip or download it again.") from None
    except OSError as error:
        raise _refusal(path, f"cannot be read, or is damaged: {error.strerror}.") from None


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
