"""Where a command's events go: to the terminal, to the `--events` file, and to a real-time run's log."""

import contextlib
import logging
import sys
import traceback
from pathlib import Path
from typing import Self

import click

from hardpoint.cli.event_log import EventFile
from hardpoint.cli.output import Output
from hardpoint.cli.screen import printable
from hardpoint.cli.streams import Losses, guarded
from hardpoint.core.errors import MissionError, Place
from hardpoint.core.event_text import event_line
from hardpoint.core.events import Listener
from hardpoint.core.secrets import Secrets

UNUSABLE = 2


class Report(Output):
    """Within `with`, give `listeners` to each host. A `MissionError` is printed, and exits with status 2.

    With `real_time`, nothing waits on a disk or a pipe, and lines that find no room are dropped.
    """

    def __init__(self, events: str | None, verbose: bool, show_peer: bool = False, real_time: bool = False) -> None:
        super().__init__(sys.stderr if events == "-" else sys.stdout, verbose, show_peer)
        self.listeners: list[Listener] = [self.event]
        self.secrets = Secrets()
        """For what reaches the terminal without being an event, such as a Python mod's `print`."""
        self._events = events
        self._real_time = real_time
        self._event_file: EventFile | None = None
        self._open = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            self._claim()
            self._entered()
        except MissionError as error:
            self.__exit__(MissionError, error)
        return self

    def __exit__(self, kind: object, error: BaseException | None, *_: object) -> None:
        self._open.close()
        if isinstance(error, MissionError):
            Output(sys.stderr, verbose=False).problem(str(error))
            raise click.exceptions.Exit(UNUSABLE)

    def _claim(self) -> None:
        enter, piped = self._open.enter_context, self._events == "-"
        if piped and sys.stdout is None:
            raise MissionError("standard output is closed. Give a file's name instead.", Place("--events -"))
        self._open.callback(self._move_to, self._stream)
        enter(guarded("stderr", self._real_time, Losses("standard error", self._complain), self.secrets))
        self._open.callback(self._close_log)
        what = "standard output: events" if piped else "standard output"
        enter(guarded("stdout", self._real_time, Losses(what, self._complain), self.secrets))
        self._move_to(sys.stderr if piped else sys.stdout)
        if piped:
            stream = sys.stdout
            self.listeners.append(lambda emitted: print(event_line(emitted), end="", file=stream, flush=True))
            enter(contextlib.redirect_stdout(sys.stderr))  # a Python mod's print must not land among the events
        elif self._events is not None:
            self._open_event_file(self._events)
            self._open.callback(self._close_event_file)

    def _open_event_file(self, name: str) -> None:
        self._event_file = EventFile(name, self._real_time, self.problem)
        self.listeners.append(self._event_file)

    def _close_event_file(self) -> None:
        if self._event_file:
            self._event_file.close()
            self.listeners.remove(self._event_file)

    def _entered(self) -> None:
        self._begin_events()

    def _begin_events(self, go_on: bool = False) -> None:
        if self._event_file and (kept := self._event_file.begin(go_on)):
            self.line(f"The earlier {self._events} is now {kept.name}.", "dim")

    def _close_log(self) -> None:
        pass

    def _complain(self, text: str) -> None:
        """Not through rich, since this can be called from within its write."""
        self._note(logging.WARNING, text)
        if sys.stderr:
            sys.stderr.write(f"warning: {printable(text)}\n")


class RunReport(Report):
    """Changes no file until `begin`, which is called once the host holds its own locks, except to log a failure."""

    def __init__(self, events: str | None, verbose: bool, real_time: bool, logs: Path | None) -> None:
        super().__init__(events, verbose, real_time=real_time)
        self._log = None
        if logs:
            from hardpoint.cli.run_log import RunLog

            self._log = RunLog(self._complain)
        self._logs = logs
        self.has_begun_before = False
        """In a host that crashed. Its events are then added to."""

    def __exit__(self, kind: object, error: BaseException | None, *_: object) -> None:
        if self._log and self._logs and isinstance(error, Exception):
            told = str(error) if isinstance(error, MissionError) else "".join(traceback.format_exception(error))
            self._note(logging.ERROR, f"The mission cannot run: {told.rstrip()}")
            self._log.begin_if_alone(self._logs)
        super().__exit__(kind, error)

    @property
    def has_room_for_bar(self) -> bool:
        """Events written straight to the same terminal would land in the middle of a progress bar."""
        return self._is_terminal and not (self._events == "-" and sys.stdout.isatty())

    def begin(self) -> None:
        self._begin_events(self.has_begun_before)
        if self._log and self._logs:
            self._log.begin(self._logs)

    def begin_again(self) -> None:
        """For a replay that goes back. The events so far are set aside, as an earlier run's are."""
        if self._event_file and self._events:
            self._close_event_file()
            self._open_event_file(self._events)
            self._begin_events()

    def warn(self, text: str) -> None:
        """May be called from any thread."""
        self._complain(text)

    def stood_still(self, seconds: float) -> None:
        self.warn(f"the host stood still for {seconds:.0f} s: it was suspended, or held by one long call.")

    def _entered(self) -> None:
        pass

    def _close_log(self) -> None:
        if self._log:
            self._log.close()

    def _note(self, level: int, text: str) -> None:
        if self._log:
            self._log.write(level, printable(self.secrets.hide(text)).replace("\n", "\n    "))
