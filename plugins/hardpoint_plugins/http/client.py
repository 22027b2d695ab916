"""One request on aiohttp, with its redirects and retries. It all runs on the sender's thread."""

import asyncio
import itertools
import json
import re
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from typing import Literal, Self
from urllib.parse import quote, urlsplit

import aiohttp
from yarl import URL

from hardpoint import tls_context
from hardpoint_plugins.http.hosts import AllowList, HostAndPort
from hardpoint_plugins.http.records import (
    MAX_BODY_BYTES,
    HttpAnswer,
    HttpRequest,
    HttpResponse,
    RequestJob,
    response_of,
)

MAX_REDIRECTS = 5
MAX_HEADER_BYTES = 2**16
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 600.0
_REDIRECTS = (301, 302, 303, 307, 308)
_Failure = Literal["lasts", "may pass", "not done"]
"""Whether another try might do better, and if so whether this one may have been carried out all the same."""
_MAY_PASS, _TOO_MANY_REQUESTS = (408, 500, 502, 503, 504), 429
_HARMLESS_HEADERS = ("accept", "content-type", "user-agent")
"""Any other may be a credential, so it does not follow a redirect to another origin."""


class _Refused(Exception):
    """A failure that another try would not mend."""


class HttpClient:
    def __init__(self, allowed: AllowList, answer: Callable[[HttpAnswer], None]) -> None:
        self._allowed = allowed
        self._answer = answer
        self._tasks: set[asyncio.Task[None]] = set()
        self._turns: dict[URL, asyncio.Lock] = {}
        # No connection is used twice: a POST on one that the server has just closed would be lost.
        connector = aiohttp.TCPConnector(ssl=tls_context(), limit=0, force_close=True)
        self._session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            headers={"user-agent": "Hardpoint"},
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._session.close()

    def start(self, job: RequestJob) -> None:
        task = asyncio.create_task(self._run(job))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _run(self, job: RequestJob) -> None:
        for tried in itertools.count():
            response, failure = await self._try(job.request)
            if failure == "not done" and job.is_patient:
                response, failure = await self._try_in_turn(job.request, response)
            pause = max(FIRST_PAUSE * 2**tried, _retry_after(response))
            is_last = failure == "lasts" or (failure == "not done" and job.is_patient) or tried >= job.request.retries
            if is_last or pause > LONGEST_PAUSE:
                break
            await asyncio.sleep(pause)
        self._answer(HttpAnswer(job.key, response))

    async def _try_in_turn(self, request: HttpRequest, response: HttpResponse) -> tuple[HttpResponse, _Failure]:
        """After a 429. Those for one server go one at a time, so that a burst does not crowd itself out."""
        asked_at = time.monotonic()
        give_up_at = asked_at + LONGEST_PAUSE
        async with self._turns.setdefault(URL(request.url).origin(), asyncio.Lock()):
            for tried in itertools.count():
                wanted = _retry_after(response)
                due = asked_at + (max(wanted, FIRST_PAUSE) if wanted > 0 else FIRST_PAUSE * 2**tried)
                if due > give_up_at:
                    break
                await asyncio.sleep(due - time.monotonic())
                response, failure = await self._try(request)
                if failure != "not done":
                    return response, failure
                asked_at = time.monotonic()
        return response, "not done"

    async def _try(self, request: HttpRequest) -> tuple[HttpResponse, _Failure]:
        """aiohttp's own messages quote the URL."""
        failure: _Failure
        try:
            async with asyncio.timeout(request.timeout):
                response, method = await self._follow(request)
            if response.status == _TOO_MANY_REQUESTS:  # a POST that was sent on to a GET has been carried out
                return response, "not done" if method == request.method else "lasts"
            return response, "may pass" if response.status in _MAY_PASS else "lasts"
        except _Refused as error:
            problem, failure = str(error), "lasts"
        except TimeoutError:
            problem, failure = f"no whole answer came in {request.timeout:g} s", "may pass"
        except aiohttp.ClientConnectorCertificateError as error:
            reason = getattr(error.certificate_error, "verify_message", "it is not valid")
            problem, failure = f"the certificate of {error.host} was refused: {reason}", "lasts"
        except aiohttp.ClientSSLError as error:
            problem, failure = f"{error.host}:{error.port} could not set up HTTPS", "lasts"
        except aiohttp.ClientConnectorError as error:
            problem, failure = f"could not connect to {error.host}:{error.port}: {error.strerror}", "may pass"
        except (aiohttp.ClientConnectionError, aiohttp.ClientPayloadError):
            problem, failure = "the connection was dropped before the whole answer came", "may pass"
        except aiohttp.ClientResponseError:
            problem, failure = (
                f"the answer was not valid HTTP, or had a header of over {MAX_HEADER_BYTES >> 10} KiB",
                "lasts",
            )
        except Exception as error:  # the callback must hear something, whatever went wrong
            problem, failure = f"the request failed with {type(error).__name__}", "lasts"
        return HttpResponse(error=problem), failure

    async def _follow(self, request: HttpRequest) -> tuple[HttpResponse, str]:
        """The last answer, and the method that got it."""
        url, method, headers, body = _as_given(request.url), request.method, request.headers, request.body
        origin = self._permitted(request.mod, url, "")
        for _ in range(MAX_REDIRECTS + 1):
            async with self._session.request(method, url, headers=headers, data=body, allow_redirects=False) as reply:
                if reply.status not in _REDIRECTS or "location" not in reply.headers:
                    return await _read(reply), method
            try:
                url = _redirected(url, reply.headers["location"])
            except ValueError:
                raise _Refused("redirected, but not to a valid URL") from None
            before, origin = origin, self._permitted(request.mod, url, "redirected, but ")
            if (before.scheme, origin.scheme) == ("https", "http"):
                raise _Refused(f"redirected from HTTPS to {origin}, which is not encrypted")
            if origin != before:
                headers = {name: value for name, value in headers.items() if name in _HARMLESS_HEADERS}
            if (reply.status == 303 and method != "HEAD") or (reply.status in (301, 302) and method == "POST"):
                method, body = "GET", None
                headers = {name: value for name, value in headers.items() if name != "content-type"}
        raise _Refused(f"redirected more than {MAX_REDIRECTS} times")

    def _permitted(self, mod: str, url: URL, context: str) -> HostAndPort:
        """Checks the URL as aiohttp will read it, against the list as it is now."""
        try:
            origin = HostAndPort.of(str(url))
        except ValueError as error:
            raise _Refused(f"{context}the URL {error}") from None
        if refusal := self._allowed.refusal(mod, origin):
            raise _Refused(context + refusal)
        return origin


