"""A task waits for the one before it, however they are nested."""

import math

import pytest

from dcs_missions import FORCES, dcs_mod, play, said

NO_FORCES = "coalition = {}, coalitions = { blue = { 2 } },"
WORDS = """
local function say(text)
  local command = ("env.info('%s after ' .. SHOTS)"):format(text)
  return { id = "WrappedAction", params = { action = { id = "Script", params = { command = command } } } }
end
local function combo(...) return { id = "ComboTask", params = { tasks = { ... } } } end
local function controlled(task, stop, start)
  return { id = "ControlledTask", params = { task = task, stopCondition = stop, condition = start } }
end
local function shell(count) return { id = "FireAtPoint", params = { x = 6000, y = 0, expendQty = count } } end
local function mission(...) return { id = "Mission", params = { route = { points = { {}, ... } } } } end
local function point(x, task) return { x = x, y = 0, speed = 10, task = task } end
local function at(seconds, f) timer.scheduleFunction(function() f() end, nil, seconds) end
local hold, orbit = { id = "Hold" }, { id = "Orbit", params = { pattern = "Circle", speed = 100, altitude = 1000 } }
SHOTS = 0
world.addEventHandler({ onEvent = function(_, e) SHOTS = SHOTS + (e.id == world.event.S_EVENT_SHOT and 1 or 0) end })
"""
GUN = """
local gun = coalition.addGroup(2, 2, { name = "Gun", units = { { name = "Gun", type = "M-109", x = 0, y = 0 } } })
gun = gun:getController()
"""
JET = """
local unit = { name = "Jet", type = "A-10C", x = 0, y = 0, alt = 1000 }
unit.payload = { pylons = { { CLSID = "{BCE4E030-38E9-423E-98ED-24BE3DA87C32}" } } }
local points = { { x = 0, y = 0, alt = 1000, speed = 100 }, { x = 0, y = 90000, alt = 1000, speed = 100 } }
local jet = coalition.addGroup(2, 0, { name = "Jet", units = { unit }, route = { points = points } }):getController()
"""


def run(rig, script, seconds=120, group=GUN):
    play(rig, WORDS + group + script, forces=NO_FORCES).advance(seconds)
    return said(rig)


def place(rig, name):
    return rig.host.use("world").unit(name).position


@pytest.mark.parametrize(
    "task",
    [
        "combo(shell(3), say('done'))",
        "combo(combo(combo(shell(1)), shell(2)), combo(say('done')))",
        "combo(controlled(combo(shell(3)), { userFlag = 'stop', userFlagValue = 1 }), say('done'))",
        "combo(controlled(combo(controlled(shell(), { duration = 900 })), { duration = 25 }), say('done'))",
        "combo(controlled(shell(), { condition = 'return SHOTS == 3' }), say('done'))",
        "combo(controlled(shell(), { time = 25 }), say('done'))",
        "combo(mission(point(100, shell(1)), point(200, shell(2))), say('done'))",
        "mission(point(100, shell(3)), point(110, say('done')))",
        "combo(controlled(shell(1), nil, { time = 50 }), controlled(shell(3), nil, { condition = 'return 1' }), say('done'))",
    ],
)
@pytest.mark.parametrize("give", ["setTask", "pushTask"])
def test_a_script_waits_for_the_rounds_before_it(rig, give, task):
    assert run(rig, f"gun:{give}({task})") == ["done after 3"]
    assert len(rig.events("weapon_fired")) == 3


def test_a_flag_stops_the_task_and_what_follows_runs(rig):
    script = """
    gun:pushTask(combo(controlled(combo(shell(), say("never")), { userFlag = "stop", userFlagValue = 1 }), say("done")))
    at(15, function() trigger.action.setUserFlag("stop", 1) end)
    """
    assert run(rig, script) == ["done after 2"]


def test_a_pushed_task_goes_first_and_the_other_then_goes_on(rig):
    script = """
    gun:setTask(combo(shell(3), say("first")))
    at(5, function() gun:pushTask(combo(shell(2), say("second"))) end)
    """
    assert run(rig, script) == ["second after 3", "first after 5"]


