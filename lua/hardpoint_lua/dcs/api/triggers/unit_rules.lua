-- The editor's rules about one unit's life, motion and switches, a group's stored tasks, and who holds a base.
local api = import("api")
local editor_ids = import("api_triggers/editor_ids")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local gaps = import("api_gaps/notes")
local G, world = api.globals, api.hp.use("world")
local live_unit = editor_ids.live_unit

local rules = {}

--- A unit that is yet to come has lost nothing.
function rules.c_unit_life_less(id, percent)
  local unit = editor_ids.find(entities.unit_list, id)
  return unit ~= nil and 100 * math.abs(entities.life(unit)) < tonumber(percent)
end

function rules.c_unit_damaged(id)
  return rules.c_unit_life_less(id, 100)
end

function rules.a_unit_set_life_percentage(id, percent)
  local unit = live_unit(id)
  local loss = unit and entities.life(unit) - percent / 100 or 0
  if loss > 0 then
    world.damage(unit.name, loss)
  elseif loss < 0 then
    gaps.note("the trigger rule a_unit_set_life_percentage (to repair a unit)")
  end
end

local MEASURES = {
  c_unit_vertical_speed = function(at)
    return at[5]
  end,
  c_unit_pitch = function(at)
    return math.deg(math.atan2(at[5], math.sqrt(at[4] ^ 2 + at[6] ^ 2)))
  end,
}
for name, measure in pairs(MEASURES) do
  rules[name] = function(id, low, high)
    local unit = live_unit(id)
    local value = unit and measure(entities.pose(unit))
    return unit ~= nil and value >= tonumber(low) and value <= tonumber(high)
  end
end

--- Clockwise from `low` to `high`, which may pass north.
function rules.c_unit_heading(id, low, high)
  local unit = live_unit(id)
  return unit ~= nil and (high - low >= 360 or (math.deg(entities.pose(unit)[7]) - low) % 360 <= (high - low) % 360)
end

for suffix, on in pairs({ on = true, off = false }) do
  rules["a_unit_emission_" .. suffix] = function(id)
    local unit = editor_ids.find(entities.unit_list, id)
    if unit then
      G.Unit.enableEmission(handles.for_unit(unit), on)
    end
  end
  rules["a_unit_" .. suffix] = function(id)
    local unit = editor_ids.find(entities.unit_list, id)
    if unit and unit.group.units[2] then -- the world switches only a whole group's AI
      gaps.note("the trigger rule a_unit_" .. suffix .. " (for one unit of several)")
    elseif unit then
      G.Controller.setOnOff(G.Unit.getController(handles.for_unit(unit)), on)
    end
  end
end

for rule, order in pairs({ a_ai_task = G.trigger.action.pushAITask, a_set_ai_task = G.trigger.action.setAITask }) do
  rules[rule] = function(id, number)
    local group = editor_ids.find(entities.group_list, id)
    if group then
      order(handles.new(group, G.Group), number)
    end
  end
end

for rule, is_airfield in pairs({ c_coalition_has_airdrome = true, c_coalition_has_helipad = false }) do
  rules[rule] = function(side, id)
    for _, handle in ipairs(G.coalition.getAirbases(entities.SIDES[side] or tonumber(side) or -1)) do
      local base = handles.record_of(handle)
      if base.editor_id == tonumber(id) and (base.airbase == G.Airbase.Category.AIRDROME) == is_airfield then
        return true
      end
    end
    return false
  end
end

return rules
