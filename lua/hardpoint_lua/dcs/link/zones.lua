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

local function line_of(fields, zone, carrier)
  local corners = {}
  for index, corner in ipairs(zone.type == QUAD and zone.verticies or {}) do -- the game's spelling
    corners[index] = corner.x .. "," .. corner.y
  end
  local tie = carrier and { carrier.name, carrier.x, carrier.y, carrier.heading or 0 } or {}
  return fields.join("zone", zone.name, zone.x, zone.y, zone.radius or 0, table.concat(corners, " "), unpack(tie))
end

local function bullseyes_line(fields)
  local parts = {}
  for key, side in pairs({ blue = "blue", red = "red", neutrals = "neutral" }) do
    local point = (env.mission.coalition[key] or {}).bullseye
    for _, part in ipairs(point and { side, point.x or 0, point.y or 0 } or {}) do
      parts[#parts + 1] = part
    end
  end
  return fields.join("bullseyes", unpack(parts))
end

return function(fields, tell, pause)
  if env.mission and env.mission.coalition then
    local worked, line = pcall(bullseyes_line, fields)
    tell(worked and line or fields.join("failed", "bullseye", line))
  end
  local units
  for _, zone in pairs(env.mission and env.mission.triggers and env.mission.triggers.zones or {}) do
    units = units or zone.linkUnit and units_by_id(pause)
    local worked, line = pcall(line_of, fields, zone, zone.linkUnit and units[zone.linkUnit])
    tell(worked and line or fields.join("failed", "zone", line))
    pause(ZONE_WORK)
  end
end
