"""One run from the command line, from opening the mission to the exit status."""

import contextlib
import signal
import sys
from collections.abc import Iterator, Sequence

from hardpoint.cli.event_log import open_event_log
from hardpoint.cli.output import Output
from hardpoint.core.errors import MissionError
from hardpoint.host import Host

OK, MOD_FAILED, UNUSABLE = 0, 1, 2


def run_session(
    path: str,
    seconds: float | None,
    speed: float | None,
    seed: int,
    mods: Sequence[str],
    settings: Sequence[str],
    events: str | None,
    systems: bool,
    verbose: bool,
) -> int:
    output = Output(sys.stderr if events == "-" else sys.stdout, verbose)
    try:
        with open_event_log(events, output.problem) as log:
            listeners = [output.event, *([log] if log else [])]
            with Host.open(path, mods=mods, settings=settings, seed=seed, listeners=listeners) as host:
                if seconds is not None or not systems:
                    output.running(host, speed, seconds)
                    with _stopped_by_signals(host):
                        host.run(seconds, speed)
                if systems:
                    output.systems(host.systems())
                output.closing = True
    except MissionError as error:
        Output(sys.stderr, verbose).problem(str(error))
        return UNUSABLE
    except KeyboardInterrupt:
        return OK
    output.finished(host)
    return MOD_FAILED if host.failures and (seconds is not None or systems) else OK


@contextlib.contextmanager
def _stopped_by_signals(host: Host) -> Iterator[None]:
    """The first signal lets the frame finish. A second one interrupts it."""
    names = [name for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]

    def stop(*_: object) -> None:
        host.stop()
        for name in names:
            signal.signal(getattr(signal, name), signal.default_int_handler)

    before = {name: signal.signal(getattr(signal, name), stop) for name in names}
    try:
        yield
    finally:
        for name, handler in before.items():
            signal.signal(getattr(signal, name), handler)
