"""One run or replay from the command line, from opening the mission to the exit status."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hardpoint.cli.aftermath import note_crash, tell_of_end
from hardpoint.cli.moments import Moment
from hardpoint.cli.profile_tables import profile_tables
from hardpoint.cli.progress import progress
from hardpoint.cli.replay_report import ReplayReport
from hardpoint.cli.report import RunReport
from hardpoint.core.errors import MissionError, Place
from hardpoint.host import Host
from hardpoint.journal.reader import is_journal
from hardpoint.mission.layers import Override
from hardpoint.mission.mission import DATA_FOLDER, MISSION_FILE, Mission
from hardpoint.supervisor.hangup import Hangup
from hardpoint.supervisor.hosted import lifeline
from hardpoint.supervisor.system import signals_to_stop

OK, MOD_FAILED, DIFFERENT = 0, 1, 1


def run_session(
    path: str,
    seconds: float | None,
    speed: float | None,
    seed: int | None,
    mods: Sequence[str],
    settings: Sequence[str],
    events: str | None,
    systems: bool,
    verbose: bool,
    profile: bool,
    start: str | None = None,
) -> int:
    real_time = speed is not None and (seconds is not None or not systems)
    with (
        contextlib.suppress(KeyboardInterrupt),
        Hangup().heard() as hangup,
        contextlib.ExitStack() as until_closed,
        RunReport(events, verbose, real_time, _log_folder(path, settings) if real_time else None) as report,
    ):
        if _is_over(hangup, report):
            return MOD_FAILED
        if is_journal(Path(path)):
            raise MissionError("this is a journal. Play it with `hardpoint replay` in place of `run`.", Place(path))
        with Host.open(
            path,
            mods=mods,
            settings=settings,
            seed=seed,
            listeners=report.listeners,
            real_time=real_time,
            tell=report.notice,
            _secrets=report.secrets,
            _lifeline=lifeline(),
        ) as host:
            if seconds and (supervised := lifeline()):
                seconds = max(0, seconds - supervised.played)
            if speed != 1 and (links := host._admin.live_links):
                raise MissionError(
                    f"cannot hurry {links[0]}, or slow it. Leave out --fast and --speed, or try the mission with "
                    "hardpoint simulate, which reaches nothing live.",
                    Place("--fast" if speed is None else f"--speed {speed:g}"),
                )
            hangup.stops(host.stop)
            until_closed.enter_context(_stopped_by_signals(host))
            moment = None if start is None else Moment(host, start)
            report.begin()
            profiler = host.profile() if profile else None
            if _play_to(moment, host, report, events) and (seconds is not None or not systems):
                _play(host, report, events, seconds, speed)
            if seconds is not None or not systems:
                _tell_last_words(host, report)
            if systems:
                report.systems(host.systems())
            measured = profiler.report() if profiler else None
            report.closing = True
            host._kernel.lifeline.tell(phase="closing")
        report.finished(host)
        if measured:
            report.print(profile_tables(measured))
        return MOD_FAILED if host.failures and (seconds is not None or systems) else OK
    return OK


def replay_session(
    path: str,
    seconds: float | None,
    start: str | None,
    speed: float | None,
    mods: Sequence[str],
    diff: bool,
    trust: bool,
    events: str | None,
    verbose: bool,
) -> int:
    with (
        contextlib.suppress(KeyboardInterrupt),
        Hangup().heard() as hangup,
        contextlib.ExitStack() as until_closed,
        RunReport(events, verbose, real_time=False, logs=None) as report,
    ):
        if _is_over(hangup, report):
            return MOD_FAILED
        if not is_journal(Path(path)):
            problem = "this is no journal" if os.path.exists(path) else "there is no such file"  # noqa: PTH110 (Path's raises)
            raise MissionError(f"{problem}. Give a file that `hardpoint run --journal FILE` wrote.", Place(path))
        with Host.open(
            path,
            mods=mods,
            listeners=report.listeners,
            real_time=speed is not None,
            tell=report.notice,
            trust=trust,
            _lifeline=lifeline(),
        ) as host:
            hangup.stops(host.stop)
            until_closed.enter_context(_stopped_by_signals(host))
            moment = None if start is None else Moment(host, start)
            report.begin()
            fidelity = ReplayReport(host, report)
            if _play_to(moment, host, report, events):
                _play(host, report, events, seconds, speed)
            _tell_last_words(host, report)
            report.closing = True
            host._kernel.lifeline.tell(phase="closing")
        report.finished(host)
        differed = fidelity.finish(diff)
        if diff:
            return DIFFERENT if differed else OK
        return MOD_FAILED if host.failures else OK
    return OK


def _is_over(hangup: Hangup, report: RunReport) -> bool:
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


def _play_to(moment: Moment | None, host: Host, report: RunReport, events: str | None) -> bool:
    """False if the host stopped on the way."""
    if moment is None:
        return True
    report.line(f"Playing at full speed up to {moment.text}.", "dim")
    with _playing(host, report, None, _room_for_bar(events)):
        return moment.play_to()


def _play(host: Host, report: RunReport, events: str | None, seconds: float | None, speed: float | None) -> None:
    report.running(host, speed, seconds)
    with _playing(host, report, seconds, _room_for_bar(events) and speed is None):
        host.run(seconds, speed)


def _tell_last_words(host: Host, report: RunReport) -> None:
    for last_words in host._admin.last_words:
        for line in host._kernel.secrets.hide(list(last_words())):
            report.line(line, "")


def _room_for_bar(events: str | None) -> bool:
    """Events written straight to the same terminal would land in the middle of the bar."""
    return not (events == "-" and sys.stdout.isatty())


def _log_folder(path: str, settings: Sequence[str]) -> Path | None:
    """Known before the host opens, so that a failure to open can be logged."""
    try:
        return Mission(Path(path), [], [Override.parse(each) for each in settings]).data_dir / "logs"
    except MissionError:  # opening the host raises it again
        return Path(path, DATA_FOLDER, "logs") if os.path.exists(Path(path, MISSION_FILE)) else None  # noqa: PTH110 (Path's raises)


@contextlib.contextmanager
def _playing(host: Host, report: RunReport, seconds: float | None, wants_bar: bool) -> Iterator[None]:
    began = host.now()
    bar = progress(report.console, lambda: host.now() - began, seconds) if wants_bar else contextlib.nullcontext()
    host._kernel.lifeline.tell(phase="playing", has_begun=True)
    with bar:
        yield


@contextlib.contextmanager
def _stopped_by_signals(host: Host) -> Iterator[None]:
    """The first signal lets the frame finish, and the host close. A second one interrupts them."""

    def stop(*_: object) -> None:
        host.stop()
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
