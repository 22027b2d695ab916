"""Weapons that a mod flies by itself, and only reports."""

from functools import partial

from hardpoint import HardpointError, PluginHandle, Record
from hardpoint_plugins.weapons.flights import MOST_IN_FLIGHT
from hardpoint_plugins.world import Name, Position, WorldAccess, facts

KEPT_SECONDS = 2
"""After its last report. So one lasts through its mod's reload, and goes if the mod stops."""


class ShowOptions(Record, frozen=True):
    position: Position
    velocity: Position
    weapon: Name = "missile"
    """What events and maps call it. Only the first report's counts, as with `by` and `target`."""
    by: Name | None = None
    """The unit that fired it, whose side then sees it."""
    target: Name | None = None
    """The unit that it flies at. Give it, or the weapon's path may lead its side to one that is undetected."""


class ShownWeapons:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self._hp = hp
        self._tell, self._permits = access.tell, access.orders.permits
        self._ends: dict[tuple[str, str], float] = {}
        """By mod and key."""

    def show(self, mod: str, key: str, report: ShowOptions) -> None:
        name, position, velocity = _name(mod, key), report.position, report.velocity
        if (mod, key) in self._ends:
            self._tell(facts.WeaponMoved(name, position, velocity))
        elif not self._permits("explode", mod):  # or players would see it fly
            return
        elif sum(owner == mod for owner, _ in self._ends) >= MOST_IN_FLIGHT:
            raise HardpointError(f"a mod may show {MOST_IN_FLIGHT} weapons; hide those that have come down.")
        else:
            self._hp.if_start_fails(partial(self._ends.pop, (mod, key), None))
            self._tell(facts.Fired(name, report.weapon, report.by, position, velocity, report.target))
        self._ends[mod, key] = self._hp.now() + KEPT_SECONDS

    def hide(self, mod: str, key: str) -> None:
        if self._ends.pop((mod, key), None) is not None:
            self._tell(facts.WeaponGone(_name(mod, key)))

    def hide_stale(self) -> None:
        for mod, key in [each for each, ends in self._ends.items() if ends <= self._hp.now()]:
            self.hide(mod, key)

    def clear(self) -> None:
        for mod, key in list(self._ends):
            self.hide(mod, key)


def _name(mod: str, key: str) -> str:
    return f"{mod}/{key}"
