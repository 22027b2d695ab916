"""The zones: the mission's, and those that mods hold."""

from functools import partial

from hardpoint import Handle, HardpointError, Holdings, PluginHandle, suggest
from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.crossings import Crossings
from hardpoint_plugins.world.geometry import carried
from hardpoint_plugins.world.population import Population
from hardpoint_plugins.world.records import Zone
from hardpoint_plugins.world.rollback import Rollback


class Zones:
    def __init__(self, hp: PluginHandle, population: Population, rollback: Rollback, own: tuple[Zone, ...]) -> None:
        self._hp = hp
        self._population = population
        self._rollback = rollback
        self._own = own
        self._described: dict[str, Zone] = {}
        for zone in own:  # of namesakes, the first is the one that is found
            self._described.setdefault(zone.name, zone)
        self._before_round: dict[str, Zone | None] = {}
        self._last_seen: dict[str, Zone] = {}
        """Where each zone that follows a unit was when that unit went."""
        self._held: Holdings[str, Zone] = hp.holdings("zones", self._changed)
        self._crossings: Crossings | None = None
        self.changes = 0

    def all(self) -> tuple[Zone, ...]:
        return tuple(map(self._as_now, (*self._own, *self._held.values())))

    def get(self, name: str) -> Zone | None:
        zone = self._described.get(name)
        return zone and self._as_now(zone)

    def known(self, name: str) -> Zone:
        """The ground that it covers now."""
        zone = self._described.get(name)
        if zone is None:
            raise HardpointError(f"there is no zone '{name}'. {suggest(name, self._described)}")
        return self._covered(zone)

    def add(self, zone: Zone, mod: str) -> Handle:
        holder = self._held.holder(zone.name) if zone.name in self._held else "the mission"
        if zone.name in self._described and holder != mod:
            raise HardpointError(f"the zone '{zone.name}' belongs to {holder}; choose another name.")
        self._held.put(zone.name, zone)
        return Handle(partial(self._remove, zone))

    def redraw(self, zone: Zone, for_this_round: bool) -> None:
        """Change or add one of the mission's own. A name that a mod holds stays that mod's."""
        before = self._described.get(zone.name)
        if zone != before and zone.name not in self._held:
            self._own = tuple(zone if each is before else each for each in self._own) if before else (*self._own, zone)
            self._changed(zone.name, before, zone)
            if for_this_round:
                self._before_round.setdefault(zone.name, before)

    def of_the_round(self) -> list[Zone]:
        return [zone for zone in self._own if zone.name in self._before_round]

    def forget_round(self) -> None:
        """The game's zones go, and any of the mission's that they had replaced come back."""
        for name, before in self._before_round.items():
            self._own = (*(zone for zone in self._own if zone.name != name), *filter(None, [before]))
            self._changed(name, None, before)
        self._before_round.clear()

    def start_watching_if_heard(self) -> None:
        """Call this before the world changes, so that a new listener misses nothing."""
        heard = self._described and (self._hp.is_heard("zone_entered") or self._hp.is_heard("zone_left"))
        if heard and not self._crossings:
            self._crossings = Crossings(self._hp, self._population, self._described, self._covered)
        elif self._crossings and not heard:
            self.stop_watching()

    def stop_watching(self) -> None:
        if self._crossings:
            self._crossings.close()
            self._crossings = None

    def tell_of_crossings(self) -> None:
        if self._crossings:
            self._hp.defer(self._crossings.look)

    def tell_of_leaving(self, body: Body) -> None:
        """A unit has gone, and the zones that followed it stay where they are."""
        for zone in self._described.values():
            if zone.follows == body.name:
                self._rollback.keep(self._last_seen)
                self._last_seen[zone.name] = carried(zone, body.position(self._population.now), body.heading)
        if self._crossings:
            self._hp.defer(partial(self._crossings.lose, body, body.player))

    def _covered(self, zone: Zone) -> Zone:
        """A zone holds nothing until the unit that it follows has appeared."""
        placed = self._as_now(zone)
        return Zone(zone.name, zone.x, zone.z) if zone.follows and placed is zone else placed

    def _as_now(self, zone: Zone) -> Zone:
        if zone.follows is None:
            return zone
        body = self._population.bodies.get(zone.follows)
        if body is None:
            return self._last_seen.get(zone.name, zone)
        return carried(zone, body.position(self._population.now), body.heading)

    def _remove(self, zone: Zone) -> None:
        if self._held.get(zone.name) is zone:
            self._held.remove(zone.name)

    def _changed(self, name: str, old: Zone | None, new: Zone | None) -> None:
        self.changes += 1
        if new:
            self._described[name] = new
        else:
            del self._described[name]
            self._last_seen.pop(name, None)
        if self._crossings:
            self._crossings.zone_changed(name)
