"""What the hook tells of combat, flight, players, zones and late groups."""

import pytest

from hardpoint import hookimpl


def link(rig, server, *units):
    for name in units:
        server.spawn(name)
    world = rig.open(settings=server.settings).use("world")
    rig.until(lambda: world.player("Pilot") and all(map(world.unit, units)))
    return world


def settle(rig, server):
    """Until the host has heard all that has happened so far."""
    server.spawn(name := f"Marker {server.run('return sweeps')}")
    rig.until(lambda: rig.host.use("world").unit(name))


def deaths(rig):
    return [(e.unit, e.reason, e.by, e.by_player, e.weapon) for e in rig.events("unit_destroyed")]


@pytest.mark.parametrize(
    "reports",
    ["HIT 77 UNIT_LOST DEAD KILL", "HIT UNIT_LOST 30 CRASH KILL", "KILL DEAD HIT", "DEAD UNIT_LOST 0.1 KILL HIT", "DEAD HIT 103 KILL"],
)  # fmt: skip
def test_a_death_is_one_hit_and_one_event_with_its_blame(rig, server, reports):
    link(rig, server, "Tank")
    server.call("slay", "Tank", "Hawk", "AGM_114K", reports)
    rig.until(lambda: deaths(rig))
    server.call("advance", 110)
    settle(rig, server)
    assert deaths(rig) == [("Tank", "destroyed", "Hawk", "Pilot", "AGM_114K")]
    assert [(e.life, e.by, e.by_player, e.weapon) for e in rig.events("unit_hit")] == [(0, "Hawk", "Pilot", "AGM_114K")]
    assert rig.warnings() == []


def test_a_dead_killer_is_still_blamed_and_scenery_is_left_out(rig, server):
    world = link(rig, server, "Tank")
    server.run('slay_scenery("Hawk") slay("Hawk", "Tank", "KORD")')
    rig.until(lambda: not world.unit("Hawk"))
    settle(rig, server)
    server.call("slay", "Tank", "Hawk", "AGM_114K")
    rig.until(lambda: not world.unit("Tank"))
    assert deaths(rig) == [
        ("Hawk", "destroyed", "Tank", None, "KORD"),
        ("Tank", "destroyed", "Hawk", "Pilot", "AGM_114K"),
    ]
    assert [event.unit for event in rig.events("unit_hit")] == ["Hawk", "Tank"]


def test_a_late_report_spares_the_unit_that_has_the_dead_ones_id(rig, server):
    world = link(rig, server, "Tank")
    server.call("kill", "Tank")
    rig.until(lambda: deaths(rig))
    server.run('unit("Tank").dead = false fire("BIRTH", { initiator = api.Unit.getByName("Tank") })')
    rig.until(lambda: world.unit("Tank"))
    server.run('fire("DEAD", { initiator = { id_ = unit("Tank").id_ } }) advance(1)')
    settle(rig, server)
    assert len(deaths(rig)) == 1


def test_life_follows_hits_and_damage_that_is_no_event(rig, server):
    server.spawn("Worn", life=0.75)
    server.spawn("Crate", static=True)
    world = link(rig, server, "Tank")
    rig.until(lambda: world.unit("Crate"))
    assert (world.unit("Worn").life, rig.events("unit_hit")) == (0.75, [])
    server.call("hit", "Tank", 0.5, "Hawk", "M2")
    server.run('unit("Worn").life = 0.25 unit("Crate").dead = true advance(6)')
    rig.until(lambda: world.unit("Worn").life == 0.25 and not world.unit("Crate"))
    assert [(e.unit, e.life, e.by) for e in rig.events("unit_hit")] == [("Tank", 0.5, "Hawk"), ("Worn", 0.25, None)]
    server.call("kill", "Tank")
    rig.until(lambda: not world.unit("Tank"))
    assert deaths(rig)[1] == ("Tank", "destroyed", "Hawk", "Pilot", "M2")


def test_a_flood_of_hits_does_not_crowd_out_a_death(rig, server):
    world = link(rig, server, "Tank", "Truck")
    server.run('for _ = 1, 20000 do hit("Tank", 0.5, "Hawk", "M2") end slay("Truck", "Hawk", "Hydra")')
    rig.until(lambda: deaths(rig))
    assert deaths(rig) == [("Truck", "destroyed", "Hawk", "Pilot", "Hydra")]
    assert (world.unit("Tank").life, rig.warnings()) == (0.5, [])


