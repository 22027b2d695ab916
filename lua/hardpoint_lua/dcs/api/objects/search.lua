-- `world.searchObjects`, and zones.
local api = import("api")
local answers = import("services").front("_dcs_world")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local mission = import("api_mission/tables")
local scenery = import("api_objects/scenery")
local G, world = api.globals, api.hp.use("world")
local VOLUME, view = G.world.VolumeType, api.hp.use("_dcs_world")

local FAR_METRES, QUAD = 100000, 2
local search = {}

local function minus(a, b)
  return { x = a.x - b.x, y = a.y - b.y, z = a.z - b.z }
end

local function dot(a, b)
  return a.x * b.x + a.y * b.y + a.z * b.z
end

local function size(a)
  return math.sqrt(dot(a, a))
end

--- A sphere around the volume, and the test for a point within that.
local function bounds(volume)
  local p = volume.params
  if volume.id == VOLUME.SPHERE then
    return p.point, p.radius
  elseif volume.id == VOLUME.BOX then
    -- Scripts give a box no floor or ceiling with math.huge.
    local low = { x = p.min.x, y = math.max(p.min.y, -FAR_METRES), z = p.min.z }
    return low, size(minus({ x = p.max.x, y = math.min(p.max.y, FAR_METRES), z = p.max.z }, low)), function(at)
      return at.x >= p.min.x and at.x <= p.max.x and at.z >= p.min.z and at.z <= p.max.z
        and at.y >= p.min.y and at.y <= p.max.y
    end
  elseif volume.id == VOLUME.PYRAMID then
    return p.pos.p, 2 * p.length, function(at)
      local to = minus(at, p.pos.p)
      local ahead = dot(to, p.pos.x)
      return ahead >= 0 and ahead <= p.length and math.abs(math.atan2(dot(to, p.pos.z), ahead)) <= p.halfAngleHor
        and math.abs(math.atan2(dot(to, p.pos.y), ahead)) <= p.halfAngleVer
    end
  end
  local line = minus(p.to, p.from)
  return p.from, size(line) + 5, function(at)
    local to = minus(at, p.from)
    local share = math.max(0, math.min(1, dot(to, line) / math.max(dot(line, line), 1e-9)))
    return size(minus(to, { x = line.x * share, y = line.y * share, z = line.z * share })) <= 5
  end
end

function G.world.searchObjects(categories, volume, f, argument)
  local wanted, objects, count = {}, {}, 0
  for _, category in pairs(type(categories) == "table" and categories or { categories }) do
    wanted[category] = true
  end
  local centre, radius, inside = bounds(volume)
  for index, name in ipairs(view.near({ x = centre.x, y = centre.y, z = centre.z }, radius)) do
    local unit = entities.units[name]
    objects[index] = handles.for_unit(unit and not unit.ended and unit or entities.adopt(name))
  end
  for _, base in ipairs(wanted[G.Object.Category.BASE] and G.world.getAirbases() or {}) do
    objects[#objects + 1] = size(minus(G.Object.getPoint(base), centre)) <= radius and base or nil
  end
  for _, record in ipairs(wanted[G.Object.Category.SCENERY] and scenery.placed or {}) do
    local is_near = (record.data.x - centre.x) ^ 2 + (record.data.y - centre.z) ^ 2 <= radius ^ 2
    objects[#objects + 1] = is_near and entities.exists(record) and handles.for_unit(record) or nil
  end
  for _, object in ipairs(objects) do
    if wanted[G.Object.getCategory(object)] and (not inside or inside(G.Object.getPoint(object))) then
      count = count + 1
      if f(object, argument) == false then
        break
      end
    end
  end
  return count
end

--- A zone as the editor writes one. A polygon's radius reaches its farthest corner.
local function as_in_editor(zone)
  local data = { name = zone.name, x = zone.x, y = zone.z, radius = zone.radius, type = 0, properties = {} }
  if zone.corners[3] then
    data.type, data.verticies, data.radius = QUAD, {}, 0 -- the game's own spelling
    for index, corner in ipairs(zone.corners) do
      data.verticies[index] = { x = corner.x, y = corner.z }
      data.radius = math.max(data.radius, math.sqrt((corner.x - zone.x) ^ 2 + (corner.z - zone.z) ^ 2))
    end
  end
  return data
end

-- Scripts read zones from the mission's table, so it gains those that only the world has.
mission.data.triggers = mission.data.triggers or {}
mission.data.triggers.zones = mission.data.triggers.zones or {}
local listed, placed, names, last_id = mission.data.triggers.zones, {}, {}, 0
for _, zone in ipairs(view.placed_zones()) do
  local data = listed[zone.key]
  placed[zone.name], names[data.zoneId or zone.name] = data, zone.name
  last_id = math.max(last_id, tonumber(data.zoneId) or 0)
end
for _, zone in ipairs(world.zones()) do
  if not placed[zone.name] then
    local data = as_in_editor(zone)
    last_id = last_id + 1
    data.zoneId, data.color, listed[#listed + 1] = last_id, { 1, 1, 1, 0.15 }, data
  end
end

local function zone_now(key)
  local name = names[key] or key
  local zone = type(name) == "string" and answers.ask("zone", name)
  return zone and zone.follows and world.zone(name) or zone
end

--- Where a zone is now, by its name or its editor's id.
function search.zone(key)
  local zone = zone_now(key)
  return zone and as_in_editor(zone) or nil
end

function G.trigger.misc.getZone(name)
  local zone = type(name) == "string" and zone_now(name)
  if not zone then
    return nil
  end
  local shape = zone.corners[3] and as_in_editor(zone) or zone
  local radius = (placed[name] or shape).radius or shape.radius
  return { point = { x = zone.x, y = 0, z = zone.z }, radius = radius, verticies = shape.verticies }
end

return search
