"""`--events`: every event as a line of JSON."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO

import msgspec

from hardpoint.core.errors import MissionError, Place
from hardpoint.core.events import Emitted, Listener


def as_json(data: Any) -> str:
    return json.dumps(_sorted(data))


def _sorted(data: Any) -> Any:
    """Maps get one order, since Lua 5.4 gives their keys in a different one on each run."""
    if isinstance(data, msgspec.Struct):
        return {name: _sorted(value) for name, value in msgspec.structs.asdict(data).items()}
    if isinstance(data, dict):
        return {key: _sorted(data[key]) for key in sorted(data, key=lambda key: (isinstance(key, str), key))}
    return [_sorted(item) for item in data] if isinstance(data, list | tuple) else data


class EventLog:
    def __init__(self, file: TextIO, name: str, complain: Callable[[str], None]) -> None:
        self._file = file
        self._name = name
        self._complain = complain
        self._broken = False

    def __call__(self, emitted: Emitted) -> None:
        line = json.dumps(emitted._asdict() | {"t": round(emitted.t, 6), "data": _sorted(emitted.data)})
        try:
            self._file.write(f"{line}\n")
            self._file.flush()
        except OSError as error:
            if not self._broken:
                self._complain(f"{self._name}: events cannot be written: {error.strerror}. The mission runs on.")
            self._broken = True


@contextlib.contextmanager
def open_event_log(name: str, complain: Callable[[str], None]) -> Iterator[Listener]:
    if name == "-":
        log = EventLog(sys.stdout, "standard output", complain)
        with contextlib.redirect_stdout(sys.stderr):  # a Python mod's print must not land among the events
            yield log
    else:
        try:
            file = Path(name).open("w", encoding="utf-8", newline="\n")  # noqa: SIM115
        except OSError as error:
            raise MissionError(f"cannot be written: {error.strerror}.", Place(f"--events {name}")) from None
        try:
            yield EventLog(file, name, complain)
        finally:
            with contextlib.suppress(OSError):
                file.close()