@pytest.mark.parametrize("order", ["popTask()", "resetTask()", "setTask(hold)"])
@pytest.mark.parametrize("given", ["combo(shell(3), say('done'))", "mission(point(1, combo(shell(3), say('done'))))"])
def test_a_dropped_task_never_goes_on(rig, given, order):
    assert run(rig, f"gun:setTask({given}) at(5, function() gun:{order} end)") == []
    assert len(rig.events("weapon_fired")) == 1


def test_a_vehicle_stops_to_fire_and_then_drives_on(rig):
    run(rig, "gun:setTask(mission(point(100, shell(3)), point(500)))", 30)
    assert place(rig, "Gun").x == pytest.approx(110, abs=11)
    rig.host.advance(60)
    assert place(rig, "Gun").x == 500


def test_a_hold_lasts_until_its_stop_condition(rig):
    assert run(rig, "gun:setTask(mission(point(100, combo(controlled(hold, { duration = 30 }), say('on'))), point(500)))", 39) == []  # fmt: skip
    assert place(rig, "Gun").x == pytest.approx(100, abs=6)
    rig.host.advance(50)
    assert (said(rig), place(rig, "Gun").x) == (["on after 0"], 500)


def test_a_nested_orbit_lasts_and_is_taken_up_again_after_an_attack(rig):
    script = """
    jet:pushTask(combo(controlled(combo(orbit), { duration = 500 }), say("done")))
    at(60, function() jet:pushTask({ id = "Bombing", params = { x = 12000, y = 0 } }) end)
    """
    assert run(rig, script, 490, JET) == []
    assert math.hypot(place(rig, "Jet").x, place(rig, "Jet").z) < 2000
    rig.host.advance(110)
    assert (said(rig), place(rig, "Jet").z > 7000) == (["done after 1"], True)


def test_an_orbit_given_to_a_late_flight_begins_when_it_comes_in(rig):
    late = JET.replace('name = "Jet", units', 'name = "Jet", lateActivation = true, units')
    script = "jet:pushTask(combo(orbit, say('done'))) at(10, function() Group.getByName('Jet'):activate() end)"
    assert run(rig, script, 200, late) == []
    assert math.hypot(place(rig, "Jet").x, place(rig, "Jet").z) < 2000


def test_an_escort_lasts_as_long_as_its_charge(rig):
    script = """
    jet:pushTask(combo({ id = "Escort", params = { groupId = Group.getByName("Gun"):getID() } }, say("done")))
    at(50, function() Group.getByName("Gun"):destroy() end)
    """
    assert run(rig, script, 49, GUN + JET) == []
    rig.host.advance(3)
    assert said(rig) == ["done after 0"]


def test_the_commands_after_a_switch_of_waypoint_are_still_done(rig):
    switch = "{ id = 'SwitchWaypoint', params = { goToWaypointIndex = 4 } }"
    task = f"mission(point(10, combo({switch}, say('also'))), point(20, say('skipped')), point(30, say('last')))"
    assert run(rig, f"gun:setTask({task})", 10) == ["also after 0", "last after 0"]


def test_the_first_waypoints_commands_are_not_held_up_by_a_task_given_at_once(rig):
    group = JET.replace("speed = 100 }, {", "speed = 100, task = say('born') }, {")
    assert run(rig, "jet:pushTask(orbit)", 2, group) == ["born after 0"]


def test_a_task_is_read_when_it_is_given(rig):
    assert run(rig, "local later = shell(2) gun:setTask(combo(shell(1), later, say('done'))) later.id = 'Hold'") == [
        "done after 3"
    ]


def test_it_has_a_task_until_the_last_one_is_over(rig):
    script = "gun:setTask(combo(shell(1), mission(point(200))))"
    script += "for _, t in ipairs({ 0.1, 15, 30 }) do at(t, function() env.info(tostring(gun:hasTask())) end) end"
    assert run(rig, script) == ["true", "true", "false"]


