-- The mission's own tables, and `env`. Without a .miz, they describe an empty mission.
local api = import("api")
local gaps = import("api_gaps/notes")
local G, hp = api.globals, api.hp
local dcs, support = hp.use("dcs"), hp.use("_dcs_scripts")

local mission = {}

local function read(name)
  local source, globals = support.mission_table(name), {}
  if source then
    local chunk, problem = api.compile(name, source)
    setfenv(chunk or api.raise(problem), globals)()
  end
  return globals[name]
end

local function empty_mission()
  local calm = { speed = 0, dir = 0 }
  local data = {
    coalition = {},
    coalitions = { red = { 0, 81 }, blue = { 2, 80 }, neutrals = { 82 } },
    date = { Year = 2016, Month = 6, Day = 21 },
    start_time = 43200,
    theatre = dcs.theatre(),
    triggers = { zones = {} },
    version = 23,
    weather = { wind = { atGround = calm, at2000 = calm, at8000 = calm }, clouds = {}, season = {}, qnh = 760 },
  }
  for side in pairs(data.coalitions) do
    data.coalition[side] = { name = side, bullseye = { x = 0, y = 0 }, nav_points = {}, country = {} }
  end
  return data
end

mission.data = read("mission") or empty_mission()
mission.resources = read("mapResource") or {}
mission.warehouses = read("warehouses") or { airports = {}, warehouses = {} }
local dictionary = read("dictionary") or {}

--- A dictionary key's text; anything else as it is.
function mission.text(key)
  return dictionary[key] or key
end

--- A table's numbered items in rising order. The editor leaves gaps, so ipairs would stop short.
function mission.items(numbered)
  local keys, items = {}, {}
  for key in pairs(numbered or {}) do
    keys[#keys + 1] = type(key) == "number" and key or nil
  end
  table.sort(keys)
  for index, key in ipairs(keys) do
    items[index] = numbered[key]
  end
  return items, keys
end

local function copy(value, copies)
  if type(value) == "table" and not copies[value] then
    local copied = {}
    copies[value] = copied
    for key, item in pairs(value) do
      -- A framework's own objects may hang on a task, and reach all that it has.
      copied[key] = getmetatable(item) and item or copy(item, copies)
    end
  end
  return copies[value] or value
end

--- The game reads a table when it is given, so a script may change it afterwards.
function mission.copy(value)
  return copy(value, {})
end

G.env = { mission = mission.data, warehouses = mission.warehouses, getValueDictByKey = mission.text }

function G.env.getMissionName()
  return support.mission_name()
end

function G.env.info(text)
  gaps.logged(text)
  hp.log(text)
end

function G.env.warning(text)
  gaps.logged(text)
  hp.warn(text)
end

function G.env.error(text)
  gaps.logged(text)
  support.script_error(string.sub(tostring(text), 1, 10000))
end

return mission
