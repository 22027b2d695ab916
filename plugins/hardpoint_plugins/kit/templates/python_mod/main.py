"""Greets each player. Save this file while a mission runs, and it reloads with its state kept."""

from hardpoint import Mod, hookimpl
from hardpoint_plugins.world import PlayerJoined


@hookimpl
def on_start(hp: Mod) -> None:
    hp.state.setdefault("greeted", 0)
    hp.log(f"Ready. Players greeted so far: {hp.state['greeted']}")


@hookimpl
def on_player_joined(hp: Mod, event: PlayerJoined) -> None:
    hp.state["greeted"] += 1
    hp.use("ui").message(f"{hp.settings['greeting']}, {event.player}!", {"player": event.player})
