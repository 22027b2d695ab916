"""The views that clients share, each computed in a thread so that serving goes on meanwhile."""

import asyncio
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec

from hardpoint_plugins.console.protocol import CycleEnded, Relabel, Slice
from hardpoint_plugins.console.timings import new_samples, summary
from hardpoint_plugins.console.worker.client import PageClient, message
from hardpoint_plugins.picture import Contact, Symbol, compute_view
from hardpoint_plugins.world import Position, Terrain, Unit

Key = tuple[str, str | None]
"""A side or "all", and in `mono_radar` mode a radar."""
NO_RADAR = ""
"""No unit has an empty name, so this view detects nothing. Its clients move to their side's first radar."""


@dataclass
class PictureView:
    key: Key
    clients: set[PageClient] = field(default_factory=set)
    contacts: dict[str, Contact] = field(default_factory=dict)
    t: float = 0.0
    picture: bytes | None = None
    work: asyncio.Task[None] | None = None
    computed: int = 0
    skipped: int = 0


class Views:
    def __init__(self, terrain: Terrain) -> None:
        self.units: dict[str, Unit] = {}
        """As of the last whole cycle."""
        self.by_key: dict[Key, PictureView] = {}
        self.terrain = terrain
        self._t = 0.0
        self._arriving: list[Slice] = []
        self._ages: dict[str, float] = {}
        """How long before the cycle's end each unit was read."""
        self._labels: defaultdict[Key, dict[str, tuple[Symbol, str]]] = defaultdict(dict)
        self._timings = {name: new_samples() for name in ("filtering", "radar", "terrain")}
        self._thread = ThreadPoolExecutor(1)

    def take_slice(self, news: Slice) -> None:
        self._arriving.append(news)

    def end_cycle(self, end: CycleEnded) -> None:
        slices, self._arriving, self._t = self._arriving, [], end.t
        self.units = {unit.name: unit for each in slices for unit in each.units}
        self._ages = {unit.name: slices[-1].t - each.t for each in slices for unit in each.units}
        for name in end.gone:
            self.units.pop(name, None)
        for view in list(self.by_key.values()):
            side, radar = view.key
            if radar == NO_RADAR and (radars := self.radars(side)):
                for client in list(view.clients):
                    self.join(client, (side, radars[0]))
            else:
                self._refresh(view)

    def radars(self, side: str) -> list[str]:
        """Those that are on come first."""
        radars = [unit for unit in self.units.values() if unit.side == side and unit.detection_range]
        return [unit.name for unit in sorted(radars, key=lambda unit: not unit.emitting)]

    def labels_left(self, side: str, radar: str) -> dict[str, tuple[Symbol, str]]:
        """Those of a radar's view, if that radar is lost or off."""
        unit = self.units.get(radar)
        return {} if unit and unit.emitting else dict(self._labels.get((side, radar), {}))

    def is_labelled(self, key: Key, unit: str) -> bool:
        return unit in self._labels.get(key, {})

    def join(self, client: PageClient, key: Key) -> None:
        self.leave(client)
        if key not in self.by_key:
            self.by_key[key] = PictureView(key)
            self._refresh(self.by_key[key])
        view, client.view = self.by_key[key], key
        view.clients.add(client)
        if view.picture:
            client.replace("picture", view.picture)

    def leave(self, client: PageClient) -> None:
        if client.view:
            view, client.view = self.by_key[client.view], None
            view.clients.remove(client)
            if not view.clients:
                del self.by_key[view.key]
                if view.work:
                    view.work.cancel()

    def relabel(self, change: Relabel) -> None:
        self._labels[change.side, change.radar][change.unit] = change.symbol, change.label
        view = self.by_key.get((change.side, change.radar))
        # A mod may label what this side has not detected, and that must not give the unit away.
        if view and change.unit in view.contacts:
            news = message("symbol", unit=change.unit, symbol=change.symbol, label=change.label, by=change.by)
            for client in view.clients:
                client.queue(news)
            self._publish(view)

    def unlabel(self, unit: str) -> None:
        for labels in self._labels.values():
            labels.pop(unit, None)

    def stats(self) -> dict[str, Any]:
        views = [
            {"side": v.key[0], "radar": v.key[1], "clients": len(v.clients), "contacts": len(v.contacts)}
            | {"computed": v.computed, "skipped": v.skipped}
            for v in self.by_key.values()
        ]
        timings = {name: summary(samples) for name, samples in self._timings.items()}
        return {"timings": timings, "views": views, "units": len(self.units)}

    def _refresh(self, view: PictureView) -> None:
        if view.work and not view.work.done():
            view.skipped += 1
        else:
            view.work = asyncio.create_task(self._compute(view))

    async def _compute(self, view: PictureView) -> None:
        t, ages = self._t, self._ages
        work = partial(compute_view, list(self.units.values()), self.terrain, *view.key, {})
        contacts, seconds = await asyncio.get_running_loop().run_in_executor(self._thread, work)
        for name, taken in seconds.items():
            self._timings[name].append(taken)
        view.contacts = {contact.unit: _moved_on(contact, ages[contact.unit]) for contact in contacts}
        view.t, view.computed = t, view.computed + 1
        self._publish(view)

    def _publish(self, view: PictureView) -> None:
        """Labels go on last, so that one set during a computation is not lost."""
        for name, (symbol, label) in self._labels[view.key].items():
            if name in view.contacts:
                view.contacts[name] = msgspec.structs.replace(view.contacts[name], symbol=symbol, label=label)
        side, radar = view.key
        view.picture = message("picture", side=side, radar=radar, t=view.t, contacts=list(view.contacts.values()))
        for client in view.clients:
            client.replace("picture", view.picture)


def _moved_on(contact: Contact, seconds: float) -> Contact:
    """Slices are read at different times, but a picture has only one."""
    if not seconds:
        return contact
    at, going = contact.position, contact.velocity
    position = Position(at.x + going.x * seconds, at.y + going.y * seconds, at.z + going.z * seconds)
    return msgspec.structs.replace(contact, position=position)
