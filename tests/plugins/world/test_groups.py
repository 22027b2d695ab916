import gc

from hardpoint import Host
from support import unit


def test_a_group_outlives_its_units_and_is_destroyed_once(rig):
    world = rig.open([unit("A", group="Guards"), unit("B", group="Guards")]).use("world")
    world.destroy("A")
    assert (world.group("Guards").active, rig.events("group_destroyed")) == (True, [])
    world.destroy("B")
    assert (world.group("Guards").active, world.group("Guards").units, world.groups()) == (False, ("A", "B"), ())
    assert [(each.group, each.side) for each in rig.events("group_destroyed")] == [("Guards", "red")]


def test_a_unit_that_returns_in_another_group_has_left_the_first(rig):
    world = rig.open([unit("A", group="First"), unit("B", group="First")]).use("world")
    world.destroy("A")
    world.spawn(unit("A", group="Second"))
    world.destroy("B")
    assert (world.group("First").active, world.group("First").units, world.group("Second").active) == (
        False,
        ("B",),
        True,
    )
    assert [each.group for each in rig.events("group_destroyed")] == ["First"]


def test_a_group_has_the_route_that_its_leader_is_on(rig):
    world = rig.open([unit("A", group="G", route=[{"x": 1, "z": 0}])]).use("world")
    world.route("A", [{"x": 500, "z": 0}])
    assert [waypoint.x for waypoint in world.group("G").route] == [500]


def test_memory_is_bounded_however_many_die(rig):
    with Host.open(
        rig.folder, settings={"world.units": [unit("Survivor", group="G"), unit("Own")]}, watch=False
    ) as host:
        world = host.use("world")
        world.destroy("Own")

        def objects_after(numbers):
            for n in numbers:
                world.spawn(unit(f"U{n}", group="G" if n % 2 else None))
                world.destroy(f"U{n}")
            gc.collect()
            return len(gc.get_objects())

        full = objects_after(range(21_000))
        assert objects_after(range(21_000, 25_000)) < full + 100
        assert (len(world.group("G").units), world.is_dead("U24999"), world.is_dead("Own")) == (201, True, True)


def test_a_late_spawn_waits_for_its_group_to_be_activated(rig):
    host = rig.open()
    world = host.use("world")
    assert world.spawn(unit("A", group="Relief", late=True)).name == "A"
    host.advance(1)
    assert (world.unit("A"), world.group("Relief").active, rig.events("unit_spawned")) == (None, False, [])
    assert (world.activate("Relief"), world.activate("Relief"), world.names()) == (True, False, ("A",))


def test_a_spawn_waits_for_its_start_time_or_its_player_unless_it_is_removed(rig):
    host = rig.open()
    world = host.use("world")
    for spec in (unit("A", start_time=5), unit("B", start_time=5), unit("Seat", seat=True)):
        world.spawn(spec)
    assert (world.remove("B"), world.names(), world.seats()) == (True, (), ("Seat",))
    host.advance(5)
    assert (world.join("Ann", "Seat").player, world.names()) == ("Ann", ("A", "Seat"))
