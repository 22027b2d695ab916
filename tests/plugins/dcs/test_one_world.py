"""DCS scripts see the same world as every other mod."""

import zipfile

import pytest

from dcs_missions import FORCES, dcs_mod, play, said, write_miz
from support import ROOT, corpus, hardpoint, unit

EVENTS = """
    local names = {}
    for name, id in pairs(world.event) do names[id] = name:sub(9) end
    world.addEventHandler({ onEvent = function(_, event)
      local words = { names[event.id] }
      for _, key in ipairs({ "initiator", "target", "weapon", "place" }) do
        words[#words + 1] = event[key] and event[key]:getName()
      end
      if event.initiator then env.info(table.concat(words, " ")) end
    end })
"""
SHIP = """
  theatre = "Caucasus",
  triggers = { zones = { { name = "Bow", zoneId = 1, x = 0, y = 100, radius = 30, linkUnit = 1 } } },
  coalition = { blue = { country = { { id = 2,
    ship = { group = { { name = "Fleet", groupId = 1,
      route = { points = { { x = 5000, y = 0 }, { x = 5000, y = 100, speed = 10 }, { x = 9000, y = 100 } } },
      units = { { name = "Boat", unitId = 1, type = "Stennis", x = 5000, y = 0, heading = 1.57079632679 } } } } },
    static = { group = { { name = "Crate", route = { points = { { x = 5000, y = 20, linkUnit = 1 } } },
      units = { { name = "Crate", x = 5000, y = 20 } } } } } } } } },
"""


def test_twenty_thousand_respawns_need_no_more_memory(rig):
    script = """
        local first
        timer.scheduleFunction(function(_, now)
          local units = {}
          for n = 1, 10 do units[n] = { name = "U" .. n, type = "Hummer", x = n, y = 0 } end
          local group = coalition.addGroup(0, 2, { name = "Wave", units = units })
          group:getController()
          first = first or group:getUnit(1)
          if now < 100 then return now + 0.05 end
          env.info(("%s %s %d"):format(tostring(first:isExist()), group:getSize(), #coalition.getGroups(1)))
        end, nil, 0)
    """
    host = play(rig, script, settings={"host.mod_limits.dcs_mission.memory_mib": 8})
    host.advance(101)
    assert len(rig.events("unit_spawned")) >= 20_000
    assert (said(rig), host.mods()[0].status) == (["at Column", "false 10 4"], "running")


def test_destroy_is_a_removal_that_no_script_hears(rig):
    dcs_mod(rig, EVENTS)
    script = "timer.scheduleFunction(function() Unit.getByName('Tank'):destroy(); Unit.getByName('Late'):destroy() end, nil, 1)"
    host = play(rig, script)
    host.advance(2)
    assert [(each.unit, each.reason) for each in rig.events("unit_destroyed")] == [("Tank", "removed")]
    assert (rig.logs("other"), said(rig), host.use("world").activate("Reserve")) == ([], [], False)


def test_a_unit_that_is_blown_up_and_replaced_at_once_dies_and_its_namesake_lives(rig):
    script = """
        local old = Unit.getByName("EWR")
        trigger.action.explosion(old:getPoint(), 100)
        coalition.addGroup(0, 2, { name = "Radar", units = { { name = "EWR", type = "Hummer", x = 1, y = 9 } } })
        timer.scheduleFunction(function()
          env.info(tostring(old:isExist()) .. " " .. Unit.getByName("EWR"):getTypeName())
        end, nil, 1)
    """
    play(rig, EVENTS + script).advance(2)
    assert said(rig) == ["UNIT_LOST EWR", "DEAD EWR", "BIRTH EWR", "false Hummer"]


@pytest.mark.parametrize("order", ["radar:enableEmission(false)", "radar:getController():setOption(9, 1)"])
def test_a_radar_that_one_script_puts_out_is_out_for_all(rig, order):
    look = "env.info(tostring((radar:getRadar())) .. #radar:getController():getDetectedTargets(4))"
    dcs_mod(rig, f"local radar = Unit.getByName('EWR'); timer.scheduleFunction(function() {look} end, nil, 1)")
    host = play(rig, f"local radar = Unit.getByName('EWR'); {order}; radar:getController():setOnOff(true)")
    host.advance(2)
    assert (rig.logs("other"), host.use("world").unit("EWR").emitting) == (["false0"], False)


