-- Tells the mission's trigger zones and bullseyes. In a mission's table, y is east.
local KINDS = { "plane", "helicopter", "vehicle", "ship", "static" }
local QUAD, ZONE_WORK = 2, 3

local function units_by_id(pause)
  local units = {}
  for _, side in pairs(env.mission.coalition or {}) do
    for _, country in pairs(side.country or {}) do
      for _, kind in ipairs(KINDS) do
        for _, group in pairs(country[kind] and country[kind].group or {}) do
          for _, unit in pairs(group.units or {}) do
            units[unit.unitId or unit] = unit
          end
          pause(0.2)
        end
      end
    end
  end
  return units
end

-- The editor stores a tied zone as offsets from its unit, on the map. The host wants them as that unit sees them.
local function zone_of(zone, carrier, name)
  local from = carrier or { x = 0, y = 0 }
  local cos, sin = math.cos(from.heading or 0), math.sin(from.heading or 0)
  local function as_seen(north, east)
    return { x = north * cos + east * sin, z = east * cos - north * sin }
  end
  local told = { name = name(zone.name), x = from.x + zone.x, z = from.y + zone.y, corners = {} }
  for index, corner in ipairs(zone.type == QUAD and zone.verticies or {}) do -- the game's spelling
    local spoke = as_seen(corner.x - zone.x, corner.y - zone.y)
    told.corners[index] = { x = told.x + spoke.x, z = told.z + spoke.z }
  end
  told.radius = not told.corners[1] and zone.radius or 0
  told.follows, told.offset = carrier and name(carrier.name), carrier and as_seen(zone.x, zone.y)
  return told
end

return function(link, pause)
  local mission, bullseyes, units = env.mission or {}, {}, nil
  for key, side in pairs({ blue = "blue", red = "red", neutrals = "neutral" }) do
    local point = ((mission.coalition or {})[key] or {}).bullseye
    bullseyes[#bullseyes + 1] = point and { side = side, x = point.x or 0, z = point.y or 0 }
  end
  if bullseyes[1] then link.tell({ is = "bullseyes", bullseyes = bullseyes }) end
  for _, zone in pairs(mission.triggers and mission.triggers.zones or {}) do
    units = units or zone.linkUnit and units_by_id(pause)
    local worked, told = pcall(zone_of, zone, zone.linkUnit and units[zone.linkUnit], link.json.name)
    if worked then link.tell({ is = "zoned", zone = told }) else link.warn("Reading a zone", told) end
    pause(ZONE_WORK)
  end
end
