"""The HTTP routes: the page, the socket, health, metrics, and the admin's API."""

from collections.abc import Awaitable, Callable
from functools import partial
from importlib import resources
from pathlib import PurePath
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Meta
from prometheus_client.exposition import choose_encoder

from hardpoint_plugins.console.actions import Refusal
from hardpoint_plugins.console.worker.gate import RateLimit
from hardpoint_plugins.console.worker.hub import Hub
from hardpoint_plugins.console.worker.metrics import Metrics
from hardpoint_plugins.console.worker.sockets import serve_socket

T = TypeVar("T")
MAX_BODY_BYTES = 65_536
REQUESTS_PER_SECOND, BURST = 50, 200
# Spelt out, since on Windows the system's own table can give scripts a type that browsers refuse.
CONTENT_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class _Eval(msgspec.Struct, forbid_unknown_fields=True):
    code: str


class _Milestone(msgspec.Struct, forbid_unknown_fields=True):
    name: str


class _Click(msgspec.Struct, forbid_unknown_fields=True):
    player: str
    path: Annotated[list[str], Meta(min_length=1)] | str


class _Setting(msgspec.Struct, forbid_unknown_fields=True):
    key: Annotated[list[str], Meta(min_length=1, max_length=20)]
    value: str | None


class _Steering(msgspec.Struct, forbid_unknown_fields=True):
    action: Literal["pause", "resume", "step", "goto"]
    speed: float | None = None
    to: str | float | None = None


def make_app(hub: Hub) -> web.Application:
    ask, rate = hub.line.ask, RateLimit(REQUESTS_PER_SECOND, BURST)

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            hub.gate.check_address(request.headers.get("Host", ""), request.headers.get("Origin"))
            if request.path.startswith("/api/") or request.path == "/metrics":
                hub.gate.admit_admin(request.remote or "", _token(request))
                rate.spend()
            return await handler(request)
        except Refusal as refusal:
            return _json({"error": str(refusal)}, refusal.status)
        except web.HTTPClientError as error:
            return _json({"error": error.reason}, error.status)

    async def logs(request: web.Request) -> dict[str, Any]:
        after = request.query.get("after", "0")
        if not (after.isascii() and after.isdigit() and len(after) < 19):
            raise Refusal(400, "`after` must be a whole number.")
        return {"events": hub.log.after(int(after), request.query.get("routine") == "1")}

    async def evaluate(request: web.Request) -> Any:
        return await ask("eval", _text(request.match_info["id"]), (await _body(request, _Eval)).code)

    async def click(request: web.Request) -> Any:
        body = await _body(request, _Click)
        return await ask("click", body.player, body.path)

    async def milestone(request: web.Request) -> Any:
        return await ask("milestone", (await _body(request, _Milestone)).name)

    async def steer(request: web.Request) -> Any:
        body = await _body(request, _Steering)
        return await ask("replay", body.action, body.speed, body.to)

    async def save_setting(request: web.Request) -> Any:
        mod, body = _text(request.match_info["id"]), await _body(request, _Setting)
        await ask("settings", mod)  # an unknown mod is a 404
        await ask("save_setting", mod, body.key, body.value)
        await ask("take_in_settings")
        return await ask("setting_outcome", mod, body.key) | await ask("settings", mod)

    api: dict[tuple[str, str], Callable[[web.Request], Awaitable[Any]]] = {
        ("GET", "status"): lambda request: ask("status"),
        ("GET", "stats"): lambda request: hub.stats(),
        ("GET", "logs"): logs,
        ("GET", "menu"): lambda request: ask("menu", _text(request.query.get("player", ""))),
        ("GET", "why"): lambda request: ask("why", _text(request.query.get("name", ""))),
        ("GET", "replay"): lambda request: ask("replay"),
        ("POST", "replay"): steer,
        ("POST", "click"): click,
        ("POST", "milestone"): milestone,
        ("POST", "reload"): lambda request: ask("reload_all"),
        ("GET", "mods/{id}/settings"): lambda request: ask("settings", _text(request.match_info["id"])),
        ("POST", "mods/{id}/settings"): save_setting,
        ("POST", "mods/{id}/eval"): evaluate,
        ("POST", "mods/{id}/{action:reload|enable|disable}"): lambda request: ask(
            request.match_info["action"], _text(request.match_info["id"])
        ),
    }
    app = web.Application(middlewares=[guard], client_max_size=MAX_BODY_BYTES)
    for (method, path), answer in api.items():
        app.router.add_route(method, f"/api/{path}", partial(_reply, answer))
    app.router.add_get("/health", partial(_health, hub))
    app.router.add_get("/metrics", partial(_metrics, Metrics(hub.health)))
    app.router.add_get("/ws", partial(serve_socket, hub))
    for file in (resources.files("hardpoint_plugins.console") / "page").iterdir():
        if kind := CONTENT_TYPES.get(PurePath(file.name).suffix):
            path = "/" if file.name == "index.html" else f"/page/{file.name}"
            app.router.add_get(path, partial(_page_file, file.read_bytes(), kind))
    return app


async def _reply(answer: Callable[[web.Request], Awaitable[Any]], request: web.Request) -> web.Response:
    body = await answer(request) or {}
    # Such a failure comes with more: what Lua printed before it, or the mods as they are now.
    failure = 422 if request.path.endswith("/eval") else 409
    return _json(body, failure if "error" in body else 200)


async def _health(hub: Hub, request: web.Request) -> web.Response:
    problems = hub.health.problems()
    detail = {"problems": problems} if hub.gate.is_admin(_token(request)) else {}
    return _json({"healthy": not problems, **detail}, 503 if problems else 200)


async def _metrics(metrics: Metrics, request: web.Request) -> web.Response:
    encode, kind = choose_encoder(request.headers.get("Accept", ""))
    return web.Response(body=encode(metrics), headers=HEADERS | {"Content-Type": kind})


def _token(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


async def _page_file(content: bytes, kind: str, request: web.Request) -> web.Response:
    return web.Response(body=content, content_type=kind, charset="utf-8", headers=HEADERS)


async def _body(request: web.Request, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(await request.read(), type=kind)
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"the body is malformed: {error}") from None


def _text(part: str) -> str:
    """A URL can spell bytes that are no text."""
    return part.encode("utf-8", "replace").decode()


def _json(body: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(body), status=status, content_type="application/json", headers=HEADERS)
