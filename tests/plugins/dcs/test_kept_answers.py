"""The DCS API keeps the world's answers in Lua. A script must never be given one that is out of date."""

import pytest

from dcs_missions import dcs_mod, play, said
from support import unit

LOOK = """
    function look()
      local radar = Unit.getByName("EWR")
      local at, flag = radar:getPosition().p, trigger.misc.getUserFlag("go")
      assert(at.x == radar:getPoint().x and at.z == radar:getPoint().z)
      env.info(("%g %g %g %g"):format(at.x, at.z, radar:getVelocity().z, flag))
    end
"""
EACH_SECOND = LOOK + "timer.scheduleFunction(function(_, now) look(); return now + 1 end, nil, 0.5)"
HP, MOVE = 'local hp = require("hardpoint") ', 'hp.use("world").move("EWR", { x = 7, z = 8 })'
EAST = {"x": 3000, "z": 20, "speed": 10}


@pytest.mark.parametrize(
    ("order", "seen"),
    [
        (("move", "EWR", {"x": 7, "z": 8}), ["7 8 0 0"] * 3),
        (("route", "EWR", [EAST]), ["3000 5 10 0", "3000 15 10 0", "3000 20 0 0"]),
        (("route", "EWR", [EAST | {"z": 0}, EAST]), ["3000 5 10 0", "3000 15 10 0", "3000 20 0 0"]),
        (("set_flag", "go", 2), ["3000 0 0 2"] * 3),
    ],
)
def test_a_script_sees_what_a_mod_has_done_since_it_last_looked(rig, order, seen):
    host = play(rig, EACH_SECOND)
    host.advance(1)
    getattr(host.use("world"), order[0])(*order[1:])
    host.advance(3)
    assert said(rig) == ["3000 0 0 0", *seen]


def test_a_unit_that_is_looked_at_just_before_it_leaves_a_waypoint_is_seen_to_leave(rig):
    route = 'hp.use("world").route("EWR", { { x = 3000, z = 0 }, { x = 3000, z = 20, speed = 10 } })'
    dcs_mod(rig, f"{LOOK} {route} look() hp.after(1, look)")
    play(rig, "").advance(1)
    assert rig.logs("other") == ["3000 0 0 0", "3000 10 10 0"]


@pytest.mark.parametrize(
    ("order", "seen"),
    [
        ('trigger.action.setUserFlag("go", 2)', "3000 0 0 2"),
        ('hp.use("world").set_flag("go", 2)', "3000 0 0 2"),
        (MOVE, "7 8 0 0"),
        ('hp.use("mover").move()', "7 8 0 0"),
        (
            """Group.getByName("Radar"):getController():setTask({ id = "Mission", params = { route = { points = {
              { x = 3000, y = 0 }, { x = 3000, y = 20, speed = 10 } } } } })""",
            "3000 0 10 0",
        ),
    ],
)
def test_a_script_sees_its_own_order_within_the_same_call(rig, order, seen):
    rig.write("mods/mover.lua", HP + f'hp.provide("mover", {{ move = function() {MOVE} end }})')
    dcs_mod(
        rig, f"{LOOK} timer.scheduleFunction(function() look() {order} timer.getTime() hp.now() look() end, nil, 1)"
    )
    play(rig, "").advance(1)
    assert (rig.logs("other"), rig.failures()) == (["3000 0 0 0", seen], [])


def test_a_script_that_keeps_setting_a_flag_sets_it_back_after_a_mod_has_changed_it(rig):
    script = (
        'timer.scheduleFunction(function(_, now) trigger.action.setUserFlag("go", 1); return now + 1 end, nil, 0.5)'
    )
    host = play(rig, script)
    host.advance(2)
    host.use("world").set_flag("go", 5)
    host.advance(2)
    assert [event.value for event in rig.events("flag_changed")] == [1, 5, 1]


def test_what_a_script_saw_during_a_failed_start_is_undone_for_it_too(rig):
    script = """
        local function peek()
          return Unit.getByName("EWR"):getPosition().p.x .. " " .. trigger.misc.getUserFlag("go")
        end
        hp.provide("watcher", { peek = peek })
        hp.after(1, function() env.info(peek()) end)
    """
    dcs_mod(rig, script)
    rig.write("mods/spoiler.lua", HP + f'hp.use("world").set_flag("go") {MOVE} error(hp.use("watcher").peek())')
    play(rig, "").advance(1)
    assert ": 7 1" in rig.failures()[0].message
    assert rig.logs("other") == ["3000 0"]


def test_a_point_or_a_zone_that_a_script_changes_is_its_own_copy(rig):
    script = """
        local radar = Unit.getByName("EWR")
        for _ = 1, 2 do
          local point, zone = radar:getPoint(), trigger.misc.getZone("Gate")
          env.info(point.x .. " " .. zone.point.z)
          point.x, zone.point.z = 1, 1
        end
    """
    play(rig, script)
    assert said(rig) == ["3000 500"] * 2


def test_a_script_that_reads_many_units_that_move_is_given_the_place_of_each(rig):
    script = """
        timer.scheduleFunction(function(_, now)
          local sum = 0
          for index = 1, 100 do
            sum = sum + Unit.getByName("Truck " .. index):getPoint().z
          end
          env.info(sum)
          return now + 1
        end, nil, 1)
    """
    host = play(rig, script)
    world = host.use("world")
    for index in range(1, 101):
        world.spawn(unit(f"Truck {index}", "red", "vehicle"))
        world.route(f"Truck {index}", [{"x": 0, "z": 900, "speed": index}])
    host.advance(2)
    world.route("Truck 100", [])
    host.advance(1)
    assert [float(each) for each in said(rig)] == pytest.approx([5050, 10100, 15050])


def test_a_waypoints_task_is_not_run_once_a_mod_has_given_the_group_another_route(rig):
    host = play(rig, "")
    host.advance(5)
    host.use("world").route("Tank", [{"x": 0, "z": 100, "speed": 10}])
    host.advance(10)
    assert (host.use("world").waypoints_reached("Tank"), said(rig)) == (1, [])
