-- The conditions (c_) and actions (a_) that the mission editor compiles triggers into.
local api = import("api")
local answers = import("services").front("_dcs_world")
local by_editor_id = import("api_triggers/editor_ids").find
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local mission = import("api_mission/tables")
local search = import("api_objects/search")
local G, hp, dcs, world = api.globals, api.hp, api.hp.use("dcs"), api.hp.use("world")
local action, flag, set_flag = G.trigger.action, G.trigger.misc.getUserFlag, G.trigger.action.setUserFlag
local commands, in_zone = G.missionCommands, answers.harmless("world", "in_zone")

local rules = { getValueDictByKey = mission.text }

function rules.getValueResourceByKey(key)
  return mission.resources[key] or key
end

for _, more in ipairs({ import("api_triggers/unit_rules"), import("api_triggers/zone_rules") }) do
  for name, rule in pairs(more) do
    rules[name] = rule
  end
end

local SUBJECTS = {
  unit = function(id)
    return { by_editor_id(entities.unit_list, id) }
  end,
  group = function(id)
    return (by_editor_id(entities.group_list, id) or {}).units or {}
  end,
  coalition = function(side)
    local units = {}
    for _, unit in ipairs(entities.unit_list) do
      units[#units + 1] = unit.side == entities.SIDES[side] and unit.kind ~= "static" and unit or nil
    end
    return units
  end,
}
local KINDS = { AIRPLANE = "plane", HELICOPTER = "helicopter", GROUND = "vehicle", NAVAL = "ship" }

--- How many live units pass the test, and how many fail it.
local function count(units, test)
  local passed, failed = 0, 0
  for _, unit in ipairs(units) do
    if entities.live(unit) then
      local result = test(unit)
      passed, failed = passed + (result and 1 or 0), failed + (result == false and 1 or 0)
    end
  end
  return passed, failed
end

local function live()
  return true
end

--- A late unit is not yet alive, but neither is it dead.
local function survivors(units)
  local total = 0
  for _, unit in ipairs(units) do
    total = total + (entities.exists(unit) and 1 or 0)
  end
  return total
end

for subject, units_of in pairs(SUBJECTS) do
  local function in_and_out(id, zone_id, kind)
    local zone = search.zone(zone_id)
    return count(zone and units_of(id) or {}, function(unit)
      if not KINDS[kind] or KINDS[kind] == unit.kind then
        return in_zone(unit.name, zone.name)
      end
    end)
  end
  for name, outside in pairs({ in_zone = false, out_zone = true }) do
    local function tally(...)
      local inner, outer = in_and_out(...)
      return outside and outer or inner, outside and inner or outer
    end
    rules["c_part_of_" .. subject .. "_" .. name] = function(...)
      return tally(...) > 0
    end
    rules["c_all_of_" .. subject .. "_" .. name] = function(...)
      local here, elsewhere = tally(...)
      return here > 0 and elsewhere == 0
    end
  end
  rules["c_" .. subject .. "_alive"] = function(id)
    return count(units_of(id), live) > 0
  end
  rules["c_" .. subject .. "_dead"] = function(id)
    return survivors(units_of(id)) == 0
  end
end
rules.c_unit_in_zone, rules.c_unit_out_zone = rules.c_part_of_unit_in_zone, rules.c_part_of_unit_out_zone

function rules.c_group_life_less(id, percent)
  local units = SUBJECTS.group(id)
  return 100 * survivors(units) < percent * #units
end

local MEASURES = {
  ["c_unit_altitude_%s"] = function(at)
    return at[2]
  end,
  ["c_unit_altitude_%s_AGL"] = function(at)
    return at[2] - G.land.getHeight({ x = at[1], y = at[3] })
  end,
  ["c_unit_speed_%s"] = function(at)
    return math.sqrt(at[4] ^ 2 + at[5] ^ 2 + at[6] ^ 2)
  end,
}
for name, measure in pairs(MEASURES) do
  for comparison, sign in pairs({ higher = 1, lower = -1 }) do
    rules[string.format(name, comparison)] = function(id, limit)
      return count(SUBJECTS.unit(id), function(unit)
        return sign * (measure(entities.pose(unit)) - limit) > 0
      end) > 0
    end
  end
end

local COMPARISONS = { more = 1, less = -1, equals = 0 }
for name, sign in pairs(COMPARISONS) do
  local function holds(id, value)
    local difference = flag(id) - value
    return sign == 0 and difference == 0 or sign * difference > 0
  end
  rules["c_flag_" .. name] = holds
  rules["c_flag_" .. name .. "_flag"] = function(id, other)
    return holds(id, flag(other))
  end
end

function rules.c_flag_is_true(id)
  return flag(id) ~= 0
end

function rules.c_flag_is_false(id)
  return flag(id) == 0
end

function rules.c_time_since_flag(id, seconds)
  return flag(id) ~= 0 and dcs.flag_age(tostring(id)) > seconds
end

function rules.c_time_after(seconds)
  return hp.now() > seconds
end

function rules.c_time_before(seconds)
  return hp.now() < seconds
end

function rules.c_random_less(percent)
  return hp.random() * 100 < percent
end

rules.a_set_flag_value = set_flag

function rules.a_set_flag(id)
  set_flag(id, 1)
end

function rules.a_clear_flag(id)
  set_flag(id, 0)
end

function rules.a_inc_flag(id, by)
  set_flag(id, flag(id) + by)
end

function rules.a_dec_flag(id, by)
  set_flag(id, math.max(0, flag(id) - by))
end

function rules.a_set_flag_random(id, low, high)
  set_flag(id, G.math.random(low, high))
end

local function above_zone(id, height)
  local zone = search.zone(id) or api.raise("the mission has no zone " .. tostring(id))
  return { x = zone.x, y = G.land.getHeight(zone) + height, z = zone.y }
end

local function side(id)
  return entities.SIDES[id] or id
end

rules.a_out_text_delay, rules.a_out_text = action.outText, action.outText
for suffix, scope in pairs({ s = "Coalition", c = "Country", g = "Group", u = "Unit" }) do
  local show = action["outTextFor" .. scope]
  rules["a_out_text_delay_" .. suffix] = function(id, text, seconds)
    show(side(id), text, seconds)
  end
end

local add_command, remove_item = commands.addCommand, commands.removeItem

function rules.a_add_radio_item(text, id, value)
  add_command(text, nil, set_flag, id, value or 1)
end

function rules.a_remove_radio_item(text)
  remove_item({ text })
end

for suffix, scope in pairs({ coalition = "Coalition", group = "Group" }) do
  local add, remove = commands["addCommandFor" .. scope], commands["removeItemFor" .. scope]
  rules["a_add_radio_item_for_" .. suffix] = function(whose, text, id, value)
    add(side(whose), text, nil, set_flag, id, value or 1)
  end
  rules["a_remove_radio_item_for_" .. suffix] = function(whose, text)
    remove(side(whose), { text })
  end
end

for suffix, scope in pairs({ all = "All", coalition = "Coalition", group = "Group" }) do
  local mark = action["markTo" .. scope]
  rules["a_mark_to_" .. suffix] = function(id, text, zone_id, whose)
    mark(id, mission.text(text), above_zone(zone_id, 0), side(whose))
  end
end
rules.a_remove_mark = action.removeMark

local GROUP_ORDERS = {
  a_activate_group = "activateGroup",
  a_deactivate_group = "deactivateGroup",
  a_group_stop = "groupStopMoving",
  a_group_resume = "groupContinueMoving",
  a_group_off = "setGroupAIOff",
  a_group_on = "setGroupAIOn",
}
for rule, name in pairs(GROUP_ORDERS) do
  local order = action[name]
  rules[rule] = function(id)
    local group = by_editor_id(entities.group_list, id)
    if group then
      order(handles.new(group, G.Group))
    end
  end
end

function rules.a_explosion(zone_id, altitude, power)
  action.explosion(above_zone(zone_id, altitude), power)
end

function rules.a_explosion_unit(id)
  local unit = SUBJECTS.unit(id)[1]
  if unit and entities.live(unit) then
    world.destroy(unit.name)
  end
end

import("api_triggers/effect_rules").add_to(rules, above_zone, SUBJECTS.unit)

return rules
