"""What is said to players, done to them, or done in their name. Controllers' symbols go the same way."""

from typing import Any

from hardpoint import PluginHandle
from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.world import OrderFailed, PlayerDisconnected, Side, WorldAccess


class PlayerActions:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self._hp = hp
        self._access = access
        self._people = access.people
        self._kicks: dict[str, dict[str, Any]] = {}
        """By player, what has come of the latest. A game answers later."""
        hp.on("player_disconnected", self._hear_of_leaving)
        hp.on("order_failed", self._hear_of_failure)

    def status(self) -> dict[str, Any]:
        world, people = self._hp.use("world"), self._people
        units = {unit.player: unit for unit in map(world.player, world.players()) if unit}
        connected = [
            {
                "player": player,
                "side": person.side,
                "unit": units[player].name if player in units else person.aboard,
                "roles": [
                    role for role in dict.fromkeys((*people.roles, *person.roles)) if people.has_role(player, role)
                ],
            }
            for player, person in people.connected.items()
        ]
        seated = [{"player": player, "unit": unit.name, "side": unit.side} for player, unit in units.items()]
        return {"connected": connected, "players": seated}

    def message(self, player: str, text: str) -> None:
        self._hp.use("ui").message(text, {"player": self._within_reach(player)})

    def kick(self, player: str, reason: str) -> dict[str, Any]:
        player = self._within_reach(player)
        if self._people.connected[player].from_game and not self._access.orders.game_can("kick"):
            raise Refusal(409, f"this game cannot kick a player, so {player} stays.")
        self._kicks[player] = {"gone": False}
        self._hp.use("world").kick(player, reason)
        return {"player": player}

    def kick_outcome(self, player: str) -> dict[str, Any]:
        return self._kicks.get(player, {"gone": False})

    def menu(self, player: str) -> dict[str, Any]:
        return {"items": self._hp.use("ui").menus(player)}

    def click(self, player: str, path: list[str]) -> None:
        self._hp.use("ui").click(player, path)

    def symbol(self, request: dict[str, Any]) -> None:
        if reason := self._hp.use("picture").change_symbol(request):
            raise Refusal(403, reason)

    def chat(self, side: Side, sender: str, text: str) -> None:
        self._hp.use("picture").chat(side, sender, text)

    def say(self, player: str, text: str) -> None:
        self._hp.use("picture").say(player, text)

    def _within_reach(self, player: str) -> str:
        """An order for a game that is away would wait, and be done when nobody expects it."""
        player, connected = self._people.spelt(player), self._people.connected
        if player not in connected:
            raise Refusal(404, f"{player} is not connected.")
        if connected[player].from_game and not self._access.orders.is_live:
            raise Refusal(409, f"{player} is in a recording or a Tacview feed, which nothing can be sent to.")
        if (source := self._access.source_status()) and not source.up:
            raise Refusal(409, f"the game is {source.state}, so nothing was sent.")
        return player

    def _hear_of_leaving(self, event: PlayerDisconnected) -> None:
        if event.player in self._kicks:
            self._kicks[event.player] = {"gone": True}

    def _hear_of_failure(self, event: OrderFailed) -> None:
        """It names no player, so it counts for each kick that is unanswered."""
        if (event.mod, event.call) == (self._hp.id, "kick"):
            for outcome in self._kicks.values():
                if not outcome["gone"]:
                    outcome["error"] = f"the game refused the kick: {event.reason}"
