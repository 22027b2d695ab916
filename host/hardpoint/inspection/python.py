"""Looks into a Python mod, or a Python test."""

import contextlib
import threading
import traceback
from collections.abc import Callable, Mapping
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from hardpoint.core.errors import HardpointError, LimitExceeded
from hardpoint.handle import Mod
from hardpoint.inspection.subjects import CUT_OFF, EVALUATION_SECONDS, Script, StackFrame, Subject
from hardpoint.inspection.values import ShownValue, of_python, of_variables
from hardpoint.limits.interrupts import raise_in

MOST_FRAMES = 200


class PythonSubject(Subject):
    def __init__(
        self, id: str, scripts: dict[str, Script], hp: Mod | None = None, made: Callable[[FrameType], bool] = bool
    ) -> None:
        """`made` tells this version's frames from those of another that has the same files."""
        super().__init__(id, scripts, hp._owner if hp else None, hp._kernel.runner if hp else None)
        self._hp, self._made = hp, made

    def owns(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename in self.scripts and self._made(frame)

    def state(self) -> ShownValue | None:
        return of_python(self._hp.state) if self._hp else None

    def globals(self, frame: StackFrame) -> ShownValue:
        return of_variables(_values(frame.native.f_globals if frame.native else {}))

    def take_failed(self, error: BaseException) -> Callable[[], list[StackFrame]]:
        def frames() -> list[StackFrame]:
            own = [each for each in traceback.walk_tb(error.__traceback__) if self.owns(each[0])]
            return [self._frame(*each) for each in reversed(own[-MOST_FRAMES:])]

        return frames

    def running_frames(self, python_stack: list[FrameType], most: int) -> dict[FrameType, list[StackFrame]]:
        return {each: [self._frame(each, each.f_lineno)] for each in islice(filter(self.owns, python_stack), most)}

    def evaluate(self, frame: StackFrame, code: str) -> ShownValue:
        return of_python(self._run(frame, code))

    def holds(self, frame: StackFrame, code: str) -> bool:
        return bool(self._run(frame, f"bool(({code}\n))"))

    def _run(self, frame: StackFrame, code: str) -> Any:
        native = frame.native
        names = {"hp": self._hp} if self._hp else {}
        names |= {**native.f_globals, **native.f_locals} if native else {}
        before = dict(names)
        cut_off = threading.Timer(EVALUATION_SECONDS, raise_in, (threading.get_ident(), LimitExceeded))
        try:
            with self._as_its_mod():
                cut_off.start()
                try:
                    result = eval(_compiled(code), names)
                finally:
                    cut_off.cancel()
                    cut_off.join()
        except LimitExceeded:
            raise HardpointError(CUT_OFF) from None
        except BaseException as error:
            raise HardpointError(traceback.format_exception_only(error)[-1].strip()) from None
        for name, value in before.items():
            if names.get(name) is not value:
                raise HardpointError(f"the debugger cannot set the name '{name}', only an item or an attribute.")
        return result

    def _frame(self, frame: FrameType, line: int) -> StackFrame:
        name = frame.f_code.co_name.replace("<module>", "the file's body")
        return StackFrame(self, frame.f_code.co_filename, line, name, _values(frame.f_locals), {}, frame)


def _compiled(code: str) -> CodeType:
    with contextlib.suppress(SyntaxError):
        return compile(code.strip(), "expression", "eval")
    return compile(code.strip(), "expression", "exec")


def _values(variables: Mapping[str, Any]) -> dict[str, ShownValue]:
    """Without the names that Python and pytest add."""
    return {name: of_python(each) for name, each in variables.items() if not name.startswith(("__", ".", "@"))}
