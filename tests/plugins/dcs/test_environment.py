import shutil

import pytest

from dcs_missions import FORCES, play, said
from hardpoint import HardpointError
from hardpoint_plugins.world import Position
from support import ROOT

EVENTS = """
    local names = {}
    for name, id in pairs(world.event) do names[id] = name:sub(9) end
    world.addEventHandler({ onEvent = function(_, event)
      if event.initiator then env.info(names[event.id] .. " " .. event.initiator:getName()) end
    end })
"""


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("timer.getAbsTime()", "28800"),
        ("Unit.getByName('Tank'):getGroup():getName()", "Column"),
        ("Unit.getByName('Tank') == Group.getByName('Column'):getUnit(1)", "true"),
        ("Unit.getName({ id_ = Unit.getByName('Tank').id_ })", "Tank"),
        ("getmetatable(Group.getByName('Column')) == Group", "true"),
        ("(pcall(function() Unit.getByName('Tank').note = 1 end))", "false"),
        ("Unit.getByName('Huey')", "nil"),
        ("Unit.getByName('Late'):isActive()", "false"),
        ("Unit.getByName('Tank'):hasAttribute('Tanks')", "true"),
        ("Unit.getByName('Jet'):inAir()", "true"),
        ("#coalition.getGroups(coalition.side.RED, Group.Category.GROUND)", "3"),
        ("('%.6f %.6f'):format(coord.LOtoLL({ x = 0, y = 0, z = 0 }))", "45.129497 34.265515"),
        ("('%.0f'):format(coord.LLtoLO(coord.LOtoLL({ x = 1234, y = 0, z = 0 })).x)", "1234"),
        ("coord.LLtoMGRS(48.8582, 2.2945).UTMZone .. coord.LLtoMGRS(48.8582, 2.2945).MGRSDigraph", "31UDQ"),
        ("('%.4f %.4f'):format(coord.MGRStoLL(coord.LLtoMGRS(-33.8568, 151.2153)))", "-33.8568 151.2153"),
        ("Airbase.getByName('Batumi'):getID()", "22"),
        ("trigger.misc.getZone('Gate').point.z", "500"),
        ("country.id.THE_NETHERLANDS", "10"),
        ("world.event.S_EVENT_MARK_REMOVE", "nil"),
        ("Group.getByName('Radar'):getController():getDetectedTargets(4)[1].object:getName()", "Jet"),
        ("#Group.getByName('Eyes'):getController():getDetectedTargets()", "2"),
        ("net.json2lua(net.lua2json({ a = { 7 } })).a[1]", "7"),
        ("select(2, pcall(net.json2lua, '{')):match('not JSON')", "not JSON"),
        ("Airbase.getByName('Batumi'):hasAttribute('Airfields')", "true"),
        ("Unit.getByName('Tank') <= Unit.getByName('EWR')", "true"),
        ("#Group.getByName('Eyes'):getController():getDetectedTargets(nil, nil, 4)", "0"),
        ("table.foreachi({ 5 }, math.max)", "5"),
        ("loadstring('return Unit ~= nil')()", "true"),
        ("io or lfs or require or python or hp", "nil"),
        ("getfenv(Unit.getName) == _G and getfenv(0) == _G and getfenv(2) == _G", "true"),
        ("(pcall(setfenv, Unit.getName, {}))", "false"),
        ("debug.getinfo(1).func or debug.sethook", "nil"),
        ("(loadstring('\\27Lua'))", "nil"),
    ],
)
def test_a_call_has_its_documented_meaning(rig, expression, value):
    play(rig, f"env.info(tostring({expression}))")
    assert said(rig) == [value]


def test_a_timer_runs_at_the_absolute_time_it_returns(rig):
    script = """
        timer.scheduleFunction(function(word, now) env.info(word .. now); return now < 5 and now + 2 or nil end, "t", 1)
        timer.removeFunction(timer.scheduleFunction(env.info, "never", 1))
        timer.scheduleFunction(function() return 0 end, nil, 0)
    """
    play(rig, script).advance(10)
    assert said(rig) == ["t1", "t3", "t5"]


