"""NATS as a transport. Each peer publishes on `hardpoint.<channel>.<id>`, and the server vouches for the id.

Reconnecting is done here, with a new client each time: nats-py's own would replay what was published
during the outage. The client's thread only moves bytes, so it holds the GIL for next to no time.
"""

import asyncio
import contextlib
import math
import threading
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from nats.aio.client import Client
from nats.aio.msg import Msg

from hardpoint import PluginHandle, tls_context
from hardpoint_plugins.net.inboxes import STALE_SECONDS, Inboxes
from hardpoint_plugins.net.nats_credentials import signing_in_with
from hardpoint_plugins.net.packets import MAX_PACKET_BYTES
from hardpoint_plugins.net.records import NetSettings

FIRST_ATTEMPT_SECONDS = 3.0
RETRY_SECONDS = 0.5
MOST_WAITING = 500
"""Packets to be sent."""


class NatsTransport:
    def __init__(self, hp: PluginHandle, settings: NetSettings, notify: Callable[[tuple[str, str]], None]) -> None:
        assert settings.url
        self._hp = hp
        self._prefix = f"hardpoint.{settings.channel}."
        self._subject = f"{self._prefix}{settings.id}"
        self._server = urlsplit(settings.url).netloc.rpartition("@")[2]
        self._options = _options(hp, settings)
        self._inboxes = Inboxes(hp.tick_seconds)
        self._awake_at = time.time()  # the monotonic clock may stand still while the machine sleeps
        self._behind = False
        """The process was suspended, so what is read now has waited in the socket for an unknown time."""
        self._outbox: asyncio.Queue[bytes] | None = None
        """There is one for each connection, so that nothing is carried over to the next."""
        self._send_notice = notify
        self._said = ""
        self._last_error = ""
        self._attempted = threading.Event()
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self._keep_connected())
        self._thread = threading.Thread(target=self._run, name="hardpoint-nats", daemon=True)
        self._thread.start()
        self._attempted.wait(FIRST_ATTEMPT_SECONDS)

    @property
    def connected(self) -> bool:
        return self._outbox is not None

    @property
    def overflowed(self) -> int:
        return self._inboxes.overflowed

    @property
    def stale(self) -> int:
        return self._inboxes.stale

    def send(self, packet: bytes) -> None:
        outbox = self._outbox
        if outbox is not None and outbox.qsize() < MOST_WAITING:
            self._loop.call_soon_threadsafe(outbox.put_nowait, packet)

    def receive(self) -> list[tuple[int, bytes]]:
        return self._inboxes.take(time.time())

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._task.cancel)
            self._thread.join(3)

    def _run(self) -> None:
        with contextlib.closing(self._loop):
            with contextlib.suppress(asyncio.CancelledError):
                self._loop.run_until_complete(self._task)
            leftovers = asyncio.all_tasks(self._loop)
            for task in leftovers:
                task.cancel()
            if leftovers:
                self._loop.run_until_complete(asyncio.wait(leftovers, timeout=1))

    async def _keep_connected(self) -> None:
        while True:
            client, self._last_error = Client(), ""
            try:
                await self._serve(client)
                cause = self._last_error  # taken now, since closing a dead connection reports errors of its own
            except Exception as error:
                cause = self._last_error or str(error) or type(error).__name__
            finally:
                self._outbox = None
                with contextlib.suppress(Exception):
                    await asyncio.wait_for(client.close(), 1)
            advice = " Check net.user, net.password and net.token." if "uthoriz" in cause else ""
            self._say(
                "down",
                f"no link to the NATS server at {self._server} ({cause or 'closed'}).{advice} "
                "Running on alone, and trying again.",
            )
            self._attempted.set()
            await asyncio.sleep(RETRY_SECONDS)

    async def _serve(self, client: Client) -> None:
        await client.connect(error_cb=self._on_error, **self._options)
        self._awake_at, self._behind = time.time(), False
        subscription = await client.subscribe(f"{self._prefix}*", cb=self._on_message, pending_bytes_limit=16 * 2**20)
        await client.flush(2)
        self._outbox = outbox = asyncio.Queue[bytes]()
        self._say("up", f"connected to the NATS server at {self._server}, as {self._subject}.")
        self._attempted.set()
        try:
            while client.is_connected:
                self._notice_suspension()
                if self._behind:
                    await client.flush(2)  # the server's answer comes after all that it had sent before
                    self._behind = subscription.pending_msgs > 0
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(0.25):
                        packet = await outbox.get()
                    await client.publish(self._subject, packet)
        except asyncio.CancelledError:  # the host is closing, and its goodbye is still to go
            with contextlib.suppress(Exception):
                while not outbox.empty():
                    await client.publish(self._subject, outbox.get_nowait())
                await client.flush(1)
            raise

    async def _on_message(self, message: Msg) -> None:
        name = message.subject.removeprefix(self._prefix)
        # Only the plain spelling counts, since the server's permissions go by spelling.
        peer = int(name) if name.isascii() and name.isdigit() and name[0] != "0" and len(name) <= 3 else 0
        self._notice_suspension()
        self._inboxes.put(peer, message.data[: MAX_PACKET_BYTES + 1], -math.inf if self._behind else self._awake_at)

    def _notice_suspension(self) -> None:
        before, self._awake_at = self._awake_at, time.time()
        self._behind |= self._awake_at - before > STALE_SECONDS

    async def _on_error(self, error: Exception) -> None:
        text = str(error).removeprefix("nats: ")
        if "permissions violation" not in text.lower():
            self._last_error = text or type(error).__name__
        elif self._said != "refused":
            self._said = "refused"
            advice = "Each user may send only as its own peer; check net.id and net.channel against net.user."
            self._send_notice(("refused", f"the NATS server refuses this host ({text}). {advice}"))

    def _say(self, state: str, text: str) -> None:
        if state != self._said:
            self._said = state
            self._send_notice((state, text))


def _options(hp: PluginHandle, settings: NetSettings) -> dict[str, Any]:
    options: dict[str, Any] = {
        "servers": [settings.url],
        "name": f"hardpoint {settings.id}",
        "user": settings.user,
        "password": settings.password,
        "token": settings.token,
        "no_echo": True,
        "allow_reconnect": False,
        "max_reconnect_attempts": 1,
        "reconnect_time_wait": 0,
        "connect_timeout": 2,
        # The defaults would take minutes to notice a link that died silently.
        "ping_interval": 2,
        "max_outstanding_pings": 2,
    }
    files = {
        key: str(hp.path(name))
        for key in ("credentials", "tls_ca", "tls_certificate", "tls_key")
        if (name := getattr(settings, key))
    }
    for key in files:
        if not hp.path(files[key]).is_file():
            raise hp.setting_error(f"names no file: '{getattr(settings, key)}'.", key)
    if "credentials" in files:
        try:
            options |= signing_in_with(hp.path(files.pop("credentials")))
        except (OSError, ValueError) as error:
            raise hp.setting_error(f"cannot be used ({error}); give a .creds file.", "credentials") from None
    if files or str(settings.url).startswith("tls://"):
        # Only this scheme makes the client refuse a server that offers no TLS.
        options["servers"] = [f"tls://{str(settings.url).partition('://')[2]}"]
        try:
            options["tls"] = context = tls_context(files.get("tls_ca"))
            if "tls_certificate" in files:
                context.load_cert_chain(files["tls_certificate"], files.get("tls_key"))
        except OSError as error:
            raise hp.setting_error(f"cannot be used ({error}); give PEM files.", next(iter(files), "url")) from None
    return options
