-- `world.searchObjects`, and zones.
local api = import("api")
local entities = import("api_entities")
local G, world = api.globals, api.hp.use("world")
local VOLUME = G.world.VolumeType

local FAR_METRES = 100000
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

--- The live units within `radius`, nearest first.
function search.near(point, radius)
  local units = {}
  for _, name in ipairs(api.hp.use("_dcs_scripts").near({ x = point.x, y = point.y, z = point.z }, radius)) do
    local unit = entities.units[name]
    units[#units + 1] = unit and unit.live and unit or entities.adopt(name)
  end
  return units
end

function G.world.searchObjects(categories, volume, f, argument)
  local wanted, objects, count = {}, {}, 0
  for _, category in pairs(type(categories) == "table" and categories or { categories }) do
    wanted[category] = true
  end
  local centre, radius, inside = bounds(volume)
  for index, unit in ipairs(search.near(centre, radius)) do
    objects[index] = entities.unit_handle(unit)
  end
  for _, base in ipairs(wanted[G.Object.Category.BASE] and G.world.getAirbases() or {}) do
    objects[#objects + 1] = size(minus(G.Object.getPoint(base), centre)) <= radius and base or nil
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

local zones = {}
for _, zone in ipairs(world.zones()) do
  zones[zone.name] = { x = zone.x, y = zone.z, radius = zone.radius }
end
for _, zone in pairs((import("api_mission").data.triggers or {}).zones or {}) do
  zones[zone.name or ""], zones[zone.zoneId or ""] = zone, zone
end

--- By name or by id.
function search.zone(key)
  return zones[key]
end

function search.in_zone(unit, zone)
  local at = entities.pose(unit)
  if zone.type ~= 2 or not zone.verticies then
    return (at[1] - zone.x) ^ 2 + (at[3] - zone.y) ^ 2 <= zone.radius ^ 2
  end
  local inside, corners = false, zone.verticies
  for index, a in ipairs(corners) do
    local b = corners[index % #corners + 1]
    if (a.y > at[3]) ~= (b.y > at[3]) and at[1] < a.x + (at[3] - a.y) / (b.y - a.y) * (b.x - a.x) then
      inside = not inside
    end
  end
  return inside
end

function G.trigger.misc.getZone(name)
  local zone = type(name) == "string" and search.zone(name)
  return zone and { point = { x = zone.x, y = 0, z = zone.y }, radius = zone.radius } or nil
end

return search
