-- `land`, `Disposition`, `coord` and `atmosphere`.
local api = import("api")
local answers = import("services").front("_dcs_world")
local mission = import("api_mission/tables")
local G, dcs, world = api.globals, api.hp.use("dcs"), api.hp.use("world")
local land, surface = G.land, api.hp.use("_dcs_surface")
local height, visible = answers.harmless("world", "height"), answers.harmless("world", "visible")

local PROFILE_METRES = 50

local function plain(point)
  return { x = point.x, y = point.y, z = point.z }
end

function land.getHeight(point)
  return height(point.x, point.y)
end

function land.getSurfaceType(point)
  return surface.is_water(point.x, point.y) and land.SurfaceType.WATER or land.SurfaceType.LAND
end

function land.getSurfaceHeightWithSeabed(point)
  return height(point.x, point.y), 0
end

function land.isVisible(a, b)
  return visible(plain(a), plain(b))
end

function land.profile(a, b)
  local steps = math.min(2000, math.ceil(math.sqrt((b.x - a.x) ^ 2 + (b.z - a.z) ^ 2) / PROFILE_METRES) + 1)
  local points = {}
  for step = 0, steps do
    points[step + 1] = { x = a.x + (b.x - a.x) * step / steps, z = a.z + (b.z - a.z) * step / steps }
  end
  for index, y in ipairs(world.heights(points)) do
    points[index].y = y
  end
  return points
end

function land.getIP(origin, direction, range)
  local length = math.sqrt(direction.x ^ 2 + direction.y ^ 2 + direction.z ^ 2)
  local function along(metres)
    local share = metres / length
    return { x = origin.x + direction.x * share, y = origin.y + direction.y * share, z = origin.z + direction.z * share }
  end
  if length == 0 or visible(plain(origin), along(range)) then
    return nil
  end
  local clear, blocked = 0, range
  while blocked - clear > 0.01 do
    local middle = (clear + blocked) / 2
    if visible(plain(origin), along(middle)) then
      clear = middle
    else
      blocked = middle
    end
  end
  return along(blocked)
end

G.Disposition = {}

function G.Disposition.getSimpleZones(point, radius, clear_radius, count)
  local places = {}
  radius, clear_radius = math.max(0, radius), math.max(0, clear_radius)
  for index, at in ipairs(surface.open_places(point.x, point.z or point.y, radius, clear_radius, tonumber(count) or 1)) do
    places[index] = { x = at[1], y = at[2] }
  end
  return places
end

G.coord = {}

function G.coord.LOtoLL(point)
  local degrees = dcs.to_degrees(point.x, point.z or point.y)
  return degrees[1], degrees[2], point.z and point.y or 0
end

function G.coord.LLtoLO(latitude, longitude, altitude)
  local metres = dcs.from_degrees(latitude, longitude)
  return { x = metres[1], y = altitude or 0, z = metres[2] }
end

function G.coord.LLtoMGRS(latitude, longitude)
  local grid = dcs.to_mgrs(latitude, longitude)
  return { UTMZone = grid.zone, MGRSDigraph = grid.square, Easting = grid.easting, Northing = grid.northing }
end

function G.coord.MGRStoLL(grid)
  local given = { zone = grid.UTMZone, square = grid.MGRSDigraph }
  given.easting, given.northing = tonumber(grid.Easting), tonumber(grid.Northing)
  local degrees = dcs.from_mgrs(given)
  return degrees[1], degrees[2]
end

G.atmosphere = {}
local weather = mission.data.weather or {}

--- The editor gives the direction that the wind blows towards.
local function wind_at(level)
  local wind = (weather.wind or {})[level] or { speed = 0, dir = 0 }
  return wind.speed * math.cos(math.rad(wind.dir)), wind.speed * math.sin(math.rad(wind.dir))
end

function G.atmosphere.getWind(point)
  local high = point.y > 2000
  local share = math.max(0, math.min(1, high and (point.y - 2000) / 6000 or point.y / 2000))
  local x1, z1 = wind_at(high and "at2000" or "atGround")
  local x2, z2 = wind_at(high and "at8000" or "at2000")
  return { x = x1 + (x2 - x1) * share, y = 0, z = z1 + (z2 - z1) * share }
end
G.atmosphere.getWindWithTurbulence = G.atmosphere.getWind

-- The standard atmosphere, from the mission's temperature and pressure at sea level.
function G.atmosphere.getTemperatureAndPressure(point)
  local sea_level = 273.15 + ((weather.season or {}).temperature or 15)
  local kelvin = sea_level - 0.0065 * math.min(point.y, 11000)
  local pascal = (weather.qnh or 760) * 133.322 * (kelvin / sea_level) ^ 5.2559
  return kelvin, pascal * math.exp(-0.03416 * math.max(0, point.y - 11000) / kelvin)
end

return {}
