-- `coalition`: lists by side, and spawning.
local api = import("api")
local ammunition = import("api_objects/ammunition")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local events = import("api_mission/events")
local mission = import("api_mission/tables")
local routes = import("api_ai/routes")
local waypoints = import("api_ai/waypoints")
local G, dcs, world = api.globals, api.hp.use("dcs"), api.hp.use("world")
local coalition, view, identities = G.coalition, api.hp.use("_dcs_world"), api.hp.use("_dcs_identities")
local players = import("services").front("_dcs_world").harmless("world", "players")

local KINDS = { [0] = "plane", "helicopter", "vehicle", "ship", "vehicle" }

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
    groups[#groups + 1] = wanted and category ~= 4 and entities.first_unit(group) and handles.new(group, G.Group) or nil
  end
  return groups
end

local function units_where(side, test)
  local units = {}
  for _, unit in ipairs(entities.unit_list) do
    units[#units + 1] = unit.side == side and test(unit) and entities.live(unit) and handles.for_unit(unit) or nil
  end
  return units
end

function coalition.getStaticObjects(side)
  return units_where(side, function(unit)
    return unit.kind == "static" and not (unit.group.added and unit.data.category == "Heliports")
  end)
end

function coalition.getPlayers(side)
  local seated = {}
  for _, player in ipairs(players()) do
    seated[entities.adopt(world.player(player).name)] = true
  end
  return units_where(side, function(unit)
    return seated[unit]
  end)
end

--- Tell other DCS mods what the world does not keep, and give each unit an id if it has none.
local function share(data, units, names, country)
  local told = {}
  for index, unit in ipairs(units) do
    local callsign = type(unit.callsign) == "table" and unit.callsign.name or unit.callsign
    told[index] = {
      name = names[index],
      id = tonumber(unit.unitId),
      group_id = data.groupId,
      country = tonumber(country),
      category = unit.category and tostring(unit.category),
      callsign = callsign and type(callsign) ~= "table" and tostring(callsign) or nil,
      fuel = type(unit.payload) == "table" and tonumber(unit.payload.fuel) or nil,
      mass = tonumber(unit.mass),
      pylons = ammunition.pylons(unit),
    }
  end
  for index, identity in ipairs(identities.add(told)) do
    units[index].unitId = identity.id
  end
end

--- As in the game, a name that is in use replaces what had it.
local function add(data, kind, country)
  local units, side = mission.items(data.units), coalition.getCountryCoalition(country)
  data.groupId = tonumber(data.groupId) or identities.spare_id()
  for index, unit in ipairs(units) do
    units[index] = getmetatable(unit) and mission.copy(unit) or unit -- as the others have been
  end
  local name = tostring(mission.text(data.name ~= "" and data.name or "Group #" .. data.groupId))
  local wanted = { name = name, kind = kind, side = entities.SIDE_NAMES[side], units = {} }
  wanted.late, wanted.uncontrolled = not not data.lateActivation, not not data.uncontrolled
  local replaced = {}
  for index, unit in ipairs(kind ~= "static" and (entities.groups[name] or {}).units or {}) do
    replaced[index] = unit
  end
  for index, unit in ipairs(units[1] and units or { {} }) do
    unit.x, unit.y, unit.alt = tonumber(unit.x), tonumber(unit.y), tonumber(unit.alt)
    if not (unit.x and unit.y) or type(unit.type) ~= "string" then
      api.raise("each unit to add needs a type, an x and a y")
    end
    local summary = routes.summary({ unit })[1]
    summary.name = tostring(mission.text(unit.name or name .. "-" .. index))
    summary.heading, summary.category = tonumber(unit.heading), unit.category and tostring(unit.category)
    unit.skill, wanted.units[index], replaced[#replaced + 1] = nil, summary, entities.units[summary.name]
  end
  local points = mission.items(data.route and (data.route.points or data.route))
  wanted.points = routes.summary_from(points, units[1].x, units[1].y)
  for _, unit in ipairs(replaced) do
    if entities.live(unit) then
      entities.pose(unit) -- its handles give its last place
    end
  end

  local added = view.add_group(wanted)
  for _, unit in ipairs(replaced) do
    events.replace(unit)
  end
  local group = entities.add_group(name, data, kind, side, country)
  share(data, units, added.names, country)
  for index, unit in ipairs(units) do
    entities.live(entities.add_unit(group, unit, added.names[index])) -- notes whether it is there at once
  end
  group.route_id, group.added = added.route_id, true
  if kind ~= "static" then
    waypoints.watch(group, 0)
  end
  return group
end

function coalition.addGroup(country, category, data)
  if type(data) ~= "table" then
    api.raise("coalition.addGroup takes a country, a category and a group's table")
  end
  local first = mission.items(data.units)[1] or {}
  local kind = KINDS[category] or dcs.kind_of_type(tostring(first.type)) or "static"
  return handles.new(add(mission.copy(data), kind, country), G.Group)
end

function coalition.addStaticObject(country, data)
  if type(data) ~= "table" then
    api.raise("coalition.addStaticObject takes a country and an object's table")
  end
  data = mission.copy(data)
  local group = add({ name = data.name, groupId = data.groupId, units = { data } }, "static", country)
  local static = handles.for_unit(group.units[1])
  return G.Unit.getAirbase(static) or static
end

return {}
