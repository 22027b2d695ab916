"""One replay from the command line, from opening the journal to the exit status."""

import contextlib
import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from hardpoint.cli.after_crash import only_reports_crash
from hardpoint.cli.moments import Moment
from hardpoint.cli.replay_report import ReplayReport
from hardpoint.cli.report import RunReport
from hardpoint.cli.session import DIFFERENT, MOD_FAILED, OK, play, play_to, playing, stopped_by_signals, tell_last_words
from hardpoint.cli.steered_replay import play_watched
from hardpoint.core.errors import MissionError, Place
from hardpoint.core.lifeline import Lifeline
from hardpoint.core.values.times import clock
from hardpoint.host import Host
from hardpoint.journal.reader import is_journal
from hardpoint.supervisor.hosted import lifeline
from hardpoint.system.hangup import Hangup


def replay_session(
    path: str,
    seconds: float | None,
    start: str | None,
    speed: float | None,
    paused: bool,
    mods: Sequence[str],
    settings: Sequence[str],
    diff: bool,
    trust: bool,
    profile: bool,
    events: str | None,
    verbose: bool,
) -> int:
    line, stopped = lifeline() or Lifeline(), threading.Event()
    back_to: float | None = None
    with (
        contextlib.suppress(KeyboardInterrupt),
        Hangup().heard() as hangup,
        contextlib.ExitStack() as until_closed,
        RunReport(events, verbose, real_time=False, logs=None) as report,
    ):
        if only_reports_crash(hangup, report):
            return MOD_FAILED
        if not is_journal(Path(path)):
            problem = "this is no journal" if os.path.exists(path) else "there is no such file"  # noqa: PTH110 (Path's raises)
            raise MissionError(f"{problem}. Give a file that `hardpoint run --journal FILE` wrote.", Place(path))

        def stop() -> None:
            stopped.set()
            host.stop()

        while True:
            with Host.open(
                path,
                mods=mods,
                settings=settings,
                listeners=report.listeners,
                real_time=paused or speed is not None,
                tell=report.notice,
                trust=trust,
                explain=report.explain,
                _secrets=report.secrets,
                _lifeline=line,
            ) as host:
                controls, fidelity = host._admin.replay, ReplayReport(host, report)
                assert controls
                controls.speed, controls.is_paused = speed or 1.0, paused
                profiler, is_watched = host.profile() if profile else None, bool(controls.idle_tasks)
                if paused and not is_watched:
                    raise MissionError("nothing could steer it, since the console is off.", Place("--paused"))
                if back_to is None:
                    hangup.stops(stop)
                    until_closed.enter_context(stopped_by_signals(stop))
                    moment = None if start is None else Moment(host, start)
                    report.begin()
                else:
                    moment, seconds = None, None
                    controls.go_to(back_to)
                has_arrived = play_to(moment, host, report)
                if is_watched and (paused or speed):
                    _watch(host, report, seconds, has_arrived, stopped.is_set)
                elif has_arrived:
                    play(host, report, seconds, speed)
                controls.back_to = back_to = None if stopped.is_set() else controls.back_to
                speed = controls.speed
                if back_to is None:
                    tell_last_words(host, report)
                else:
                    for last_words in host._admin.last_words:
                        last_words()  # for the console's farewell. Nothing is printed, as the run is not over.
                measured = profiler.report() if profiler else None
                report.closing = True
                line.tell(phase="closing")
            if back_to is None:
                break
            report.closing = False
            report.begin_again()
            report.line(f"Going back to {clock(back_to)}, by playing from the start.", "bold")
        report.finished(host)
        if measured:
            report._profile(measured)
        differed = fidelity.finish(diff)
        if diff:
            return DIFFERENT if differed else OK
        return MOD_FAILED if host.failures else OK
    return OK


def _watch(host: Host, report: RunReport, seconds: float | None, goes_on: bool, is_stopped: Callable[[], bool]) -> None:
    controls = host._admin.replay
    assert controls
    if not goes_on:
        host.stop()
    elif not controls.is_paused:
        report.running(host, controls.speed, seconds)
    elif not controls.arrived:
        report.line(f"Paused at {clock(host.now())}. Go on with hardpoint ctl resume, step or goto.", "bold")
    with playing(host, report, seconds, wants_bar=False):
        play_watched(host, report, seconds, is_stopped)
