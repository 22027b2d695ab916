"""The worker's state: it hears the frame's news, and passes to each client what that client may see."""

import asyncio
import contextlib
import os
from typing import Any

from hardpoint_plugins.console import protocol
from hardpoint_plugins.console.ground_file import read_ground
from hardpoint_plugins.console.protocol import Setup, ToWorker
from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.console.worker.client import PageClient, message
from hardpoint_plugins.console.worker.frame_line import FrameLine
from hardpoint_plugins.console.worker.gate import Gate
from hardpoint_plugins.console.worker.geography import Geography
from hardpoint_plugins.console.worker.health import Health
from hardpoint_plugins.console.worker.log_book import LogBook
from hardpoint_plugins.console.worker.overlays import Overlays, terrain_message
from hardpoint_plugins.console.worker.talk import Talk
from hardpoint_plugins.console.worker.views import NO_RADAR, Views
from hardpoint_plugins.picture import SYMBOLS, Mode
from hardpoint_plugins.world import Terrain

STATUS_EVERY, OVERLAYS_EVERY = 0.5, 0.2
PARTING_SECONDS = 0.2
"""For the last messages to leave."""


class Hub:
    def __init__(self, setup: Setup, line: FrameLine, terrain: Terrain) -> None:
        self.line = line
        self.gate = Gate(setup.token, setup.settings, setup.ticket_key)
        self.health = Health()
        self.log = LogBook()
        self.geography = Geography()
        self.views = Views(terrain)
        self.clients: dict[PageClient, str] = {}
        """Each with the password that it gave."""
        self.journal = setup.journal
        self._mission = setup.mission
        self._ground_file = setup.ground_file
        self._reading_ground: asyncio.Task[None] | None = None
        self._mode: Mode = "global"
        self._terrain = terrain.grid and terrain_message(terrain.grid)
        self._overlays = Overlays(setup.settings)
        self._talk = Talk()

    def hear(self, news: ToWorker) -> None:
        match news:
            case protocol.Slice():
                self.views.take_slice(news)
            case protocol.CycleEnded():
                self.views.end_cycle(news)
            case protocol.Overlay():
                self._overlays.change(news)
            case protocol.Survey():
                self._overlays.take_survey(news, self.clients)
            case protocol.Relabel():
                self.views.relabel(news)
            case protocol.Unlabel():
                self.views.unlabel(news.unit)
            case protocol.ChatLine() | protocol.Announced():
                self._talk.tell(news, self.clients)
            case protocol.Logged():
                self.log.add(news.entries)
            case protocol.Vitals():
                self.health.hear(news)
            case protocol.Configure():
                self._configure(news)
                self.geography.change(news.projection, news.bullseyes, self.clients)
            case protocol.GroundChanged():
                self._reading_ground = asyncio.create_task(self._read_ground())
            case protocol.Farewell():
                self._part(news)

    def start_over(self) -> None:
        """For a new host. Pages connect again by themselves, and are then sent all afresh."""
        for client in list(self.clients):
            self.drop(client)
            client.hang_up()
        self.views, self._overlays = Views(self.views.terrain), Overlays(self.gate.settings)
        self.log.go_on()

    def admit(self, client: PageClient, password: str, radar: str | None) -> None:
        side = client.own_side or "all"
        key = self._view_key(side, radar)
        self.clients[client] = password
        role = "admin" if client.is_admin else "controller"
        ticket = client.own_side and self.gate.ticket(side, password)
        run = {"mission": self._mission, "mode": self._mode, "replay": bool(self.journal)}
        client.queue(message("welcome", role=role, side=side, symbols=SYMBOLS, ticket=ticket, **run))
        self.geography.welcome(client)
        if self._terrain:
            client.queue(self._terrain)
        self._talk.catch_up(client)
        if client.is_admin:
            self.log.tell(client)
        self._show(client, key)

    def look(self, client: PageClient, side: str, radar: str | None) -> None:
        self._show(client, self._view_key(side, radar))

    async def bring_labels(self, client: PageClient, radar: str) -> None:
        """From a radar that sees no more. Each is an ordinary change, which mods may veto and a journal keeps."""
        assert client.view
        side, heir = client.view
        for unit, (symbol, label) in self.views.labels_left(side, radar).items():
            if heir and not self.views.is_labelled((side, heir), unit):
                change = {"side": side, "radar": heir, "unit": unit, "symbol": symbol, "label": label}
                with contextlib.suppress(Refusal):
                    await self.line.ask("symbol", change | {"by": client.name})

    def drop(self, client: PageClient) -> None:
        self.clients.pop(client, None)
        self.views.leave(client)

    async def stats(self) -> dict[str, Any]:
        frame, stats = await self.line.ask("stats"), self.views.stats()
        stats["timings"] = {"frame_blocking": frame.pop("frame_blocking"), **stats["timings"]}
        return {**stats, **frame, "clients": len(self.clients), "worker_pid": os.getpid()}

    async def keep_admins_informed(self) -> None:
        while True:
            await asyncio.sleep(STATUS_EVERY)
            if not (admins := [client for client in self.clients if client.is_admin]):
                continue
            for admin in admins:
                self.log.tell(admin)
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
            self._overlays.send_changes(self.views.by_key.values())

    def _part(self, farewell: protocol.Farewell) -> None:
        """Controllers are not told how the story ended, since they see none of it."""
        for client in self.clients:
            if client.is_admin:
                self.log.tell(client)
                client.queue(message("status", **farewell.status))
            if not farewell.is_going_back:
                client.queue(message("ended", story=farewell.story if client.is_admin else None))
            client.hang_up()
        is_awaited = self.clients or farewell.is_going_back  # whoever sent it back is owed a reply
        asyncio.get_running_loop().call_later(PARTING_SECONDS if is_awaited else 0, self.line.send, protocol.Parted())

    async def _read_ground(self) -> None:
        self.views.terrain = terrain = await asyncio.to_thread(read_ground, self._ground_file)
        self._terrain = terrain.grid and terrain_message(terrain.grid)
        for client in self.clients if self._terrain else ():
            client.replace("terrain", self._terrain or b"")

    def _view_key(self, side: str, radar: str | None) -> tuple[str, str | None]:
        if self._mode == "global" or side == "all":
            return side, None
        radars = self.views.radars(side)
        if radar is not None and radar not in radars:
            raise Refusal(400, f"{side} has no such radar. Its radars are: {', '.join(radars[:20]) or 'none'}.")
        return side, radar or next(iter(radars), NO_RADAR)

    def _show(self, client: PageClient, key: tuple[str, str | None]) -> None:
        self.views.join(client, key)
        self._overlays.send_all(client, self.views.by_key[key])

    def _configure(self, news: protocol.Configure) -> None:
        mode_changed, self._mode, self.gate.settings = news.mode != self._mode, news.mode, news.settings
        self._overlays.settings = news.settings
        for client, password in list(self.clients.items()):
            if client.own_side and not self.gate.opens(client.own_side, password):
                self.drop(client)
                client.dismiss("this side's password has changed.")
            elif mode_changed and client.view:
                self.look(client, client.view[0], None)
