"""What whole campaigns lean on: a `destroy` that takes a moment, lenient calls, descriptions and deck stands."""

import pytest

from dcs_missions import play, said

ADD = """
    local function add(name, x) return coalition.addGroup(2, 2, { name = name, units = { { name = name, type = "Hummer", x = x, y = 0 } } }) end
    local function at(time, f) timer.scheduleFunction(f, nil, time) end
"""


@pytest.mark.parametrize("group", ["Radar", "Reserve"])
def test_a_destroyed_group_is_found_for_half_a_second(rig, group):
    script = f"""
    local function look() env.info(tostring(Group.getByName("{group}") ~= nil)) end
    Group.getByName("{group}"):destroy()
    look() at(0.4, look) at(0.7, look)
    """
    play(rig, ADD + script).advance(1)
    assert said(rig) == ["true", "true", "false"]


def test_a_name_that_is_destroyed_and_added_at_once_lives_on(rig):
    script = """
    local old = add("Guard", 1)
    at(1, function() old:destroy() add("Guard", 2) old:destroy() end)
    at(3, function() env.info(Unit.getByName("Guard"):getPoint().x .. " " .. tostring(old:isExist())) end)
    """
    play(rig, ADD + script).advance(4)
    assert said(rig) == ["2 false"]


def test_a_mod_may_spawn_a_name_that_a_script_has_just_destroyed(rig):
    host = play(rig, 'Unit.getByName("EWR"):destroy()')
    world = host.use("world")
    world.spawn({"name": "EWR", "side": "red", "kind": "vehicle", "position": {"x": 5, "z": 0}})
    host.advance(2)
    assert world.unit("EWR").position.x == 5
    assert [(each.unit, each.reason) for each in rig.events("unit_destroyed")] == [("EWR", "removed")]


def test_a_failed_start_destroys_nothing(rig):
    rig.write("mods/other/mod.toml", 'api = "dcs"\nscripts = ["main.lua"]')
    rig.write("mods/other/main.lua", 'Unit.getByName("EWR"):destroy() error("stop")')
    host = play(rig, "")
    host.advance(2)
    assert (len(rig.failures()), host.use("world").unit("EWR").life) == (1, 1)


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ("land.getHeight({ 7, 8 })", "0"),
        ("land.isVisible({ x = '0', y = 9 }, { y = 9, z = '50' })", "true"),
        ("atmosphere.getWind({}).x", "0"),
        ("coord.LLtoLO('42', '41').x == coord.LLtoLO(42, 41).x", "true"),
        ("#coalition.getGroups('1', '2')", "3"),
        ("add('12', '30') and Group.getByName(12):getUnit('1'):getPoint().x", "30"),
        ("world.searchObjects(1, { id = world.VolumeType.SPHERE, params = { point = { x = 3000 }, radius = '5' } }, type)", "1"),
    ],
)  # fmt: skip
def test_arguments_are_read_as_the_game_reads_them(rig, call, result):
    play(rig, f"{ADD} env.info(tostring({call}))")
    assert said(rig) == [result]


def test_a_point_that_is_no_table_is_an_error_at_the_scripts_line(rig):
    play(rig, "local nowhere\nland.getHeight(nowhere)")
    assert "script.lua:2" in str(rig.failures())
    assert "land.getHeight needs a point" in str(rig.failures())


def test_descriptions_come_from_the_type_table_or_by_rule(rig):
    rig.write("types.toml", '"A-10C" = { flight_range = 1500000, max_altitude = 9000, empty_mass = 11000 }')
    script = """
    for _, name in ipairs({ "A-10C", "Yak-40" }) do
      local desc = Unit.getDescByName(name)
      env.info(table.concat({ desc.range, desc.Hmax, desc.massEmpty, desc.massMax }, " "))
    end
    env.info(Unit.getByName("Tank"):getDesc().massEmpty)
    """
    play(rig, script, settings={"dcs.types": "types.toml"})
    assert said(rig) == ["1500 9000 11000 22000", "2000 12000 7700 15400", "10000"]


@pytest.mark.parametrize(("radar", "metres"), [("p-19 s-125 sr", 53499), ("S-300PS 64H6E sr", 0)])
def test_a_radar_reports_the_range_that_it_does_in_the_game(rig, radar, metres):
    script = f"""
    coalition.addGroup(0, 2, {{ name = "Site", units = {{ {{ name = "Radar", type = "{radar}", x = 0, y = 0 }} }} }})
    local sensor = Unit.getByName("Radar"):getSensors()[1][1]
    env.info(math.floor(sensor.detectionDistanceAir.upperHemisphere.headOn))
    """
    host = play(rig, script)
    assert said(rig) == [str(metres)]
    assert host.use("world").unit("Radar").detection_range > 50_000


@pytest.mark.parametrize(("ship", "stands"), [("Stennis", "16 4 20"), ("PERRY", "0 1 1")])
def test_only_a_carrier_has_aeroplane_stands(rig, ship, stands):
    script = f"""
    coalition.addGroup(2, 3, {{ name = "Fleet", units = {{ {{ name = "Ship", type = "{ship}", x = 0, y = 0 }} }} }})
    local count, places, distinct = {{ [72] = 0, [40] = 0 }}, {{}}, 0
    for _, stand in ipairs(Airbase.getByName("Ship"):getParking()) do
      local place = stand.vTerminalPos.x .. " " .. stand.vTerminalPos.z
      count[stand.Term_Type] = count[stand.Term_Type] + 1
      distinct, places[place] = distinct + (places[place] and 0 or 1), true
    end
    env.info(count[72] .. " " .. count[40] .. " " .. distinct)
    """
    play(rig, script)
    assert said(rig) == [stands]