def test_a_script_sees_a_mods_changes_within_the_same_call(rig):
    script = """
        local w, tank = hp.use("world"), Unit.getByName("Tank")
        w.damage("Tank", 0.5)
        env.info(tank:getLife() / tank:getLife0())
        w.destroy("Tank")
        w.spawn({ name = "New", group = "News", side = "red", kind = "vehicle", position = { x = 0, z = 0 } })
        env.info(tostring(tank:isExist()) .. " " .. Group.getByName("News"):getUnit(1):getName())
    """
    dcs_mod(rig, script)
    play(rig, "")
    assert rig.logs("other") == ["0.5", "false New"]


def test_a_script_that_keeps_looking_sees_each_change_that_a_mod_makes(rig):
    script = """
        timer.scheduleFunction(function(_, now)
          local late, new = Unit.getByName("Late"), Unit.getByName("New")
          env.info(("%s %d %d"):format(Unit.getByName("Tank"):getLife(), late and 1 or 0, new and 1 or 0))
          return now + 1
        end, nil, 0.5)
    """
    host = play(rig, script)
    world = host.use("world")
    host.advance(1)
    for call, *arguments in [("damage", "Tank", 0.5), ("remove", "Late"), ("spawn", unit("New", "red", "vehicle"))]:
        getattr(world, call)(*arguments)
        host.advance(1)
    assert said(rig) == ["3 1 0", "1.5 1 0", "1.5 0 0", "1.5 0 1"]


def test_a_script_halts_and_resumes_the_route_that_a_mod_gave(rig):
    script = """
        timer.scheduleFunction(trigger.action.groupStopMoving, Group.getByName("Column"), 1)
        timer.scheduleFunction(trigger.action.groupContinueMoving, Group.getByName("Column"), 2)
    """
    host = play(rig, script)
    host.use("world").route("Tank", [{"x": -100, "z": 0, "speed": 20}])
    host.advance(10)
    assert (host.use("world").unit("Tank").position.x, said(rig)) == (pytest.approx(-100), [])


def test_a_routes_first_point_needs_no_place(rig):
    script = """
        local route, units = { { speed = 5 }, { x = 0, y = 50 } }, { { name = "N", type = "Hummer", x = 0, y = 0 } }
        coalition.addGroup(0, 2, { name = "New", route = route, units = units })
    """
    host = play(rig, script)
    host.advance(20)
    assert (host.use("world").unit("N").position.z, said(rig)) == (50, [])


def test_a_failed_start_leaves_no_order_behind(rig):
    dcs_mod(rig, "Group.getByName('Column'):getController():setOnOff(false); error('no good')")
    host = play(
        rig, "timer.scheduleFunction(function() Group.getByName('Column'):getController():setSpeed(20) end, nil, 1)"
    )
    host.advance(2)
    assert host.use("world").unit("Tank").velocity.z == pytest.approx(20)


def test_a_script_hears_a_shot_a_hit_and_a_kill_from_the_shooter(rig):
    host = play(rig, EVENTS)
    host.use("weapons").fire("Jet", {"target": "EWR", "weapon": "HARM"})
    host.advance(40)
    assert said(rig) == ["SHOT Jet HARM", "HIT Jet EWR HARM", "KILL Jet EWR HARM", "UNIT_LOST EWR", "DEAD EWR"]


def test_a_weapon_exists_while_it_flies(rig):
    script = """
        world.addEventHandler({ onEvent = function(_, event)
          local weapon = event.id == world.event.S_EVENT_SHOT and event.weapon
          for _, time in ipairs(weapon and { 10, 39 } or {}) do
            timer.scheduleFunction(function()
              env.info(weapon:isExist() and weapon:getPoint().x > -4000 and weapon:getTarget():getName() or "gone")
            end, nil, time)
          end
        end })
    """
    host = play(rig, script)
    host.use("weapons").fire("Jet", {"target": "EWR"})
    host.advance(40)
    assert said(rig) == ["EWR", "gone"]


def test_a_landing_names_its_airfield(rig):
    host = play(rig, EVENTS)
    field = next(each for each in host.use("dcs").airfields() if each.name == "Batumi")
    host.use("world").move("Jet", {"x": field.x, "z": field.z})
    host.advance(1)
    assert (said(rig), rig.events("unit_landed")[0].place) == (["RUNWAY_TOUCH Jet Batumi", "LAND Jet Batumi"], "Batumi")


