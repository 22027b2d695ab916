-- Makes the game's routes and tasks from an order's waypoints.
local USUAL_SPEED = { plane = 200, helicopter = 50, vehicle = 10, ship = 10 }
local MOST_WAYPOINTS = 200
local routes = {}

function routes.flies(kind)
  return kind == "plane" or kind == "helicopter"
end

-- The game's own heights above ground are unreliable, so `y` is made one above the sea.
function routes.place(given)
  local x, y, z = unpack(given.at)
  y = given.above and given.above + land.getHeight({ x = x, y = z }) or y
  return { x = x, y = not (given.on_ground or given.level) and y or nil, z = z, speed = given.speed }
end

function routes.read(order)
  local route = { loop = order.loop }
  if #order.route > MOST_WAYPOINTS then error("a route has at most " .. MOST_WAYPOINTS .. " waypoints", 0) end
  for index, waypoint in ipairs(order.route) do route[index] = routes.place(waypoint) end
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
