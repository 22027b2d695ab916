"""Where a command's events go: to the terminal, and to the `--events` file."""

import contextlib
import sys
from typing import Self

import click

from hardpoint.cli.event_log import open_event_log
from hardpoint.cli.output import Output
from hardpoint.core.errors import MissionError
from hardpoint.core.events import Listener

UNUSABLE = 2


class Report(Output):
    """Within `with`, give `listeners` to each host. A `MissionError` is printed, and exits with status 2."""

    def __init__(self, events: str | None, verbose: bool, show_peer: bool = False) -> None:
        super().__init__(sys.stderr if events == "-" else sys.stdout, verbose, show_peer)
        self.listeners: list[Listener] = [self.event]
        self._events = events
        self._open = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            if self._events is not None:
                self.listeners.append(self._open.enter_context(open_event_log(self._events, self.problem)))
        except MissionError as error:
            self.__exit__(MissionError, error)
        return self

    def __exit__(self, kind: object, error: BaseException | None, *_: object) -> None:
        self._open.close()
        if isinstance(error, MissionError):
            Output(sys.stderr, verbose=False).problem(str(error))
            raise click.exceptions.Exit(UNUSABLE)
