import random

import pytest

from support import point, unit

CIRCLE = {"name": "Circle", "x": 1000, "z": 0, "radius": 100}
ELL = {
    "name": "Ell",
    "corners": [{"x": x, "z": z} for x, z in [(0, 0), (900, 0), (900, 300), (300, 300), (300, 900), (0, 900)]],
}


def crossings(rig):
    return [
        (round(each.t, 2), each.event, each.data.zone, each.data.unit)
        for each in rig.seen
        if each.event.startswith("zone_")
    ]


def test_a_unit_enters_and_leaves_on_time(rig):
    truck = unit("Truck", route=[{"x": 2000, "z": 0, "speed": 100}], player="Ann")
    rig.open([truck, unit("There", x=1000)], {"world.zones": [CIRCLE]}).advance(30)
    assert crossings(rig) == [(9, "zone_entered", "Circle", "Truck"), (11.05, "zone_left", "Circle", "Truck")]
    assert (rig.events("zone_left")[0].side, rig.events("zone_left")[0].player) == ("red", "Ann")


def test_a_polygon_holds_only_what_is_within_its_edges(rig):
    world = rig.open(
        [unit("Notch", x=600, z=600), unit("Arm", kind="plane", x=600, y=9000, z=100)], {"world.zones": [ELL]}
    ).use("world")
    assert [each.name for each in world.units({"zone": "Ell"})] == ["Arm"]
    assert (world.in_zone("Notch", "Ell"), world.in_zone("Arm", "Ell")) == (False, True)


def test_appearing_moving_and_dying_cross_at_once(rig):
    world = rig.open([], {"world.zones": [CIRCLE]}).use("world")
    world.spawn(unit("T", x=1000))
    world.move("T", point(0, 0, 0))
    world.move("T", point(1000, 0, 0))
    world.destroy("T")
    assert [each[1] for each in crossings(rig)] == ["zone_entered", "zone_left"] * 2
    assert not world.in_zone("T", "Circle")


def test_a_zone_follows_its_unit_and_stays_where_that_dies(rig, lua):
    lua('hp.use("world").add_zone({ name = "Near", radius = 100, follows = "Ship" })')
    host = rig.open([unit("Ship", kind="ship", route=[{"x": 0, "z": 5000, "speed": 100}]), unit("Buoy", z=1050)])
    host.advance(10)
    host.use("world").destroy("Ship")
    host.advance(10)
    assert crossings(rig) == [(9.5, "zone_entered", "Near", "Buoy"), (10, "zone_left", "Near", "Ship")]
    assert host.use("world").zone("Near").z == pytest.approx(1000)


def test_a_mods_zone_lasts_through_its_reload_with_no_event_and_goes_with_it(rig):
    file = rig.mod("m.lua", 'hp.use("world").add_zone({ name = "Z", x = 0, z = 0, radius = 10 })')
    host = rig.open([unit("T")])
    host.reload("m")
    host.advance(1)
    assert (crossings(rig), host.use("world").in_zone("T", "Z")) == ([], True)
    file.unlink()
    host.reload()
    assert host.use("world").zones() == ()


@pytest.mark.parametrize("seed", range(4))
def test_the_events_are_those_of_testing_every_unit_on_every_tick(rig, seed):
    dice = random.Random(seed)

    def somewhere():
        return {"x": dice.uniform(-500, 1500), "z": dice.uniform(-500, 1500)}

    def route():
        return [somewhere() | {"speed": dice.choice([5, 80, 900])} for _ in range(3)]

    zones = [ELL, {"name": "Escort", "radius": 400, "follows": "U0"}]
    zones += [{"name": f"Z{n}", **somewhere(), "radius": dice.uniform(20, 600)} for n in range(5)]
    host = rig.open([unit(f"U{n}", **somewhere(), route=route(), loop=True) for n in range(12)], {"world.zones": zones})
    world = host.use("world")

    def inside():
        return {(zone["name"], each.name) for zone in zones for each in world.units({"zone": zone["name"]})}

    told, count = inside(), 0
    for _ in range(400):
        name = f"U{dice.randrange(12)}"
        if dice.random() < 0.1:
            dice.choice([lambda n: world.move(n, somewhere()), lambda n: world.route(n, route()), world.destroy])(name)
            world.spawn(unit(name, **somewhere(), route=route()))
        host.step(0.05)
        for _, event, *pair in crossings(rig):
            assert (tuple(pair) in told) == (event == "zone_left")
            told ^= {tuple(pair)}
            count += 1
        rig.seen.clear()
        assert told == inside()
    assert count > 50


def test_a_zone_holds_nothing_until_the_unit_that_it_follows_appears(rig):
    world = rig.open([unit("Ship", x=100, late=True), unit("T")]).use("world")
    world.add_zone({"name": "Z", "follows": "Ship", "radius": 500})
    rig.host.advance(1)
    assert (world.in_zone("T", "Z"), world.units({"zone": "Z"}), rig.events("zone_entered")) == (False, (), [])
    world.activate("Ship")
    assert {each.unit for each in rig.events("zone_entered")} == {"Ship", "T"}


def test_a_failed_start_leaves_a_dead_units_zone_where_it_was(rig):
    world = rig.open([unit("C")]).use("world")
    world.add_zone({"name": "Z", "follows": "C", "radius": 500})
    world.destroy("C")
    rig.save(
        "m.lua",
        """local w = hp.use("world")
        w.spawn({ name = "C", side = "red", kind = "ship", position = { x = 9000, z = 0 } }); w.remove("C"); error("no")""",
    )
    assert world.zone("Z").x == 0