def test_a_polygon_in_mission_toml_has_its_corners(rig):
    script = """
        local zone, listed = trigger.misc.getZone("Box"), env.mission.triggers.zones[1]
        env.info(table.concat({ zone.radius, zone.verticies[3].y, listed.name, listed.type, #listed.verticies }, " "))
    """
    dcs_mod(rig, script)
    corners = [{"x": x, "z": z} for x, z in [(0, 0), (60, 0), (60, 80), (0, 80)]]
    rig.open(settings={"world.zones": [{"name": "Box", "corners": corners}]})
    assert rig.logs("other") == ["50 80 Box 2 4"]


def test_a_unit_in_mission_toml_has_its_types_attributes_unless_it_lists_its_own(rig):
    osa = unit("Osa", "red", "vehicle") | {"type": "Osa 9A33 ln"}
    units = [osa, osa | {"name": "Own", "attributes": ["Decoy"]}, osa | {"name": "Odd", "type": "Odd"}]
    osa, own, odd = (set(each.attributes) for each in rig.open(units).use("world").units())
    assert {"Air Defence", "SAM"} <= osa
    assert (own, odd, rig.warnings()) == ({"Decoy", "Vehicles"}, {"Vehicles"}, [])


def test_a_name_in_windows_1252_is_one_unit(rig):
    script = "for _, group in ipairs(coalition.getGroups(1)) do env.info(group:getUnit(1):getName()) end"
    write_miz(rig.folder / "utf8.miz", script, forces=FORCES.replace('"Tank"', '"Blindé"'))
    with zipfile.ZipFile(rig.folder / "utf8.miz") as old, zipfile.ZipFile(rig.folder / "test.miz", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).decode().encode("cp1252"))
    host = rig.open(settings={"world.source": "test.miz"})
    assert (said(rig), host.use("world").group("Column").units) == (["Blindé", "EWR", "Late"], ("Blindé",))


def test_what_the_editor_ties_to_a_unit_moves_and_turns_with_it(rig):
    script = """
        timer.scheduleFunction(function()
          for _, at in ipairs({ trigger.misc.getZone("Bow").point, StaticObject.getByName("Crate"):getPoint() }) do
            env.info(("%.0f %.0f"):format(at.x, at.z))
          end
        end, nil, 20)
    """
    play(rig, script, forces=SHIP).advance(21)
    assert said(rig) == ["5200 100", "5120 100"]


@pytest.mark.parametrize(("name", "namesake"), [('"EWR"', '"Tank"'), ('"Radar"', '"Column"')])
def test_namesakes_in_a_miz_are_kept_apart(rig, name, namesake):
    host = play(rig, "", [("once", "true", "a_deactivate_group(2)")], forces=FORCES.replace(name, namesake))
    host.advance(2)
    assert [each.type for each in host.use("world").units({"side": "red"})] == ["T-90"]
    assert host.use("world").group("Column").units == ("Tank",)
    assert (said(rig), [f"called '{namesake[1:-1]}'" in text for text in rig.warnings()]) == ([], [True])


def test_a_saved_miz_moves_its_zones(rig):
    script = "env.info(trigger.misc.getZone('Gate').point.z)"
    host = play(rig, script, watch=True)
    write_miz(rig.folder / "test.miz", script, forces=FORCES.replace("y = 500", "y = 7000"))
    rig.until(lambda: len(said(rig)) == 2)
    assert (said(rig), [zone.z for zone in host.use("world").zones()]) == (["500", "7000"], [7000])


def check_strike(shooter, target, *arguments):
    output = hardpoint("run", *arguments, "--fast", "--for", 60, cwd=ROOT, check=True).stdout
    for deed, event in (("hit", "HIT"), ("killed", "KILL")):
        heard = [line for line in output.splitlines() if line.endswith(f"{shooter} {deed} {target}")]
        assert sorted(("score" in line, f"{event}: " in line) for line in heard) == [(False, True), (True, False)]


def test_the_strike_example_runs_by_itself():
    check_strike("Viper", "Tank", "examples/strike")


def test_the_strike_example_runs_on_a_real_mission():
    miz, pilot = corpus("miz/syria-small.miz"), "world.players.Pilot=Hélico-1-1"
    check_strike("Hélico-1-1", "Unité Sol-1-3", miz, "--mods", "examples/strike/mods", "--set", pilot)


ADD = """
    local route = { points = { { x = 0, y = 0, speed = 10 }, { x = 900, y = 0, speed = 10 } } }
    local function add(data)
      data.units = { { name = data.unit or "U", type = "Hummer", x = 0, y = 0 } }
      return coalition.addGroup(0, 2, data)
    end
    local function drive(group) group:getController():setTask({ id = "Mission", params = { route = route } }) end
"""


