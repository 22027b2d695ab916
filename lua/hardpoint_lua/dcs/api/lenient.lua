-- Reads arguments as the game does: a number and its text stand for each other, and a missing coordinate is 0.
-- It wraps the finished functions, so that each of them sees only the proper types.
local api = import("api")
local G = api.globals

local function fields(value, name)
  return type(value) == "table" and value
    or api.raise(("%s needs a point, which is a table; it was given a %s"):format(name, type(value)))
end

local function any(value)
  return value
end

local function number(value)
  return tonumber(value) or value
end

local function amount(value)
  return tonumber(value) or 0
end

local function text(value)
  return type(value) == "number" and tostring(value) or value
end

local function vec2(value, name)
  return { x = amount(fields(value, name).x), y = amount(value.y) }
end

local function vec3(value, name)
  return { x = amount(fields(value, name).x), y = amount(value.y), z = amount(value.z) }
end

--- With no height, it is on the ground.
local function place(value, name)
  return { x = amount(fields(value, name).x), y = tonumber(value.y), z = amount(value.z) }
end

local function vec2_or_3(value, name)
  return (fields(value, name).z and vec3 or vec2)(value, name)
end

local VOLUME_PARTS = { point = place, min = vec3, max = vec3, from = vec3, to = vec3, radius = amount, length = amount }

local function volume(value, name)
  if type(value) ~= "table" or type(value.params) ~= "table" then
    api.raise(name .. " needs a volume, which is a table with an id and params")
  end
  local params = {}
  for key, part in pairs(value.params) do
    params[key] = (VOLUME_PARTS[key] or any)(part, name)
  end
  return { id = number(value.id), params = params }
end

--- How each function's first arguments are read, up to three. The rest are passed on as they are.
local SIGNATURES = {
  ["land.getHeight land.getSurfaceHeightWithSeabed land.getSurfaceType"] = { vec2 },
  ["land.isVisible land.profile"] = { place, place },
  ["land.getIP"] = { vec3, vec3, amount },
  ["coord.LOtoLL"] = { vec2_or_3 },
  ["Disposition.getSimpleZones"] = { vec2_or_3, amount, amount },
  ["coord.LLtoLO coord.LLtoMGRS"] = { amount, amount, number },
  ["atmosphere.getWind atmosphere.getWindWithTurbulence atmosphere.getTemperatureAndPressure"] = { vec3 },
  ["world.searchObjects"] = { number, volume },
  ["trigger.action.explosion"] = { place, amount },
  ["trigger.action.outTextForCoalition trigger.action.outTextForCountry"] = { number },
  ["trigger.action.outSoundForCoalition trigger.action.outSoundForCountry"] = { number },
  ["trigger.misc.getZone Airbase.getByName"] = { text },
  ["coalition.addGroup coalition.getGroups"] = { number, number },
  ["coalition.addStaticObject coalition.getStaticObjects coalition.getPlayers coalition.getAirbases"] = { number },
  ["coalition.getCountryCoalition coalition.getMainRefPoint"] = { number },
  ["timer.setFunctionTime"] = { number, amount },
  ["Controller.setSpeed Controller.setAltitude"] = { any, amount },
  ["Controller.setOption Airbase.setCoalition"] = { any, number },
  ["Spot.createLaser Spot.createInfraRed"] = { any, any, place },
  ["Spot.setPoint"] = { any, place },
  ["Warehouse.setItem Warehouse.addItem Warehouse.removeItem"] = { any, any, amount },
  ["Warehouse.setLiquidAmount Warehouse.addLiquid Warehouse.removeLiquid"] = { any, number, amount },
}

local function wrap(name, first, second, third)
  local holder = G
  for part in string.gmatch(name, "(%w+)%.") do
    holder = holder[part]
  end
  local key = string.match(name, "%w+$")
  local strict = holder[key]
  holder[key] = function(a, b, c, ...)
    a = first(a, name)
    if second then
      b = second(b, name)
    end
    if third then
      c = third(c, name)
    end
    return strict(a, b, c, ...)
  end
end

for names, readers in pairs(SIGNATURES) do
  for name in string.gmatch(names, "%S+") do
    wrap(name, readers[1], readers[2], readers[3])
  end
end

return {}
