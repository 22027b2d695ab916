"""What a run and a replay from the command line have in common."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator

from hardpoint.cli.after_crash import note_crash, tell_of_end
from hardpoint.cli.moments import Moment
from hardpoint.cli.progress import progress
from hardpoint.cli.report import RunReport
from hardpoint.host import Host
from hardpoint.supervisor.hangup import Hangup
from hardpoint.supervisor.hosted import lifeline
from hardpoint.supervisor.system import signals_to_stop

OK, MOD_FAILED, DIFFERENT = 0, 1, 1


def is_over(hangup: Hangup, report: RunReport) -> bool:
    """Whether the supervisor started this process only to tell of a crash."""
    if (supervised := lifeline()) is None:
        return False
    supervised.on_stop, supervised.on_stillness = hangup.hang_up, report.stood_still
    if supervised.crashes:
        report.has_begun_before = bool(supervised.left["has_begun"])
        note_crash(supervised, report)
    if supervised.verdict is not None:
        tell_of_end(supervised, report)
    return supervised.verdict is not None


def play_to(moment: Moment | None, host: Host, report: RunReport, events: str | None) -> bool:
    """False if the host stopped on the way."""
    if moment is None:
        return True
    report.line(f"Playing at full speed up to {moment.text}.", "dim")
    with playing(host, report, None, _room_for_bar(events)):
        return moment.play_to()


def play(host: Host, report: RunReport, events: str | None, seconds: float | None, speed: float | None) -> None:
    report.running(host, speed, seconds)
    with playing(host, report, seconds, _room_for_bar(events) and speed is None):
        host.run(seconds, speed)


def tell_last_words(host: Host, report: RunReport) -> None:
    for last_words in host._admin.last_words:
        for line in host._kernel.secrets.hide(list(last_words())):
            report.line(line, "")


def _room_for_bar(events: str | None) -> bool:
    """Events written straight to the same terminal would land in the middle of the bar."""
    return not (events == "-" and sys.stdout.isatty())


@contextlib.contextmanager
def playing(host: Host, report: RunReport, seconds: float | None, wants_bar: bool) -> Iterator[None]:
    began = host.now()
    bar = progress(report.console, lambda: host.now() - began, seconds) if wants_bar else contextlib.nullcontext()
    host._kernel.lifeline.tell(phase="playing", has_begun=True)
    with bar:
        yield


@contextlib.contextmanager
def stopped_by_signals(stop_host: Callable[[], None]) -> Iterator[None]:
    """The first signal lets the frame finish, and the host close. A second one interrupts them."""

    def stop(*_: object) -> None:
        stop_host()
        for each in before:
            signal.signal(each, signal.default_int_handler)

    before = {each: signal.getsignal(each) for each in signals_to_stop()}
    for each in before:
        signal.signal(each, stop)
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
