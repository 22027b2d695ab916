"""What each call that needs permission lets a mod do, for the admin who is asked."""

from pathlib import Path
from typing import Any

from hardpoint import read_toml
from hardpoint_plugins.world.permissions import WORLD_CALLS


def call_in_words(call: str) -> str:
    service, dot, name = call.partition(".")
    if call == "all":
        return "do everything that a mod can to the game, such as kicking players and acting in their names"
    if not dot:
        return WORLD_CALLS.get(call, "make a call that this Hardpoint does not know")
    if name == "*":
        return f"make every call that {service} offers"
    declared = (read_toml(file, dict[str, Any]) for file in Path(__file__).parents[1].rglob("*.api.toml"))
    calls: dict[str, Any] = next((each["calls"] for each in declared if each["service"] == service), {})
    words: str = calls.get(name, {}).get("help", f"Make the call {name}, which {service} offers in the game")
    return words[0].lower() + words[1:].partition(". ")[0].removesuffix(".")
