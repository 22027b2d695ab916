"""The tasks that fire, and the weapons that scripts see."""

import pytest

from dcs_missions import play, said
from hardpoint_plugins.dcs.scripting.combat.munitions import on_pylons

PRELUDE = """
    local function add(country, category, name, type, x, more)
      local unit = { name = name, type = type, x = x, y = 50000, alt = category == 0 and 2000 or nil }
      unit.payload = { pylons = { [3] = { CLSID = "{BRU33_2X_MK-82}" } } }
      unit.payload = category == 0 and unit.payload or nil
      return coalition.addGroup(country, category, { name = name, units = { unit }, route = more })
    end
    local function at(seconds, f) timer.scheduleFunction(function() f() end, nil, seconds) end
    local function shell(x, count)
      return { id = "FireAtPoint", params = { point = { x = x, y = 50000 }, expendQty = count } }
    end
    local names = { [1] = "shot", [2] = "hit", [23] = "burst", [28] = "kill" }
    world.addEventHandler({ onEvent = function(_, e)
      if names[e.id] then
        env.info(names[e.id] .. " " .. e.weapon_name .. " " .. (e.weapon and e.weapon:getDesc().category or "-"))
      end
    end })
    local truck, gun = add(0, 2, "Lorry", "Ural-375", 8000), add(2, 2, "Gun", "M-109", 0)
"""
SHOT, HIT, KILL = (f"{event} weapons.shells.M185_155 0" for event in ("shot", "hit", "kill"))


def run(rig, script, seconds=120):
    play(rig, PRELUDE + script).advance(seconds)
    return [line for line in said(rig) if line != "at Column"]


def test_a_gun_fires_its_rounds_and_has_fewer_left(rig):
    assert run(rig, """
        gun:getController():setTask(shell(8000, 2))
        at(100, function() env.info(gun:getUnit(1):getAmmo()[1].count .. tostring(gun:getController():hasTask())) end)
    """) == [SHOT, SHOT, HIT, KILL, "498false"]  # fmt: skip


def test_nothing_is_fired_out_of_range_or_unasked(rig):
    assert run(rig, "gun:getController():setTask(shell(90000))") == []


@pytest.mark.parametrize(("order", "shots"), [("resetTask()", 1), ("popTask()", 1), ("pushTask(shell(100, 2))", 5)])
def test_a_later_order_ends_or_interrupts_an_attack(rig, order, shots):
    script = f"gun:getController():setTask(shell(4000, 3)) at(5, function() gun:getController():{order} end)"
    assert run(rig, script) == [SHOT] * shots


@pytest.mark.parametrize(
    "task", ["'AttackGroup', params = { groupId = truck:getID() }", "'AttackUnit', params = { unitId = id }"]
)
def test_an_attack_ends_with_its_target(rig, task):
    script = f"local id = truck:getUnit(1):getID() gun:getController():pushTask({{ id = {task} }})"
    assert run(rig, script) == [SHOT, SHOT, HIT, KILL]


def test_an_aircraft_leaves_its_route_to_bomb_and_then_goes_on(rig):
    assert run(rig, """
        local task = { id = "Bombing", params = { x = 8000, y = 50000, expend = "All" } }
        local jet = add(2, 0, "Jet", "FA-18C_hornet", 0, { points = {
          { x = 0, y = 50000, alt = 2000, speed = 200, task = task }, { x = -90000, y = 50000, alt = 2000, speed = 200 },
        } }):getUnit(1)
        at(110, function() env.info(#jet:getAmmo() .. " " .. tostring(jet:getPoint().x < 0)) end)
    """) == ["shot Mk_82 3", "shot Mk_82 3", "hit Mk_82 3", "kill Mk_82 3", "1 true"]  # fmt: skip


def test_a_weapon_has_a_place_only_while_it_flies(rig):
    assert run(rig, """
        local weapon
        world.addEventHandler({ onEvent = function(_, e) weapon = e.weapon or weapon end })
        gun:getController():setTask(shell(4000, 1))
        at(5, function() env.info(("%.0f km"):format(weapon:getPosition().p.x / 1000)) end)
        at(20, function() env.info(tostring(weapon:isExist() or pcall(weapon.getPosition, weapon))) end)
    """) == [SHOT, "2 km", "false"]  # fmt: skip


def test_a_light_gun_fires_bursts(rig):
    heard = run(rig, "add(2, 2, 'Flak', 'ZSU-23-4 Shilka', 3000):getController():setTask(shell(4000, 1))")
    assert [each.split()[0] for each in heard] == ["burst"]


@pytest.mark.parametrize(
    ("script", "warning"),
    [
        ("truck:getController():setTask(shell(8100))", "'Lorry' has no weapon for its FireAtPoint task"),
        ("gun:getController():setTask(shell(90000))", "68,000 m out of range"),
        ("gun:getController():setTask({ id = 'Bombing' })", "give it a point"),
        ("gun:getController():setTask({ id = 'AttackUnit', params = { unitId = -1 } })", "no live target"),
    ],
)
def test_an_attack_that_cannot_be_made_says_why(rig, script, warning):
    assert run(rig, script, 5) == []
    assert sum(warning in each for each in rig.warnings()) == 1


@pytest.mark.parametrize(
    ("store", "load"),
    [
        ("BRU-42: 2 x LAU-131 - 7 x UnGd Rkts, 70 mm Hydra 70 M151 HE", {"HYDRA_70_M151": 14}),
        ("GBU-12 * 2", {"GBU_12": 2}),
        ("2xAGM-114K", {"AGM_114K": 2}),
        ("3 Mk-82", {"Mk_82": 3}),
        ("AIM-9X Sidewinder IR AAM", {"AIM_9X": 1}),
        ("BRU-33 with 2 x Mk-20 Rockeye - 490lbs CBU, 247 x HEAT Bomblets", {"ROCKEYE": 2}),
        ("500 lb GP Mk.I", {"British_GP_500LB_Bomb_Mk1": 1}),
        ("Mk 84*28", {"Mk_84": 28}),
        ("Fuel tank 370 gal", {}),
    ],
)
def test_a_stores_name_says_what_it_holds(store, load):
    assert {weapon.name: count for weapon, count in on_pylons([store]).items()} == load
