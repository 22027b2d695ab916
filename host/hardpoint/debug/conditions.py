"""A breakpoint's condition and its log message, which are code in the mod's language."""

import re
from collections.abc import Callable
from functools import partial

from hardpoint.core.errors import HardpointError
from hardpoint.debug.breakpoints import NumberedBreakpoint
from hardpoint.inspection.subjects import StackFrame
from hardpoint.inspection.values import summary


def hits(
    placed: list[NumberedBreakpoint], frames: list[StackFrame], say: Callable[[str], None], logging: bool
) -> list[int]:
    """The ids of those that stop the run. With `logging`, the others' messages are said."""
    hit = []
    for id, breakpoint in placed:
        try:
            if breakpoint.condition and not frames[0].subject.holds(frames[0], breakpoint.condition):
                continue
        except HardpointError as error:  # it stops, or a slip in the condition would hide the bug
            say(f"The condition `{breakpoint.condition}` failed: {error}")
            hit.append(id)
            continue
        if not breakpoint.log_message:
            hit.append(id)
        elif logging:
            say(re.sub(r"\{(.+?)\}", partial(_filled_in, frames[0]), breakpoint.log_message))
    return hit


def _filled_in(frame: StackFrame, found: re.Match[str]) -> str:
    try:
        value = frame.subject.evaluate(frame, found[1])
    except HardpointError as error:
        return f"<{error}>"
    return summary(value) if value.words is None else value.words
