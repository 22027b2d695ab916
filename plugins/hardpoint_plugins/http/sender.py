"""What really goes out: a thread that is started, and imports aiohttp, at the first request."""

import threading
from collections import deque
from collections.abc import Callable

from hardpoint_plugins.http.hosts import AllowList
from hardpoint_plugins.http.records import HttpAnswer, RequestJob

STOP_SECONDS = 2.0


class HttpSender:
    def __init__(self, allowed: AllowList, answer: Callable[[HttpAnswer], None]) -> None:
        self._allowed = allowed
        self._answer = answer
        self._jobs: deque[RequestJob | None] = deque()
        self._unanswered = 0
        self._count = threading.Condition()
        self._wake: Callable[[], object] = lambda: None
        self._thread: threading.Thread | None = None

    def send(self, job: RequestJob) -> None:
        with self._count:
            self._unanswered += 1
        self._put(job)
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="hardpoint-http", daemon=True)
            self._thread.start()

    def close(self) -> int:
        """Wait briefly for the requests in flight. Returns how many were given up."""
        with self._count:
            self._count.wait_for(lambda: not self._unanswered, STOP_SECONDS)
            given_up = self._unanswered
        if self._thread:
            self._put(None)
            self._thread.join(0.5)
        return given_up

    def _put(self, job: RequestJob | None) -> None:
        with self._count:  # so that the loop cannot take the last job, and close, before it is woken
            self._jobs.append(job)
            self._wake()

    def _finish(self, answer: HttpAnswer) -> None:
        self._answer(answer)
        with self._count:
            self._unanswered -= 1
            self._count.notify()

    def _run(self) -> None:
        import asyncio

        asyncio.run(self._serve())

    async def _serve(self) -> None:
        import asyncio

        from hardpoint_plugins.http.client import HttpClient

        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self._wake = lambda: loop.call_soon_threadsafe(woken.set)
        async with HttpClient(self._allowed, self._finish) as client:
            while True:
                woken.clear()
                with self._count:
                    jobs = [self._jobs.popleft() for _ in range(len(self._jobs))]
                for job in jobs:
                    if job is None:
                        return
                    client.start(job)
                await woken.wait()
