"""What passes between the code that decides where to stop, and the editor's session."""

from typing import Literal, NamedTuple, Protocol

import msgspec

from hardpoint.debug.call_tracker import Call, RunPosition
from hardpoint.inspection.inspector import Inspector
from hardpoint.inspection.subjects import Script, StackFrame


class Goal(msgspec.Struct):
    """Where a new debuggee is to stop."""

    position: RunPosition
    reason: str = "step"
    search: Literal["breakpoint", "handler"] | None = None
    """Go to the last of these before `position`. That takes one replay to find it, and one to get there."""
    mod: str = ""
    """Whose handler."""
    scripts: list[int] = []
    """The references of those that the earlier debuggees have run."""


class Stop(NamedTuple):
    reason: str
    position: RunPosition
    frames: list[StackFrame]
    """Those that are not running, such as the ones that an error has left."""
    inspector: Inspector | None
    handler: Call | None = None
    failure: str | None = None
    blamed: int = 0
    """The index of the frame that the failure names."""
    hit: list[int] | None = None
    is_at_start: bool = False
    """Of its handler."""


class Editor(Protocol):
    has_requests: bool

    def answer_requests(self) -> None: ...
    def wait_for_editor(self) -> None: ...
    def stop(self, stop: Stop) -> None: ...
    def go_back(self, goal: Goal) -> None: ...
    def loaded(self, scripts: list[Script]) -> None: ...
    def say(self, text: str) -> None: ...
