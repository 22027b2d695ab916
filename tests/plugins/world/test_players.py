import pytest

from hardpoint import HardpointError
from support import unit

EVENTS = ("player_connected", "player_joined", "side_changed", "player_left", "player_disconnected")


def story(rig):
    return [each.event.removeprefix("player_") for each in rig.seen if each.event in EVENTS]


def test_a_player_stays_connected_in_no_unit_until_kicked(rig):
    world = rig.open([unit("Hawk", "blue", seat=True)]).use("world")
    world.join("Ann", "Hawk")
    assert world.leave("Ann")
    assert not world.leave("Ann")
    assert (world.connected(), world.players(), world.player_side("Ann")) == (("Ann",), (), "neutral")
    world.join("Ann", "Hawk")
    assert world.kick("Ann", "bye")
    assert (world.connected(), world.seats(), world.player_side("Ann")) == ((), ("Hawk",), None)
    assert story(rig) == [
        "connected", "joined", "left", "side_changed", "side_changed", "joined", "left", "disconnected",
    ]  # fmt: skip


def test_only_a_unit_taken_after_a_death_is_a_respawn(rig):
    world = rig.open([unit("Hawk", seat=True), unit("Kite", seat=True)]).use("world")
    world.join("Ann", "Hawk")
    world.destroy("Hawk")
    assert world.player_side("Ann") == "red"
    world.join("Ann", "Hawk")
    world.join("Ann", "Kite")
    assert [each.cause for each in rig.events("player_joined")] == ["seated", "respawned", "seated"]


def test_a_side_counts_for_units_menus_marks_and_blame_and_outlasts_a_death(rig):
    rig.mod("m.lua", 'hp.every(1, function() hp.log(hp.use("world").unit("A").side) end)')
    host = rig.open([unit("A", "blue", player="Ann"), unit("T")])
    world, ui = host.use("world"), host.use("ui")
    ui.menu("Red only", print, {"side": "red"})
    ui.mark("m", {"position": {"x": 0, "z": 0}, "side": "red"})
    host.advance(3)
    assert world.set_side("Ann", "red")
    host.advance(1)
    world.damage("T", 0.1, {"by": "A"})
    assert rig.logs("m") == ["blue", "blue", "blue", "red"]
    assert (world.group("A").side, rig.events("unit_hit")[0].by_side) == ("red", "red")
    assert "Red only" in [item.label for item in ui.menus("Ann")]
    world.destroy("A")
    assert len(ui.marks({"player": "Ann"})) == 1
    assert world.spawn(unit("A", "blue", player="Ann")).side == "red"


def test_a_seat_decides_its_players_side(rig):
    world = rig.open([unit("Hawk", "blue", seat=True, player="Ann")]).use("world")
    assert not world.set_side("Ann", "red")
    rig.host.advance(0.1)
    assert [(each.call, each.reason) for each in rig.events("order_failed")] == [
        ("set_side", "a player's seat decides their side")
    ]


def test_a_start_that_fails_leaves_players_as_they_were(rig):
    world = rig.open([unit("A", "blue", player="Ann"), unit("B", "blue", player="Bob")]).use("world")
    rig.seen.clear()
    rig.save("m.lua", 'local world = hp.use("world") world.set_side("Ann", "red") world.kick("Bob") error("no")')
    assert (world.connected(), world.player_side("Ann"), world.group("A").side) == (("Ann", "Bob"), "blue", "blue")
    assert (world.player("Ann").side, world.player("Bob").name, story(rig)) == ("blue", "B", [])


def test_healing_stops_at_full_life(rig):
    world = rig.open([unit("T")]).use("world")
    world.damage("T", 0.7)
    assert world.heal("T", 0.2)
    assert world.unit("T").life == 0.5
    world.heal("T", 3)
    assert world.unit("T").life == 1


def test_a_call_on_a_player_who_is_not_there_says_so(rig):
    world = rig.open([unit("A", player="Annie")]).use("world")
    assert [world.kick("Anie"), world.set_side("Anie", "red")] == [False, False]
    assert rig.warnings()[0] == "host's kick did nothing: there is no player 'Anie'. Did you mean 'Annie'?"


def test_a_role_goes_by_id_and_follows_the_saved_mission(rig):
    rig.write("mission.toml", '[world.roles]\nveteran = ["id-1"]')
    host = rig.open(watch=True)
    world, players = host.use("world"), host.use("_world_players")
    players.connect("Ann", "id-1")
    players.connect("id-1", "id-2")
    assert [world.has_role(name, "veteran") for name in ("Ann", "id-1")] == [True, False]
    with pytest.raises(HardpointError, match="there is no role 'vetran'"):
        world.has_role("Ann", "vetran")
    rig.write("mission.toml", '[world.roles]\nveteran = "id-2"')
    rig.until(lambda: world.has_role("id-1", "veteran"))
    assert (world.has_role("Ann", "veteran"), rig.warnings()) == (False, [])
