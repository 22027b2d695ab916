"""NATS as a transport. Each peer publishes on `hardpoint.<channel>.<id>`, and the server vouches for the id.

Reconnecting is done here, with a new client each time: nats-py's own would replay what was published
during the outage. The client's thread only moves bytes, so it holds the GIL for next to no time.
"""

import asyncio
import contextlib
import ssl
import threading
from collections import deque
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from nats.aio.client import Client
from nats.aio.msg import Msg

from hardpoint import PluginHandle
from hardpoint_plugins.net.packets import MAX_PACKET_BYTES
from hardpoint_plugins.net.records import NetSettings

FIRST_ATTEMPT_SECONDS = 3.0
RETRY_SECONDS = 0.5
MOST_WAITING = 500
"""Packets, from each sender, and to be sent."""


class NatsTransport:
    def __init__(self, hp: PluginHandle, settings: NetSettings) -> None:
        assert settings.url
        self.overflowed = 0
        self._hp = hp
        self._prefix = f"hardpoint.{settings.channel}."
        self._subject = f"{self._prefix}{settings.id}"
        self._server = urlsplit(settings.url).netloc.rpartition("@")[2]
        self._options = _options(hp, settings)
        self._inboxes: dict[int, deque[bytes]] = {}
        self._outbox: asyncio.Queue[bytes] | None = None
        """There is one for each connection, so that nothing is carried over to the next."""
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

    def send(self, packet: bytes) -> None:
        outbox = self._outbox
        if outbox is not None and outbox.qsize() < MOST_WAITING:
            self._loop.call_soon_threadsafe(outbox.put_nowait, packet)

    def receive(self) -> list[tuple[int, bytes]]:
        return [(peer, inbox.popleft()) for peer, inbox in list(self._inboxes.items()) for _ in range(len(inbox))]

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
            except Exception as error:
                self._last_error = self._last_error or str(error) or type(error).__name__
            finally:
                self._outbox = None
                with contextlib.suppress(Exception):
                    await asyncio.wait_for(client.close(), 1)
            advice = " Check net.user, net.password and net.token." if "uthoriz" in self._last_error else ""
            self._say(
                "down",
                f"no link to the NATS server at {self._server} ({self._last_error or 'closed'}).{advice} "
                "Running on alone, and trying again.",
            )
            self._attempted.set()
            await asyncio.sleep(RETRY_SECONDS)

    async def _serve(self, client: Client) -> None:
        await client.connect(error_cb=self._on_error, **self._options)
        await client.subscribe(f"{self._prefix}*", cb=self._on_message, pending_bytes_limit=16 * 2**20)
        await client.flush(2)
        self._outbox = outbox = asyncio.Queue[bytes]()
        self._say("up", f"connected to the NATS server at {self._server}, as {self._subject}.")
        self._attempted.set()
        try:
            while client.is_connected:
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
        inbox = self._inboxes.setdefault(peer, deque(maxlen=MOST_WAITING))
        self.overflowed += len(inbox) == MOST_WAITING
        inbox.append(message.data[: MAX_PACKET_BYTES + 1])

    async def _on_error(self, error: Exception) -> None:
        text = str(error).removeprefix("nats: ")
        if "permissions violation" not in text.lower():
            self._last_error = text or type(error).__name__
        elif self._said != "refused":
            self._said = "refused"
            advice = "Each user may send only as its own peer; check net.id and net.channel against net.user."
            self._hp.post(partial(self._hp.report, f"the NATS server refuses this host ({text}). {advice}"))

    def _say(self, state: str, text: str) -> None:
        if state != self._said:
            self._said = state
            self._hp.post(partial(self._hp.warn if state == "down" else self._hp.log, text))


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
        options["user_credentials"] = files.pop("credentials")
    if files or str(settings.url).startswith("tls://"):
        # Only this scheme makes the client refuse a server that offers no TLS.
        options["servers"] = [f"tls://{str(settings.url).partition('://')[2]}"]
        try:
            options["tls"] = context = ssl.create_default_context(cafile=files.get("tls_ca"))
            if "tls_certificate" in files:
                context.load_cert_chain(files["tls_certificate"], files.get("tls_key"))
        except OSError as error:
            raise hp.setting_error(f"cannot be used ({error}); give PEM files.", next(iter(files), "url")) from None
    return options
