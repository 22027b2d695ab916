"""What a run and a replay from the command line have in common."""

import contextlib
import signal
from collections.abc import Callable, Iterator

from hardpoint.cli.moments import Moment
from hardpoint.cli.report import RunReport
from hardpoint.host import Host
from hardpoint.system.processes import signals_to_stop

OK, MOD_FAILED, DIFFERENT = 0, 1, 1


def play_to(moment: Moment | None, host: Host, report: RunReport) -> bool:
    """False if the host stopped on the way."""
    if moment is None:
        return True
    report.line(f"Playing at full speed up to {moment.text}.", "dim")
    with playing(host, report, None, wants_bar=True):
        return moment.play_to()


def play(host: Host, report: RunReport, seconds: float | None, speed: float | None) -> None:
    report.running(host, speed, seconds)
    with playing(host, report, seconds, wants_bar=speed is None):
        host.run(seconds, speed)


def tell_last_words(host: Host, report: RunReport) -> None:
    for last_words in host._admin.last_words:
        for line in host._kernel.secrets.hide(list(last_words())):
            report.line(line, "")


@contextlib.contextmanager
def playing(host: Host, report: RunReport, seconds: float | None, wants_bar: bool) -> Iterator[None]:
    began = host.now()
    host._kernel.lifeline.tell(phase="playing", has_begun=True)
    with contextlib.ExitStack() as bar:
        if wants_bar and report.has_room_for_bar:
            from hardpoint.cli.progress import progress

            bar.enter_context(progress(report.console, lambda: host.now() - began, seconds))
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
