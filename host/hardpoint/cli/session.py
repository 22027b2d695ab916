"""One run from the command line, from opening the mission to the exit status."""

import contextlib
import faulthandler
import signal
import sys
import threading
from collections.abc import Iterator, Sequence

from hardpoint.cli.profile_tables import profile_tables
from hardpoint.cli.progress import progress
from hardpoint.cli.report import Report
from hardpoint.host import Host

OK, MOD_FAILED = 0, 1
FROZEN_SECONDS = 5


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
    profile: bool,
) -> int:
    real_time = speed is not None and (seconds is not None or not systems)
    with contextlib.suppress(KeyboardInterrupt), Report(events, verbose) as report:
        with Host.open(
            path,
            mods=mods,
            settings=settings,
            seed=seed,
            listeners=report.listeners,
            real_time=real_time,
            tell=report.notice,
        ) as host:
            profiler = host.profile() if profile else None
            if seconds is not None or not systems:
                report.running(host, speed, seconds)
                # Events written straight to the same terminal would land in the middle of the bar.
                wants_bar = speed is None and not (events == "-" and sys.stdout.isatty())
                bar = progress(report.console, host.now, seconds) if wants_bar else contextlib.nullcontext()
                with _stopped_by_signals(host), _stack_shown_if_frozen(), bar:
                    host.run(seconds, speed)
            if systems:
                report.systems(host.systems())
            measured = profiler.report() if profiler else None
            report.closing = True
        report.finished(host)
        if measured:
            report.print(profile_tables(measured))
        return MOD_FAILED if host.failures and (seconds is not None or systems) else OK
    return OK


@contextlib.contextmanager
def _stack_shown_if_frozen() -> Iterator[None]:
    """A C call that holds the GIL silences every thread. faulthandler alone can still name the mod's file."""
    done = threading.Event()

    def postpone() -> None:
        with contextlib.suppress(OSError, ValueError):  # standard error is no real file
            while not done.is_set():
                faulthandler.dump_traceback_later(FROZEN_SECONDS)
                done.wait(1)
            faulthandler.cancel_dump_traceback_later()

    threading.Thread(target=postpone, name="hardpoint-freeze-check", daemon=True).start()
    try:
        yield
    finally:
        done.set()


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
