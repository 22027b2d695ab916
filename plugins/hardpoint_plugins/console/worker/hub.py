"""The worker's state: it hears the frame's news, and passes to each client what that client may see."""

import asyncio
import contextlib
import os
from collections import deque
from typing import Any

import msgspec

from hardpoint_plugins.console import protocol
from hardpoint_plugins.console.actions import Refusal
from hardpoint_plugins.console.ground_file import read_ground
from hardpoint_plugins.console.protocol import LogEntry, Said, Setup, ToWorker
from hardpoint_plugins.console.worker.client import Client, message
from hardpoint_plugins.console.worker.frame_line import FrameLine
from hardpoint_plugins.console.worker.gate import Gate
from hardpoint_plugins.console.worker.overlays import Overlays, terrain_message
from hardpoint_plugins.console.worker.views import Views
from hardpoint_plugins.picture import SYMBOLS, Mode
from hardpoint_plugins.world import Terrain

LOG_LENGTH, CHAT_LENGTH = 1000, 50
STATUS_EVERY, OVERLAYS_EVERY = 0.5, 0.2


class Hub:
    def __init__(self, setup: Setup, line: FrameLine, terrain: Terrain) -> None:
        self.line = line
        self.gate = Gate(setup.token, setup.settings)
        self.views = Views(terrain)
        self.clients: dict[Client, str] = {}
        """Each with the password that it gave."""
        self._mission = setup.mission
        self._ground_file = setup.ground_file
        self._reading_ground: asyncio.Task[None] | None = None
        self._mode: Mode = "global"
        self._terrain = terrain.grid and terrain_message(terrain.grid)
        self._overlays = Overlays()
        self._chat: deque[Said] = deque(maxlen=CHAT_LENGTH)
        self._logs: dict[bool, deque[dict[str, Any]]] = {routine: deque(maxlen=LOG_LENGTH) for routine in (False, True)}

    def hear(self, news: ToWorker) -> None:
        match news:
            case protocol.Slice():
                self.views.take_slice(news.units)
            case protocol.CycleEnded():
                self.views.end_cycle(news)
            case protocol.Overlay():
                self._overlays.change(news)
            case protocol.Relabel():
                self.views.relabel(news)
            case protocol.Unlabel():
                self.views.unlabel(news.unit)
            case protocol.Said():
                self._chat.append(news)
                for client in self.clients:
                    _tell_chat(client, news)
            case protocol.Logged():
                for entry in map(_log_entry, news.entries):
                    self._logs[entry["routine"]].append(entry)
            case protocol.Configure():
                self._configure(news)
            case protocol.GroundChanged():
                self._reading_ground = asyncio.create_task(self._read_ground())

    def admit(self, client: Client, password: str, radar: str | None) -> None:
        side = client.own_side or "all"
        key = self._view_key(side, radar)
        self.clients[client] = password
        role = "admin" if client.is_admin else "controller"
        client.queue(message("welcome", role=role, side=side, mission=self._mission, mode=self._mode, symbols=SYMBOLS))
        if self._terrain:
            client.queue(self._terrain)
        for said in self._chat:
            _tell_chat(client, said)
        if client.is_admin:
            past = self.log(0, routine=False)
            client.log_from = past[-1]["seq"] if past else 0
            client.queue(message("events", events=past))
        self._show(client, key)

    def look(self, client: Client, side: str, radar: str | None) -> None:
        self._show(client, self._view_key(side, radar))

    def drop(self, client: Client) -> None:
        self.clients.pop(client, None)
        self.views.leave(client)

    def log(self, after: int, routine: bool) -> list[dict[str, Any]]:
        entries = [*self._logs[False], *(self._logs[True] if routine else ())]
        return sorted((entry for entry in entries if entry["seq"] > after), key=lambda entry: entry["seq"])[
            -LOG_LENGTH:
        ]

    async def stats(self) -> dict[str, Any]:
        frame, stats = await self.line.ask("stats"), self.views.stats()
        stats["timings"] = {"frame_blocking": frame.pop("frame_blocking"), **stats["timings"]}
        return {**stats, **frame, "clients": len(self.clients), "worker_pid": os.getpid()}

    async def keep_admins_informed(self) -> None:
        told = 0
        while True:
            await asyncio.sleep(STATUS_EVERY)
            events = self.log(told, routine=True)
            told = events[-1]["seq"] if events else told
            if not (admins := [client for client in self.clients if client.is_admin]):
                continue
            for admin in admins if events else ():
                admin.queue(message("events", events=[each for each in events if each["seq"] > admin.log_from]))
            with contextlib.suppress(Refusal):
                status, stats = (
                    message("status", **await self.line.ask("status")),
                    message("stats", **await self.stats()),
                )
                for admin in admins:
                    admin.replace("status", status)
                    admin.replace("stats", stats)

    async def keep_overlays_fresh(self) -> None:
        while True:
            await asyncio.sleep(OVERLAYS_EVERY)
            views = self.views.by_key.values()
            for (side, kind), data in self._overlays.changed({view.key[0] for view in views}).items():
                for client in (client for view in views if view.key[0] == side for client in view.clients):
                    client.replace(kind, data)

    async def _read_ground(self) -> None:
        self.views.terrain = terrain = await asyncio.to_thread(read_ground, self._ground_file)
        self._terrain = terrain.grid and terrain_message(terrain.grid)
        for client in self.clients if self._terrain else ():
            client.replace("terrain", self._terrain or b"")

    def _view_key(self, side: str, radar: str | None) -> tuple[str, str | None]:
        if self._mode == "global" or side == "all":
            return side, None
        radars = [unit.name for unit in self.views.units.values() if unit.side == side and unit.detection_range]
        if radar is not None and radar not in radars:
            raise Refusal(400, f"{side} has no such radar. Its radars are: {', '.join(radars[:20]) or 'none'}.")
        # No unit has an empty name, so a side with no radar yet detects nothing until it chooses one.
        return side, radar or next(iter(radars), "")

    def _show(self, client: Client, key: tuple[str, str | None]) -> None:
        self.views.join(client, key)
        for kind in ("marks", "lasers"):
            client.replace(kind, self._overlays.first_message(key[0], kind))

    def _configure(self, news: protocol.Configure) -> None:
        mode_changed, self._mode, self.gate.settings = news.mode != self._mode, news.mode, news.settings
        for client, password in list(self.clients.items()):
            if client.own_side and not self.gate.opens(client.own_side, password):
                self.drop(client)
                client.dismiss("this side's password has changed.")
            elif mode_changed and client.view:
                self.look(client, client.view[0], None)


def _tell_chat(client: Client, said: Said) -> None:
    if client.own_side in (None, said.side):
        client.queue(message("chat", **msgspec.structs.asdict(said)))


def _log_entry(entry: LogEntry) -> dict[str, Any]:
    fields = msgspec.structs.asdict(entry)
    data, routine = fields.pop("data"), entry.text is None
    text = entry.text if not routine else (data if isinstance(data, str) else msgspec.json.encode(data).decode())[:300]
    return fields | {"text": text, "routine": routine}
