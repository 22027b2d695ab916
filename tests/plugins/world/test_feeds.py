import numpy as np
import pytest

from hardpoint import convert, hookimpl
from hardpoint_plugins.world import Grid, Position, Scenario, Terrain, UnitSpec
from support import point, unit


def spec(name, **more):
    return convert(unit(name, **more), UnitSpec, name)


@pytest.fixture
def mirror(rig):
    """A third party's feed, whose mirror the test drives."""
    mirrors = []

    class Source:
        scenario = Scenario((spec("Hawk", side="blue", kind="plane", y=500), spec("Truck", x=900)))

        @hookimpl
        def open_world_source(self, source):
            return self

        def advance(self, mirror):
            mirrors.append(mirror)

    rig.open([unit("Local")], {"world.source": "test://"}, plugins={"source": Source})
    return mirrors[0]


def test_a_mirrored_unit_refuses_every_change_and_warns_once(rig, mirror):
    world, there = rig.host.use("world"), point(1, 2, 3)
    results = [
        world.move("Truck", there),
        world.route("Truck", []),
        world.steer("Truck", there, there, 0),
        world.destroy("Truck"),
    ]
    assert results == [False] * 4
    assert world.unit("Truck").position.x == 900
    assert len(rig.warnings()) == 1
    assert world.move("Local", there)


def test_a_unit_coasts_and_without_news_rests_where_it_was_reported(rig, mirror):
    mirror.move("Hawk", Position(0, 500, 0), Position(100, 0, 0), 0, at=0, coast=2)
    rig.host.advance(1)
    assert rig.host.use("world").unit("Hawk").position.x == pytest.approx(100)
    rig.host.advance(2)
    hawk = rig.host.use("world").unit("Hawk")
    assert (hawk.position.x, hawk.velocity.x) == (0, 0)
    assert rig.host.use("world").waypoints_reached("Hawk") == 0


def test_recon_starts_for_a_mirrored_unit_and_ends_with_it(rig, mirror):
    recon = rig.host.use("recon")
    recon.toggle_layer("Hawk", "ground_vehicles")
    assert recon.start("Hawk")
    assert [target.unit for target in recon.active_scan("Hawk").targets] == ["Local", "Truck"]
    mirror.remove("Hawk", "destroyed")
    rig.host.step(0)
    assert recon.active_scan("Hawk") is None
    assert rig.host.use("ui").marks() == ()


def test_a_new_round_has_no_designations_marks_or_scans(rig, mirror):
    use = rig.host.use
    use("designations").lase("Nobody", 1688, point(0, 0, 0))
    use("ui").mark("a", {"position": point(0, 0, 0)})
    use("recon").start("Hawk")
    mirror.new_round()
    rig.host.step(0.05)
    assert (use("designations").all(), use("ui").marks(), use("recon").active_scan("Hawk")) == ((), (), None)
    assert use("world").names() == ("Local",)
    assert [event.round for event in rig.events("round_started")] == [2]


def test_a_feed_changes_the_ground_and_ends_the_run(rig, mirror):
    mirror.set_terrain(Terrain.of(Grid(np.full((3, 3), 40.0), -1000, -1000, 1000, 1000)))
    assert rig.host.use("world").height(0, 0) == 40
    mirror.end()
    rig.host.run(speed=None)
    rig.host.step(0)
    assert len(rig.events("world_ended")) == 1
