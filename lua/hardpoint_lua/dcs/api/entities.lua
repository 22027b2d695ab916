-- What the game knows of each unit and group beyond what the world does: ids, countries, and the editor's data.
-- Life, place and players are always the world's.
local api = import("api")
local mission = import("api_mission")
local hp = api.hp
local world, dcs, support = hp.use("world"), hp.use("dcs"), hp.use("_dcs_scripts")

local KINDS = { "plane", "helicopter", "vehicle", "ship", "static" }
local FIRST_UNIT_ID, FIRST_SPARE_EDITOR_ID = 16777216, 100000

local entities = {
  SIDES = { neutral = 0, neutrals = 0, red = 1, blue = 2 },
  SIDE_NAMES = { [0] = "neutral", "red", "blue" },
  USUAL_COUNTRY = { [0] = 82, 81, 80 },
  CATEGORIES = { plane = 0, helicopter = 1, vehicle = 2, ship = 3, static = 4 },
  by_id = {},
  units = {},
  groups = {},
  --- In order of creation, so that lists come out the same on every run.
  unit_list = {},
  group_list = {},
}
local last_id, spare_id, types = FIRST_UNIT_ID, FIRST_SPARE_EDITOR_ID, {}

function entities.register(record, editor_id)
  last_id, spare_id = last_id + 1, spare_id + 1
  record.id, record.editor_id, entities.by_id[last_id] = last_id, tonumber(editor_id) or spare_id, record
  return record
end

function entities.type_of(unit)
  local key = unit.kind .. unit.type
  types[key] = types[key] or dcs.unit_type(unit.type, unit.kind, unit.data.category or "")
  return types[key]
end

--- 0 unless it has a radar that is on.
function entities.radar_range(unit)
  local on = unit.live and not (unit.silent or unit.group.off or unit.group.stowed)
  return on and entities.type_of(unit).radar_range or 0
end

function entities.flies(record)
  return record.kind == "plane" or record.kind == "helicopter"
end

local function add_unit(group, data, name)
  local unit = { name = name, type = data.type or group.kind, kind = group.kind, group = group, data = data }
  unit.side, unit.country, unit.number = group.side, group.country, #group.units + 1
  unit.seat = data.skill == "Client" or data.skill == "Player"
  entities.register(unit, data.unitId)
  group.units[unit.number], entities.units[name], entities.unit_list[#entities.unit_list + 1] = unit, unit, unit
  return unit
end

--- A group from a table shaped like the mission's. Its units are not yet in the world.
function entities.add_group(data, kind, side, country)
  local group = entities.register({ kind = kind, side = side, country = country, units = {}, data = data }, data.groupId)
  group.name = tostring(mission.text(data.name or "Group #" .. group.editor_id))
  group.points = mission.items(data.route and (data.route.points or data.route))
  if kind ~= "static" then
    entities.groups[group.name], entities.group_list[#entities.group_list + 1] = group, group
  end
  for number, unit in ipairs((mission.items(data.units))) do
    add_unit(group, unit, tostring(mission.text(unit.name or group.name .. "-" .. number)))
  end
  return group
end

--- The record of a unit that is live in the world, made now if a mod or an earlier run of the scripts spawned it.
function entities.adopt(name)
  local unit, found = entities.units[name], world.unit(name)
  if not found then
    return nil
  elseif not unit or unit.dead then
    local side, group = entities.SIDES[found.side], entities.groups[found.group]
    if not group or group.kind ~= found.kind or not entities.first_unit(group) then
      group = entities.add_group({ name = found.group }, found.kind, side, entities.USUAL_COUNTRY[side])
    end
    unit = add_unit(group, { type = found.type, x = found.position.x, y = found.position.z }, name)
  end
  unit.live, unit.player = true, found.player
  return unit
end

--- A late unit exists but is not active. An empty seat does not exist.
function entities.exists(unit)
  return not unit.dead and (unit.live or not unit.seat)
end

function entities.first_unit(group)
  for _, unit in ipairs(group.units) do
    if entities.exists(unit) then
      return unit
    end
  end
end

--- x, y, z, the velocity's three, and the heading in radians. A dead unit gives its last.
function entities.pose(unit)
  local known = entities.poses
  if unit.live and not (known and known[unit]) then
    unit.pose = support.pose(unit.name) or unit.pose
    if known then
      known[unit] = true
    end
  end
  if unit.pose then
    return unit.pose
  end
  local x, z = unit.data.x or 0, unit.data.y or 0
  return { x, unit.data.alt or world.height(x, z), z, 0, 0, 0, tonumber(unit.data.heading) or 0 }
end

--- Like `api.attempt`, but asks the world for each pose once. A mod with `hp` can move units unseen, so it always asks.
function entities.attempt_at_one_instant(...)
  entities.poses = not api.globals.hp and {} or nil
  local ok, result = api.attempt(...)
  entities.poses = nil
  return ok, result
end

-- Shared by every class, since Lua 5.1 compares only tables that have the same function.
local function equal(a, b)
  return a.id_ == b.id_
end

local function less(a, b)
  return a.id_ < b.id_
end

local function refuse()
  api.raise("an object's handle cannot be written to")
end

--- Make `class` a class of handles: read-only tables that hold only `id_`.
function entities.class(class, name, parent)
  class.className_, class.parentClass_, class.__index = name, parent, class
  class.__eq, class.__lt, class.__newindex = equal, less, refuse
  function class.tonumber(handle)
    return handle.id_
  end
  return setmetatable(class, parent and { __index = parent })
end

function entities.handle(record, class)
  return record and setmetatable({ id_ = record.id }, class) or nil
end

local G = api.globals
local Unit, StaticObject = G.Unit, G.StaticObject

function entities.unit_handle(unit)
  return entities.handle(unit, unit and unit.kind == "static" and StaticObject or Unit)
end

--- By id, never by the table's identity, so that a copied handle works.
function entities.of(handle)
  return type(handle) == "table" and entities.by_id[rawget(handle, "id_")]
    or api.raise("this needs an object, as in unit:getName(); it was given a " .. type(handle))
end

for _, side in ipairs({ "blue", "red", "neutrals" }) do
  for _, country in ipairs((mission.items((mission.data.coalition[side] or {}).country))) do
    for _, kind in ipairs(KINDS) do
      for _, data in ipairs((mission.items(country[kind] and country[kind].group))) do
        entities.add_group(data, kind, entities.SIDES[side], country.id).from_mission = true
      end
    end
  end
end
for _, name in ipairs(world.names()) do
  entities.adopt(name)
end
for _, unit in ipairs(entities.unit_list) do
  unit.dead = not unit.live and not unit.seat and (unit.group.data.dead or world.is_dead(unit.name))
end

return entities
