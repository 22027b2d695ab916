"""The map's own objects, runways and open ground."""

import math

import pytest

from dcs_missions import FORCES, dcs_mod, play, said

BRIDGE = """{ name = "Bridge", zoneId = 9, x = 4000, y = 4000, radius = 30, properties = {
  { key = "ROLE", value = "" }, { key = "OBJECT ID", value = "70254592" }, { key = "NAME", value = "MOST" } } }"""
WITH_BRIDGE = FORCES.replace("radius = 50 }", f"radius = 50 }}, {BRIDGE}")
PRELUDE = """
local function search()
  local found, volume = {}, { id = world.VolumeType.SPHERE, params = { point = { x = 4000, z = 3950 }, radius = 100 } }
  world.searchObjects(Object.Category.SCENERY, volume, function(object) found[#found + 1] = object end)
  return found[1]
end
local names = { [2] = "hit", [8] = "dead", [28] = "kill" }
world.addEventHandler({ onEvent = function(_, e)
  local object = names[e.id] and (e.target or e.initiator)
  if object then env.info(("%s %s %d"):format(names[e.id], object:getName(), object:getCategory())) end
end })
"""
IS_DOWN = [("once", "c_dead_zone(9)", "a_set_flag('down')")]


def test_scenery_that_a_zone_names_is_found(rig):
    script = """
    local bridge = search()
    assert(getmetatable(bridge) == SceneryObject and bridge:isExist() and bridge:hasAttribute("Buildings"))
    env.info(table.concat({ bridge:getTypeName(), bridge:getDesc().life, SceneryObject.getLife({ id_ = 70254592 }),
      Object.getPoint({ id_ = bridge:getName() }).z }, " "))
    """
    play(rig, PRELUDE + script, forces=WITH_BRIDGE)
    assert (said(rig), rig.warnings()) == (["MOST 100 100 4000"], [])


def test_a_bomb_destroys_it_for_every_mod_and_for_good(rig):
    dcs_mod(rig, PRELUDE + "env.info(search() and 'stands' or 'gone')")
    host = play(rig, PRELUDE, IS_DOWN, forces=WITH_BRIDGE)
    host.use("weapons").fire("Jet", {"position": {"x": 4000, "z": 4000}})
    host.advance(40)
    host.reload("other")
    host.advance(1)
    heard = ["hit 70254592 5", "kill 70254592 5", "dead 70254592 5"]
    assert (said(rig), rig.logs("other"), host.use("dcs").flag("down")) == (heard, ["stands", *heard, "gone"], 1)


@pytest.mark.parametrize(
    ("script", "action", "is_down"),
    [
        ("", "", 0),
        ("trigger.action.explosion({ x = 4000, z = 4020 }, 100)", "", 0),
        ("trigger.action.explosion(search():getPoint(), 100)", "", 1),
        ("search():destroy()", "", 1),
        ("", "a_scenery_destruction_zone(9, 100)", 1),
    ],
)
def test_what_brings_it_down(rig, script, action, is_down):
    host = play(rig, PRELUDE + script, [("once", "true", action), *IS_DOWN], forces=WITH_BRIDGE)
    host.advance(3)
    assert (host.use("dcs").flag("down"), rig.failures()) == (is_down, [])


def test_scenery_that_only_a_script_names_is_far_from_all_else_and_can_be_destroyed(rig):
    script = "local kept = { id_ = 70000124 } Object.getPoint(kept) trigger.action.explosion(Object.getPoint({ id_ = 70000123 }), 1000)"
    play(rig, PRELUDE + script).advance(1)
    (warning,) = rig.warnings()
    assert (said(rig), "scenery 70000124" in warning, "assign as" in warning) == (["dead 70000123 5"], True, True)


def test_a_runway_has_a_spot_at_each_end(rig):
    script = """
    for _, spot in ipairs(Airbase.getByName("Kutaisi"):getParking()) do
      if spot.Term_Type == 16 then env.info(spot.vTerminalPos.x .. " " .. spot.vTerminalPos.z .. " " .. spot.Term_Index) end
    end
    """
    play(rig, script)
    (x1, z1, first), (x2, z2, second) = (map(float, line.split()) for line in said(rig))
    assert (math.hypot(x2 - x1, z2 - z1), math.degrees(math.atan2(z2 - z1, x2 - x1)) % 180) == pytest.approx((2400, 70))
    assert first != second


@pytest.mark.parametrize(("x", "z", "count"), [(-280000, 660000, 5), (-356000, 616000, 5), (-350000, 400000, 0)])
def test_simple_zones_are_on_land_and_apart(rig, x, z, count):
    script = f"""
    for _, at in ipairs(Disposition.getSimpleZones({{ x = {x}, y = 0, z = {z} }}, 3000, 100, 5)) do
      assert(land.getSurfaceType(at) == land.SurfaceType.LAND)
      env.info(at.x .. " " .. at.y)
    end
    """
    play(rig, script)
    places = [tuple(map(float, line.split())) for line in said(rig)]
    assert len(places) == count
    assert all(math.dist(place, (x, z)) <= 3000 for place in places)
    assert all(math.dist(a, b) >= 200 for a in places for b in places if a is not b)
