"""Changes one key of a TOML file, and leaves the rest as its writer saved it."""

import codecs
import difflib
import errno
import os
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from hardpoint.core.errors import MissionError, Place
from hardpoint.mission.text import LINE_END, encoding_of, read_bytes, shown
from hardpoint.mission.toml_file import TomlFile
from hardpoint.system.patience import patiently

_BY_MARK = {"utf-32-le": codecs.BOM_UTF32_LE, "utf-32-be": codecs.BOM_UTF32_BE, "utf-16-le": codecs.BOM_UTF16_LE,
            "utf-16-be": codecs.BOM_UTF16_BE, "utf-8": codecs.BOM_UTF8}  # fmt: skip
"""These codecs keep a byte-order mark in the text, so it is written back as it was."""
_BACKSLASH = "\ufdd0"
"""Stands in for a backslash while tomlkit has the text, since it refuses the Windows paths that `TomlFile` takes."""


def literal(value: object) -> str:
    """A value as TOML, on one line."""
    array = tomlkit.array()
    array.append(value)
    return array.as_string()[1:-1]


def value_at(value: object, path: Sequence[str]) -> object:
    for name in path:
        value = value.get(name) if isinstance(value, Mapping) else None
    return value


@dataclass(frozen=True)
class Edit:
    """What `set_key` did. The contents may hold secrets."""

    file: Path
    path: Sequence[str]
    old: bytes | None = field(repr=False)
    """None if there was no file."""
    new: bytes = field(repr=False)

    def undo(self) -> None:
        """Whatever others have changed since stays, even if it is this key."""
        now = read_bytes(self.file) if self.file.exists() else b""
        if now == self.new:
            _write(self.file, self.old)
        elif repr(self._value_in(now)) == repr(self._value_in(self.new)):
            rewritten = _edited(self.file, now, self.path, self._value_in(self.old or b""))
            patched = self._with_old_lines(now)
            _write(self.file, patched if _mean_the_same(self.file, patched, rewritten) else rewritten)

    def _value_in(self, content: bytes) -> object:
        return value_at(TomlFile(self.file, content).data, self.path)

    def _with_old_lines(self, now: bytes) -> bytes:
        """Only the lines themselves have the old value's spelling and its comment."""
        new, old = self.new.splitlines(keepends=True), (self.old or b"").splitlines(keepends=True)
        for group in difflib.SequenceMatcher(None, new, old).get_grouped_opcodes(0):
            (_, start, _, old_start, _), (_, _, end, _, old_end) = group[0], group[-1]
            above = new[start - 1 : start] if start == end else []  # a removed line has nothing else to be found by
            now = now.replace(b"".join(above + new[start:end]), b"".join(above + old[old_start:old_end]), 1)
        return now


def set_key(file: Path, path: Sequence[str], value: object) -> Edit:
    """None removes the key. The file is replaced whole or not at all."""
    old = read_bytes(file) if os.path.exists(file) else None  # noqa: PTH110 (Path's raises)
    if (new := _edited(file, old or b"", path, value)) != (old or b""):
        _write(file, new)
    return Edit(file, path, old, new)


def _write(file: Path, content: bytes | None) -> None:
    """None removes the file."""
    real = Path(os.path.realpath(file))
    try:
        if content is None:
            patiently(real.unlink, missing_ok=True)
        else:
            _replace(real, content)
    except OSError as error:
        raise MissionError(f"cannot be written: {error.strerror}.", Place(shown(file))) from None


def _mean_the_same(file: Path, one: bytes, other: bytes) -> bool:
    try:
        return _leaves(TomlFile(file, one).data) == _leaves(TomlFile(file, other).data)
    except MissionError:
        return False


def _edited(file: Path, old: bytes, path: Sequence[str], value: object) -> bytes:
    before = _leaves(TomlFile(file, old).data)
    wanted = {key: each for key, each in before.items() if key[: len(path)] != tuple(path)}
    wanted |= {} if value is None else _leaves(value, tuple(path))
    if value is None and wanted == before:
        return old
    encoding = next((name for name, mark in _BY_MARK.items() if old.startswith(mark)), None) or encoding_of(old)
    encoding = "utf-8" if encoding == "ascii" else encoding
    try:
        text = old.decode(encoding)
        body = text.lstrip("\ufeff").removesuffix("\x1a")
        edited = _with_key(LINE_END.sub("\n", body), path, value, escape=not encoding.startswith("utf"))
        # A blank file would be taken for a failed copy.
        edited = _with_endings_of(body, edited if edited.strip() else "# Your own settings.\n")
        mark = text[: len(text) - len(text.lstrip("\ufeff"))]
        new = (mark + edited + "\x1a" * text.endswith("\x1a")).encode(encoding)
        if _leaves(TomlFile(file, new).data) == wanted:
            return new
    except (TOMLKitError, MissionError, ValueError, TypeError):
        pass
    problem = f"{'.'.join(path)} cannot be changed without disturbing the rest of this file. Change it in an editor."
    raise MissionError(problem, Place(shown(file)))


def _with_key(text: str, path: Sequence[str], value: object, escape: bool) -> str:
    document = tomlkit.parse(re.sub(r'\\\\|\\(?!")', lambda found: _BACKSLASH * len(found[0]), text))
    table: Any = document
    for key in path[:-1]:
        if key not in table:
            table[key] = tomlkit.inline_table() if isinstance(table, InlineTable) else tomlkit.table()
        table = table[key]
    if value is None:
        del table[path[-1]]
    else:
        written = literal(value)
        if escape:  # a code page lacks most letters
            written = re.sub(r"[^\0-\x7f]", lambda letter: f"\\U{ord(letter[0]):08x}", written)
        table[path[-1]] = tomlkit.value(written)
    return document.as_string().replace(_BACKSLASH, "\\")


def _with_endings_of(old: str, new: str) -> str:
    """Each line that stays keeps its own ending, and the others get the file's first."""
    endings, lines = LINE_END.findall(old), new.split("\n")
    chosen = [endings[0] if endings else os.linesep] * (len(lines) - 1)
    matcher = difflib.SequenceMatcher(None, LINE_END.split(old)[:-1], lines[:-1])
    for was, now, count in matcher.get_matching_blocks():
        chosen[now : now + count] = endings[was : was + count]
    return "".join(line + ending for line, ending in zip(lines, [*chosen, ""], strict=True))


def _leaves(value: object, path: tuple[str, ...] = ()) -> dict[tuple[str, ...], str]:
    """As text, since nan differs from itself, and true equals 1."""
    if not isinstance(value, Mapping):
        return {path: repr(value)}
    return {key: leaf for name, each in value.items() for key, leaf in _leaves(each, (*path, name)).items()}


def _replace(file: Path, content: bytes) -> None:
    if file.exists() and not os.access(file, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    descriptor, name = tempfile.mkstemp(".tmp", f".{file.name}.", file.parent)
    try:
        with os.fdopen(descriptor, "wb") as spare:
            spare.write(content)
            spare.flush()
            os.fsync(descriptor)
        if file.exists():
            shutil.copymode(file, name)
        patiently(Path(name).replace, file)
    finally:
        Path(name).unlink(missing_ok=True)
