"""One run from the command line, from opening the mission to the exit status."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from hardpoint.cli.after_crash import only_reports_crash
from hardpoint.cli.moments import Moment
from hardpoint.cli.report import RunReport
from hardpoint.cli.session import MOD_FAILED, OK, play, play_to, stopped_by_signals, tell_last_words
from hardpoint.core.errors import MissionError, Place
from hardpoint.host import Host
from hardpoint.journal.reader import is_journal
from hardpoint.mission.mission import DATA_FOLDER, MISSION_FILE, Mission
from hardpoint.supervisor.hosted import lifeline
from hardpoint.system.hangup import Hangup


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
    start: str | None,
) -> int:
    real_time = speed is not None and (seconds is not None or not systems)
    with (
        contextlib.suppress(KeyboardInterrupt),
        Hangup().heard() as hangup,
        contextlib.ExitStack() as until_closed,
        RunReport(events, verbose, real_time, _log_folder(path, settings) if real_time else None) as report,
    ):
        if only_reports_crash(hangup, report):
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
            _fast=speed is None,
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
            until_closed.enter_context(stopped_by_signals(host.stop))
            moment = None if start is None else Moment(host, start)
            report.begin()
            profiler = host.profile() if profile else None
            if play_to(moment, host, report) and (seconds is not None or not systems):
                play(host, report, seconds, speed)
            if seconds is not None or not systems:
                tell_last_words(host, report)
            if systems:
                report.systems(host.systems())
            measured = profiler.report() if profiler else None
            report.closing = True
            host._kernel.lifeline.tell(phase="closing")
        report.finished(host)
        if measured:
            report._profile(measured)
        return MOD_FAILED if host.failures and (seconds is not None or systems) else OK
    return OK


def _log_folder(path: str, settings: Sequence[str]) -> Path | None:
    """Known before the host opens, so that a failure to open can be logged."""
    try:
        return Mission.read(Path(path), settings).data_dir / "logs"
    except MissionError:  # opening the host raises it again
        return Path(path, DATA_FOLDER, "logs") if os.path.exists(Path(path, MISSION_FILE)) else None  # noqa: PTH110 (Path's raises)
