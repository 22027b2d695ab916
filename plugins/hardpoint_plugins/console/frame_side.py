"""The console's work in the frame: hand over the outbox, pick up requests, and keep a worker running."""

import contextlib
import ipaddress
import math
import os
import secrets
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from hardpoint import PluginHandle, patiently
from hardpoint_plugins.console import registry
from hardpoint_plugins.console.actions import AdminActions
from hardpoint_plugins.console.feeds.outbox import WorkerOutbox
from hardpoint_plugins.console.feeds.vitals import VitalsFeed
from hardpoint_plugins.console.ground_file import GroundFile
from hardpoint_plugins.console.protocol import (
    AdminRequest,
    Configure,
    Failed,
    Farewell,
    GroundChanged,
    Listening,
    Parted,
    Reply,
    Setup,
)
from hardpoint_plugins.console.setting_saves import SAVES, SettingSaves
from hardpoint_plugins.console.settings import ConsoleSettings
from hardpoint_plugins.console.worker_process import Broken, WorkerProcess
from hardpoint_plugins.world import Terrain, WorldAccess

LONGEST_WAIT_TO_RESTART = 60.0
FAREWELL_SECONDS = 3.0
"""The longest wait for a worker that is slow to pass the farewell on."""
WATCHED_SECONDS = 600.0
"""After a request. `ctl` keeps no connection by which to tell that somebody is still there."""


