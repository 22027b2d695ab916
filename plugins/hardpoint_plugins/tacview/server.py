"""Serves each side's picture as a real-time feed."""

from collections.abc import Callable, Iterator, Sequence

from hardpoint import PluginHandle
from hardpoint_plugins.picture import Contact, Picture
from hardpoint_plugins.tacview.exporter import Exporter
from hardpoint_plugins.tacview.listener import Listener
from hardpoint_plugins.tacview.settings import TacviewSettings
from hardpoint_plugins.tacview.sight import seen
from hardpoint_plugins.world import Side, Terrain, UnitDestroyed, Weapon, World

CONTACTS_PER_TICK = 100


class Server:
    def __init__(
        self,
        hp: PluginHandle,
        settings: TacviewSettings,
        weapons: Callable[[], tuple[Weapon, ...]],
        terrain: Callable[[], Terrain],
    ) -> None:
        self._hp = hp
        self._weapons = weapons
        self._terrain = terrain
        self._world: World = hp.use("world")
        self._departures: list[UnitDestroyed] = []
        """Since the last picture was sent."""
        self._origin = settings.origin
        self._picture: Picture = hp.use("picture")
        self._exporters: dict[Side, Exporter] = {}
        """Of the sides that have clients."""
        self._shown_as_of = -1.0
        self._work: Iterator[None] = iter(())
        self.listener = Listener(settings.host, settings.port, self._welcome)
        self.listener.set_passwords(settings.serve)
        hp.on("unit_destroyed", self._unit_destroyed)

    def tick(self) -> None:
        self.listener.poll()
        if self._exporters and next(self._work, "done") == "done" and self._picture.updated_at() != self._shown_as_of:
            self._shown_as_of, self._work = self._picture.updated_at(), self._show_all()

    def _unit_destroyed(self, event: UnitDestroyed) -> None:
        if any(event.unit in exporter.objects for exporter in self._exporters.values()):
            self._departures.append(event)

    def _welcome(self, side: Side) -> str:
        if side not in self._exporters:
            projection = self._world.projection
            self._exporters[side] = Exporter(f"{self._hp.admin.mission_name} ({side})", self._origin, projection)
            self._shown_as_of = -1.0
            return self._exporters[side].header
        return self._exporters[side].whole_state()

    def _show_all(self) -> Iterator[None]:
        self._exporters = {
            side: exporter for side, exporter in self._exporters.items() if side in self.listener.sides()
        }
        departures, self._departures = self._departures, []
        for side, exporter in list(self._exporters.items()):
            contacts = self._picture.contacts(side)
            exporter.begin(self._picture.updated_at())
            exporter.mark_time()
            self._show_departures(side, exporter, contacts, departures)
            names = {contact.unit for contact in contacts}
            # One that has died since this pass began is left for the next, which tells how.
            names.update(event.unit for event in self._departures)
            for lost in [key for key in exporter.objects if isinstance(key, str) and key not in names]:
                exporter.leave(lost)
            for first in range(0, len(contacts) or 1, CONTACTS_PER_TICK):
                for contact in contacts[first : first + CONTACTS_PER_TICK]:
                    if not self._world.is_dead(contact.unit):  # the picture is up to a cycle old
                        exporter.contact(contact)
                if first + CONTACTS_PER_TICK >= len(contacts):
                    self._show_weapons(side, exporter, contacts)
                self.listener.send(side, exporter.take())
                yield

    def _show_departures(
        self, side: Side, exporter: Exporter, contacts: Sequence[Contact], departures: list[UnitDestroyed]
    ) -> None:
        """A side learns of its own deaths and of those under its radars, and of a killer only if that is in view."""
        shown = {name: each.properties["Pilot"] for name, each in exporter.objects.items() if isinstance(name, str)}
        covered = seen([event.position for event in departures], contacts, self._world, self._terrain())
        for event in departures:
            if event.reason == "destroyed" and (event.side == side or event.position in covered):
                by = shown.get(event.by or "")
                exporter.destroy(event.unit, by, event.weapon if by else None)
            else:
                exporter.leave(event.unit)

    def _show_weapons(self, side: Side, exporter: Exporter, contacts: Sequence[Contact]) -> None:
        """Its own, and others that its radars cover. Who fired those is not told."""
        flying = {("weapon", weapon.id): weapon for weapon in self._weapons()}
        others = [weapon.position for weapon in flying.values() if weapon.side != side]
        covered = seen(others, contacts, self._world, self._terrain())
        for ended in [key for key in exporter.objects if isinstance(key, tuple) and key not in flying]:
            exporter.remove(ended)
        for key, weapon in flying.items():
            if weapon.side == side:
                exporter.weapon(weapon, weapon.by)
            elif weapon.position in covered:
                exporter.weapon(weapon)
            else:
                exporter.leave(key)