def test_a_shot_is_followed_until_it_is_gone(rig, server):
    link(rig, server, "Tank")
    weapons = rig.host.use("weapons")
    server.call("shoot", "Hawk", "AGM_114K", "Tank", 100)
    rig.until(weapons.in_flight)
    server.call("advance", 50)
    rig.until(lambda: weapons.in_flight()[0].position.x > 15_000)
    server.call("advance", 50)
    rig.until(lambda: not weapons.in_flight())
    assert [(e.weapon, e.by, e.by_player, e.target) for e in rig.events("weapon_fired")] == [
        ("AGM_114K", "Hawk", "Pilot", "Tank")
    ]


def test_landings_and_take_offs_have_their_place_and_a_missed_one_is_made_up(rig, server):
    world = link(rig, server)
    server.run('fly("Hawk", "LAND", "Stennis") fly("Hawk", "TAKEOFF") fly("Hawk", "TAKEOFF")')
    rig.until(lambda: rig.events("unit_took_off"))
    assert [(e.player, e.place) for e in rig.events("unit_landed") + rig.events("unit_took_off")] == [
        ("Pilot", "Stennis"),
        ("Pilot", None),
    ]
    server.run('unit("Hawk").landed = true')
    rig.until(lambda: server.call("advance", 10) or not world.unit("Hawk").in_air)


def test_players_have_their_lasting_ids(rig, server):
    server.call("connect", "Pilot", 2, "a1")
    world = link(rig, server)
    server.call("connect", "Newcomer", 0, "b2")
    rig.until(lambda: world.player_id("Newcomer") == "b2")
    assert world.player_id("Pilot") == "a1"


def test_zones_and_late_groups_come_before_the_first_sweep_ends(rig, server):
    server.run("""api.env.mission.triggers = { zones = {
        { name = "Round", x = 10, y = 20, radius = 300 },
        { name = "Quad", x = 0, y = 0, type = 2, verticies = { { x = 0, y = 0 }, { x = 9, y = 0 }, { x = 9, y = 9 }, { x = 0, y = 9 } } },
        { name = "Tied", x = 5, y = 0, radius = 50, linkUnit = 7 } } }
        api.env.mission.coalition = { blue = { country = { { helicopter = { group = { { units = {
        { unitId = 7, name = "Hawk", x = 0, y = 0 } } } } } } } } }""")  # fmt: skip
    server.spawn("Reserve-1", group="Reserve", late=True, side=2, category=0)
    world = link(rig, server)
    assert (world.zone("Round").z, len(world.zone("Quad").corners), world.zone("Tied").follows) == (20, 4, "Hawk")
    assert (world.group("Reserve").units, world.group("Reserve").active) == (("Reserve-1",), False)
    server.run('unit("Reserve-1").late = false')
    rig.until(lambda: world.group("Reserve").active)
    assert (deaths(rig), rig.warnings()) == ([], [])


def test_pads_that_the_game_files_as_ships_are_found_and_a_carrier_only_once(rig, server):
    for type in ("Stennis", "FARP_SINGLE_01", "Oil rig"):
        server.spawn(f"A {type}", airbase=2, type=type)
    world = link(rig, server)
    rig.until(lambda: world.unit("A Oil rig"))
    assert {unit.name: (unit.type, unit.attributes) for unit in world.units() if unit.kind == "static"} == {
        "A FARP_SINGLE_01": ("FARP", ("Helipad",)),
        "A Oil rig": ("Oil rig", ("Helipad",)),
    }


def test_the_servers_lines_private_lines_and_link_tokens_are_no_chat(rig, server):
    link(rig, server)
    server.run("""chat("Server", 0, "restart soon") chat("Pilot", 2, "psst", 3) chat("Pilot", 2, "-linkme 1234")
        chat("Pilot", 2, "team", -2)""")
    rig.until(lambda: rig.events("chat"))
    assert [line.text for line in rig.events("chat")] == ["team"]


def test_a_mark_keeps_its_author_who_is_away(rig, server):
    server.run(
        'marks["9"] = { idx = 9, author = "Gone Home", text = "", pos = { x = 1, y = 0, z = 2 }, coalition = 2 }'
    )
    link(rig, server)
    assert [mark.author for mark in rig.until(rig.host.use("ui").marks)] == ["Gone Home"]


def test_the_games_bullseyes_are_told(rig, server):
    server.run("""api.env.mission.coalition = {
        blue = { bullseye = { x = 10, y = -20 } }, red = {}, neutrals = { bullseye = { x = 1, y = 2 } } }""")
    joined = []

    class Onlooker:
        @hookimpl
        def join_world(self, world):
            joined.append(world)

    rig.open(settings=server.settings, plugins={"onlooker": Onlooker})
    rig.until(joined[0].bullseyes)
    assert {(each.side, each.x, each.z) for each in joined[0].bullseyes()} == {("blue", 10, -20), ("neutral", 1, 2)}
    assert rig.warnings() == []
