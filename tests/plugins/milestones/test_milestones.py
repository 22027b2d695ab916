import pytest

from hardpoint import HardpointError, MissionError
from hardpoint_plugins.net import Partition
from peers import seen_by, simulate
from support import on_start, unit

TABLE = """
    hp.use("milestones").define({
      { name = "one", at = 10, units = { Ship = { x = 100, z = 0 } }, run = function(e) hp.log(e.name) end },
      { name = "two", at = 20, units = { Ship = { x = 100, z = 200, heading = 180 } }, run = function(e) hp.log(e.name) end },
    })
"""
SHIP = unit("Ship", "blue", "ship")


def pose(host, name="Ship"):
    found = host.use("world").unit(name)
    return pytest.approx((found.position.x, found.position.z, found.heading), abs=1e-6)


def reached(rig, peer=1):
    return [(each.data.name, each.data.index, each.data.catch_up) for each in seen_by(rig, peer, "milestone_reached")]


def test_units_move_between_poses_and_each_milestone_fires_once(rig):
    rig.mod("a.lua", TABLE)
    host = rig.open([SHIP])
    host.advance(5)
    assert (pose(host), host.use("world").unit("Ship").velocity.x, host.use("milestones").current()) == (
        (50, 0, 0),
        10,
        None,
    )
    host.advance(10)
    assert pose(host) in ((100, 100, 90), (100, 100, 270))
    host.advance(100)
    assert pose(host) == (100, 200, 180)
    assert (reached(rig), rig.logs()) == ([("one", 1, False), ("two", 2, False)], ["one", "two"])
    assert [each.t for each in seen_by(rig, 1, "milestone_reached")] == [10, 20]


def test_tables_from_lua_python_and_the_mission_merge(rig):
    rig.mod("a.lua", TABLE)
    rig.mod(
        "b.py", on_start('hp.use("milestones").define([{"name": "py", "at": 15, "run": lambda e: hp.log(e.index)}])')
    )
    rig.write("mission.toml", '[[milestones.entries]]\nname = "toml"\nat = 0\nunits = { Jet = { x = 5, z = 5 } }')
    host = rig.open([SHIP, unit("Jet", kind="plane", y=900)])
    host.advance(30)
    assert ([name for name, _, _ in reached(rig)], rig.logs("b")) == (["toml", "one", "py", "two"], ["3"])
    assert host.use("world").unit("Jet").position.y == 900


def test_a_reload_applies_new_poses_and_replays_nothing(rig):
    rig.mod("a.lua", TABLE)
    host = rig.open([SHIP])
    host.advance(15)
    rig.save("a.lua", TABLE.replace("z = 200", "z = 400").replace('"one"', '"renamed"'))
    host.advance(10)
    host.use("world").destroy("Ship")
    host.reload("a")
    host.advance(1)
    assert (rig.logs(), rig.failures()) == (["one", "two"], [])
    assert rig.events("unit_destroyed")[0].position.z == 400


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"two"', '"one"', "entry 2: `name` repeats 'one', which is earlier in this table"),
        (
            "Ship = { x = 100, z = 200",
            "Shpi = { x = 100, z = 200",
            "entry 2: `units` of 'two' lists 'Shpi', which is no unit. Did you mean 'Ship'?",
        ),
        ("at = 20", "at = -1", "entry 2: `at` of 'two' is -1"),
        ("at = 20", "time = 20", "entries[#2].time is not a known key"),
    ],
)
def test_a_faulty_table_is_refused_whole_and_the_old_one_stays(rig, old, new, message):
    rig.mod("a.lua", TABLE)
    host = rig.open([SHIP])
    rig.save("a.lua", TABLE.replace(old, new))
    host.advance(30)
    assert message in rig.failure().message
    assert (rig.logs(), pose(host)) == (["one", "two"], (100, 200, 180))


