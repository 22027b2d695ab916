"""The `http` service: checks each request, hands it to a sender, and gives the answer to its callback."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta

from hardpoint import BadValue, HardpointError, PluginHandle
from hardpoint_plugins.http.answer_codec import AnswerCodec
from hardpoint_plugins.http.hosts import AllowList, HostAndPort
from hardpoint_plugins.http.records import (
    MAX_BODY_BYTES,
    MAX_WAITING,
    HttpAnswer,
    HttpOptions,
    HttpRequest,
    HttpResponse,
    Key,
    RequestJob,
)
from hardpoint_plugins.http.sender import HttpSender
from hardpoint_plugins.http.stand_in import StandIn

Done = Callable[[HttpResponse], object]
_OPTIONS = "http.request: options"
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_SET_BY_THE_CLIENT = ("host", "content-length", "transfer-encoding")


class Outbox:
    """The requests that wait for an answer. They outlast the version of the mod that made them."""

    def __init__(self, hp: PluginHandle, allowed: AllowList) -> None:
        self._hp = hp
        self._waiting: dict[Key, Done | None] = {}
        self._made: Counter[tuple[str, str, str]] = Counter()
        self._in_flight: Counter[str] = Counter()
        self._answer = hp.inlet("answers", AnswerCodec, self._receive)
        self.sender = StandIn(hp, self._answer) if hp.dry else HttpSender(allowed, self._answer)

    def send(self, request: HttpRequest, origin: HostAndPort, is_patient: bool, done: Done | None) -> None:
        mod, kind = request.mod, (request.mod, request.method, str(origin))
        self._made[kind] += 1
        key = (*kind, self._made[kind])
        self._waiting[key] = done
        self._in_flight[mod] += 1
        if self._in_flight[mod] <= MAX_WAITING:
            self.sender.send(RequestJob(key, request, is_patient))
        else:
            problem = f"not sent, since {mod} already has {MAX_WAITING} requests waiting; send fewer"
            self._answer(HttpAnswer(key, HttpResponse(error=problem)))

    def _receive(self, answer: HttpAnswer) -> str | None:
        (mod, method, origin, _), response = answer.key, answer.response
        if answer.key not in self._waiting:
            return f"the answer to {mod}'s {method} to {origin}"
        self._in_flight[mod] -= 1
        if done := self._waiting.pop(answer.key):
            done(response)
        elif (response.status or 0) >= 400 or (response.error and not self._hp.dry):
            self._hp.warn(f"{mod}'s {method} to {origin} failed: {response.error or f'status {response.status}'}.")
        return None


class Http:
    """Requests to the hosts that the admin lists in `[http.allow]`."""

    def __init__(self, hp: PluginHandle, allowed: AllowList, outbox: Outbox) -> None:
        self._hp = hp
        self._allowed = allowed
        self._outbox = outbox

    def request(self, options: Annotated[HttpOptions, Meta(extra={"secret": True})], f: Done | None = None) -> None:
        """Send a request, off the frame. Later, in a frame, call `f(response)`. With no `f`, a failure is logged."""
        mod = self._hp.calling_mod() or "host"
        try:
            origin = HostAndPort.of(options.url)
        except ValueError as error:
            raise BadValue(str(error), _OPTIONS, "url") from None
        request = _request_of(mod, options)
        self._allowed.note_use(mod, origin)
        if refusal := self._allowed.refusal(mod, origin):
            raise HardpointError(refusal)
        is_patient = options.retries is None
        self._hp.defer(partial(self._outbox.send, request, origin, is_patient, f))


def _request_of(mod: str, options: HttpOptions) -> HttpRequest:
    headers, body = _checked_headers(options.headers or {}), options.body
    if "authorization" in headers and "@" in urlsplit(options.url).netloc:
        raise BadValue("has both a user in its url and an Authorization header; give one of them", _OPTIONS)
    if options.json is not None:
        if body is not None:
            raise BadValue("has both json and body; give one of them", _OPTIONS)
        try:
            body = msgspec.json.encode(options.json).decode()
        except TypeError:
            raise BadValue("holds a function, which JSON cannot", _OPTIONS, "json") from None
        headers.setdefault("content-type", "application/json")
    if body is not None and len(body.encode()) > MAX_BODY_BYTES:
        raise BadValue(f"has more than {MAX_BODY_BYTES >> 20} MiB to send; send it in parts", _OPTIONS)
    method = options.method or ("GET" if body is None else "POST")
    usual_retries = 0 if method in ("POST", "PATCH") else 2
    retries = usual_retries if options.retries is None else options.retries
    return HttpRequest(mod, method, options.url, headers, body, options.json, options.timeout, retries)


def _checked_headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise BadValue("has a name that is not valid; use letters, digits and dashes", _OPTIONS, "headers")
        if name.lower() in _SET_BY_THE_CLIENT:
            raise BadValue("is set for you; remove it", _OPTIONS, "headers", name)
        if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", value):
            raise BadValue("has a line break or a control character; remove it", _OPTIONS, "headers", name)
    return {name.lower(): value for name, value in headers.items()}
