"""What every language has, to whoever looks into a mod."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from types import FrameType
from typing import Any, NamedTuple

from hardpoint.core.errors import HardpointError
from hardpoint.core.ownership import Owner
from hardpoint.core.runner import Runner
from hardpoint.inspection.values import ShownValue, of_variables
from hardpoint.runtimes.protocol import Code

EVALUATION_SECONDS = 1.0
CUT_OFF = f"the expression was cut off after {EVALUATION_SECONDS:g} s."


class Script(NamedTuple):
    file: str
    """As errors name it."""
    text: str
    lua_version: str | None
    """None for Python."""
    own_parts: int = 1
    """How many of the path's last parts stay the same wherever the mission is kept."""


class StackFrame(NamedTuple):
    subject: "Subject"
    file: str
    line: int
    name: str
    locals: dict[str, ShownValue]
    upvalues: dict[str, ShownValue]
    native: Any = None


class Subject:
    """One version of a mod, or a Python test file, which has no `owner`. This base has no code that runs."""

    def __init__(
        self, id: str, scripts: dict[str, Script], owner: Owner | None = None, runner: Runner | None = None
    ) -> None:
        self.id = id
        self.scripts = scripts
        """By their `file`."""
        self.owner = owner
        self._runner = runner

    def state(self) -> ShownValue | None:
        return None

    def globals(self, frame: StackFrame) -> ShownValue:
        return of_variables({})

    def take_failed(self, error: BaseException) -> Callable[[], list[StackFrame]]:
        """The frames that the error has left, innermost first. Reading them takes time, so it is put off."""
        return list

    def running_frames(self, python_stack: list[FrameType], most: int) -> dict[FrameType, list[StackFrame]]:
        """Its innermost frames, by the Python frame that each stands in."""
        return {}

    def evaluate(self, frame: StackFrame, code: str) -> ShownValue:
        """Raises `HardpointError` if the code fails or is cut off."""
        raise HardpointError("no code is running here, so nothing can be evaluated.")

    def holds(self, frame: StackFrame, code: str) -> bool:
        """Whether an expression is true, as its language has it."""
        return False

    @contextmanager
    def _as_its_mod(self) -> Iterator[None]:
        """Even one that has just passed a limit. What is done within it counts against none."""
        owner, runner = self.owner, self._runner
        if owner is None or runner is None:
            yield
            return
        before = runner.current, owner.alive, owner.breach
        runner.current, owner.alive, owner.breach = owner, True, None
        try:
            with owner.spared(), owner.budget.set_aside():
                yield
        finally:
            runner.current, owner.alive, owner.breach = before


def scripts_of(code: Code) -> dict[str, Script]:
    version = code.lua_version if code.language == "lua" else None
    return {
        each.shown[name]: Script(each.shown[name], text, version, len(PurePath(name).parts) + 1)
        for each in (*code.libraries.values(), code)
        for name, text in each.sources.items()
    }