@pytest.mark.parametrize(
    ("script", "metres"),
    [
        ("g = add({ lateActivation = true }); drive(g)", 100),
        ("g = add({ lateActivation = true, route = route }); g:getController():setSpeed(5)", 50),
        ("g = add({ lateActivation = true, route = route }); g:getController():setOnOff(false)", 0),
    ],
)
def test_a_late_group_obeys_what_it_was_told_before_it_came_in(rig, script, metres):
    host = play(rig, ADD + script + "; g:activate()")
    host.advance(10)
    assert host.use("world").unit("U").position.x == pytest.approx(metres, abs=1)


def test_a_static_is_no_part_of_a_group_with_its_name(rig):
    script = """
        coalition.addStaticObject(0, { name = "Depot", type = "Hangar A", x = 500, y = 500 })
        add({ name = "Depot" })
        local group = add({ name = "Depot" })
        drive(group)
        group:getController():setSpeed(5)
    """
    host = play(rig, ADD + script)
    host.advance(10)
    world = host.use("world")
    assert (world.unit("Depot").position.x, world.unit("U").position.x) == pytest.approx((500, 50), abs=1)


def test_groups_with_empty_names_are_each_given_one(rig):
    host = play(rig, ADD + "drive(add({ name = '' })); add({ name = '', unit = 'V' })")
    host.advance(10)
    assert host.use("world").unit("U").position.x == pytest.approx(100, abs=1)


ASK = """
    local function ask()
      local unit, group, pad = Unit.getByName("U"), Group.getByName("G"), Airbase.getByName("Pad")
      env.info(table.concat({ unit:getID(), group:getID(), unit:getCountry(), unit:getCallsign(), #unit:getAmmo(),
        Unit.getByName("Own"):getID(), Unit.getByName("Tank"):getID(), pad:getID() }, " "))
    end
    timer.scheduleFunction(ask, nil, timer.getTime() + 2)
"""


@pytest.mark.parametrize("ids", ["unit.unitId, group.groupId = 77, 78", ""])
def test_every_mod_is_told_the_same_of_an_added_unit_even_after_a_reload(rig, ids):
    script = f"""
        local unit = {{ name = "U", type = "A-10C", x = 0, y = 0, alt = 900, callsign = {{ name = "Hawg11" }} }}
        unit.payload = {{ pylons = {{ {{ CLSID = "{{BRU33_2X_MK-82}}" }} }} }}
        local group = {{ name = "G", units = {{ unit }} }}
        {ids}
        coalition.addGroup(country.id.GERMANY, 0, group)
        coalition.addGroup(0, 2, {{ name = "Column", units = {{ {{ name = "Tank", unitId = 55, type = "T-90", x = 0, y = 0 }} }} }})
        coalition.addStaticObject(2, {{ name = "Pad", type = "FARP", category = "Heliports", x = 9, y = 9 }})
    """
    dcs_mod(rig, ASK)
    host = play(rig, ASK + script)
    host.use("world").spawn(unit("Own", "red", "vehicle"))
    host.advance(3)
    host.reload("other")
    host.advance(3)
    (answer,) = said(rig)
    assert rig.logs("other") == [answer, answer]
    words = answer.split()
    assert (words[2:5], words[6], len({*words[:2], words[5], words[7]})) == (["6", "Hawg11", "2"], "55", 4)
    assert not ids or words[:2] == ["77", "78"]


def test_an_aircraft_that_stops_on_a_carriers_deck_has_landed(rig):
    world = play(rig, EVENTS, forces=SHIP).use("world")
    world.spawn(unit("Jet", "blue", "plane") | {"position": {"x": 5000, "y": 200, "z": -900}})
    world.move("Jet", {"x": 5000, "y": 20, "z": 30})
    rig.host.advance(1)
    world.route("Jet", [{"x": 9000, "y": 500, "z": 30, "speed": 80}])
    rig.host.advance(1)
    assert [line.split()[0] for line in said(rig)] == ["BIRTH", "RUNWAY_TOUCH", "LAND", "RUNWAY_TAKEOFF", "TAKEOFF"]
    assert said(rig)[1] == "RUNWAY_TOUCH Jet Boat"


def test_a_units_table_is_left_as_it_was_even_if_it_has_a_metatable(rig):
    script = """
        local unit = setmetatable({ name = "U", type = "Hummer", x = 0, y = 0 }, {})
        coalition.addGroup(0, 2, { name = "G", units = { unit } })
        env.info(tostring(unit.unitId))
    """
    play(rig, script)
    assert said(rig) == ["nil"]
