"""What a request and its answer hold, and the limits on them."""

import json
import math
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from hardpoint import BadValue, Record, convert

MAX_BODY_BYTES = 2**20
MAX_WAITING = 100
"""For each mod."""
Method = Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
Key = tuple[str, str, str, int]
"""The mod, the method, the URL's origin, and a count of such requests. It has no secret, and is the same in a rerun."""


class HttpSettings(Record, frozen=True):
    allow: dict[str, list[str]] = msgspec.field(default_factory=dict)
    """By mod, the hosts that it may reach, as `stats = ["discord.com", "127.0.0.1:8080"]`."""


class HttpOptions(Record, frozen=True):
    url: str
    method: Method | None = None
    """POST if there is a `json` or a `body`, and otherwise GET."""
    json: Any = None
    """Plain data, to send as JSON."""
    body: str | None = None
    """Text to send, in place of `json`."""
    headers: dict[str, str] | None = None
    timeout: Annotated[float, Meta(gt=0, le=120)] = 10
    """Seconds for each try."""
    retries: Annotated[int, Meta(ge=0, le=5)] | None = None
    """Further tries after a failure that may pass. By default 2; for POST and PATCH, only if it was not carried out."""


class HttpRequest(Record, frozen=True):
    """A checked request, as it is sent."""

    mod: str
    method: str
    url: str
    headers: dict[str, str]
    body: str | None
    json: Any
    timeout: float
    retries: int


class HttpResponse(Record, frozen=True):
    status: int | None = None
    """Absent if there is an `error`."""
    body: str = ""
    json: Any = None
    """The body as plain data, if it is JSON."""
    headers: dict[str, str] = msgspec.field(default_factory=dict)
    """Their names are in lower case."""
    error: str | None = None
    """Why no answer came. A status such as 404 is an answer."""


class HttpAnswer(Record, frozen=True):
    """What enters through the inlet."""

    key: Key
    response: HttpResponse


class RequestJob(NamedTuple):
    key: Key
    request: HttpRequest
    is_patient: bool
    """For a request that the server certainly did not carry out, which any method can repeat."""


def response_of(status: int, body: str, headers: dict[str, str]) -> HttpResponse:
    try:
        found = json.loads(
            body.lstrip("\ufeff"), strict=False, parse_int=_integer, parse_float=_finite, parse_constant=lambda _: None
        )
        data = convert(found, object, "json")
    except (ValueError, BadValue, RecursionError):
        data = None
    return HttpResponse(status, body, data, {name.lower(): value for name, value in headers.items()})


def _integer(digits: str) -> int | str:
    """Plain data has 64 bits for a number."""
    return int(digits) if len(digits) <= 20 and -(2**63) <= int(digits) < 2**63 else digits


def _finite(text: str) -> float | str:
    return float(text) if math.isfinite(float(text)) else text
