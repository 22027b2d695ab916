-- Functions that are only recorded: they change nothing, give a neutral answer, and are listed when the run ends.
local api = import("api")
local G, support = api.globals, api.hp.use("_dcs_scripts")

local recorded = { note = import("api_gaps/notes").note }

local function record(path, names, answer)
  local holder = G
  for part in string.gmatch(path, "[^.]+") do
    holder[part] = rawget(holder, part) or {}
    holder = holder[part]
  end
  for name in string.gmatch(names, "%S+") do
    support.declare_recorded(path .. "." .. name)
    holder[name] = function(...)
      recorded.note(path .. "." .. name)
      if answer then
        return answer(...)
      end
    end
  end
end

local function always(value)
  return function()
    return type(value) == "table" and {} or value
  end
end

record("trigger.action", [[illuminationBomb effectSmokeBig ctfColorTag outSoundStop
  radioTransmission stopRadioTransmission setUnitInternalCargo
  setMarkupColorFill setMarkupFontSize setMarkupTypeLine]])
record("env", "setErrorMessageBoxEnabled")
record("Controller", "knowTarget")
record("Weapon", "destroy")
record("Group", "markGroup")
record("Unit", "getDescentCapacity", always(0))
record("Unit", "getNearestCargos", always({}))
record("StaticObject", "getDrawArgumentValue", always(0))
record("Warehouse", "getResourceMap", always({}))
record("Warehouse", "getCargoAsWarehouse")
record("Airbase", "getDispatcherTowerPos")
record("coalition", "getRefPoints getServiceProviders", always({}))
record("coalition", "addRefPoint")
record("world", "removeJunk", always(0))
record("world.weather", "getFogThickness getFogVisibilityDistance", always(0))
record("world.weather", "setFogThickness setFogVisibilityDistance setFogAnimation")
record("net", "force_player_slot kick")
-- There is no map of roads, so a road runs wherever one is asked for.
record("land", "getClosestPointOnRoads", function(_, x, z)
  return x, z
end)
record("land", "findPathOnRoads", function(_, x1, z1, x2, z2)
  return { { x = x1, y = z1 }, { x = x2, y = z2 } }
end)

return recorded
