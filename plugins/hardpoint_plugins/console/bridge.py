"""The console's work in the frame: hand over the news, pick up requests, and keep a worker running."""

import contextlib
import ipaddress
import os
import secrets
import time
from functools import partial
from pathlib import Path

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.console import registry
from hardpoint_plugins.console.actions import Actions, Refusal
from hardpoint_plugins.console.ground_file import GroundFile
from hardpoint_plugins.console.link import Broken, Link
from hardpoint_plugins.console.news import News
from hardpoint_plugins.console.protocol import Configure, Failed, GroundChanged, Listening, Reply, Request, Setup
from hardpoint_plugins.console.settings import ConsoleSettings
from hardpoint_plugins.world import Terrain

LONGEST_WAIT_TO_RESTART = 60.0


class Bridge:
    def __init__(self, hp: PluginHandle, settings: ConsoleSettings, news: News, terrain: Terrain) -> None:
        self.settings = settings
        self._hp = hp
        self._news = news
        self._picture = hp.use("picture")
        self._actions = Actions(hp)
        self._token = secrets.token_urlsafe(24)
        self._port: int | None = None
        self._note: Path | None = None
        self._configured: Configure | None = None
        self._link: Link | None = None
        self._touched_at = self._restart_at = self._restart_wait = self._request_seconds = 0.0
        self.ground = GroundFile(terrain)
        self._start_worker()

    def frame(self) -> None:
        began = time.perf_counter()
        if self._link is None and time.monotonic() >= self._restart_at:
            self._start_worker()
        messages = self._news.take()
        if self.ground.rewritten():
            messages.append(GroundChanged())
        if link := self._link:
            configured = Configure(self.settings, self._picture.mode())
            for message in messages if configured == self._configured else [configured, *messages]:
                link.send(message)
            self._configured = configured
            try:
                self._pick_up(link)
            except Broken:
                self._lose_worker("the console's process has stopped; starting it again.")
        self._actions.frames += 1
        self._actions.blocking.append(time.perf_counter() - began + self._news.reading_seconds + self._request_seconds)
        self._news.reading_seconds = self._request_seconds = 0.0

    def close(self) -> None:
        if self._link:
            self._link.close(wait=True)
        if self._note:
            self._note.unlink(missing_ok=True)
        self.ground.close()

    def _start_worker(self) -> None:
        port, mission = self._port or self.settings.port, self._hp.admin.mission_name
        try:
            self._link = Link(partial(Setup, self._token, mission, self.settings, port, str(self.ground.path)))
        except OSError as error:
            self._lose_worker(f"the console's process cannot be started ({error}); trying again later.")
        self._configured = None
        self._news.start_over()

    def _lose_worker(self, warning: str) -> None:
        if self._link:
            self._link.close(wait=False)
        if not self._restart_wait:
            self._hp.warn(warning)
        self._link, self._restart_at = None, time.monotonic() + self._restart_wait
        self._restart_wait = min(2 * self._restart_wait or 1, LONGEST_WAIT_TO_RESTART)
        self._actions.worker_restarts += 1

    def _pick_up(self, link: Link) -> None:
        for message in link.exchange():
            match message:
                case Request():
                    self._hp.post(partial(self._answer, link, message))
                case Listening():
                    self._restart_wait = 0.0
                    if message.port != self._port:
                        self._announce(message.port)
                    elif self._note and time.monotonic() > self._touched_at + registry.TOUCH_SECONDS:
                        self._touched_at = time.monotonic()
                        with contextlib.suppress(OSError):
                            os.utime(self._note)
                case Failed():
                    self._lose_worker(message.problem)

    def _answer(self, link: Link, request: Request) -> None:
        began = time.perf_counter()
        try:
            link.send(Reply(request.id, 200, getattr(self._actions, request.action)(*request.arguments)))
        except (Refusal, HardpointError) as error:
            link.send(Reply(request.id, getattr(error, "status", 400), str(error)))
        self._request_seconds += time.perf_counter() - began

    def _announce(self, port: int) -> None:
        admin, host, self._port = self._hp.admin, self.settings.host, port
        reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
        if not _is_loopback(host):
            self._hp.warn(f"the console listens on {host} without TLS, so passwords travel in the clear.")
        with contextlib.suppress(OSError):  # then `ctl` needs --url and --token
            if self._note:
                self._note.unlink(missing_ok=True)
            self._note = registry.register(url, self._token, admin.mission_name, admin.mission_folder)
        admin.tell(f"Console: {url}/#token={self._token}")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
