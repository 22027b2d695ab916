-- `coalition`: lists by side, and spawning.
local api = import("api")
local entities = import("api_entities")
local mission = import("api_mission")
local routes = import("api_routes")
local G, dcs, world = api.globals, api.hp.use("dcs"), api.hp.use("world")
local coalition = G.coalition

local KINDS = { [0] = "plane", "helicopter", "vehicle", "ship", "vehicle" }
local spawning = {}

local side_of = { [80] = 2, [81] = 1 }
for name, countries in pairs(mission.data.coalitions or {}) do
  for _, id in pairs(countries) do
    side_of[id] = entities.SIDES[name]
  end
end

function coalition.getCountryCoalition(country)
  return side_of[country] or 0
end

function coalition.getMainRefPoint(side)
  local data = mission.data.coalition[side == 0 and "neutrals" or entities.SIDE_NAMES[side]]
  local bullseye = data and data.bullseye or { x = 0, y = 0 }
  return { x = bullseye.x, y = 0, z = bullseye.y }
end

function coalition.getGroups(side, category)
  local groups = {}
  for _, group in ipairs(entities.group_list) do
    local wanted = group.side == side and (category == nil or category == -1 or KINDS[category] == group.kind)
    groups[#groups + 1] = wanted and category ~= 4 and entities.first_unit(group) and entities.handle(group, G.Group) or nil
  end
  return groups
end

local function units_where(side, test)
  local units = {}
  for _, unit in ipairs(entities.unit_list) do
    units[#units + 1] = unit.side == side and unit.live and test(unit) and entities.unit_handle(unit) or nil
  end
  return units
end

function coalition.getStaticObjects(side)
  return units_where(side, function(unit)
    return unit.kind == "static"
  end)
end

function coalition.getPlayers(side)
  return units_where(side, function(unit)
    return unit.player
  end)
end

--- Put a group that a script made into the world.
function spawning.spawn(group)
  local leader, first = group.units[1].data, group.points[1] or {}
  local airborne = entities.flies(group) and not string.find(first.type or "", "^TakeOff")
  group.waiting, group.halted = nil, group.data.uncontrolled
  for _, unit in ipairs(group.units) do
    local data, facts = unit.data, entities.type_of(unit)
    world.spawn({
      name = unit.name,
      group = group.name,
      side = entities.SIDE_NAMES[group.side],
      kind = group.kind,
      type = unit.type,
      attributes = facts.attributes,
      detection_range = facts.radar_range,
      position = { x = data.x, y = airborne and tonumber(data.alt or first.alt) or nil, z = data.y },
      above_ground = data.alt_type == "RADIO",
      heading = math.deg(tonumber(data.heading) or 0),
      route = group.halted and {} or routes.waypoints(group, 2, data.x - leader.x, data.y - leader.y),
    })
    unit.live = true
  end
  routes.watch(group, 0)
end

local function copy(value, depth)
  if type(value) ~= "table" or depth > 20 then
    return value
  end
  local copied = {}
  for key, item in pairs(value) do
    copied[key] = copy(item, depth + 1)
  end
  return copied
end

--- As in the game, a name that is in use replaces what had it.
local function add(data, kind, country)
  local units, remove = mission.items(data.units), import("api_events").remove
  for _, unit in ipairs(units[1] and units or { {} }) do
    if type(unit.x) ~= "number" or type(unit.y) ~= "number" or type(unit.type) ~= "string" then
      api.raise("each unit to add needs a type, an x and a y")
    elseif type(unit.name) == "string" and world.is_mirrored(unit.name) then
      api.raise("'" .. unit.name .. "' cannot be replaced, since a recording or a live game controls it")
    end
  end
  for _, unit in ipairs(kind ~= "static" and (entities.groups[data.name] or {}).units or {}) do
    remove(unit)
  end
  for _, unit in ipairs(units) do
    unit.skill = nil
    remove(entities.units[unit.name])
  end
  local group = entities.add_group(data, kind, coalition.getCountryCoalition(country), country)
  group.waiting = true
  if not data.lateActivation then
    spawning.spawn(group)
  end
  return group
end

function coalition.addGroup(country, category, data)
  if type(data) ~= "table" then
    api.raise("coalition.addGroup takes a country, a category and a group's table")
  end
  local first = mission.items(data.units)[1] or {}
  local kind = KINDS[category] or dcs.kind_of_type(tostring(first.type)) or "static"
  return entities.handle(add(copy(data, 0), kind, country), G.Group)
end

function coalition.addStaticObject(country, data)
  if type(data) ~= "table" then
    api.raise("coalition.addStaticObject takes a country and an object's table")
  end
  data = copy(data, 0)
  return entities.unit_handle(add({ name = data.name, units = { data } }, "static", country).units[1])
end

return spawning
