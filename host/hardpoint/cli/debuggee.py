"""The process in which `hardpoint debug` plays a journal, a mission or a test file."""

import faulthandler
import importlib.util
import os
import re
import sys
from pathlib import Path
from typing import TextIO, cast

from hardpoint.cli.moments import Moment
from hardpoint.cli.output import Output
from hardpoint.cli.replay_report import ReplayReport
from hardpoint.core.errors import HardpointError, MissionError, Place
from hardpoint.debug.session import DebugSession, Launch
from hardpoint.host import Host
from hardpoint.mission.mission import MISSION_FILE
from hardpoint.system.processes import end_with_parent

_TEST_FILE = re.compile(r"(?i)test_.*\.py|.*_test\.(py|lua)")


def main() -> None:
    end_with_parent()
    faulthandler.enable()
    session = DebugSession(open(os.dup(0), "rb"), open(os.dup(1), "wb"))  # noqa: SIM115, PTH123
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # no mod may read the requests, or write among the answers
    os.dup2(2, 1)
    sys.stdout = sys.stderr = session.output
    launch = session.wait_for_launch()
    Host._debugger = None if launch.no_debug else session.stops.add_host
    try:
        session.sources.program = program = _program(launch.program)
        run = _test if _TEST_FILE.fullmatch(program.name) else _play
        session.end(run(program, launch, session))
    except (HardpointError, OSError) as error:
        session.end(2, str(error).replace("give --trust", 'set "trust": true').replace("--from", "from"))
    finally:
        sys.stderr = sys.__stderr__


def _program(text: str) -> Path:
    """A folder of journals stands for its newest, and a mod's file for the mission that it lies in."""
    path = Path(os.path.abspath(text))  # noqa: PTH100 (resolve would follow the user's links)
    if not path.exists():
        raise MissionError(
            "no such file or folder. Give `program` a journal, a mission or a test file.", Place(str(path))
        )
    if path.is_dir() and not (path / MISSION_FILE).exists() and (journals := list(path.glob("*.journal"))):
        return max(journals, key=lambda each: each.stat().st_mtime)
    if path.suffix.lower() in (".lua", ".py", ".toml") and not _TEST_FILE.fullmatch(path.name):
        if mission := next((each for each in path.parents if (each / MISSION_FILE).exists()), None):
            return mission
        raise MissionError("is in no mission. Debug one of its tests, or a journal.", Place(str(path)))
    return path


def _test(file: Path, launch: Launch, session: DebugSession) -> int:
    if launch.start is not None or launch.mods or launch.trust:
        raise HardpointError("a test opens its own game, so leave out `from`, `mods` and `trust`.")
    if importlib.util.find_spec("pytest") is None:
        raise HardpointError('tests need the test extra: run pip install ".[test]" in the clone of Hardpoint.')
    from hardpoint.debug.pytest_run import run_tests

    session.wait_for_editor()
    return run_tests(file, session.stops)


def _play(path: Path, launch: Launch, session: DebugSession) -> int:
    output, stops = Output(cast(TextIO, session.output), verbose=False), session.stops
    goal, start = stops.goal, None if launch.start in (None, 0, "0", "") else str(launch.start)
    stops.has_begun = start is None
    if goal and not goal.search:
        stops.tracker.wakes_at = goal.position.frame
    elif start and not goal:
        stops.tracker.sleep()
    with Host.open(
        path,
        mods=[launch.mods] if isinstance(launch.mods, str) else launch.mods,
        watch=False,
        persist=False,
        listeners=[output.event],
        tell=output.notice,
        dry=True,
        trust=launch.trust,
        explain=output.explain,
    ) as host:
        fidelity = ReplayReport(host, output) if host.replay else None
        moment = Moment(host, start) if start else None
        session.all_have_started()
        if moment is None or moment.play_to(frames_early=1):
            stops.has_begun = True
            if not stops.goal:
                stops.tracker.wake()
            host.run(speed=None)
        elif not stops.has_begun:
            output.line(f"The run ended before {start}.", "")
        output.closing = True
    output.finished(host)
    if fidelity:
        fidelity.finish(diff=True)
    return int(bool(host.failures))


if __name__ == "__main__":
    main()
