"""`--events`: every event as a line of JSON."""

from collections.abc import Callable
from pathlib import Path

from hardpoint.cli.streams import Losses, Outlet
from hardpoint.core.errors import MissionError, Place
from hardpoint.core.event_text import event_line
from hardpoint.core.events import Emitted
from hardpoint.storage.output_file import OutputFile


class EventFile:
    """A listener. It claims the file at once, and keeps the events in memory until `begin`."""

    def __init__(self, name: str, real_time: bool, complain: Callable[[str], None]) -> None:
        self._name = name
        self._real_time = real_time
        self._losses = Losses(f"{name}: events", complain)
        self._early: list[bytes] = []
        self._outlet: Outlet | None = None
        try:
            self._output = OutputFile(Path(name))
        except OSError as error:
            raise self._unusable(error) from None

    def __call__(self, emitted: Emitted) -> None:
        (self._outlet.write if self._outlet else self._early.append)(event_line(emitted).encode())

    def begin(self, go_on: bool) -> Path | None:
        try:
            kept = None if go_on else self._output.begin()
            if go_on:
                self._output.go_on()
        except OSError as error:
            raise self._unusable(error) from None
        self._outlet = Outlet(self._output.file, self._real_time, self._losses)
        self._outlet.write(b"".join(self._early))
        self._early.clear()
        return kept

    def close(self) -> None:
        if not self._outlet or self._outlet.finish():
            self._output.close()

    def _unusable(self, error: OSError) -> MissionError:
        return MissionError(f"cannot be written: {error.strerror}.", Place(f"--events {self._name}"))
