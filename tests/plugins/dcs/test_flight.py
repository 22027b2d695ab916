"""Aircraft start up, take off, orbit, land and shut down."""

import math

import pytest

from dcs_missions import play, said

NO_FORCES = "coalition = {}, coalitions = { blue = { 2 } },"
PRELUDE = """
local NAMES = { [3] = "takeoff", [4] = "land", [6] = "eject", [9] = "pilot dead", [18] = "startup", [19] = "shutdown" }
world.addEventHandler({ onEvent = function(_, e) if NAMES[e.id] then env.info(NAMES[e.id]) end end })
local function add(category, points, uncontrolled)
  local unit = { name = "F", type = category == 0 and "F-15C" or "UH-1H", x = 0, y = 0, alt = points[1].alt }
  local group = { name = "F", units = { unit }, route = { points = points }, uncontrolled = uncontrolled }
  return coalition.addGroup(2, category, group):getController()
end
local function at(x, more)
  local point = { x = x, y = 0, alt = 1000, speed = 100 }
  for key, value in pairs(more or {}) do point[key] = value end
  return point
end
"""


def fly(rig, script, seconds, **options):
    world = play(rig, PRELUDE + script, forces=NO_FORCES, **options).use("world")
    rig.host.advance(seconds)
    return world


def speed(unit):
    return math.hypot(unit.velocity.x, unit.velocity.z)


@pytest.mark.parametrize("start", ["TakeOff", "TakeOffParkingHot", "TakeOffParking"])
def test_with_a_one_point_route_it_takes_off_and_circles(rig, start):
    world = fly(rig, f"add(0, {{ at(0, {{ type = '{start}', alt = 0 }}) }})", 200)
    assert said(rig) == ["startup"] * (start == "TakeOffParking") + ["takeoff"]
    assert world.unit("F").position.y == pytest.approx(500)
    assert speed(world.unit("F")) == pytest.approx(150)


def test_an_uncontrolled_flight_waits_for_start_and_then_flies_its_whole_plan(rig):
    script = """
    local controller = add(0, { at(0, { type = "TakeOffParking" }), at(9000, { type = "Land" }) }, true)
    timer.scheduleFunction(function() controller:setCommand({ id = "Start", params = {} }) end, nil, 100)
    """
    world = fly(rig, script, 99)
    assert said(rig) == []
    rig.host.advance(50)
    assert said(rig) == ["startup"]
    rig.host.advance(200)
    assert said(rig) == ["startup", "takeoff", "land", "shutdown"]
    assert world.unit("F").position.x == pytest.approx(9000)


def test_an_orbit_lasts_until_its_stop_condition_and_later_tasks_wait(rig):
    script = """
    local orbit = { id = "Orbit", params = { pattern = "Circle", speed = 120, altitude = 2000 } }
    local tasks = {
      { id = "ControlledTask", params = { task = orbit, stopCondition = { duration = 200 } } },
      { id = "Script", params = { command = "env.info('done')" } },
    }
    add(0, { at(0), at(1000, { task = { id = "ComboTask", params = { tasks = tasks } } }), at(9000) })
    """
    world = fly(rig, script, 200)
    unit = world.unit("F")
    assert (speed(unit), unit.position.y, said(rig)) == (pytest.approx(120), pytest.approx(2000), [])
    assert math.hypot(unit.position.x - 1000, unit.position.z) < 2700
    rig.host.advance(150)
    assert (world.unit("F").position.x, said(rig)) == (pytest.approx(9000), ["done"])


def test_a_helicopter_lands_for_a_while_with_its_engine_running(rig):
    script = """
    local land = { id = "Land", params = { point = { x = 500, y = 0 }, durationFlag = true, duration = 60 } }
    add(1, { at(0, { alt = 100, task = land }), at(3000) })
    """
    fly(rig, script, 60)
    assert said(rig) == ["land"]
    rig.host.advance(60)
    assert said(rig) == ["land", "takeoff"]


@pytest.mark.parametrize(("share", "heard"), [(0, "pilot dead"), (1, "eject")])
def test_a_loss_can_be_an_ejection(rig, share, heard):
    script = "add(0, { at(0) }) trigger.action.explosion(Unit.getByName('F'):getPoint(), 100)"
    fly(rig, script, 2, settings={"dcs.ejections": share})
    assert said(rig) == [heard]


def test_a_new_route_does_not_cut_a_cold_start_short(rig):
    script = """
    local points = { at(0, { type = "TakeOffParking" }), at(9000) }
    add(0, points):setTask({ id = "Mission", params = { route = { points = points } } })
    """
    fly(rig, script, 55)
    assert said(rig) == ["startup"]
    rig.host.advance(10)
    assert said(rig) == ["startup", "takeoff"]


def test_from_a_deck_it_takes_off_without_taxiing(rig):
    fly(rig, "add(0, { at(0, { type = 'TakeOffParking', linkUnit = 4 }), at(9000) })", 5)
    assert said(rig) == ["startup", "takeoff"]


def test_an_aircraft_destroyed_on_the_runway_tells_of_no_takeoff(rig):
    world = fly(rig, "add(0, { at(0, { type = 'TakeOff', alt = 0 }) }) Group.getByName('F'):destroy()", 2)
    assert said(rig) == []
    assert world.unit("F") is None


def test_a_start_and_a_landing_are_at_the_airfields_that_their_points_name(rig):
    points = "at(0, { type = 'TakeOffParkingHot', airdromeId = 24 }), at(50, { type = 'Land', airdromeId = 22 })"
    fly(rig, f"add(0, {{ {points} }})", 600)
    fields = {each.name: (each.x, each.z) for each in rig.host.use("dcs").airfields()}
    start, end = rig.events("unit_spawned")[0].position, rig.host.use("world").unit("F").position
    assert math.dist((start.x, start.z), fields["Kobuleti"]) < 2000
    assert (end.x, end.z) == pytest.approx(fields["Batumi"], abs=2000)


def test_its_doors_are_open_while_it_stands_or_hovers(rig):
    script = """
    add(1, { at(0, { alt = 10 }), at(1000, { alt = 10 }) })
    local function look() env.info(Unit.getByName("F"):getDrawArgumentValue(43)) end
    timer.scheduleFunction(look, nil, 5) timer.scheduleFunction(look, nil, 15)
    """
    fly(rig, script, 20)
    assert said(rig) == ["0", "1"]
