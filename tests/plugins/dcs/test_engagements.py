"""Groups that fire at what they detect, and the sensors that they detect it with."""

import pytest

from dcs_missions import play, said

FORCES = "coalition = {}, coalitions = { blue = { 2 }, red = { 0 } },"
PRELUDE = """
local function add(country, category, name, x, alt, ...)
  local units = {}
  for n, type in ipairs({ ... }) do units[n] = { name = name .. n, type = type, x = x, y = 100 * n, alt = alt } end
  return coalition.addGroup(country, category, { name = name, units = units })
end
local function command(group, id) group:getController():setCommand({ id = id, params = { value = true } }) end
"""
SITE = """
local group = add(0, 2, "Site", 0, nil, "Kub 1S91 str", "Kub 2P25 ln", "Kub 2P25 ln")
local site, near = group:getController(), add(2, 0, "Near", 12000, 3000, "C-130")
add(2, 0, "Far", 40000, 3000, "C-130")
add(2, 0, "High", 9000, 11000, "C-130")
add(2, 2, "Lorry", 1000, nil, "M 818")
local function engage(params, id) return { id = id or "EngageTargets", params = params or { targetTypes = { "Air" } } } end
"""


def targets(rig, script, **options):
    play(rig, PRELUDE + SITE + script, forces=FORCES, **options).advance(60)
    assert said(rig) == []
    return [each.target for each in rig.events("weapon_fired")]


@pytest.mark.parametrize(
    "order",
    [
        "site:setTask(engage())",
        "site:pushTask(engage({ groupId = near:getID() }, 'EngageGroup'))",
        "site:pushTask(engage({ point = { x = 12000, y = 0 }, zoneRadius = 500 }, 'EngageTargetsInZone'))",
        "site:setOption(AI.Option.Ground.id.ALARM_STATE, AI.Option.Ground.val.ALARM_STATE.RED)",
        "site:setOption(AI.Option.Ground.id.ROE, AI.Option.Ground.val.ROE.OPEN_FIRE) site:resetTask()",
    ],
)
def test_a_site_fires_one_missile_at_each_aircraft_in_its_reach(rig, order):
    assert targets(rig, order) == ["Near1"]
    assert [(each.unit, each.by) for each in rig.events("unit_destroyed")] == [("Near1", "Site2")]


@pytest.mark.parametrize(
    "script",
    [
        "",
        "site:setTask(engage({ targetTypes = { 'Helicopters' } }))",
        "site:setTask(engage({ maxDist = 5000 }))",
        "site:setTask(engage({ x = 0, y = 0, zoneRadius = 500 }, 'EngageTargetsInZone'))",
        "site:setTask(engage()) site:setOption(0, AI.Option.Ground.val.ROE.WEAPON_HOLD)",
        "site:setTask(engage()) site:setOption(9, AI.Option.Ground.val.ALARM_STATE.GREEN)",
        "site:setTask(engage()) site:setOnOff(false)",
        "site:setTask(engage()) group:enableEmission(false)",
        "site:setTask(engage()) group:getUnit(1):destroy()",
        "site:setTask(engage()) command(near, 'SetInvisible')",
        "site:setTask(engage()) site:resetTask()",
        "site:pushTask(engage()) site:popTask()",
        "site:setTask(engage()) group:getUnit(1):destroy() add(2, 0, 'Seen', 3000, 1000, 'C-130')",
        "site:setTask({ id = 'ControlledTask', params = { task = engage(), stopCondition = { duration = 0.2 } } })",
    ],
)
def test_it_holds_its_fire(rig, script):
    assert targets(rig, script) == []


def test_a_heat_seeker_needs_no_radar(rig):
    assert targets(rig, "add(0, 2, 'Igla', 10000, nil, 'SA-18 Igla manpad'):getController():setTask(engage())") == [
        "Near1"
    ]


def test_a_setting_keeps_every_site_quiet(rig):
    assert targets(rig, "site:setTask(engage())", settings={"dcs.engage": False}) == []


def test_an_immortal_group_takes_no_harm(rig):
    assert "Near1" in targets(rig, "site:setTask(engage()) command(near, 'SetImmortal')")
    assert rig.host.use("world").unit("Near1").life == 1


def test_the_tasks_after_an_engagement_do_not_wait_for_it(rig):
    script = "site:setTask({ id = 'ComboTask', params = { tasks = { engage(), { id = 'Script', params = { command = 'env.info(1)' } } } } })"
    play(rig, PRELUDE + SITE + script, forces=FORCES)
    assert said(rig) == ["1"]


def test_an_interceptor_fires_its_missile(rig):
    script = """
    local unit = { name = "MiG", type = "MiG-31", x = 0, y = 0, alt = 9000 }
    unit.payload = { pylons = { { CLSID = "{F1243568-8EF0-49D4-9CB5-4DA90D92BC1D}" } } }
    local task = { id = "AttackGroup", params = { groupId = add(2, 0, "Bomber", 80000, 9000, "B-52H"):getID() } }
    coalition.addGroup(0, 0, { name = "MiG", units = { unit } }):getController():pushTask(task)
    """
    play(rig, PRELUDE + script, forces=FORCES).advance(130)
    assert [(each.unit, each.weapon) for each in rig.events("unit_destroyed")] == [("Bomber1", "P_33E")]


@pytest.mark.parametrize(
    ("type", "sensors", "found"),
    [
        ("Su-27", "RADAR IRST RWR", "RADAR:Far1 RADAR:Near1 IRST:Near1 RWR:Radar1"),
        ("MQ-9 Reaper", "OPTIC RADAR", "OPTIC:Lorry1 OPTIC:Near1"),
        ("Yak-40", "", ""),
    ],
)
def test_an_aircraft_has_its_types_sensors(rig, type, sensors, found):
    script = f"""
    local unit, has, found = add(0, 0, "Own", 0, 4000, "{type}"):getUnit(1), {{}}, {{}}
    add(2, 0, "Near", 12000, 4000, "C-130") add(2, 0, "Far", 50000, 4000, "C-130")
    add(2, 2, "Lorry", 9000, nil, "M 818") add(2, 2, "Radar", 90000, nil, "1L13 EWR")
    for name in ("OPTIC RADAR IRST RWR"):gmatch("%S+") do
      has[#has + 1] = unit:hasSensors(Unit.SensorType[name]) and name or nil
      local names = {{}}
      for n, each in ipairs(unit:getController():getDetectedTargets(Controller.Detection[name])) do
        assert(each.type and each.distance == (name ~= "RWR"))
        names[n] = name .. ":" .. each.object:getName()
      end
      table.sort(names)
      found[#found + 1] = names[1] and table.concat(names, " ")
    end
    env.info(table.concat(has, " ") .. "|" .. table.concat(found, " "))
    """
    play(rig, PRELUDE + script, forces=FORCES)
    assert said(rig) == [f"{sensors}|{found}"]


def test_a_launcher_far_from_its_groups_first_fires_at_what_only_it_can_reach(rig):
    script = """
        local units = { { name = "Here", type = "Strela-10M3", x = 0, y = 0 } }
        units[2] = { name = "There", type = "Strela-10M3", x = 60000, y = 0 }
        coalition.addGroup(0, 2, { name = "Line", units = units }):getController():setTask({ id = "EngageTargets" })
        add(2, 0, "Plane", 62000, 1000, "C-130")
    """
    play(rig, PRELUDE + script, forces=FORCES).advance(30)
    assert [(each.by, each.target) for each in rig.events("weapon_fired")] == [("There", "Plane1")]
