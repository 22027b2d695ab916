"""The host's end of its lifeline."""

import contextlib
import faulthandler
import functools
import json
import mmap
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from hardpoint.core.lifeline import PAGE_BYTES, STACKS_WANTED, STOP_WANTED, Crash, Lifeline
from hardpoint.system import processes

VARIABLE = "HARDPOINT_SUPERVISOR"
LOOK_SECONDS, STILL_SECONDS = 0.1, 5


class SupervisedLifeline(Lifeline):
    """Facts go down a pipe as lines of JSON. faulthandler writes its stacks to the same pipe."""

    def __init__(self, given: dict[str, Any]) -> None:
        self._pipe, page_file = map(processes.inherited, given["handles"])
        super().__init__(mmap.mmap(page_file, PAGE_BYTES))
        os.close(page_file)
        os.set_inheritable(self._pipe, False)
        self.supervisor, self.crashes = given["supervisor"], [Crash(*each) for each in given["crashes"]]
        self.crash_counts = given["crash_counts"]
        self.left: dict[str, Any] = given["left"]
        """What the host before this one told."""
        self.carried = self.left["carried"] or {}
        self.played: float = given["played"]
        """Seconds, by the hosts before this one."""
        self.verdict: str | None = given["verdict"]
        """Why the run ends. Then this process is only to report the last crash."""
        self.on_stop: Callable[[], None] | None = None
        self.on_stillness: Callable[[float], None] = lambda seconds: None
        self._pid, self._telling = os.getpid(), threading.Lock()
        processes.end_with_parent()
        self.tell(pid=self._pid, frame_thread=(threading.get_ident(), threading.get_native_id()))
        faulthandler.enable(self._pipe)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGTTIN, self._pipe)
            os.register_at_fork(after_in_child=_go_with_parent)
        self._show_stacks_before(os, "_exit", lambda *_: True)
        self._show_stacks_before(os, "kill", lambda pid, number: pid == self._pid and number)
        self._show_stacks_before(signal, "raise_signal", lambda *_: True)
        threading.Thread(target=self._keep_answering, name="hardpoint-lifeline", daemon=True).start()

    def tell(self, **facts: object) -> None:
        if os.getpid() == self._pid:  # and not a mod's fork
            with self._telling, contextlib.suppress(OSError), open(self._pipe, "wb", closefd=False) as pipe:
                pipe.write(b"\n" + json.dumps(facts).encode() + b"\n")

    def _show_stacks_before(self, module: object, name: str, may_end_us: Callable[..., object]) -> None:
        """These calls would end the process with no word of who made them."""
        call = getattr(module, name)

        @functools.wraps(call)
        def show_then_call(*args: Any, **named: Any) -> Any:
            if may_end_us(*args) and os.getpid() == self._pid:
                self._show_stacks(b"Ending")
            return call(*args, **named)

        setattr(module, name, show_then_call)

    def _show_stacks(self, why: bytes) -> None:
        with contextlib.suppress(OSError):
            os.write(self._pipe, b"\n" + why + b"\n")
            faulthandler.dump_traceback(self._pipe)

    def _keep_answering(self) -> None:
        """Stacks that are read here are safe to read. Read by a signal or a timer, running threads can crash."""
        page, last, armed_at = self.page, _now(), 0.0
        while sys.platform == "win32" or os.getppid() == self.supervisor:
            if sys.platform == "win32" and last > armed_at + 1:  # which has no signals
                armed_at = last
                faulthandler.dump_traceback_later(STILL_SECONDS + 1, file=self._pipe)
            if page[STACKS_WANTED]:
                self._show_stacks(b"Asked")
                page[STACKS_WANTED] = 0
            if page[STOP_WANTED] and self.on_stop:
                self.on_stop()
            time.sleep(LOOK_SECONDS)
            before, last = last, _now()
            if last - before > STILL_SECONDS:
                self.on_stillness(last - before)
        os._exit(1)


@functools.cache
def lifeline() -> SupervisedLifeline | None:
    """This process's, if a supervisor started it."""
    given = os.environ.pop(VARIABLE, None)
    return SupervisedLifeline(json.loads(given)) if given else None


def _go_with_parent() -> None:
    """A mod's fork has the host's ports and locks, which the next host needs."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(LOOK_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _now() -> float:
    if sys.platform == "linux":  # whose monotonic clock stops while the machine sleeps
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.monotonic()
