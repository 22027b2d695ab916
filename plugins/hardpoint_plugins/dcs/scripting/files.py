"""The files that scripts come from and may use. Each that is read is watched, and a journal keeps it."""

import contextlib
import os
import zipfile
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from hardpoint import Handle, HardpointError, PluginHandle, suggest
from hardpoint_plugins.dcs.miz.reader import names_of, read_member
from hardpoint_plugins.dcs.records import DcsSettings

T = TypeVar("T")
GRANTED = "granted/"
"""What `lfs.writedir()` gives, so that no script learns the real path."""


class ScriptFiles:
    def __init__(self, hp: PluginHandle, settings: DcsSettings, saved: Callable[[list[Path]], None]) -> None:
        self.settings = settings
        self._miz: Path | None = None
        self._hp = hp
        self._saved = saved
        self._watches: dict[Path, Handle] = {}
        self.readers: dict[Path, set[str]] = {}
        """The mods that have read each file."""

    @property
    def miz(self) -> Path | None:
        return self._miz

    @miz.setter
    def miz(self, path: Path | None) -> None:
        # Watched even if no script reads it, since a save may add units.
        self._miz = path
        if path:
            self._note(path)

    def ask(self, question: str, subject: str, kind: Any, look: Callable[[], T]) -> T:
        """What `look` finds or does on the disk. A replay that lacks the answer tries its scratch folder."""
        in_scratch: Any = look() if self._hp.admin.replaying else None
        answer: T = self._hp.ask(f"{question} {subject!a}", kind, look, in_scratch)
        return answer

    def warn_of_useless_settings(self) -> None:
        folders = [*self.settings.paths.values(), *filter(None, [self.settings.folder])]
        for folder in folders:
            if not self.ask("is folder", folder, bool, self._hp.path(folder).is_dir):
                self._hp.warn(f"the folder '{folder}' in the dcs settings does not exist. Make it, or mend its name.")
        if self.miz and self.settings.replace:
            with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(self.miz) as archive:
                embedded = [Path(name).name.lower() for entry in archive.infolist() for name in names_of(entry)]
                for name in self.settings.replace:
                    if name.lower() not in embedded:
                        self._hp.warn(f"dcs.replace names '{name}', which the mission lacks. {suggest(name, embedded)}")

    def member(self, *names: str) -> str | None:
        """From the `.miz` as it is now, so that a reload sees a saved one."""
        if self.miz is None:
            return None
        self._note(self.miz)
        return read_member(self.miz, names, self._hp.text_of)

    def replacement(self, name: str) -> Path | None:
        given = next((path for key, path in self.settings.replace.items() if key.lower() == name.lower()), None)
        return self._hp.path(given) if given else None

    def script(self, name: str) -> str:
        if path := self.replacement(name):
            return self.from_disk(path, self.script_name(name))
        text = self.member(f"l10n/DEFAULT/{name}", name)
        if text is None:
            raise HardpointError(f"the mission has no script '{name}'; give a copy with dcs.replace.")
        return text

    def script_name(self, name: str) -> str:
        path = self.replacement(name)
        return self.ask("replacement", name, str, lambda: str(path)) if path else name

    def find(self, path: str) -> str | None:
        if not (found := self.mapped(path)):
            return None
        return self.ask("find", path, str | None, lambda: str(found) if found.is_file() else None)

    def from_disk(self, path: Path, name: str) -> str:
        """`name` is the file's path in the run, which in a replay `path` is not."""
        self._note(Path(name))
        try:
            return self._hp.text_of(name, self._content(path.with_name(PureWindowsPath(name).name)))
        except OSError as error:
            siblings = [each.name for each in path.parent.glob("*.lua")]
            problem = f"{path} cannot be read: {error.strerror}. {suggest(path.name, siblings)}"
            raise HardpointError(self.ask("problem", name, str, lambda: problem)) from None

    def mapped(self, path: str) -> Path | None:
        """A Lua file under one of `dcs.paths`, the longest first, or in the granted folder."""
        wanted = _slashes(path)
        for prefix in sorted(self.settings.paths, key=len, reverse=True):
            start = _slashes(prefix).rstrip("/") + "/"
            if wanted.lower().startswith(start.lower()) and wanted.lower().endswith(".lua"):
                return self._inside(self.settings.paths[prefix], wanted[len(start) :])
        return self.granted(path) if wanted.startswith(GRANTED) else None

    def granted(self, path: str) -> Path | None:
        folder = self.settings.folder
        name = f"{_slashes(path)}/".removeprefix(GRANTED).strip("/")
        return self._inside(folder, name) if folder else None

    def write(self, path: Path, data: bytes, append: bool) -> None:
        self.unwatch(path)
        with path.open("ab" if append else "wb") as opened:
            opened.write(data)

    def unwatch(self, path: Path) -> None:
        """A script that stores its state in a file that it also runs must not reload itself."""
        if watch := self._watches.pop(path, None):
            watch.cancel()

    def _content(self, path: Path) -> bytes:
        if (folder := self.granted("")) and path.is_relative_to(folder):  # a script may write over it before it is kept
            content = self.ask("run", path.name, bytes | None, lambda: path.read_bytes() if path.is_file() else None)
            if content is not None:
                return content
        return self._hp.keep(path).read_bytes()

    def _note(self, path: Path) -> None:
        if path not in self._watches:
            self._watches[path] = self._hp.watch(path, self._saved)
        self.readers.setdefault(path, set()).update(filter(None, [self._hp.caller()]))

    def _inside(self, folder: str, name: str) -> Path | None:
        root = self._hp.path(folder)
        path = self._hp.path(f"{root}/{name}")
        with contextlib.suppress(OSError, ValueError):
            if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
                path.exists()  # raises for a name that the system refuses
                return path
        return None


def _slashes(path: str) -> str:
    return "/".join(filter(None, path.replace("\\", "/").split("/"))) + ("/" if path.endswith(("/", "\\")) else "")