def test_spawning_exploding_and_joining_raise_events(rig):
    script = """
    coalition.addGroup(country.id.USA, Group.Category.GROUND,
      { name = "New", units = { { name = "N", type = "Hummer", x = 7000, y = 0 } } })
    timer.scheduleFunction(function()
      trigger.action.explosion({ x = 7000, y = 0, z = 0 }, 100)
      Unit.getByName("EWR"):destroy()
    end, nil, 1)
    """
    host = play(rig, EVENTS + script)
    host.advance(2)
    host.use("world").join("Ann", "Huey")
    host.advance(1)
    assert said(rig) == ["BIRTH N", "UNIT_LOST N", "DEAD N", "BIRTH Huey", "PLAYER_ENTER_UNIT Huey"]
    assert host.use("world").unit("EWR") is None


def test_a_route_order_is_obeyed_and_a_landing_is_an_event(rig):
    script = """
    local points = { { x = -6000, y = 0 }, { x = -5000, y = 0, speed = 100, type = "Land" } }
    Group.getByName("Jets"):getController():setTask({ id = "Mission", params = { route = { points = points } } })
    """
    host = play(rig, EVENTS + script)
    host.advance(30)
    assert host.use("world").unit("Jet").position == Position(-5000, 0, 0)
    assert said(rig) == ["LAND Jet"]


def test_a_scripts_laser_guides_the_python_seeker(rig):
    shutil.copytree(ROOT / "mods" / "seeker", rig.mods / "seeker")
    host = play(rig, 'Spot.createLaser(Unit.getByName("JTAC"), nil, Unit.getByName("EWR"):getPoint(), 1688)')
    host.advance(60)
    assert host.use("designations").get("JTAC").code == 1688
    assert host.use("world").unit("EWR") is None


def test_destroyed_spots_are_freed_and_their_handles_stay_harmless(rig):
    script = """
        timer.scheduleFunction(function(_, now)
          for _ = 1, 1000 do
            spot = Spot.createInfraRed(Unit.getByName("JTAC"), nil, { x = 0, y = 0, z = 0 })
            spot:destroy()
          end
          spot:setPoint({ x = 1, y = 1, z = 1 })
          spot:destroy()
          return now + 1
        end, nil, 1)
    """
    host = play(rig, script, settings={"host.mod_limits.dcs_mission.memory_mib": 8})
    host.advance(40)
    assert (said(rig), host.mods()[0].status) == ([], "running")


def test_the_scripts_own_service_is_never_suggested(rig):
    with pytest.raises(HardpointError, match="Choose from: commander, dcs,") as refusal:
        rig.open().use("_dcs_script")
    assert "_dcs_scripts" not in str(refusal.value)


def test_a_groups_menu_reaches_a_player_who_joins_later(rig):
    script = """
        local section = missionCommands.addSubMenuForGroup(6, "Troops")
        missionCommands.addCommandForGroup(6, "Load", section, function(count)
          trigger.action.outTextForGroup(6, count .. " aboard", 5)
          missionCommands.removeItemForGroup(6, section)
        end, 8)
    """
    host = play(rig, script)
    host.use("world").join("Ann", "Huey")
    host.advance(1)
    host.use("ui").click("Ann", ["Troops", "Load"])
    host.advance(1)
    assert [(each.player, each.text) for each in rig.events("message")] == [("Ann", "8 aboard")]
    with pytest.raises(Exception, match="Troops"):
        host.use("ui").click("Ann", ["Troops", "Load"])


def test_an_unknown_type_warns_once_and_a_users_file_describes_one(rig):
    rig.write("types.toml", 'Mine = { kind = "vehicle", attributes = ["EWR"] }')
    script = """
        for index, type in ipairs({ "Odd", "Odd", "Mine" }) do
          local group = coalition.addGroup(0, 2, { units = { { type = type, x = index, y = 0 } } })
          env.info(tostring(group:getUnit(1):hasAttribute(type == "Odd" and "Ground Units" or "EWR")))
        end
    """
    play(rig, script, settings={"dcs.types": "types.toml"})
    assert said(rig) == ["true"] * 3
    assert ["'Odd'" in text for text in rig.warnings()] == [True]


