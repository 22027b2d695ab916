"""Keeps order on a DCS server. A ban goes by the player's UCID, so a new name does not lift it."""

import math
from functools import partial

from hardpoint import Handle, Mod, hookimpl
from hardpoint_plugins.world import PlayerConnected, PlayerDisconnected, PlayerJoined, UnitDestroyed

ban_rules: dict[str, Handle] = {}


@hookimpl
def on_start(hp: Mod) -> None:
    for name in ("ban_minutes", "mission_minutes", "warning_minutes"):
        if hp.settings[name] < 0:
            raise ValueError(f"marshal.{name} must be 0 or more")
    hp.state.setdefault("bans", {})  # by id: the player's name, and the seconds that are left
    hp.state.setdefault("to_welcome", set())
    for group, role in hp.settings["slots"].items():
        message = f"That slot is for the role {role}."
        hp.use("world").forbid("seat", {"groups": [group], "unless": {"role": role}, "message": message})
    for id in hp.state["bans"]:
        bar(hp, id)
    hp.use("ui").command("pardon", partial(pardon, hp), {"role": "admin", "help": "lift a player's ban"})
    hp.every(1, partial(count_down_bans, hp))
    hp.every(1, partial(watch_the_clock, hp))


@hookimpl
def on_player_connected(hp: Mod, event: PlayerConnected) -> None:
    hp.state["to_welcome"].add(event.player)  # not yet, since they are still loading the mission


@hookimpl
def on_player_disconnected(hp: Mod, event: PlayerDisconnected) -> None:
    hp.state["to_welcome"].discard(event.player)


@hookimpl
def on_player_joined(hp: Mod, event: PlayerJoined) -> None:
    if event.player in hp.state["to_welcome"] and event.cause != "found" and hp.settings["welcome"]:
        text = hp.settings["welcome"].replace("{player}", event.player)
        hp.use("ui").message(text, {"player": event.player, "duration": 20})
    hp.state["to_welcome"].discard(event.player)


@hookimpl
def on_unit_destroyed(hp: Mod, event: UnitDestroyed) -> None:
    world, killer = hp.use("world"), event.by_player
    is_own_death = event.by == event.unit or killer == event.player
    if event.reason != "destroyed" or not killer or event.by_side != event.side or is_own_death:
        return
    if (id := world.player_id(killer)) not in hp.state["bans"]:  # one bomb can kill several
        hp.state["bans"][id] = {"name": killer, "seconds": hp.settings["ban_minutes"] * 60}
        bar(hp, id)
        hp.use("ui").message(f"{killer} is banned for killing {event.player or event.unit}, on their own side.")
        if killer in world.connected():
            world.kick(killer, ban_notice(hp))


def ban_notice(hp: Mod) -> str:
    return f"You killed your own side. The ban lasts {hp.settings['ban_minutes']:g} minutes."


def bar(hp: Mod, id: str) -> None:
    ban_rules[id] = hp.use("world").forbid("connect", {"players": [id], "message": ban_notice(hp)})


def lift(hp: Mod, id: str) -> None:
    del hp.state["bans"][id]
    ban_rules.pop(id).cancel()


def count_down_bans(hp: Mod) -> None:
    for id, ban in list(hp.state["bans"].items()):
        ban["seconds"] -= 1
        if ban["seconds"] <= 0:
            lift(hp, id)


def pardon(hp: Mod, admin: str, name: str) -> None:
    ids = [id for id, ban in hp.state["bans"].items() if ban["name"].casefold() == name.casefold()]
    for id in ids:
        lift(hp, id)
    hp.use("ui").message(f"{name} may come back." if ids else f"Nobody called '{name}' is banned.", {"player": admin})


def watch_the_clock(hp: Mod) -> None:
    """It goes by the mission's time, which stands still in a pause and starts again with each mission."""
    minutes, length = hp.use("milestones").time() / 60, hp.settings["mission_minutes"]
    warning = min(hp.settings["warning_minutes"], length / 2)
    if not length or minutes < length - warning:
        hp.state.pop("change_at", None)
    elif "change_at" not in hp.state:
        hp.state["change_at"] = minutes + warning
        hp.use("ui").message(f"The next mission begins in {warning:g} minutes.", {"duration": 30})
    elif minutes >= hp.state["change_at"]:
        hp.state["change_at"] = math.inf
        load_next_mission(hp)


def load_next_mission(hp: Mod) -> None:
    dcs = hp.use("dcs")

    def load_after(current: str | None, names: list[str] | None, error: str | None) -> None:
        if names:
            dcs.load_mission(names[(names.index(current) + 1) % len(names) if current in names else 0])
        else:
            hp.warn(f"There is no next mission: {error or 'the list is empty'}.")

    dcs.mission(lambda current, _error: dcs.missions(partial(load_after, current)))
