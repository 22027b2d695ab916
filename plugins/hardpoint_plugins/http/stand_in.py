"""Takes the sender's place under `hp.dry`. It sends nothing, and answers as a test tells it, on the host's clock."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from hardpoint import BadValue, PluginHandle, Record
from hardpoint_plugins.http.hosts import HostAndPort
from hardpoint_plugins.http.records import HttpAnswer, HttpRequest, HttpResponse, RequestJob, response_of


class CannedReply(Record, frozen=True):
    status: Annotated[int, Meta(ge=100, le=599)] | None = None
    body: str | None = None
    json: Any = None
    headers: dict[str, str] | None = None
    error: str | None = None
    delay: Annotated[float, Meta(ge=0)] = 0


class StandIn:
    def __init__(self, hp: PluginHandle, answer: Callable[[HttpAnswer], None]) -> None:
        self._hp = hp
        self._answer = answer
        self._seen: list[HttpRequest] = []
        self._waiting: list[tuple[float, RequestJob]] = []
        self._replies: dict[str, tuple[float, HttpResponse]] = {}

    def send(self, job: RequestJob) -> None:
        self._seen.append(job.request)
        self._waiting.append((self._hp.now(), job))
        self._settle()
        delays = {delay for delay, _ in self._replies.values() if 0 < delay < job.request.timeout}
        for seconds in sorted({*delays, job.request.timeout}):
            self._hp.after(seconds, self._settle)

    def close(self) -> int:
        return 0

    def requests(self) -> list[HttpRequest]:
        return self._seen

    def answer(self, url: str, reply: CannedReply) -> None:
        try:
            HostAndPort.of(url)
        except ValueError as error:
            raise BadValue(str(error), "answer: url") from None
        self._replies[url] = reply.delay, _response(reply)
        self._settle()
        for sent, _ in self._waiting:
            self._hp.after(max(0.0, sent + reply.delay - self._hp.now()), self._settle)

    def _settle(self) -> None:
        waiting, self._waiting = self._waiting, []
        for sent, job in waiting:
            if response := self._due(job.request, self._hp.now() - sent + 1e-6):
                self._answer(HttpAnswer(job.key, response))
            else:
                self._waiting.append((sent, job))

    def _due(self, request: HttpRequest, waited: float) -> HttpResponse | None:
        if matches := [url for url in self._replies if request.url.startswith(url)]:
            delay, response = self._replies[max(matches, key=len)]
            if delay <= min(waited, request.timeout):
                return response
        if waited < request.timeout:
            return None
        why = "" if matches else "; nothing is sent from a test or a simulation"
        return HttpResponse(error=f"no whole answer came in {request.timeout:g} s{why}")


def _response(reply: CannedReply) -> HttpResponse:
    if reply.error is not None:
        if reply != CannedReply(error=reply.error, delay=reply.delay):
            raise BadValue("has an error, so it can have no status, body, json or headers", "answer: reply")
        return HttpResponse(error=reply.error)
    if reply.json is None:
        return response_of(reply.status or 200, reply.body or "", reply.headers or {})
    if reply.body is not None:
        raise BadValue("has both json and body; give one of them", "answer: reply")
    headers = {"content-type": "application/json", **(reply.headers or {})}
    return response_of(reply.status or 200, msgspec.json.encode(reply.json).decode(), headers)
