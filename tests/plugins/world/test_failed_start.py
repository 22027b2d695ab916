import random

import pytest

from support import Rig, on_start, unit

UNITS = [
    unit("A", group="G", route=[{"x": 900, "z": 0, "speed": 50}], player="Ann"),
    unit("B", group="G", x=20),
    unit("C", "blue", "plane", x=500, y=300, route=[{"x": -900, "z": 0}, {"x": 900, "y": 0, "z": 0}], loop=True),
    unit("D", group="Late", late=True),
    unit("E", "blue", "helicopter", seat=True),
    unit("F", start_time=3),
    unit("H", kind="static", follows="A", offset={"x": 30, "z": 0}),
]
SETTINGS = {"world.zones": [{"name": "Z", "x": 100, "z": 0, "radius": 150}]}
CALLS = [
    "world.destroy(NAME, {'by': 'C'})",
    "world.remove(NAME)",
    "world.damage(NAME, 0.6)",
    "world.explode(PLACE, 9000)",
    "world.move(NAME, PLACE)",
    "world.route(NAME, [PLACE | {'y': 50}])",
    "world.steer(NAME, PLACE, {'x': 9, 'y': 1, 'z': 0}, 45)",
    "world.set_emission(NAME, False)",
    "world.spawn({'name': NAME, 'side': 'blue', 'kind': 'plane', 'position': PLACE, 'group': 'Other', 'player': 'Ann'})",
    "world.spawn({'name': NAME, 'side': 'red', 'kind': 'ship', 'position': PLACE, 'group': 'G', 'start_time': 4})",
    "world.activate('Late')",
    "world.activate_due(99)",
    "world.join('Bob', NAME)",
    "world.leave('Ann')",
    "world.add_zone({'name': 'Mine', 'radius': 200, 'follows': NAME})",
    "hp.use('weapons').fire('C', {'position': PLACE})",
    "hp.use('ui').smoke(PLACE, 'red')",
    "hp.use('ui').place_mark('Ann', PLACE, 'here')",
]


def all_of(host):
    world, ui = host.use("world"), host.use("ui")
    return (
        world.units(), world.groups(), world.zones(), world.players(), world.seats(), ui.smokes(), ui.marks(),
        [world.group(name) for name in ("G", "Late", "Other", *"ABCDEFHN")],
        [(world.is_dead(name), world.waypoints_reached(name)) for name in "ABCDEFHN"],
        world.units({"near": {"x": 0, "z": 0}, "radius": 600}), host.use("weapons").in_flight(),
    )  # fmt: skip


def test_a_unit_that_a_bad_save_destroys_is_alive_and_nobody_hears_of_it(rig):
    host = rig.open([unit("T")])
    rig.save("m.lua", 'hp.use("world").destroy("T")\nerror("oops")')
    assert (host.use("world").names(), rig.names()) == (("T",), ["mod_failed"])


@pytest.mark.parametrize("seed", range(60))
def test_any_failed_start_leaves_the_world_as_it_was_and_its_future_too(rig, tmp_path_factory, seed):
    dice, twin = random.Random(seed), Rig(tmp_path_factory.mktemp("twin"))
    lines = ["import contextlib, hardpoint", "world = hp.use('world')"]
    for call in dice.choices(CALLS, k=dice.randint(1, 12)):
        call = call.replace("NAME", repr(dice.choice("ABCDEFHN"))).replace(
            "PLACE", repr({"x": dice.randint(-50, 600), "z": 0})
        )
        lines.append(f"with contextlib.suppress(hardpoint.HardpointError): {call}")
    host = rig.open(UNITS, SETTINGS)
    with twin.open(UNITS, SETTINGS) as untouched:
        for each in (host, untouched):
            each.advance(seed % 5)
        rig.save("m.py", on_start("\n".join([*lines, "raise ValueError('the end')"])))
        assert "the end" in rig.failure().message
        assert all_of(host) == all_of(untouched)
        for each in (host, untouched):
            each.advance(8)
            each.use("world").destroy("A")
        assert all_of(host) == all_of(untouched)
        assert [each for each in rig.seen if each.event != "mod_failed"] == twin.seen
