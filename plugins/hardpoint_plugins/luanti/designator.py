"""Puts the spot of a player's hand designator in the registry, under the player's name."""

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.designations import Designations
from hardpoint_plugins.world import Point, facts


class HandDesignators:
    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._designations: Designations = hp.use("designations")
        self._told_busy: set[str] = set()

    def lase(self, fact: facts.Lased) -> None:
        """The game has seen the spot, so it stands even where the host's rougher ground would hide the unit."""
        designations, player, at = self._designations, fact.player, fact.position
        if self._hp.use("world").player(player) is None:
            return
        try:
            if fact.unit and designations.can_lase(player, fact.unit):
                designations.lase(player, fact.code, fact.unit)
            else:
                designations.publish(player, fact.code, Point(x=at.x, y=at.y, z=at.z))
        except HardpointError as error:
            if player not in self._told_busy:
                self._told_busy.add(player)
                self._hp.warn(f"{player}'s hand designator does nothing: {error}")

    def switch_off(self, player: str) -> None:
        if (entry := self._designations.get(player)) and (entry.owner, entry.peer) == (self._hp.id, self._hp.peer):
            self._designations.remove(player)
