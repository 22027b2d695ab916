"""Turns Lua's error messages into errors at the user's own path and line."""

import re
from collections.abc import Mapping

from hardpoint.core.errors import Place, ScriptError
from hardpoint.runtimes.protocol import PROMPT

_LOCATED = re.compile(r"(?P<file>[^\n]+?):(?P<line>\d+): (?P<problem>.*)", re.DOTALL)


def script_error(message: str, place: Place | None, traceback: str, shown: Mapping[str, str]) -> ScriptError:
    """`shown` gives the user's path for each file name that Lua knows."""
    place = place and Place(shown.get(place.file, place.file), place.line)
    if located := _LOCATED.match(message):
        name = located["file"]
        # A plugin's Lua API compiles files that are not the mod's own.
        foreign = place.file if place and place.file.endswith(name.removeprefix("...")) else name
        is_file = foreign != name or (place and place.file == name) or re.fullmatch(r"[^:]*\.lua", name)
        file = _file(name, shown) or (foreign if is_file else None)
        if file or located["file"].startswith("sandbox/"):
            message = located["problem"]
        if file and place and place.file == PROMPT.file != file:  # it has called the mod's own code
            message = f"{file}:{located['line']}: {message}"
        elif file:
            place = Place(file, int(located["line"]))
    frames = [line.partition(":") for line in reversed(traceback.splitlines())]
    return ScriptError(message, place, "\n".join(f"{shown.get(name, name)}:{rest}" for name, _, rest in frames))


def _file(name: str, shown: Mapping[str, str]) -> str | None:
    if name.startswith("..."):  # Lua keeps only the end of a long name
        return next((path for full, path in shown.items() if full.endswith(name[3:])), None)
    return shown.get(name)
