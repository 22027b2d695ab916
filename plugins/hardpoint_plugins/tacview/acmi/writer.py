"""Writes ACMI text: only what has changed, and the whole present state for a late joiner."""

import itertools
import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

# The format has no way to write a backslash where it would escape something, so a space follows it.
_ESCAPING_BACKSLASH = re.compile(r"\\(?=[,\n]|\Z)")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f\x85\u2028\u2029]")


def escape(text: str) -> str:
    text = _ESCAPING_BACKSLASH.sub(r"\\ ", _CONTROL.sub(" ", text.replace("\r\n", "\n")))
    return text.replace(",", "\\,").replace("\n", "\\\n")


@dataclass
class _Written:
    id: str
    transform: str
    properties: Mapping[str, str]
    moving: bool = False

    def line(self, known: Mapping[str, str]) -> str:
        """With the properties that differ from those `known`."""
        changed = [f",{key}={escape(value)}" for key, value in self.properties.items() if value != known.get(key, "")]
        return f"{self.id},T={self.transform}{''.join(changed)}\n"


class AcmiWriter:
    def __init__(self, title: str) -> None:
        self.time = 0.0
        """Of what is written next."""
        self.objects: dict[Hashable, _Written] = {}
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self.header = (
            "FileType=text/acmi/tacview\nFileVersion=2.2\n"
            f"0,ReferenceTime={now}\n0,RecordingTime={now}\n0,ReferenceLongitude=0\n0,ReferenceLatitude=0\n"
            f"0,DataRecorder=Hardpoint\n0,Title={escape(title)}\n"
        )
        self._ids = itertools.count(0x101)
        self._lines: list[str] = []
        self._framed: float | None = None

    def put(self, key: Hashable, transform: str, properties: Mapping[str, str]) -> None:
        written = self.objects.get(key)
        if written is None or written.properties != properties:
            self.objects[key] = _Written(written.id if written else f"{next(self._ids):x}", transform, properties)
            self._add(self.objects[key].line(written.properties if written else {}))
        elif written.transform != transform or written.moving:  # one repeat tells that it has stopped
            written.moving, written.transform = written.transform != transform, transform
            self._add(f"{written.id},T={transform}\n")

    def amend(self, key: Hashable, properties: Mapping[str, str]) -> None:
        written = self.objects[key]
        self.put(key, written.transform, {**written.properties, **properties})

    def remove(self, key: Hashable) -> None:
        if written := self.objects.pop(key, None):
            self._add(f"-{written.id}\n")

    def event(self, kind: str, text: str, about: Hashable = None) -> None:
        """A `|` would make the text before it an id, so a broken bar stands in."""
        ids = [self.objects[about].id] if about in self.objects else []
        self._add(f"0,Event={'|'.join([kind, *ids, escape(text).replace('|', '¦')])}\n")

    def mark_time(self) -> None:
        """Begin this frame even if nothing has changed."""
        self._add("")

    def take(self) -> str:
        text, self._lines = "".join(self._lines), []
        return text

    def whole_state(self) -> str:
        """For a reader who then gets each later `take`."""
        return f"{self.header}#{self._framed or 0:.3f}\n{''.join(each.line({}) for each in self.objects.values())}"

    def _add(self, line: str) -> None:
        if self._framed != self.time:
            self._framed = self.time
            self._lines.append(f"#{self.time:.3f}\n")
        self._lines.append(line)
