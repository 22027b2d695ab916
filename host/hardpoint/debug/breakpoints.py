"""The editor's breakpoints, and the lines of the running scripts that they fall on."""

import bisect
import difflib
import functools
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from hardpoint.debug.code_lines import code_lines
from hardpoint.debug.sources import Sources, reference_of, text_in
from hardpoint.debug.wire import Message
from hardpoint.inspection.subjects import Script, Subject


class EditorFile(msgspec.Struct, frozen=True, rename="camel"):
    path: str = ""
    source_reference: int | None = None


class Breakpoint(msgspec.Struct, frozen=True, rename="camel"):
    line: int
    condition: str | None = None
    log_message: str | None = None


class NumberedBreakpoint(NamedTuple):
    id: int
    breakpoint: Breakpoint


class _File(NamedTuple):
    source: EditorFile
    text: str | None
    """As the editor has it, if it is on disk."""
    breakpoints: list[NumberedBreakpoint]


class Breakpoints:
    def __init__(self, sources: Sources) -> None:
        self.mods_have_started = False
        self._sources = sources
        self._files: dict[object, _File] = {}
        self._told: dict[int, Message] = {}
        self._by_script: dict[Script, dict[int, list[NumberedBreakpoint]]] = {}
        self._by_subject: dict[Subject, frozenset[int]] = {}

    def set(self, source: EditorFile, breakpoints: list[Breakpoint]) -> list[Message]:
        """In place of that file's. Gives the status of each."""
        key = source.source_reference or source.path
        placed = [NumberedBreakpoint(zlib.crc32(repr((key, each)).encode()) >> 1, each) for each in breakpoints]
        self._files[key] = file = _File(source, None if source.source_reference else text_in(Path(source.path)), placed)
        self._by_script.clear()
        self._by_subject.clear()
        statuses = list(self._statuses(file))
        self._told |= {each["id"]: each for each in statuses}
        return statuses

    def changed_statuses(self) -> Iterator[Message]:
        """Now that more scripts are known."""
        self._by_subject.clear()
        for file in self._files.values():
            for status in self._statuses(file):
                if self._told[status["id"]] != status:
                    self._told[status["id"]] = status
                    yield status

    def in_script(self, script: Script) -> dict[int, list[NumberedBreakpoint]]:
        if script not in self._by_script:
            lines = self._by_script[script] = {}
            for file in (each for each in self._files.values() if self._covers(each, script)):
                for placed in file.breakpoints:
                    if line := _in_script(file, placed.breakpoint.line, script)[1]:
                        lines.setdefault(line, []).append(placed)
        return self._by_script[script]

    def lines_in(self, subject: Subject) -> frozenset[int]:
        if subject not in self._by_subject:
            lines = (line for script in subject.scripts.values() for line in self.in_script(script))
            self._by_subject[subject] = frozenset(lines)
        return self._by_subject[subject]

    def _covers(self, file: _File, script: Script) -> bool:
        if not file.breakpoints or file.source.source_reference:
            return bool(file.breakpoints) and file.source.source_reference == reference_of(script)
        return file.text is not None and self._sources.stands_for(Path(file.source.path), script)

    def _statuses(self, file: _File) -> Iterator[Message]:
        scripts = [each for each in self._sources.latest.values() if self._covers(file, each)]
        is_known = bool(scripts) or (not self.mods_have_started and file.text is not None)
        for id, asked in file.breakpoints:
            found = [_in_script(file, asked.line, each) for each in scripts or _guessed(file)]
            shown, running = max(found, key=lambda each: bool(each[1]), default=(None, None))
            if is_known and running:
                yield {"id": id, "verified": True, "line": shown}
                continue
            problem = (
                "No mod has loaded this file so far." if not is_known
                else "The running version does not have this line. To run your copy, give `mods`." if shown
                else "There is no code here or below, or the file does not compile."
            )  # fmt: skip
            yield {"id": id, "verified": False, "line": asked.line, "message": problem}


def _guessed(file: _File) -> list[Script]:
    """Before any mod has loaded it."""
    versions = (None,) if file.source.path.lower().endswith(".py") else ("5.1", "5.4")
    return [Script("", file.text, each) for each in versions] if file.text is not None else []


def _in_script(file: _File, line: int, script: Script) -> tuple[int | None, int | None]:
    """The first line with code from there on: in the editor's text, and in the script's."""
    text = script.text if file.text is None else file.text
    lines = code_lines(text, script.lua_version)
    if (at := bisect.bisect_left(lines, line)) == len(lines):
        return None, None
    return lines[at], lines[at] if text == script.text else _same_lines(text, script.text).get(lines[at])


@functools.lru_cache(16)
def _same_lines(one: str, other: str) -> dict[int, int]:
    ours, theirs = ([line.strip() for line in text.split("\n")] for text in (one, other))
    blocks = difflib.SequenceMatcher(None, ours, theirs).get_matching_blocks()
    return {here + n: there + n for here, there, size in blocks for n in range(1, size + 1)}
