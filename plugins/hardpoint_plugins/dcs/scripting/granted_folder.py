"""What scripts may do in `dcs.folder`, through `io`, `lfs` and `os`. It is part of the `_dcs_scripts` service."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.records import FileAttributes
from hardpoint_plugins.dcs.scripting.files import ScriptFiles

F = TypeVar("F", bound=Callable[..., object])
MAX_GRANTED_FILE_BYTES = 16 * 2**20
_OUTSIDE = "Permission denied, since it is not inside dcs.folder"


def _journaled(call: F) -> F:
    """A replay is given the answer that the run had for that path."""

    @functools.wraps(call)
    def ask(self: "GrantedFolder", path: str, *more: Any) -> object:
        return self._files.ask(call.__name__, path, call.__annotations__["return"], lambda: call(self, path, *more))

    return cast(F, ask)


class GrantedFolder:
    def __init__(self, hp: PluginHandle, files: ScriptFiles) -> None:
        self._hp = hp
        self._files = files

    def has_folder(self) -> bool:
        """Whether `dcs.folder` is granted. The calls below take paths within it."""
        return self._files.settings.folder is not None

    @_journaled
    def folder_read(self, path: str) -> str | None:
        """A file's text, or nothing."""
        file = self._files.granted(path)
        readable = file and file.is_file() and file.stat().st_size <= MAX_GRANTED_FILE_BYTES
        return self._hp.text_of(str(file), file.read_bytes()) if file and readable else None

    @_journaled
    def folder_write(self, path: str, text: str, append: bool) -> bool:
        """False if it cannot be written, or would pass 16 MiB."""
        file, data = self._files.granted(path), text.encode()
        with contextlib.suppress(OSError):
            if file and len(data) + (file.stat().st_size if append and file.exists() else 0) <= MAX_GRANTED_FILE_BYTES:
                self._files.write(file, data, append)
                return True
        return False

    @_journaled
    def folder_make(self, path: str) -> bool:
        """Make a folder."""
        with contextlib.suppress(OSError):
            if folder := self._files.granted(path):
                folder.mkdir(parents=True, exist_ok=True)
                return True
        return False

    @_journaled
    def folder_remove(self, path: str) -> str | None:
        """Delete a file. Gives the reason if that fails."""
        file = self._changeable(path)
        if file is None:
            return _OUTSIDE
        try:
            file.unlink()
        except OSError as error:
            return error.strerror
        return None

    @_journaled
    def folder_rename(self, path: str, new_path: str) -> str | None:
        """Move a file or a folder, over any file that is there. Gives the reason if that fails."""
        old, new = self._changeable(path), self._changeable(new_path)
        if old is None or new is None:
            return _OUTSIDE
        try:
            old.replace(new)
        except OSError as error:
            return error.strerror
        return None

    @_journaled
    def folder_list(self, path: str) -> tuple[str, ...]:
        """The names in a folder."""
        folder = self._files.granted(path)
        return tuple(sorted(each.name for each in folder.iterdir())) if folder and folder.is_dir() else ()

    @_journaled
    def folder_attributes(self, path: str) -> FileAttributes | None:
        """As `lfs.attributes` gives them."""
        file = self._files.granted(path)
        if file is None or not file.exists():
            return None
        return FileAttributes("directory" if file.is_dir() else "file", file.stat().st_size, int(file.stat().st_mtime))

    def _changeable(self, path: str) -> Path | None:
        """What lies within the granted folder, which the folder itself does not."""
        file, root = self._files.granted(path), self._files.granted("")
        if file is None or root is None or file.resolve() == root.resolve():
            return None
        self._files.unwatch(file)
        return file
