import pytest

from support import point, unit

JET = unit("Jet", "blue", "plane", y=3000, player="Ann")
TANK = unit("Tank", x=4000, route=[{"x": 4000, "z": 9000, "speed": 20}])


@pytest.mark.parametrize("aim", ['target = "Tank"', "code = 1688", 'code = "1688"'])
def test_a_weapon_follows_a_moving_unit_through_its_mods_reload(rig, lua, aim):
    lua(f'hp.state.id = hp.state.id or hp.use("weapons").fire("Jet", {{ {aim}, weapon = "Maverick" }})')
    host = rig.open([JET, TANK])
    host.use("designations").lase("Observer", 1688, "Tank")
    host.advance(5)
    host.reload("m")
    (flying,) = host.use("weapons").in_flight()
    assert (flying.id, flying.weapon, flying.by) == (host.state("m")["id"], "Maverick", "Jet")
    host.advance(15)
    told = rig.events("weapon_fired") + rig.events("unit_hit") + rig.events("unit_destroyed")
    assert [(each.by, each.by_player, each.weapon) for each in told] == [("Jet", "Ann", "Maverick")] * 3
    assert host.use("weapons").in_flight() == ()


def test_a_weapon_keeps_its_side_and_target_though_its_shooter_dies_at_the_launch(rig, lua):
    lua('hp.use("weapons").fire("Jet", { target = "Tank" }); hp.use("world").destroy("Jet")')
    host = rig.open([JET, TANK])
    host.advance(1)
    assert [(each.side, each.target) for each in host.use("weapons").in_flight()] == [("blue", "Tank")]


def test_one_that_loses_its_spot_flies_on_straight_into_the_ground(rig):
    host = rig.open([JET, TANK, unit("Bystander", x=4000, z=20)])
    host.use("designations").lase("Observer", 1688, "Tank")
    host.use("weapons").fire("Jet", {"code": 1688})
    host.advance(1)
    host.use("designations").remove("Observer")
    before = host.use("weapons").in_flight()[0].velocity
    host.advance(10)
    assert host.use("weapons").in_flight()[0].velocity == before
    host.advance(10)
    assert (rig.events("weapon_fired")[0].target, [each.unit for each in rig.events("unit_destroyed")]) == (
        "Tank",
        ["Bystander"],
    )


def test_speed_and_power_decide_when_it_lands_and_what_it_does(rig):
    host = rig.open([unit("Tank", x=4.5)])
    host.use("weapons").fire(point(0, 1000, 0), {"position": {"x": 0, "z": 0}, "speed": 100, "power": 1})
    host.advance(9.9)
    assert host.use("world").unit("Tank").life == 1
    host.advance(0.2)
    assert (host.use("world").unit("Tank").life, rig.events("unit_hit")[0].by) == (0.5, None)


def test_one_that_never_finds_a_spot_is_gone_in_the_end(rig):
    host = rig.open([JET], {"host.tick_rate": 1})
    host.use("weapons").fire("Jet", {"code": 1688})
    host.advance(601)
    assert (host.use("weapons").in_flight(), rig.events("unit_hit")) == ((), [])


def test_the_dead_neither_fire_nor_are_fired_at(rig):
    host = rig.open([JET, TANK])
    host.use("world").destroy("Tank")
    assert [host.use("weapons").fire(a, {"target": b}) for a, b in [("Jet", "Tank"), ("Tank", "Jet")]] == [None, None]


def test_each_mod_has_its_own_limit(rig):
    for name in "ab":
        rig.mod(
            f"{name}.lua",
            'hp.after(0, function() for _ = 1, 101 do hp.use("weapons").fire("Jet", { code = 1688 }) end end)',
        )
    host = rig.open([JET])
    host.advance(1)
    assert len(host.use("weapons").in_flight()) == 200
    assert ["may have 100 weapons in flight" in each.message for each in rig.failures()] == [True, True]


def test_a_weapon_that_a_mod_flies_is_in_flight_until_it_is_hidden_or_unheard_of(rig):
    host = rig.open([JET, TANK])
    weapons = host.use("weapons")
    for key, x in [("a", 0), ("b", 5), ("a", 9)]:
        at = {"x": x, "y": 900, "z": 0}
        weapons.show(key, {"position": at, "velocity": {"x": 0, "y": 0, "z": 0}, "by": "Jet", "target": "Tank"})
    weapons.hide("b")
    host.advance(1)
    assert [(each.position.x, each.side, each.target) for each in weapons.in_flight()] == [(9, "blue", "Tank")]
    host.advance(2)
    assert (weapons.in_flight(), len(rig.events("weapon_fired")), rig.events("unit_hit")) == ((), 2, [])


SHOW = 'hp.use("weapons").show("k", { position = { x = 0, y = 9, z = 0 }, velocity = { x = 0, y = 0, z = 0 } })'


def test_a_weapon_that_a_failed_start_hid_still_goes_in_time(rig):
    rig.mod("m.lua", SHOW)
    host = rig.open()
    rig.mod("m.lua", 'hp.use("weapons").hide("k") error("typo")')
    host.reload("m")
    assert len(host.use("weapons").in_flight()) == 1
    host.advance(3)
    assert host.use("weapons").in_flight() == ()
