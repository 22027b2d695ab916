-- The editor's smoke, flare and sound actions.
local api = import("api")
local entities = import("api_objects/entities")
local mission = import("api_mission/tables")
local action = api.globals.trigger.action

local effect_rules = {}

---@param above_zone fun(id: number, height: number): table
---@param units_of fun(id: number): table
function effect_rules.add_to(rules, above_zone, units_of)
  for rule, show in pairs({ a_explosion_marker = action.smoke, a_signal_flare = action.signalFlare }) do
    rules[rule] = function(zone_id, height, ...)
      show(above_zone(zone_id, tonumber(height) or 0), ...)
    end
    rules[rule .. "_unit"] = function(id, ...)
      local unit = units_of(id)[1]
      if unit and entities.live(unit) then
        local at = entities.pose(unit)
        show({ x = at[1], y = at[2], z = at[3] }, ...)
      end
    end
  end

  local play_to_all = action.outSound
  function rules.a_out_sound(file)
    play_to_all(mission.resources[file] or file)
  end

  for suffix, scope in pairs({ s = "Coalition", c = "Country", g = "Group", u = "Unit" }) do
    local play = action["outSoundFor" .. scope]
    rules["a_out_sound_" .. suffix] = function(whose, file)
      play(entities.SIDES[whose] or tonumber(whose), mission.resources[file] or file)
    end
  end
end

return effect_rules
