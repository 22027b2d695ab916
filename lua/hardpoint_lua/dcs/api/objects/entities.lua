-- What the game knows of each unit and group beyond what the world does: ids, countries, and the editor's data.
-- Life, place and players are always asked of the world.
local api = import("api")
local answers = import("services").front("_dcs_world")
local handles = import("api_objects/handles")
local mission = import("api_mission/tables")
local hp = api.hp
local world, dcs = hp.use("world"), hp.use("dcs")
local view, identities = hp.use("_dcs_world"), hp.use("_dcs_identities")
local life_by_name = answers.life

--- Of the records that have ended, at least this many are kept, for the scripts that still hold their handles.
local MOST_ENDED = 500

local entities = {
  SIDES = { neutral = 0, neutrals = 0, red = 1, blue = 2 },
  SIDE_NAMES = { [0] = "neutral", "red", "blue" },
  USUAL_COUNTRY = { [0] = 82, 81, 80 },
  CATEGORIES = { plane = 0, helicopter = 1, vehicle = 2, ship = 3, static = 4 },
  units = {},
  groups = {},
  --- In order of creation, so that lists come out the same on every run.
  unit_list = {},
  group_list = {},
}
local types, ended = {}, {}

function entities.type_of(unit)
  local key = unit.kind .. unit.type
  types[key] = types[key] or dcs.unit_type(unit.type, unit.kind, unit.data.category or "")
  return types[key]
end

function entities.flies(record)
  return record.kind == "plane" or record.kind == "helicopter"
end

function entities.add_unit(group, data, name)
  local unit = { name = name, type = data.type or group.kind, kind = group.kind, group = group, data = data }
  group.size = group.size + 1
  unit.side, unit.country, unit.number = group.side, group.country, group.size
  unit.seat = data.skill == "Client" or data.skill == "Player"
  handles.register(unit, data.unitId)
  group.units[#group.units + 1], entities.units[name], entities.unit_list[#entities.unit_list + 1] = unit, unit, unit
  return unit
end

--- A group's record, from a table shaped like the mission's. It has no units yet.
function entities.add_group(name, data, kind, side, country)
  local group = { name = name, kind = kind, side = side, country = country, units = {}, size = 0, data = data }
  group.fixed, group.points = true, mission.items(data.route and (data.route.points or data.route))
  if kind ~= "static" then
    entities.groups[name], entities.group_list[#entities.group_list + 1] = group, group
  end
  return handles.register(group, data.groupId)
end

local function known_only(records)
  local kept = {}
  for _, record in ipairs(records) do
    kept[#kept + 1] = handles.by_id[record.id]
  end
  return kept
end

local function forget(record, by_name)
  handles.by_id[record.id] = nil
  if by_name and by_name[record.name] == record then
    by_name[record.name] = nil
  end
  for _, part in ipairs({ "controller", "deck", "warehouse" }) do
    if rawget(record, part) then
      forget(record[part])
    end
  end
end

--- Free a record once many more have come after it, so that endless respawns need no more memory.
function entities.forget_in_time(record)
  ended[#ended + 1] = record
  if #ended < 2 * MOST_ENDED then
    return
  end
  local groups = {}
  for index = 1, MOST_ENDED do
    local old = ended[index]
    ended[index], ended[index + MOST_ENDED] = ended[index + MOST_ENDED], nil
    forget(old, entities.units)
    if old.group then
      groups[old.group] = true
    end
  end
  for group in pairs(groups) do
    group.units = known_only(group.units)
    if not group.units[1] then
      forget(group, entities.groups)
    end
  end
  entities.unit_list, entities.group_list = known_only(entities.unit_list), known_only(entities.group_list)
end

--- From now on, a unit of that name in the world is another one.
function entities.retire(unit)
  if not unit.ended then
    unit.ended = true
    if not unit.from_mission then
      entities.forget_in_time(unit)
    end
  end
end

--- Its share of life: -1 while it is yet to come, and 0 once it has gone.
local function life_of(unit)
  if unit.ended or unit.fixed then
    return unit.ended and 0 or unit.is_scenery and unit.life() or -1
  end
  local life = life_by_name(unit.name)
  if life > 0 then
    unit.seen_live = true
  end
  return life
end
entities.life = life_of

function entities.live(unit)
  return life_of(unit) > 0
end

--- A late unit exists but is not active. An empty seat does not exist.
function entities.exists(unit)
  return life_of(unit) ~= 0
end

--- The record of a unit that is live in the world, made now if a mod or an earlier run of the scripts spawned it.
function entities.adopt(name)
  local unit = entities.units[name]
  if unit and not unit.ended then
    return entities.live(unit) and unit or nil
  end
  local found = life_by_name(name) > 0 and world.unit(name)
  if not found then
    return nil
  end
  local side, group = entities.SIDES[found.side], entities.groups[found.group]
  group = group and group.kind == found.kind and entities.first_unit(group) and group or nil
  local known = identities.of(name, group and group.editor_id)
  if not group or group.editor_id ~= known.group_id then
    local country = known.country or entities.USUAL_COUNTRY[side]
    group = entities.add_group(found.group, { groupId = known.group_id }, found.kind, side, country)
    group.added = known.is_added
  end
  local data = { type = found.type, x = found.position.x, y = found.position.z, unitId = known.id, mass = known.mass }
  data.category, data.callsign, data.payload = known.category, known.callsign, { fuel = known.fuel, pylons = {} }
  for index, store in ipairs(known.pylons) do
    data.payload.pylons[index] = { CLSID = store }
  end
  unit = entities.add_unit(group, data, name)
  unit.attributes, unit.radar_range, unit.seen_live = found.attributes, found.detection_range, true
  return unit
end

function entities.radar_range(unit)
  return (unit.radar_range or 0) > 0 and unit.radar_range or entities.type_of(unit).radar_range
end

function entities.first_unit(group)
  for _, unit in ipairs(group.units) do
    if life_of(unit) ~= 0 then
      return unit
    end
  end
end

--- x, y, z, the velocity's three, and the heading in radians. A dead unit gives its last.
function entities.pose(unit)
  if unit.shot then
    unit.pose = view.weapon_pose(unit.shot) or unit.pose
  elseif not (unit.ended or unit.fixed) then
    -- While it is yet to come, the unit that it replaces may still have its name.
    unit.pose = (unit.seen_live or entities.live(unit)) and answers.ask("pose", unit.name) or unit.pose
  end
  if unit.pose then
    return unit.pose
  end
  local x, z = unit.data.x or 0, unit.data.y or 0
  return { x, unit.data.alt or world.height(x, z), z, 0, 0, 0, tonumber(unit.data.heading) or 0 }
end

local is_respawned = {}
for _, name in ipairs(identities.names()) do
  is_respawned[name] = true
end
for _, placed in ipairs(view.placed_groups()) do
  local country = mission.data.coalition[placed.side].country[placed.country]
  local data = country[placed.kind].group[placed.key]
  local group = entities.add_group(placed.name, data, placed.kind, entities.SIDES[placed.side], country.id)
  group.route_id = 0
  for index, name in ipairs(placed.names) do
    local unit = entities.add_unit(group, data.units[placed.keys[index]], name)
    unit.from_mission = true
    local is_dead = world.is_dead(name) and not entities.exists(unit)
    unit.ended = not unit.seat and (is_dead or is_respawned[name] and entities.live(unit))
  end
end
for _, name in ipairs(world.names()) do
  entities.adopt(name)
end

return entities
