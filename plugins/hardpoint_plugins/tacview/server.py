"""Serves each side's picture as a real-time feed."""

from collections.abc import Iterator

from hardpoint import PluginHandle
from hardpoint_plugins.picture import Picture
from hardpoint_plugins.tacview.listener import Listener
from hardpoint_plugins.tacview.settings import TacviewSettings
from hardpoint_plugins.tacview.sketch import Sketch
from hardpoint_plugins.world import Side

CONTACTS_PER_TICK = 100


class Server:
    def __init__(self, hp: PluginHandle, settings: TacviewSettings) -> None:
        self._hp = hp
        self._origin = settings.origin
        self._picture: Picture = hp.use("picture")
        self._sketches: dict[Side, Sketch] = {}
        """Of the sides that have clients."""
        self._shown_as_of = -1.0
        self._work: Iterator[None] = iter(())
        self.listener = Listener(settings.host, settings.port, self._welcome)
        self.listener.set_passwords(settings.serve)

    def tick(self) -> None:
        self.listener.poll()
        if self._sketches and next(self._work, "done") == "done" and self._picture.updated_at() != self._shown_as_of:
            self._shown_as_of, self._work = self._picture.updated_at(), self._show_all()

    def _welcome(self, side: Side) -> str:
        if side not in self._sketches:
            projection = self._hp.use("world").projection
            self._sketches[side] = Sketch(f"{self._hp.admin.mission_name} ({side})", self._origin, projection)
            self._shown_as_of = -1.0
            return self._sketches[side].header
        return self._sketches[side].whole_state()

    def _show_all(self) -> Iterator[None]:
        self._sketches = {side: sketch for side, sketch in self._sketches.items() if side in self.listener.sides()}
        for side, sketch in list(self._sketches.items()):
            contacts = self._picture.contacts(side)
            sketch.begin(self._picture.updated_at())
            sketch.mark_time()
            for gone in sketch.objects.keys() - {contact.unit for contact in contacts}:
                sketch.remove(gone)
            for first in range(0, len(contacts) or 1, CONTACTS_PER_TICK):
                for contact in contacts[first : first + CONTACTS_PER_TICK]:
                    sketch.contact(contact)
                self.listener.send(side, sketch.take())
                yield
