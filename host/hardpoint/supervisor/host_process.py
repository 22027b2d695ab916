"""One host process, from its start to its end."""

import contextlib
import json
import mmap
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from hardpoint.core.lifeline import BEAT, PAGE_BYTES, RUNNING, STACKS_WANTED, STOP_WANTED, Crash, Lifeline
from hardpoint.supervisor import blame
from hardpoint.supervisor.hosted import VARIABLE
from hardpoint.supervisor.stacks import Stacks
from hardpoint.system import processes

LOOK_SECONDS = 0.25
FROZEN_SECONDS, FROZEN_OUTSIDE_FRAMES_SECONDS = 7.0, 300.0
"""Opening a large mission, or closing its files, is no freeze."""
STOP_SECONDS, CLOSE_SECONDS = 3.0, 30.0
"""Once asked to stop, how long a host may stand still; and how long it may take over its files."""
_DEBUGGERS, _FULL_PIPE = r"\b(bdb\.py|pydevd)", r"hardpoint.cli.streams\.py"


class HostProcess:
    def __init__(self, given: dict[str, Any]) -> None:
        self.facts: dict[str, Any] = {}
        self._stacks, self._stacks_at = Stacks(), (0, 0.0)
        self._ends_for_memory = processes.ends_for_memory()
        ours, theirs = os.pipe()
        with processes.nameless_file() as page_file:
            page_file.truncate(PAGE_BYTES)
            self.shared = Lifeline(mmap.mmap(page_file.fileno(), PAGE_BYTES))
            given |= {"handles": [processes.handle_for_child(file) for file in (theirs, page_file.fileno())]}
            environment = os.environ | {"PYTHONHASHSEED": "0", VARIABLE: json.dumps(given)}
            environment.pop("NOTIFY_SOCKET", None)
            self._process = subprocess.Popen([sys.executable, *sys.orig_argv[1:]], env=environment, close_fds=False)
        os.close(theirs)
        self._reader = threading.Thread(target=self._read, args=(ours,), daemon=True)
        self._reader.start()
        # Popen's own wait with a time limit polls, and would see the end up to 50 ms late.
        self._waiter = threading.Thread(target=self._process.wait, daemon=True)
        self._waiter.start()

    def wait(self, stops_asked: Callable[[], int]) -> int | Crash:
        """Gives the run's exit status, unless the host has crashed."""
        page, seen, still, stopping = self.shared.page, (0, 0), 0.0, 0.0
        cpu_before: dict[int, float] | None = None
        # Looks are counted in place of seconds, since this process may be suspended along with the host.
        while (status := self._status()) is None:
            processes.tell_systemd(b"WATCHDOG=1")
            page[STOP_WANTED] = asked = stops_asked()
            stopping += LOOK_SECONDS * bool(asked)
            before, seen = seen, (page[BEAT], page[RUNNING])
            still = still + LOOK_SECONDS if seen == before else 0.0
            if still < 1 or (self._is_suspended() and not asked):
                still, cpu_before = min(still, 1 - LOOK_SECONDS), None
            elif cpu_before is None:
                cpu_before = self._processor_times()
            if still >= self._patience(asked) or stopping >= CLOSE_SECONDS:
                if (outcome := self._end_if_frozen(still, cpu_before or {}, bool(asked))) is not None:
                    return outcome
                still = 0.0
        self._reader.join(STOP_SECONDS)  # not for ever, since a mod's child process may keep the pipe open
        if "status" in self.facts or -status in (*processes.signals_to_stop(), getattr(signal, "SIGHUP", None)):
            return int(self.facts.get("status", 0))
        beat, read_at = self._stacks_at
        is_fresh = page[BEAT] == beat or time.monotonic() < read_at + 1
        for_memory = status in processes.KILLED and processes.ends_for_memory() != self._ends_for_memory
        return blame.of_death(self._evidence(self._stacks if is_fresh else Stacks()), status, for_memory)

    def _status(self) -> int | None:
        self._ends_for_memory, before = processes.ends_for_memory(), self._ends_for_memory
        self._waiter.join(LOOK_SECONDS)
        if (status := self._process.returncode) is not None:
            self._ends_for_memory = before
        return status

    def _patience(self, stops_asked: int) -> float:
        running, phase = self._evidence(self._stacks).running, self.facts.get("phase")
        if stops_asked > 1:
            return STOP_SECONDS
        if running:  # the host's own monitor comes first
            return max(STOP_SECONDS if stops_asked else FROZEN_SECONDS, running.allowed_seconds * 1.5)
        if stops_asked:
            return CLOSE_SECONDS if phase == "closing" else STOP_SECONDS
        return FROZEN_SECONDS if phase in ("playing", "ended") else FROZEN_OUTSIDE_FRAMES_SECONDS

    def _end_if_frozen(self, seconds: float, cpu_before: dict[int, float], is_stopping: bool) -> int | Crash | None:
        page, beat = self.shared.page, self.shared.page[BEAT]
        page[STACKS_WANTED] = 1
        time.sleep(LOOK_SECONDS)
        busy = None
        if page[STACKS_WANTED]:  # no thread can run, so none is changing its stack
            busy = {id: cpu - cpu_before.get(id, 0) for id, cpu in self._processor_times().items()}
            if sys.platform != "win32":
                self._stacks = Stacks()
                self._process.send_signal(signal.SIGTTIN)
        time.sleep(LOOK_SECONDS / 2)
        evidence = self._evidence(self._stacks)
        in_debugger = any(evidence.stacks.passes_through(each, _DEBUGGERS) for each in evidence.stacks.threads)
        waits_for_reader = evidence.stacks.passes_through(evidence.frame_thread, _FULL_PIPE)
        if not is_stopping and (in_debugger or waits_for_reader or page[BEAT] != beat):
            return None
        crash = blame.of_freeze(evidence, seconds, busy)
        self._process.kill()
        self._process.wait()
        if "status" in self.facts or (is_stopping and "has_begun" not in self.facts and not crash.mod):
            return int(self.facts.get("status", 0))
        was_within_limit = evidence.running and seconds < evidence.running.allowed_seconds
        return Crash("was killed, since it did not stop when asked") if in_debugger or was_within_limit else crash

    def _evidence(self, stacks: Stacks) -> blame.Evidence:
        return blame.Evidence(self.shared, self.facts.copy(), stacks)

    def _is_suspended(self) -> bool:
        import psutil  # only once the host stands still, so that no start waits for it

        with contextlib.suppress(psutil.Error, OSError, KeyError):
            return psutil.Process(self.facts["pid"]).status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)
        return False

    def _processor_times(self) -> dict[int, float]:
        import psutil

        with contextlib.suppress(psutil.Error, OSError, KeyError):
            return {each.id: each.user_time + each.system_time for each in psutil.Process(self.facts["pid"]).threads()}
        return {}

    def _read(self, pipe: int) -> None:
        with open(pipe, encoding="ascii", errors="replace") as lines:
            for line in lines:
                if line.startswith("{"):
                    with contextlib.suppress(ValueError):  # a crash can cut one short
                        for key, value in json.loads(line).items():
                            self.facts[key] = value
                            if value is None:
                                del self.facts[key]
                elif line.strip():
                    self._stacks = self._stacks.with_line(line)
                    self._stacks_at = self.shared.page[BEAT], time.monotonic()
