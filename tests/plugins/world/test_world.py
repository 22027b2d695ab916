import pytest

from hardpoint import HardpointError
from hardpoint_plugins.world import Position
from support import point, unit


def test_a_unit_follows_its_route_and_stops_at_the_end(rig):
    route = [{"x": 100, "z": 0, "speed": 10}, {"x": 100, "z": 50}]
    host = rig.open([unit("H", kind="helicopter", y=300, route=route)])
    world = host.use("world")
    host.advance(5)
    assert (world.unit("H").position, world.unit("H").velocity) == (Position(50, 300, 0), Position(10, 0, 0))
    host.advance(7)
    assert (world.unit("H").position, world.unit("H").heading) == (Position(100, 300, 20), 90)
    host.advance(100)
    assert (world.unit("H").position, world.unit("H").velocity) == (Position(100, 300, 50), Position(0, 0, 0))


def test_a_route_can_loop_even_if_it_goes_nowhere(rig):
    there_and_back = [{"x": 100, "z": 0, "speed": 10}, {"x": 0, "z": 0}]
    host = rig.open([unit("A", route=there_and_back, loop=True), unit("B", route=[{"x": 0, "z": 0}], loop=True)])
    host.advance(43)
    assert [each.position.x for each in host.use("world").units()] == [30, 0]


def test_a_moved_unit_carries_on_and_a_new_route_replaces_the_old(rig):
    host = rig.open([unit("T", route=[{"x": 1000, "z": 0, "speed": 10}])])
    world = host.use("world")
    assert world.move("T", {"x": 900, "z": 0})
    host.advance(5)
    assert world.unit("T").position.x == 950
    assert world.route("T", [])
    host.advance(500)
    assert world.unit("T").position.x == 950
    assert (world.move("nobody", point(0, 0, 0)), world.destroy("nobody"), world.unit("nobody")) == (False, False, None)


def test_filters(rig):
    world = rig.open(
        [unit("far", x=900), unit("near", x=10), unit("B", "blue", "ship"), unit("I", attributes=["Infantry"], x=5000)]
    ).use("world")

    def names(**filter):
        return [each.name for each in world.units(filter)]

    assert names(side="blue") == names(kind="ship") == names(attribute="Ships") == ["B"]
    assert names(attribute="Vehicles") == ["far", "near"]
    assert names(side="red", near=point(0, 0, 0), radius=1000) == ["near", "far"]


def test_spawning_a_name_that_exists_returns_that_unit(rig):
    world = rig.open().use("world")
    assert world.spawn(unit("T", x=1)) == world.spawn(unit("T", x=2))
    assert world.destroy("T")
    assert rig.names() == ["unit_spawned", "unit_destroyed"]


def test_a_seat_exists_only_while_a_player_is_in_it(rig):
    world = rig.open([unit("S", seat=True)]).use("world")
    assert (world.units(), world.seats()) == ((), ("S",))
    assert world.join("Pilot", "S").player == "Pilot"
    with pytest.raises(HardpointError, match="Pilot is in S already"):
        world.join("Other", "S")
    assert world.leave("Pilot")
    assert world.units() == ()
    assert rig.names() == [
        "unit_spawned",
        "player_connected",
        "player_joined",
        "unit_destroyed",
        "player_left",
        "side_changed",
    ]


def test_late_groups_wait_for_activation_or_their_time(rig):
    host = rig.open([unit("A", group="G", late=True), unit("B", group="G", late=True), unit("C", start_time=5)])
    world = host.use("world")
    host.advance(5)
    assert [each.name for each in world.units()] == ["C"]
    assert (world.activate("G"), world.activate("G")) == (True, False)
    assert (world.group("G").units, len(world.units())) == (("A", "B"), 3)
