"""What a journal holds: a header, and then each step of the run."""

from typing import Any, Literal, NamedTuple

import msgspec

START, BETWEEN_FRAMES, STOP = -1.0, -2.0, -3.0
"""In place of a frame's length."""


class Header(msgspec.Struct):
    seed: int
    name: str
    began: float
    """In seconds since 1970."""
    files: list[tuple[str, str | None]]
    """The mission's settings files, each with its text if it existed."""
    overrides: list[str | tuple[str, Any]]
    source: str | None
    """The name of the file that was run in place of a mission's folder."""
    events: list[str] | None = None
    """The declared events. Format 1 has no such list."""
    text_hash: int | None = None
    """From `hash_of_text`."""
    follows: bool = False
    """Whether it goes on from a journal that was full, and so starts from a checkpoint."""


def hash_of_text() -> int:
    """Two processes that agree on it give a set of texts the same order."""
    return hash("hardpoint")


class Entry(NamedTuple):
    way: Literal["sent", "found", "said"]
    """It was queued at the door; it was polled or asked for; or it is the events that came of looking outside."""
    name: str
    events_before: int
    """In its step."""
    data: Any


class Step(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    idle: int
    """How many frames came first, each as long as the last recorded one, with no input and no event."""
    dt: float
    entries: list[Entry]
    events: list[bytes]
    """As lines of JSON."""


class Codecs:
    """An inlet's codec lasts for the run, since it may store only what has changed."""

    def __init__(self, by_kind: dict[Any, Any]) -> None:
        self._by_kind = by_kind
        self._by_name: dict[str, Any] = {}

    def of(self, name: str, kind: Any) -> Any:
        if name not in self._by_name:
            self._by_name[name] = self._by_kind.get(kind) or (kind() if hasattr(kind, "unpack") else _Typed(kind))
        return self._by_name[name]


class _Typed:
    def __init__(self, kind: Any) -> None:
        self._kind = list[kind]

    def pack(self, items: list[Any]) -> object:
        return msgspec.to_builtins(items, builtin_types=(bytes,))

    def unpack(self, packed: Any) -> list[Any]:
        return msgspec.convert(packed, self._kind, builtin_types=(bytes,))
