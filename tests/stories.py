"""A small world and some entries, for the tests of stories."""

from support import unit

UNITS = [
    unit("Scout", "blue", route=[{"x": 1000, "z": 0, "speed": 10}], player="Ann"),
    unit("G1", group="Guards", x=900),
    unit("G2", group="Guards", x=900),
]
ZONES = {"world.zones": [{"name": "Z", "x": 500, "z": 0, "radius": 100}]}
"""The scout is in it from 40 s to 60 s."""
DEATH = {"event": "unit_destroyed", "where": {"side": "red", "reason": "destroyed"}}
KILL = {"name": "Kill", "when": DEATH, "again": True, "add_flag": {"kills": 1}}


def raider(name="Raider {n}", **more):
    return unit(name, route=[{"x": 90000, "z": 0, "speed": 1}], **more)


def play(rig, *entries, seed=0, **settings):
    return rig.open(UNITS, {**ZONES, "milestones.entries": list(entries), **settings}, seed=seed)


def times(rig, name):
    return [round(each.at) for each in rig.events("milestone_reached") if each.name == name]


def messages(rig):
    return [each.text for each in rig.events("message")]


def state(host, *flags):
    """Those flags, and where each unit is."""
    world = host.use("world")
    return [world.flag(flag) for flag in flags], {each.name: round(each.position.x) for each in world.units()}
