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
        self._refused: set[tuple[str, str]] = set()
        """Those among them that may not be shown. Their mod hears that once, and not at each report."""

    def show(self, mod: str, key: str, report: ShowOptions) -> None:
        name, position, velocity = _name(mod, key), report.position, report.velocity
        if (mod, key) not in self._ends:
            if sum(owner == mod for owner, _ in self._ends) >= MOST_IN_FLIGHT:
                raise HardpointError(f"a mod may show {MOST_IN_FLIGHT} weapons; hide those that have come down.")
            self._hp.if_start_fails(partial(self._ends.pop, (mod, key), None))
            self._refused.discard((mod, key))
            if self._permits("explode", mod):  # since players see it fly
                self._tell(facts.Fired(name, report.weapon, report.by, position, velocity, report.target))
            else:
                self._refused.add((mod, key))
        elif (mod, key) not in self._refused:
            self._tell(facts.WeaponMoved(name, position, velocity))
        self._ends[mod, key] = self._hp.now() + KEPT_SECONDS

    def hide(self, mod: str, key: str) -> None:
        if (ends := self._ends.pop((mod, key), None)) is None:
            return
        if (mod, key) in self._refused:
            self._refused.remove((mod, key))
        else:
            self._hp.if_start_fails(partial(self._ends.__setitem__, (mod, key), ends))
            self._tell(facts.WeaponGone(_name(mod, key)))

    def hide_stale(self) -> None:
        if self._ends and min(self._ends.values()) <= (now := self._hp.now()):
            for mod, key in [each for each, ends in self._ends.items() if ends <= now]:
                self.hide(mod, key)

    def clear(self) -> None:
        for mod, key in list(self._ends):
            self.hide(mod, key)


def _name(mod: str, key: str) -> str:
    return f"{mod}/{key}"
