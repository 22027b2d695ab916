"""The rules in force, and the sides and roles that they go by, as the bridge's commands."""

from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import to_builtins

from hardpoint_plugins.bridge.protocol import Command, command
from hardpoint_plugins.bridge.settings import GameSettings
from hardpoint_plugins.world import Action, WorldAccess, rules

MOST_ABSENTEES = 1000
"""Players who have left, and whose sides the game is still told."""
USUAL_MESSAGES: dict[Action, str] = {
    "connect": "You may not join this server.",
    "seat": "You may not take that seat.",
    "chat": "You may not chat now.",
    "harm": "You may not harm that.",
    "dig": "You may not dig here.",
    "place": "You may not build here.",
}


class RuleSender:
    """Each rule is described once. One command then puts a whole set in force, so that there is never a gap."""

    def __init__(self, world: WorldAccess, settings: Callable[[], GameSettings]) -> None:
        self._world = world
        self._settings = settings
        self.start_over()

    def start_over(self) -> None:
        self._described: dict[int, rules.Rule] = {}
        self._read_at_change: object = None
        self._told: Command = {}

    def commands(self) -> Iterator[Command]:
        if "forbid" not in self._world.orders.game_accepts:
            return
        in_force = self._world.rules.in_force()
        if (change := (in_force, self._world.people.changes, self._settings())) == self._read_at_change:
            return
        new = [_worded(rule) for rule in in_force if self._described.get(rule.key) != rule]
        self._read_at_change, self._described = change, {rule.key: rule for rule in in_force}
        whole = command("rules", keys=[*self._described], **self._sides_and_roles())
        if new or whole != self._told:
            self._told = whole
            yield from (*new, whole)

    def _sides_and_roles(self) -> Command:
        people, settings = self._world.people, self._settings()
        latest = dict(islice(reversed(people.given_sides.items()), MOST_ABSENTEES))
        present = {player: side for player in people.connected if (side := people.given_sides.get(player))}
        given, moved = latest | present, {people.folded(player) for player in (*latest, *present)}
        listed = {player: side for player, side in settings.players.items() if people.folded(player) not in moved}
        return settings.for_the_game() | {"roles": people.roles, "sides": listed | given}


def _worded(rule: rules.Rule) -> Command:
    options = to_builtins(rule.options)
    options["unless"] = {key: value for key, value in options["unless"].items() if value}
    options["message"] = rule.options.message or USUAL_MESSAGES[rule.action]
    if zone := rule.zone:
        corners = [(each.x, each.z) for each in zone.corners]
        options["zone"] = (
            {"corners": corners} if len(corners) >= 3 else {"x": zone.x, "z": zone.z, "radius": zone.radius}
        )
    return command("rule", key=rule.key, mod=rule.mod, action=rule.action, **options)