def test_marks_and_drawings_are_the_hosts_and_can_be_removed(rig):
    script = """
        local here, red = { x = 10, y = 0, z = 20 }, { 1, 0, 0, 1 }
        trigger.action.markToCoalition(1, "Ours", here, coalition.side.BLUE)
        trigger.action.circleToAll(-1, 2, here, 300, red, red, 1)
        trigger.action.textToAll(-1, 3, here, red, red, 12, true, "Words")
        trigger.action.markToAll(4, "Gone", here)
        trigger.action.removeMark(4)
    """
    marks = play(rig, script).use("ui").marks()
    assert [(mark.side, mark.text, mark.color) for mark in marks] == [
        ("blue", "Ours", "yellow"),
        (None, "", "red"),
        (None, "Words", "red"),
    ]
    assert marks[1].shapes[0].radius == 300


@pytest.mark.parametrize(
    ("volume", "found"),
    [
        ("SPHERE, params = { point = { x = 0, y = 0, z = 0 }, radius = 1000 }", ["Tank", "JTAC"]),
        ("BOX, params = { min = { x = 500, y = -9, z = -9 }, max = { x = 4000, y = 9, z = 9 } }", ["JTAC", "EWR"]),
        ("BOX, params = { min = { x = 5, y = -1 / 0, z = -9 }, max = { x = 999, y = 1 / 0, z = 9 } }", ["JTAC"]),
        ("SEGMENT, params = { from = { x = 2000, y = 0, z = 0 }, to = { x = 4000, y = 0, z = 0 } }", ["EWR"]),
    ],
)
def test_a_search_finds_the_live_units_in_its_volume(rig, volume, found):
    play(rig, f"world.searchObjects(1, {{ id = world.VolumeType.{volume} }}, function(u) env.info(u:getName()) end)")
    assert said(rig) == found


def test_land_is_the_worlds_terrain(rig):
    script = """
        local low, high = { x = 0, y = 0, z = 0 }, { x = 20000, y = 0, z = 0 }
        env.info(land.getHeight({ x = 5000, y = 700 }))
        env.info(tostring(land.isVisible(low, high)))
        local hit = land.getIP({ x = 5000, y = 3000, z = 700 }, { x = 0.001, y = -1, z = 0 }, 5000)
        env.info(hit.y)
    """
    height = play(rig, script, settings={"world.terrain": {"hills": 400}}).use("world").height(5000, 700)
    ground, visible, hit = said(rig)
    assert height > 0
    assert (float(ground), visible, float(hit)) == (pytest.approx(height), "false", pytest.approx(height, abs=3))


@pytest.mark.parametrize(
    ("height", "north", "east", "kelvin", "pascal"),
    [
        (0, 4, 0, 288.15, 101325),
        (1000, 2, 5, 281.65, 89875),
        (5000, 0, 20, 255.65, 54020),
        (15000, 0, 30, 216.65, 12045),
    ],
)
def test_the_atmosphere_is_the_standard_one_with_the_missions_wind(rig, height, north, east, kelvin, pascal):
    weather = """weather = { qnh = 760, season = { temperature = 15 }, wind = {
        atGround = { speed = 4, dir = 0 }, at2000 = { speed = 10, dir = 90 }, at8000 = { speed = 30, dir = 90 } } },"""
    script = f"""
        local at = {{ x = 0, y = {height}, z = 0 }}
        local wind = atmosphere.getWind(at)
        for _, value in ipairs({{ wind.x, wind.z, atmosphere.getTemperatureAndPressure(at) }}) do env.info(value) end
    """
    play(rig, script, forces=FORCES + weather)
    assert list(map(float, said(rig))) == pytest.approx([north, east, kelvin, pascal], rel=1e-3, abs=1e-6)


