"""What each call that needs permission lets a mod do, for the admin who is asked."""

from pathlib import Path
from typing import Any

from hardpoint import read_toml

_WORLD = {
    "spawn": "add units to the game",
    "activate": "bring in the mission's late groups",
    "move": "put any unit or player somewhere else",
    "route": "send units along routes",
    "steer": "steer units",
    "remove": "take units out of the game",
    "destroy": "kill any unit or player",
    "damage": "hurt any unit or player",
    "heal": "heal units and players",
    "set_emission": "switch radars on and off",
    "explode": "set off explosions, and fire weapons",
    "set_flag": "set the game's own flags, which its triggers act on",
    "leave": "take players out of their units",
    "kick": "throw players off the server",
    "set_side": "choose each player's side",
    "forbid": "make rules that stop players from connecting, taking a seat, chatting, harming, digging or building",
    "click": "press menu entries in a player's name",
    "place_mark": "place marks in a player's name",
    "say": "chat and give commands in a player's name, an admin's too",
    "join": "put players in units",
    "reach": "make the mission's milestones happen",
    "all": "do everything that a mod can to the game, such as kicking players and acting in their names",
}


def call_in_words(call: str) -> str:
    service, dot, name = call.partition(".")
    if not dot:
        return _WORLD.get(call, "make a call that this Hardpoint does not know")
    if name == "*":
        return f"make every call that {service} offers"
    declared = (read_toml(file, dict[str, Any]) for file in Path(__file__).parents[1].rglob("*.api.toml"))
    calls: dict[str, Any] = next((each["calls"] for each in declared if each["service"] == service), {})
    words: str = calls.get(name, {}).get("help", f"Make the call {name}, which {service} offers in the game")
    return words[0].lower() + words[1:].partition(". ")[0].removesuffix(".")
