"""The HTTP server: the page, the socket, health, metrics, and the guard before the admin's API."""

from functools import partial
from importlib import resources
from pathlib import PurePath

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client.exposition import choose_encoder

from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.console.worker.api import Answer, admin_routes
from hardpoint_plugins.console.worker.gate import RateLimit
from hardpoint_plugins.console.worker.hub import Hub
from hardpoint_plugins.console.worker.metrics import Metrics
from hardpoint_plugins.console.worker.sockets import serve_socket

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


def make_app(hub: Hub) -> web.Application:
    rate = RateLimit(REQUESTS_PER_SECOND, BURST)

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

    app = web.Application(middlewares=[guard], client_max_size=MAX_BODY_BYTES)
    for (method, path), answer in admin_routes(hub).items():
        app.router.add_route(method, f"/api/{path}", partial(_reply, answer))
    app.router.add_get("/health", partial(_health, hub))
    app.router.add_get("/metrics", partial(_metrics, Metrics(hub.health)))
    app.router.add_get("/ws", partial(serve_socket, hub))
    for file in (resources.files("hardpoint_plugins.console") / "page").iterdir():
        if kind := CONTENT_TYPES.get(PurePath(file.name).suffix):
            path = "/" if file.name == "index.html" else f"/page/{file.name}"
            app.router.add_get(path, partial(_page_file, file.read_bytes(), kind))
    return app


async def _reply(answer: Answer, request: web.Request) -> web.Response:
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


def _json(body: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(body), status=status, content_type="application/json", headers=HEADERS)
