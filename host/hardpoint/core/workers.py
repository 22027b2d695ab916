"""The threads that background work runs on. They are daemons, so that none can keep the process alive."""

import threading
from collections import Counter, deque
from collections.abc import Callable

from hardpoint.core.lifeline import Lifeline

THREADS_PER_MOD = 8
Job = Callable[[], None]


class Workers:
    """Each mod has its own, so that one mod's slow work never delays another's."""

    def __init__(self, lifeline: Lifeline) -> None:
        self._lifeline = lifeline
        self._changed = threading.Condition()
        self._queues: dict[str, deque[Job]] = {}
        self._threads: Counter[str] = Counter()

    def start(self, mod: str, job: Job) -> None:
        with self._changed:
            if self._threads[mod] < THREADS_PER_MOD:
                threading.Thread(target=self._serve, args=(mod,), name=f"{mod} background", daemon=True).start()
                self._threads[mod] += 1
            self._queues.setdefault(mod, deque()).append(job)

    def run(self, mod: str, job: Job, seconds: float) -> bool:
        """Start `job` and wait for it. False if it is still going after `seconds`."""
        ended = threading.Event()

        def job_then_tell() -> None:
            job()
            ended.set()

        self.start(mod, job_then_tell)
        return ended.wait(seconds)

    def close(self, seconds: float) -> list[str]:
        """Wait for all work, then drop what has not begun. Returns the mods whose work did not end."""
        with self._changed:
            self._changed.wait_for(lambda: not self._threads.total(), seconds)
            self._queues.clear()
            return sorted(+self._threads)

    def _serve(self, mod: str) -> None:
        with self._lifeline.thread_of(mod):
            while job := self._next(mod):
                job()

    def _next(self, mod: str) -> Job | None:
        with self._changed:
            if queue := self._queues.get(mod):
                return queue.popleft()
            self._threads[mod] -= 1
            self._changed.notify_all()
            return None


class NoWorkers(Workers):
    """For a host in which no work may run."""

    def start(self, mod: str, job: Job) -> None:
        pass

    def run(self, mod: str, job: Job, seconds: float) -> bool:
        return True
