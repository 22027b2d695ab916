"""Starts the host, and on a live game starts it again each time that it dies."""

import contextlib
import os
import signal
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from hardpoint.core.lifeline import PLAYED_MICROSECONDS, Crash
from hardpoint.supervisor import blame
from hardpoint.supervisor.host_process import LOOK_SECONDS, HostProcess
from hardpoint.system import processes
from hardpoint.system.hangup import Hangup

WAITS = (0, 1, 2, 4, 8)
"""Seconds before each new start, after a crash that no mod caused."""
STEADY_SECONDS = 60
"""A host that has run this long has all those tries again."""
UNUSABLE = 2


def supervise() -> int:
    """Gives the run's exit status."""
    asked: list[object] = []
    processes.end_children_with_this_process()
    for each in processes.signals_to_stop():
        signal.signal(each, lambda *_: asked.append(None))
    with Hangup().heard() as hangup:
        hangup.stops(lambda: None if asked else asked.append(None))
        processes.tell_systemd(b"READY=1")
        return _keep_running(asked.__len__)


def _keep_running(stops_asked: Callable[[], int]) -> int:
    untold: list[Crash] = []
    counts: Counter[str] = Counter()
    facts: dict[str, Any] = {}
    verdict, tries, played = None, 0, 0
    while True:
        given = {"supervisor": os.getpid(), "crashes": untold, "crash_counts": counts, "played": played / 1e6}
        given["left"] = {key: facts.get(key) for key in ("carried", "journal", "data_folder", "has_begun")}
        began, host = time.monotonic(), _start(given | {"verdict": verdict}, stops_asked)
        outcome, has_begun = host.wait(stops_asked), "has_begun" in host.facts
        if verdict is not None:
            return 1
        if outcome == UNUSABLE and untold and not has_begun:
            outcome = Crash("could not start again")  # the dead one's port or lock may not be free yet
        if isinstance(outcome, int):
            return outcome
        untold = [outcome] if has_begun else [*untold, outcome]
        counts[outcome.mod or ""] += 1
        facts, played = facts | {"journal": None} | host.facts, played + host.shared.page[PLAYED_MICROSECONDS]
        tries = (0 if time.monotonic() > began + STEADY_SECONDS else tries) + (not outcome.mod)
        may_be_live = facts.get("live") or ("has_begun" not in facts and outcome == blame.KILLED)
        if not may_be_live or host.facts.get("phase") == "closing":
            verdict = ""
        elif tries > len(WAITS):
            verdict = f"No mod caused it, and {len(WAITS)} new starts have ended too."
        elif not outcome.mod:
            _wait(WAITS[tries - 1], stops_asked)
        verdict = "" if verdict is None and stops_asked() else verdict


def _start(given: dict[str, Any], stops_asked: Callable[[], int]) -> HostProcess:
    """A system that is short of memory may start no process for a moment."""
    for seconds in WAITS:
        with contextlib.suppress(OSError):
            return HostProcess(given)
        _wait(seconds, stops_asked)
    return HostProcess(given)


def _wait(seconds: float, stops_asked: Callable[[], int]) -> None:
    for _ in range(round(seconds / LOOK_SECONDS)):
        if not stops_asked():
            processes.tell_systemd(b"WATCHDOG=1")
            time.sleep(LOOK_SECONDS)
