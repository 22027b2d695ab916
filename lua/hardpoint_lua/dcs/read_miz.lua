-- Evaluates a .miz's tables with no globals and a deadline, and sums up its groups and zones as JSON.
local format, gsub, byte, concat = string.format, string.gsub, string.byte, table.concat

local KINDS = { "plane", "helicopter", "vehicle", "ship", "static" }
local POINT = { "x", "y", "alt", "alt_type", "speed", "type", "linkUnit", "airdromeId" }
local UNIT = { "x", "y", "alt", "alt_type", "type", "name", "heading", "skill", "category", "unitId", "key" }
local GROUP = { "name", "lateActivation", "uncontrolled", "dead", "start_time", "key" }
local ZONE = { "x", "y", "name", "radius", "linkUnit", "key" }
local QUAD = 2
--- Missions that a tool wrote hold such values as `uncontrolled = ""` and `speed = "150"`, and the game takes them.
local SWITCHES = { lateActivation = true, uncontrolled = true, dead = true }
local NUMBERS = { x = true, y = true, alt = true, speed = true, heading = true, start_time = true, radius = true }

local dictionary

local function evaluate(name, source)
  if byte(source) == 27 then
    error("its " .. name .. " is compiled Lua", 0)
  end
  local chunk, problem = loadstring(source, "=" .. name)
  local globals = {}
  setfenv(chunk or error(problem, 0), globals)()
  return type(globals[name]) == "table" and globals[name] or nil
end

local function field(value, key)
  return type(value) == "table" and value[key] or nil
end

--- A table's own tables, by ascending number: the editor leaves gaps, so ipairs would stop short.
--- Each notes its `key`, by which the scripting environment finds it in its own copy.
local function items(value)
  local keys, list = {}, {}
  for key, item in pairs(type(value) == "table" and value or {}) do
    if type(key) == "number" and type(item) == "table" then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys)
  for index, key in ipairs(keys) do
    list[index], value[key].key = value[key], key
  end
  return list
end

local function escape(character)
  return format("\\u%04x", byte(character))
end

local function scalar(value)
  if type(value) == "string" then
    return '"' .. gsub(value, '[%c"\\]', escape) .. '"'
  elseif type(value) == "number" then
    return value - value == 0 and format("%.17g", value) or '"not a finite number"'
  end
  return type(value) == "boolean" and tostring(value) or "{}"
end

local function object(value, keys, ...)
  local parts = { ... }
  for _, key in ipairs(keys) do
    local item = value[key]
    if key == "name" and item ~= nil then
      item = tostring(dictionary[item] or item)
    elseif SWITCHES[key] then
      item = item ~= nil and item ~= false and item ~= "" and item ~= 0 and item ~= "false"
    elseif NUMBERS[key] or key == "airdromeId" then
      item = tonumber(item) or NUMBERS[key] and item or nil
    end
    if item ~= nil then
      parts[#parts + 1] = '"' .. key .. '":' .. scalar(item)
    end
  end
  return "{" .. concat(parts, ",") .. "}"
end

local function objects(name, values, keys)
  local parts = {}
  for index, value in ipairs(items(values)) do
    parts[index] = object(value, keys)
  end
  return '"' .. name .. '":[' .. concat(parts, ",") .. "]"
end

local function groups_of(mission)
  local groups = {}
  for _, side in ipairs({ "blue", "red", "neutrals" }) do
    for _, country in ipairs(items(field(field(mission.coalition, side), "country"))) do
      for _, kind in ipairs(KINDS) do
        for _, group in ipairs(items(field(country[kind], "group"))) do
          local units = objects("units", group.units, UNIT)
          local points = objects("points", field(group.route, "points"), POINT)
          local owner = format('"side":"%s","kind":"%s","country":%s', side, kind, scalar(country.key))
          groups[#groups + 1] = object(group, GROUP, owner, units, points)
        end
      end
    end
  end
  return '"groups":[' .. concat(groups, ",") .. "]"
end

local function zones_of(mission)
  local zones = {}
  for index, zone in ipairs(items(field(mission.triggers, "zones"))) do
    -- "verticies" is the game's own spelling.
    zones[index] = object(zone, ZONE, objects("corners", zone.type == QUAD and zone.verticies, POINT))
  end
  return '"zones":[' .. concat(zones, ",") .. "]"
end

local function bullseyes_of(mission)
  local found = {}
  for _, side in ipairs({ "blue", "red", "neutrals" }) do
    local point = field(field(mission.coalition, side), "bullseye")
    local x, z = field(point, "x"), field(point, "y")
    if type(x) == "number" and type(z) == "number" and math.abs(x) + math.abs(z) < 1e8 then
      local owner = side == "neutrals" and "neutral" or side
      found[#found + 1] = object({ side = owner, x = x, z = z }, { "side", "x", "z" })
    end
  end
  return '"bullseyes":[' .. concat(found, ",") .. "]"
end

-- Two steps, so that Python can set the memory cap after it has pushed the text.
return function(mission_source, dictionary_source, most_seconds)
  return function()
    local deadline = os.clock() + most_seconds
    getmetatable("").__index = nil
    debug.sethook(function()
      if os.clock() > deadline then
        error("it takes more than " .. most_seconds .. " s to read", 0)
      end
    end, "", 1000)
    dictionary = evaluate("dictionary", dictionary_source) or {}
    local mission = evaluate("mission", mission_source)
    if type(field(mission, "coalition")) ~= "table" then
      error("its 'mission' file holds no mission", 0)
    end
    local triggers = field(mission.trig, "actions")
    mission.has_scripts = type(triggers) == "table" and next(triggers) ~= nil
      or (mission.initScript or mission.initScriptFile) ~= nil
      or string.find(mission_source, '"Script"', 1, true) ~= nil
      or string.find(mission_source, '"ScriptFile"', 1, true) ~= nil
    return object(mission, { "theatre", "has_scripts" }, groups_of(mission), zones_of(mission), bullseyes_of(mission))
  end
end
