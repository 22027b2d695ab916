"""The admin's routes, under `/api`. Each checks its input, and asks the frame."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from aiohttp import web
from msgspec import Meta

from hardpoint import HardpointError, outline_of
from hardpoint_plugins.console.actions.replay import NO_REPLAY
from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.console.worker.hub import Hub
from hardpoint_plugins.console.worker.setting_save import save_setting
from hardpoint_plugins.console.worker.story_layout import laid_out
from hardpoint_plugins.world import Name, call_in_words

T = TypeVar("T")
Answer = Callable[[web.Request], Awaitable[Any]]
KICK_SECONDS = 10
"""For a game to say that the player has gone."""


class _Body(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _Eval(_Body):
    code: str


class _Milestone(_Body):
    name: str


class _Flag(_Body):
    name: Name
    value: float


class _Click(_Body):
    player: str
    path: Annotated[list[str], Meta(min_length=1)] | str


class _MessageBody(_Body):
    player: Name
    text: Annotated[str, Meta(min_length=1, max_length=500)]


class _Kick(_Body):
    player: Name
    reason: Annotated[str, Meta(max_length=500)] = ""


class _Setting(_Body):
    key: Annotated[list[str], Meta(min_length=1, max_length=20)]
    value: str | None


class _Steering(_Body):
    action: Literal["pause", "resume", "step", "goto"]
    speed: float | None = None
    to: str | float | None = None


def admin_routes(hub: Hub) -> dict[tuple[str, str], Answer]:
    ask = hub.line.ask

    def with_body(action: str, kind: type[_Body]) -> Answer:
        async def answer(request: web.Request) -> Any:
            return await ask(action, *msgspec.structs.astuple(await _body(request, kind)))

        return answer

    async def logs(request: web.Request) -> dict[str, Any]:
        after = request.query.get("after", "0")
        if not (after.isascii() and after.isdigit() and len(after) < 19):
            raise Refusal(400, "`after` must be a whole number.")
        return {"events": hub.log.after(int(after), request.query.get("routine") == "1")}

    async def graph(request: web.Request) -> Any:
        return await laid_out(await ask("graph"))

    async def kick(request: web.Request) -> Any:
        player = (await with_body("kick", _Kick)(request))["player"]
        for _ in range(KICK_SECONDS * 10):
            if (outcome := await ask("kick_outcome", player))["gone"]:
                return {}
            if "error" in outcome:
                raise Refusal(409, outcome["error"])
            await asyncio.sleep(0.1)
        raise Refusal(504, f"the game has not said that {player} has gone. It may still kick them.")

    async def marks(request: web.Request) -> Any:
        if hub.journal is None:
            raise Refusal(409, NO_REPLAY)
        try:
            return msgspec.structs.asdict(await asyncio.to_thread(outline_of, Path(hub.journal)))
        except HardpointError as error:
            raise Refusal(409, str(error)) from None

    async def about_mod(request: web.Request) -> Any:
        about = await ask("about_mod", _mod(request))
        for each in about["permissions"]:
            each["text"] = (
                call_in_words(each["name"]) if each["kind"] == "world" else f"send requests to {each['name']}"
            )
        return about

    async def evaluate(request: web.Request) -> Any:
        return await ask("eval", _mod(request), (await _body(request, _Eval)).code)

    async def save(request: web.Request) -> Any:
        body = await _body(request, _Setting)
        return await save_setting(hub.line, _mod(request), body.key, body.value)

    return {
        ("GET", "status"): lambda request: ask("status"),
        ("GET", "stats"): lambda request: hub.stats(),
        ("GET", "logs"): logs,
        ("GET", "story"): lambda request: ask("story"),
        ("GET", "story/graph"): graph,
        ("GET", "why"): lambda request: ask("why", _text(request.query.get("name", ""))),
        ("POST", "milestone"): with_body("milestone", _Milestone),
        ("POST", "flag"): with_body("flag", _Flag),
        ("GET", "menu"): lambda request: ask("menu", _text(request.query.get("player", ""))),
        ("POST", "click"): with_body("click", _Click),
        ("POST", "message"): with_body("message", _MessageBody),
        ("POST", "kick"): kick,
        ("GET", "replay"): lambda request: ask("replay"),
        ("POST", "replay"): with_body("replay", _Steering),
        ("GET", "replay/marks"): marks,
        ("GET", "replay/failures"): lambda request: ask("failures"),
        ("POST", "reload"): lambda request: ask("reload_all"),
        ("GET", "mods/{id}/about"): about_mod,
        ("GET", "mods/{id}/settings"): lambda request: ask("settings", _mod(request)),
        ("POST", "mods/{id}/settings"): save,
        ("POST", "mods/{id}/eval"): evaluate,
        ("POST", "mods/{id}/{action:reload|enable|disable}"): lambda request: ask(
            request.match_info["action"], _mod(request)
        ),
    }


async def _body(request: web.Request, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(await request.read(), type=kind)
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"the body is malformed: {error}") from None


def _mod(request: web.Request) -> str:
    return _text(request.match_info["id"])


def _text(part: str) -> str:
    """A URL can spell bytes that are no text."""
    return part.encode("utf-8", "replace").decode()
