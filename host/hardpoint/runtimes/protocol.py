"""What the host asks of a language, and what it gives it to run."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import NamedTuple, Protocol

from hardpoint.core.errors import Place
from hardpoint.state.classes import Classes
from hardpoint.state.freezing import Slices
from hardpoint.state.nodes import Frozen, Node

PROMPT = Place("prompt")
"""Takes the blame for what code at the admin's prompt has done."""


class Code(NamedTuple):
    language: str
    scripts: Sequence[str]
    """The files that the start runs, by their names within the mod."""
    sources: Mapping[str, str]
    shown: Mapping[str, str]
    """Each file as the user would type it."""
    lua_version: str
    api: str | None
    libraries: Mapping[str, "Code"] = {}
    """By id, the files in this language of each library that the mod may load."""


class Runtime(Protocol):
    """One version of a mod's code, compiled on construction."""

    def start(self, state: list[Node]) -> None: ...
    def freeze(self) -> Frozen: ...
    def freeze_in_slices(self) -> Slices: ...
    def classes(self) -> Classes: ...
    def check_size_in_slices(self) -> Generator[None, None, None]: ...
    def evaluate(self, code: str, on_print: Callable[[str], object] | None) -> str: ...
    def fingerprint(self) -> bytes: ...
    def memory_bytes(self) -> int | None: ...
    def close(self) -> None: ...