def test_net_knows_the_players(rig):
    script = """
        local id = net.get_player_list()[1]
        net.log(table.concat({ net.get_name(id), net.get_player_info(id).side, net.get_slot(id) }, " "))
        net.log(tostring(net.get_player_info(id, "ucid") or net.get_player_info(99)))
        net.send_chat("all", true); net.send_chat_to("you", id); net.send_chat_to("nobody", 99)
    """
    play(rig, script, settings={"world.players": {"Ann": "Huey"}}).advance(0.1)
    assert said(rig) == ["Ann 2 2 6", "nil"]
    assert [(each.player, each.text) for each in rig.events("message")] == [(None, "all"), ("Ann", "you")]


@pytest.mark.parametrize(
    ("orders", "east"),
    [
        ("c:setTask({ id = 'Hold' })", 0),
        ("c:pushTask({ id = 'Hold' }); c:popTask()", 100),
        ("c:resetTask(); assert(not c:hasTask())", 0),
        ("stop(true); stop(false)", 100),
        ("c:setSpeed(20)", 200),
        ("stop(true); c:setSpeed(20)", 0),
        ("stop(true); c:setOnOff(false); c:setOnOff(true)", 0),
        ("c:setOnOff(false); go(-500)", 0),
        ("c:setOnOff(false); go(-500); c:setOnOff(true)", -100),
        ("go(-500); stop(true); stop(false); assert(c:hasTask())", -100),
        (
            "c:setTask({ id = 'ControlledTask', params = { task = { id = 'Hold' }, condition = { userFlag = 1 } } })",
            100,
        ),
    ],
)
def test_a_controllers_orders(rig, orders, east):
    script = """
        local c = Group.getByName("Column"):getController()
        local function stop(value) c:setCommand({ id = "StopRoute", params = { value = value } }) end
        local function go(y) c:setTask({ id = "Mission", params = { route = { points = { { x = 0, y = y } } } } }) end
    """
    host = play(rig, script + orders)
    host.advance(10)
    assert (host.use("world").unit("Tank").position.z, said(rig)) == (pytest.approx(east), [])


def test_a_finished_route_can_be_switched_back_and_runs_its_scripts_again(rig):
    script = """
        local c = Group.getByName("Column"):getController()
        c:setSpeed(500)
        local back = { id = "SwitchWaypoint", params = { goToWaypointIndex = 1 } }
        timer.scheduleFunction(function() c:setCommand(back) end, nil, 4)
    """
    play(rig, script).advance(10)
    assert said(rig) == ["at Column"] * 2


@pytest.mark.parametrize(
    "order",
    [
        "c:setOption(9, 1)",
        "c:setTask({ id = 'WrappedAction', params = { action = { id = 'Option', params = { name = 9, value = 1 } } } })",
        "c:setOnOff(false)",
        "radar:enableEmission(false)",
    ],
)
def test_a_radar_can_be_put_out(rig, order):
    script = f"""
        local radar, c = Unit.getByName("EWR"), Group.getByName("Radar"):getController()
        local function look() env.info(("%s %s"):format(tostring((radar:getRadar())), #c:getDetectedTargets(4))) end
        look(); {order}; look()
    """
    play(rig, script)
    assert said(rig) == ["true 1", "false 0"]


def test_a_groups_mark_reaches_a_player_who_joins_later(rig):
    host = play(rig, "trigger.action.markToGroup(1, 'Here', { x = 0, y = 0, z = 0 }, 6)")
    host.use("world").join("Ann", "Huey")
    host.advance(0.1)
    assert [(mark.player, mark.text) for mark in host.use("ui").marks()] == [("Ann", "Here")]


def test_a_warehouse_keeps_count(rig):
    script = """
        Airbase.getByName("Batumi"):getWarehouse():addItem("UH-1H", 3)
        Warehouse.getByName("Batumi"):removeItem("UH-1H", 1)
        env.info(Warehouse.getByName("Batumi"):getInventory().aircraft["UH-1H"])
    """
    play(rig, script)
    assert said(rig) == ["2"]