class FrameSide:
    def __init__(
        self,
        hp: PluginHandle,
        settings: ConsoleSettings,
        outbox: WorkerOutbox,
        terrain: Terrain,
        world: WorldAccess,
        actions: AdminActions,
        send_change: Callable[[tuple[int, AdminRequest]], None],
    ) -> None:
        self.settings = settings
        self._hp = hp
        self._outbox = outbox
        self._picture = hp.use("picture")
        self._projection, self._bullseyes = hp.use("world").projection, world.bullseyes
        self._actions = actions
        self._vitals = VitalsFeed(hp, world)
        self._saves = SettingSaves(hp)
        self._send_change = send_change
        left = hp.carried() or {}  # by a host that crashed, or a replay that went back
        self._token = left.get("token") or settings.token or secrets.token_urlsafe(24)
        self._ticket_key = left.get("ticket_key") or secrets.token_hex()
        self._port: int | None = left.get("port")
        self._note = Path(left["note"]) if left.get("note") else None
        self._has_announced = bool(left.get("worker") and self._port)
        self._configured: Configure | None = None
        self._worker: WorkerProcess | None = None
        self._touched_at = self._restart_at = self._restart_wait = self._request_seconds = 0.0
        self._pages, self._asked_at = 0, left.get("asked_at", -math.inf)
        self.ground = GroundFile(terrain, left.get("ground"))
        self._start_worker(left.get("worker") or ())

    def frame(self) -> None:
        began = time.perf_counter()
        if self._worker is None and time.monotonic() >= self._restart_at:
            self._start_worker()
        messages = self._outbox.take()
        if vitals := self._vitals.beat():
            messages.append(vitals)
        if self.ground.rewritten():
            messages.append(GroundChanged())
        if worker := self._worker:
            configured = Configure(self.settings, self._picture.mode(), self._projection(), self._bullseyes())
            for message in messages if configured == self._configured else [configured, *messages]:
                worker.send(message)
            self._configured = configured
            try:
                self._pick_up(worker)
            except Broken:
                self._lose_worker("the console's process has stopped; starting it again.")
        self._actions.frames += 1
        self._actions.blocking.append(
            time.perf_counter() - began + self._outbox.reading_seconds + self._request_seconds
        )
        self._outbox.reading_seconds = self._request_seconds = 0.0

    def say_farewell(self) -> tuple[()]:
        """So that a page can tell a run's end, or a replay's going back, from a crash. It has no words to print."""
        if (worker := self._worker) and self._has_announced:
            reads, deadline = self._actions.reads, time.monotonic() + FAREWELL_SECONDS
            replay = self._hp.admin.replay
            is_going_back = replay is not None and replay.back_to is not None
            for message in (*self._outbox.take(), Farewell(reads["status"](), reads["story"](), is_going_back)):
                worker.send(message)
            with contextlib.suppress(Broken):
                while Parted() not in worker.exchange() and time.monotonic() < deadline:
                    time.sleep(0.002)
        return ()

    def close(self) -> None:
        self._saves.close()
        if self._worker:
            self._worker.close(wait=True)
        if self._note:
            with contextlib.suppress(OSError):  # `ctl` passes over a note whose host has gone
                patiently(self._note.unlink)
        self.ground.close()
        if self._hp.admin.replaying:
            self._hp.carry(self._address() | {"asked_at": self._asked_at})

    def is_watched(self) -> bool:
        return bool(self._pages) or time.monotonic() < self._asked_at + WATCHED_SECONDS

    def _start_worker(self, left: Sequence[Any] = ()) -> None:
        admin, port, key = self._hp.admin, self._port or self.settings.port, bytes.fromhex(self._ticket_key)
        given = self._token, admin.mission_name, self.settings, port, str(self.ground.path)
        journal = str(admin.replay.journal.absolute()) if admin.replay else None
        try:
            self._worker = WorkerProcess(
                partial(Setup, *given, ticket_key=key, supervisor=admin.supervisor, journal=journal), left
            )
            if left:
                self._worker.send(GroundChanged())
        except OSError as error:
            self._lose_worker(f"the console's process cannot be started ({error}); trying again later.")
        self._configured = None
        self._outbox.start_over()
        self._vitals.hurry()
        self._leave_for_next_host()

    def _leave_for_next_host(self) -> None:
        worker, note = self._worker and self._worker.address, self._note and str(self._note)
        self._hp.carry(self._address() | {"note": note, "worker": worker, "ground": str(self.ground.path)})

    def _address(self) -> dict[str, Any]:
        return {"token": self._token, "ticket_key": self._ticket_key, "port": self._port}

    def _warn(self, text: str) -> None:
        """An event would part a replay from its record."""
        if self._hp.admin.replaying:
            self._hp.admin.tell(f"Warning: {text}")
        else:
            self._hp.warn(text)

    def _lose_worker(self, warning: str) -> None:
        if self._worker:
            self._worker.close(wait=False)
        if not self._restart_wait:
            self._warn(warning)
        self._worker, self._restart_at = None, time.monotonic() + self._restart_wait
        self._restart_wait = min(2 * self._restart_wait or 1, LONGEST_WAIT_TO_RESTART)
        self._actions.worker_restarts += 1

    def _pick_up(self, worker: WorkerProcess) -> None:
        for message in worker.exchange():
            match message:
                case AdminRequest() if self._hp.admin.replaying:
                    self._asked_at = time.monotonic()
                    worker.send(self._actions.do_in_replay(message))
                case AdminRequest() if message.action in self._actions.reads:  # which a journal need not keep
                    self._hp.post(partial(self.answer, (self._actions.worker_restarts, message)))
                case AdminRequest() if message.action in SAVES:
                    self._saves.start(message, partial(self._reply, self._actions.worker_restarts))
                case AdminRequest():
                    self._send_change((self._actions.worker_restarts, message))
                case Listening():
                    self._restart_wait, self._pages = 0.0, message.pages
                    if message.port != self._port or not self._has_announced:
                        self._announce(message.port)
                    elif self._note and time.monotonic() > self._touched_at + registry.TOUCH_SECONDS:
                        self._touched_at = time.monotonic()
                        with contextlib.suppress(OSError):
                            os.utime(self._note)
                case Failed():
                    self._lose_worker(message.problem)

    def answer(self, asked: tuple[int, AdminRequest]) -> None:
        began, (worker, request) = time.perf_counter(), asked
        self._reply(worker, self._actions.do(request))
        self._vitals.hurry()  # the request may have started or stopped a mod
        self._request_seconds += time.perf_counter() - began

    def _reply(self, worker: int, reply: Reply) -> None:
        if self._worker and worker == self._actions.worker_restarts:  # a new worker counts its requests afresh
            self._worker.send(reply)

    def _announce(self, port: int) -> None:
        admin, host, self._port = self._hp.admin, self.settings.host, port
        self._has_announced = True
        reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
        if not _is_loopback(host):
            self._warn(f"the console listens on {host} without TLS, so passwords travel in the clear.")
        with contextlib.suppress(OSError):  # then `ctl` needs --url and --token
            if self._note:
                self._note.unlink(missing_ok=True)
            home = admin.replay.journal if admin.replay else admin.mission_folder
            self._note = registry.register(url, self._token, admin.mission_name, home)
        self._leave_for_next_host()
        # A service's output is kept, and read by more people than should hold a lasting token.
        admin.tell(f"Console: {url}/#token={'<console.token>' if self.settings.token else self._token}")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
