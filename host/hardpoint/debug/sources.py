"""Which of the editor's files a running script is. A journal's may differ from all of them."""

import contextlib
import os
import tempfile
import zlib
from pathlib import Path

from hardpoint.core.errors import MissionError
from hardpoint.debug.wire import Message
from hardpoint.inspection.subjects import Script
from hardpoint.mission.text import read_bytes, read_text


def reference_of(script: Script) -> int:
    """The same in each replay, whatever temporary folder the file is in."""
    return zlib.crc32(f"{_tail(script)}{script.text}".encode(errors="replace")) % (2**31 - 1) + 1


def text_in(path: Path) -> str | None:
    with contextlib.suppress(MissionError, ValueError):
        return read_text(read_bytes(path)) if path.is_file() else None
    return None


class Sources:
    def __init__(self) -> None:
        self.program: Path | None = None
        self.latest: dict[str, Script] = {}
        self._shown: dict[int, Script] = {}
        """By reference, the copies that the editor has been told of."""
        self._on_disk: dict[Script, Path | None] = {}

    def look_again(self) -> None:
        self._on_disk.clear()

    def described(self, script: Script) -> Message:
        """The file on disk if it has this very text, and otherwise a copy that the editor asks for."""
        if path := self._file_of(script):
            return {"name": path.name, "path": str(path)}
        self._shown[reference := reference_of(script)] = script
        tail = _tail(script)
        return {"name": tail[-1], "path": "/".join(tail), "sourceReference": reference, "origin": "as it ran"}

    def with_reference(self, reference: int) -> Script | None:
        latest = (each for each in self.latest.values() if reference_of(each) == reference)
        return self._shown.get(reference) or next(latest, None)

    def stands_for(self, path: Path, script: Script) -> bool:
        """Whether the editor's file is that script, or another version of it."""
        tail, own = [os.path.normcase(each) for each in _tail(script)], self._file_of(script)
        return [os.path.normcase(each) for each in path.parts[-len(tail) :]] == tail or (
            own is not None and own.resolve() == path.resolve()
        )

    def _file_of(self, script: Script) -> Path | None:
        if script not in self._on_disk:
            self._on_disk[script] = next((each for each in self._likely(script) if text_in(each) == script.text), None)
        return self._on_disk[script]

    def _likely(self, script: Script) -> list[Path]:
        """A journal names files as its own machine did. What is in the temporary folder is a test's copy."""
        file = Path(os.path.abspath(script.file))  # noqa: PTH100 (resolve would follow the user's links)
        is_copy, parts = file.is_relative_to(tempfile.gettempdir()), file.parts[1:]
        program = self.program or Path.cwd()
        lengths = range(len(parts), 0 if is_copy else script.own_parts - 1, -1)
        nearby = [folder.joinpath(*parts[-length:]) for folder in (program, *program.parents) for length in lengths]
        return [each for each in (file, program, *nearby) if not each.is_relative_to(tempfile.gettempdir())]


def _tail(script: Script) -> tuple[str, ...]:
    return tuple(script.file.replace("\\", "/").split("/")[-script.own_parts :])
