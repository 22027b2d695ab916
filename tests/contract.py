"""The contract of a live game: the same mods and milestones give the events that the simulation gives, in its order."""

import time
import tomllib
from typing import NamedTuple

import msgspec

from hardpoint import Host
from support import ROOT

MODS = ROOT / "tests/contract_mods"
EVENTS = {
    "unit_spawned", "unit_hit", "unit_destroyed", "group_destroyed", "zone_entered", "zone_left", "flag_changed",
    "order_failed", "milestone_reached", "message", "effect", "log", "mod_failed",
}  # fmt: skip
TIMES_AND_PLACES = {"at", "position"}
HASTE = 25


class Story(NamedTuple):
    mod: str
    last_milestone: str
    units: tuple = ()
    settings: tuple = ()


def bridge():
    """`examples/bridge`, hurried so that it can be played in real time."""

    def hurried(value, key=None):
        if isinstance(value, dict):
            return {key: hurried(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(hurried, value))
        return value * HASTE if key == "speed" else value / HASTE if key == "seconds" else value

    mission = hurried(tomllib.loads((ROOT / "examples/bridge/mission.toml").read_text(encoding="utf-8")))
    # The helicopter is to be shot down before it arrives, and the relief to arrive well after it has appeared.
    mission["world"]["units"][-1]["route"][0]["speed"] /= 1.5
    mission["milestones"]["entries"][3]["spawn"][0]["route"][0]["speed"] /= 5
    settings = {"world.zones": mission["world"]["zones"], "milestones.entries": mission["milestones"]["entries"]}
    return Story("gunner.py", "Bridge held", tuple(mission["world"]["units"]), tuple(settings.items()))


STORIES = {"orders": Story("orders.lua", "Over"), "bridge": bridge()}


def play(folder, story, game=None):
    """`game` has a live game's settings. The story's units are put into it first, as its mission would have them."""
    seen, live = [], game is not None
    settings = dict(story.settings) | ({**game, "world.allow": {"*": "all"}} if live else {"world.units": story.units})
    with Host.open(folder, mods=[MODS / story.mod], settings=settings, watch=False, listeners=[seen.append]) as host:
        world, milestones = host.use("world"), host.use("milestones")

        def run_until(condition):
            deadline = time.monotonic() + 30
            while not condition():
                assert time.monotonic() < deadline, [(each.event, each.data) for each in seen[-20:]]
                host.run(0.05, speed=1 if live else None)

        if live:
            run_until(milestones.time)
            for unit in story.units:
                world.spawn(unit)
            run_until(lambda: all(world.unit(u["name"]) or world.is_waiting(u["name"]) for u in story.units))
        assert host.failures == 0, host.mods()
        seen.clear()
        host.emit("contract.begin")
        run_until(lambda: any(each.name == story.last_milestone and each.reached for each in milestones.all()))
        host.run(0.5, speed=1 if live else None)
        return [(each.event, _comparable(each.data)) for each in seen if each.event in EVENTS]


def _comparable(event):
    return {key: value for key, value in msgspec.structs.asdict(event).items() if key not in TIMES_AND_PLACES}