@pytest.mark.parametrize(("order", "heard"), [("setTask(shell(2))", []), ("pushTask(shell(2))", ["done after 5"])])
def test_another_mods_task_replaces_or_interrupts_it(rig, order, heard):
    dcs_mod(rig, WORDS + f"at(5, function() Group.getByName('Gun'):getController():{order} end)")
    assert run(rig, "gun:setTask(combo(shell(3), say('done')))") == heard


def test_a_reloaded_mods_task_holds_up_no_other(rig):
    script = "if not hp.state.gave then hp.state.gave = true at(5, function() gun:pushTask(hold) end) end"
    dcs_mod(rig, WORDS + script.replace("gun:", "Group.getByName('Gun'):getController():"))
    assert run(rig, "gun:setTask(combo(shell(3), say('done')))", 60) == []
    rig.host.reload("other")
    rig.host.advance(60)
    assert said(rig) == ["done after 3"]


def test_a_respawned_group_has_none_of_its_namesakes_tasks(rig):
    assert run(rig, f"gun:setTask(combo(shell(3), say('done'))) at(5, function() {GUN} end)") == []
    assert len(rig.events("weapon_fired")) == 1


def test_a_broken_condition_is_reported_once_and_holds_up_nothing(rig):
    script = "gun:setTask(combo(shell(2), say('done'))) gun:pushTask(controlled(hold, { condition = 'return SHOTS > 0 or timer.getTime() > 5 and x.y' }))"
    play(rig, WORDS + GUN + script, forces=NO_FORCES).advance(60)
    assert (len(rig.failures()), rig.logs("dcs_mission")) == (1, ["done after 2"])


FAR = "{ id = 'FireAtPoint', params = { x = 90000, y = 0 } }"


@pytest.mark.parametrize(
    "script",
    [
        f"gun:setTask(mission(point(10, combo({FAR}, say('never'))), point(200, say('there'))))",
        f"gun:setTask(mission(point(10), point(200, say('there')))) gun:pushTask(combo({FAR}, say('never')))",
    ],
)
def test_a_task_that_lets_the_group_drive_on_holds_up_no_later_waypoint(rig, script):
    assert run(rig, script) == ["there after 0"]


@pytest.mark.parametrize(
    "script", ["jet:pushTask(controlled(orbit, { duration = 10 }))", "jet:pushTask(orbit) jet:popTask()"]
)
def test_an_orbit_that_ends_before_the_take_off_is_not_flown(rig, script):
    run(rig, script, 300, JET.replace("speed = 100 }, {", "speed = 100, type = 'TakeOffParking' }, {"))
    assert place(rig, "Jet").z > 15000


def test_popping_an_engagement_leaves_the_task_beneath_it(rig):
    run(rig, "jet:pushTask(orbit) jet:pushTask({ id = 'EngageTargets' }) jet:popTask()", 200, JET)
    assert math.hypot(place(rig, "Jet").x, place(rig, "Jet").z) < 2000


def test_another_mod_drops_a_waypoints_task_too(rig):
    dcs_mod(rig, WORDS + "at(5, function() Group.getByName('Gun'):getController():resetTask() end)")
    assert run(rig, "gun:setTask(mission(point(1, combo(shell(3), say('done')))))") == []


@pytest.mark.parametrize("task", ["{ id = 'Hold' }", "{ id = 'FireAtPoint', params = { x = 0, y = -2000 } }"])
def test_a_reload_begins_an_unfinished_waypoints_task_again(rig, task):
    first = f"task = {{ id = 'ControlledTask', params = {{ task = {task}, stopCondition = {{ duration = 30 }} }} }}"
    host = play(rig, "", forces=FORCES.replace("y = 0, speed = 10 }", f"y = 0, speed = 10, {first} }}"))
    host.advance(10)
    host.reload("dcs_mission")
    host.advance(25)
    assert place(rig, "Tank").z < 30
    host.advance(110)
    assert (said(rig), place(rig, "Tank").z) == (["at Column"], 1000)
