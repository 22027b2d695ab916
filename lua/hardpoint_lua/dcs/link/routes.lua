-- Makes the game's routes and tasks from an order's waypoints.
local USUAL_SPEED = { plane = 200, helicopter = 50, vehicle = 10, ship = 10 }
local routes = {}

function routes.flies(kind)
  return kind == "plane" or kind == "helicopter"
end

-- The game's own heights above ground are unreliable, so `y` is made one above the sea.
function routes.read_place(data)
  local x, y, z, above_ground = data.number(), data.optional_number(), data.number(), data.flag()
  return { x = x, y = y and above_ground and y + land.getHeight({ x = x, y = z }) or y, z = z }
end

function routes.read(data)
  local route = { loop = data.flag() }
  for index = 1, data.number() do
    route[index] = routes.read_place(data)
    route[index].speed = data.optional_number()
  end
  return route
end

local function point(kind, place, altitude, speed)
  return {
    type = "Turning Point", action = kind == "vehicle" and "Off Road" or "Turning Point",
    x = place.x, y = place.z, alt = routes.flies(kind) and altitude or 0, alt_type = "BARO",
    speed = speed, speed_locked = true,
  }
end

-- The first point is where the group is.
function routes.points(kind, start, route)
  local altitude, speed = start.y, route[1] and route[1].speed or USUAL_SPEED[kind]
  local points = { point(kind, start, altitude, (route[1] or routes.flies(kind)) and speed or 0) }
  for index, waypoint in ipairs(route) do
    altitude, speed = waypoint.y or altitude, waypoint.speed or speed
    points[index + 1] = point(kind, waypoint, altitude, speed)
  end
  if route.loop and #route > 1 then
    local again = { id = "SwitchWaypoint", params = { fromWaypointIndex = #points, goToWaypointIndex = 2 } }
    local task = { id = "WrappedAction", params = { action = again } }
    points[#points].task = { id = "ComboTask", params = { tasks = { task } } }
  elseif routes.flies(kind) then -- or it would fly off to land
    local task = { id = "Orbit", params = { pattern = "Circle", altitude = altitude, speed = speed } }
    points[#points].task = { id = "ComboTask", params = { tasks = { task } } }
  end
  return points
end

function routes.task(kind, start, route)
  if kind == "vehicle" and not route[1] then
    return { id = "Hold", params = {} }
  end
  local points = routes.points(kind, start, route)
  return { id = "Mission", params = { airborne = routes.flies(kind), route = { points = points } } }
end

return routes