def test_names_are_unique_across_mods(rig):
    rig.mod("a.lua", TABLE)
    with pytest.raises(HardpointError, match="repeats 'one', which is in a's table"):
        rig.open([SHIP]).use("milestones").define([{"name": "one", "at": 1}])


def test_a_fault_in_the_missions_table_gives_its_line(rig):
    rig.write("mission.toml", '[[milestones.entries]]\nname = "a"\nat = 1\n[[milestones.entries]]\nname = "b"\nat = -5')
    with pytest.raises(MissionError, match=r"mission.toml:6: milestones.entries\[#2\].at of 'b' is -5"):
        rig.open()


def test_a_late_joiner_with_the_highest_id_adopts_the_others_progress(rig):
    rig.mod("a.lua", TABLE)
    with simulate(rig, 1, (9, 14)) as simulation:
        simulation.run_until(16)
        old, new = (host.use("world").unit("Ship").position for host in simulation.hosts.values())
        assert old.distance_to(new) < 2
        assert (reached(rig, 9), simulation.hosts[9].use("commander").is_me()) == ([("one", 1, True)], True)
        simulation.run_until(21)
    assert reached(rig, 1) == [("one", 1, False), ("two", 2, False)]
    assert reached(rig, 9) == [("one", 1, True), ("two", 2, False)]


def test_only_the_commander_announces(rig):
    rig.mod("a.lua", TABLE)
    with simulate(rig, 1, (9, 0, 8)) as simulation:
        simulation.run_until(20)
    assert seen_by(rig, 1, "milestone_reached")[0].t == seen_by(rig, 1, "commander_changed")[1].t > 17


def test_when_a_split_heals_the_further_side_wins(rig):
    rig.mod("a.lua", TABLE)
    with simulate(rig, 1, (9, 18), partitions=[Partition([[9]], 0, 25)]) as simulation:
        simulation.run_until(27)
        assert [round(host.use("milestones").time()) for host in simulation.hosts.values()] == [27, 27]
        assert pose(simulation.hosts[9]) == (100, 200, 180)
    assert (reached(rig, 9), len(reached(rig, 1))) == ([("one", 1, True), ("two", 2, True)], 2)


def test_peers_whose_tables_differ_are_told_once(rig):
    with simulate(rig, 1, 2) as simulation:
        simulation.hosts[2].use("milestones").define([{"name": "x", "at": 5}])
        simulation.run_until(30)
    assert sorted(text[:35] for text in rig.warnings()) == [f"peer {id}'s milestone table differs fr" for id in (1, 2)]


@pytest.mark.parametrize("late", ["late = true", "start_time = 20"])
def test_a_unit_that_appears_later_is_in_one_place_for_a_late_joiner_too(rig, late):
    rig.mod(
        "a.lua",
        """
        hp.use("milestones").define({
          { name = "launch", at = 10, run = function() hp.use("world").activate("Boat") end },
          { name = "arrive", at = 100, units = { Boat = { x = 9000, z = 0 } } },
        })
    """,
    )
    units = f'world.units=[{{name="Boat", side="blue", kind="ship", position={{x=0, z=0}}, {late}}}]'
    with simulate(rig, 1, (2, 40), settings=[units]) as simulation:
        simulation.run_until(42)
        old, new = (host.use("world").unit("Boat").position.x for host in simulation.hosts.values())
    assert old == pytest.approx(new, abs=10)
    assert old > 2000


def test_a_joiner_catches_up_with_milestones_that_earlier_ones_define(rig):
    rig.mod(
        "a.lua",
        """
        local entries = {}
        local function extend()
          entries[#entries + 1] = { name = "m" .. #entries + 1, at = 5 * (#entries + 1), run = extend }
          hp.use("milestones").define(entries)
        end
        extend()
    """,
    )
    with simulate(rig, 1, (9, 22)) as simulation:
        simulation.run_until(31)
    assert [(name, late) for name, _, late in reached(rig, 9)] == [(f"m{n}", n < 5) for n in range(1, 7)]
    assert len(reached(rig, 1)) == 6
