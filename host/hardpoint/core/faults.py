"""Turns whatever a mod raised into an error at the mod's own file and line."""

import dis
import functools
import traceback
from collections.abc import Callable, Mapping

from hardpoint.core.errors import HardpointError, MissionError, Place, ScriptError, shorten
from hardpoint.core.ownership import Owner
from hardpoint.core.records import ModFailed, Phase
from hardpoint.core.values.plain import valid_text

MAX_MESSAGE = 2_000
MAX_TRACEBACK_FRAMES = 12


def locate(error: BaseException, owner: Owner) -> ScriptError:
    """Describe `error` without the host's frames: users see tracebacks only of their own code."""
    if isinstance(error, ScriptError):
        return error
    if isinstance(error, SyntaxError) and error.filename in owner.errors.files:
        return ScriptError(f"SyntaxError: {error.msg}", Place(error.filename, error.lineno))
    frames = [
        (Place(frame.f_code.co_filename, line), frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if owner.limits:
        frames = [(place, name) for place, name in frames if place.file in owner.errors.files]
    if isinstance(error, MissionError) and not frames:
        return ScriptError(error.problem, error.place)
    place = frames[-1][0] if frames else None
    return ScriptError(_problem(error), place, _traceback(frames[-MAX_TRACEBACK_FRAMES:], owner.errors.files))


def place_of(function: Callable[..., object]) -> Place | None:
    """Where a callback is defined, for faults that leave no line of their own."""
    while isinstance(function, functools.partial):
        function = getattr(function, "__wrapped__", function.func)
    locator = getattr(getattr(function, "__self__", function), "defined_at", None)
    if locator is not None:
        return Place(*found) if (found := locator()) else None
    code = getattr(function, "__code__", None)
    return Place(code.co_filename, code.co_firstlineno) if code else None


def failure(mod: str, phase: Phase, error: MissionError, outcome: str = "") -> ModFailed:
    message = shorten(str(error), MAX_MESSAGE)
    if outcome:
        message += f"\n{outcome}"
    file, line = error.place or (None, None)
    trace, handling = (error.traceback, error.handling) if isinstance(error, ScriptError) else ("", None)
    file, handling = file and valid_text(file), handling and valid_text(handling)
    return ModFailed(mod, phase, valid_text(message), file, line, valid_text(trace), handling)


def is_ctrl_c(error: BaseException | None, owner: Owner) -> bool:
    """A real one can land on any line. One that began at a `raise` in the mod's own file is the mod's error."""
    if not isinstance(error, KeyboardInterrupt):
        return False
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None or (code := last.tb_frame.f_code).co_filename not in owner.errors.files:
        return True
    return dis.opname[code.co_code[last.tb_lasti]] != "RAISE_VARARGS" or is_ctrl_c(error.__context__, owner)


def _problem(error: BaseException) -> str:
    if isinstance(error, HardpointError):
        return str(error)
    if isinstance(error, SystemExit):
        return "a mod cannot exit the host; return from the function instead of calling sys.exit()."
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        return type(error).__name__


def _traceback(frames: list[tuple[Place, str]], sources: Mapping[str, str]) -> str:
    lines = []
    for place, function in frames:
        lines.append(f"{place}: in {function}")
        source = sources.get(place.file, "").split("\n")
        if place.line and place.file in sources and place.line <= len(source):
            lines.append(f"    {shorten(source[place.line - 1].strip(), 200)}")
    return "\n".join(lines)