def _as_given(text: str) -> URL:
    """Only what no URL may hold is encoded. yarl would also decode the likes of %2F, and so break a signed URL."""
    url, parts = URL(text), urlsplit(text)
    path, query = (
        quote(re.sub("%(?![0-9a-fA-F]{2})", "%25", part), safe="%/:?[]@!$&'()*+,;=", errors="surrogateescape")
        for part in (parts.path, parts.query)
    )
    return URL.build(scheme=url.scheme, authority=url.raw_authority, path=path, query_string=query, encoded=True)


def _redirected(url: URL, location: str) -> URL:
    """yarl's own join would decode the old URL's folders, and leave the dots in a location that names its host."""
    target = _as_given(location)
    if target.scheme or target.raw_host:
        url = url.join(target)
    if target.raw_path:
        folder = "" if target.raw_path.startswith("/") else url.raw_path.rpartition("/")[0] + "/"
        target = URL.build(path=folder + target.raw_path, query_string=target.raw_query_string, encoded=True)
    return url.join(target)


async def _read(reply: aiohttp.ClientResponse) -> HttpResponse:
    body = bytearray()
    async for chunk in reply.content.iter_chunked(2**16):
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise _Refused(f"the answer is longer than {MAX_BODY_BYTES >> 20} MiB")
    headers = {name: ", ".join(reply.headers.getall(name)).encode(errors="replace").decode() for name in reply.headers}
    try:
        text = body.decode(reply.charset or "", "replace")
    except (LookupError, ValueError):  # servers name none, or one such as utf8mb4 or binary
        text = body.decode(json.detect_encoding(body), "replace")
    return response_of(reply.status, text, headers)


def _retry_after(response: HttpResponse) -> float:
    """The header holds seconds or a date."""
    text = response.headers.get("retry-after", "0")
    try:
        return mktime_tz(date) - time.time() if (date := parsedate_tz(text)) else float(text)
    except (ValueError, OverflowError):
        return 0
