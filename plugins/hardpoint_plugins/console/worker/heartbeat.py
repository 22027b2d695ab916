"""Tells every client whether frames are running. Its pace is fixed, so its timing gives nothing away."""

import asyncio
from collections.abc import Collection

from hardpoint_plugins.console.worker.client import PageClient, message
from hardpoint_plugins.console.worker.health import Health

BEAT_SECONDS = 1.0


def send_heartbeat(health: Health, client: PageClient) -> None:
    source = health.vitals and health.vitals.source
    game, silent = (source.state, source.silent_seconds) if source else (None, None)
    client.replace("heartbeat", message("heartbeat", frozen=health.frozen(), game=game, silent_seconds=silent))


async def keep_beating(health: Health, clients: Collection[PageClient]) -> None:
    while True:
        await asyncio.sleep(BEAT_SECONDS)
        for client in clients:
            send_heartbeat(health, client)
