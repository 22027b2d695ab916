"""Tells each client of the world's projection and their side's bullseye, and answers their map's questions."""

import asyncio
from collections.abc import Iterable

from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.console.worker.chart import chart_message, where
from hardpoint_plugins.console.worker.client import PageClient, message
from hardpoint_plugins.world import Bullseye


class Geography:
    def __init__(self) -> None:
        self._projection: str | None = None
        self._bullseyes: tuple[Bullseye, ...] = ()
        self._wanted: dict[PageClient, tuple[str, float, float, float]] = {}
        self._charting: asyncio.Task[None] | None = None

    def change(self, projection: str | None, bullseyes: tuple[Bullseye, ...], clients: Iterable[PageClient]) -> None:
        """Only those who can see a change hear of it."""
        before = {client: self._seen_by(client) for client in clients}
        self._projection, self._bullseyes = projection, bullseyes
        for client, seen in before.items():
            if seen != self._seen_by(client):
                self._tell(client)

    def welcome(self, client: PageClient) -> None:
        if any(self._seen_by(client)):
            self._tell(client)

    def send_chart(self, client: PageClient, x: float, z: float, reach: float) -> None:
        """Clients take turns, and each is given only the last chart that it asked for."""
        self._wanted[client] = (self._known_projection(), x, z, reach)
        if self._charting is None or self._charting.done():
            self._charting = asyncio.create_task(self._make_charts())

    def send_places(self, client: PageClient, points: dict[str, tuple[float, float]]) -> None:
        projection = self._known_projection()
        places = {key: where(projection, x, z) for key, (x, z) in points.items()}
        client.queue(message("where", places=places))

    async def _make_charts(self) -> None:
        while self._wanted:
            client = next(iter(self._wanted))
            wanted = self._wanted.pop(client)
            chart = await asyncio.to_thread(chart_message, *wanted)
            if wanted[0] == self._projection:  # otherwise the client has been told, and asks again
                client.replace("chart", chart)

    def _known_projection(self) -> str:
        if self._projection is None:
            raise Refusal(409, "this world has no map projection.")
        return self._projection

    def _seen_by(self, client: PageClient) -> tuple[str | None, list[Bullseye]]:
        return self._projection, [each for each in self._bullseyes if client.own_side in (None, each.side)]

    def _tell(self, client: PageClient) -> None:
        projection, bullseyes = self._seen_by(client)
        client.replace("geography", message("geography", projected=projection is not None, bullseyes=bullseyes))
