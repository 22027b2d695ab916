-- Passes on each group's route, and its orders to move.
local api = import("api")
local answers = import("services").front("_dcs_world")
local entities = import("api_objects/entities")
local mission = import("api_mission/tables")
local view = api.hp.use("_dcs_world")

local routes = {}

--- What the world needs of each point or unit in a script's table, which may hold anything besides.
function routes.summary(points)
  local summary = {}
  for index, point in ipairs(points) do
    summary[index] = {
      x = tonumber(point.x),
      y = tonumber(point.y),
      alt = tonumber(point.alt),
      alt_type = point.alt_type == "RADIO" and "RADIO" or nil,
      speed = tonumber(point.speed),
      link = tonumber(point.linkUnit or point.helipadId),
      airfield = tonumber(point.airdromeId),
      type = type(point.type) == "string" and point.type or nil,
    }
  end
  return summary
end

--- A route's first point is where the group is already, so scripts such as CTLD give it no place.
function routes.summary_from(points, x, z)
  local summary = routes.summary(points)
  if summary[1] then
    summary[1].x, summary[1].y = summary[1].x or x, summary[1].y or z
  end
  return summary
end

--- A group that has gone takes no orders, since another may have its name.
function routes.order(group, order, ...)
  if entities.first_unit(group) then
    return view[order](group.name, ...)
  end
end

--- The number of the route's point that the group has last reached. Nothing once someone has given it another route.
function routes.reached(group)
  local progress = group.route_id and answers.ask("progress", group.name)
  return progress and progress[1] == group.route_id and progress[2] or nil
end

function routes.follow(group, points)
  local at = entities.pose(entities.first_unit(group) or group)
  group.points = mission.items(points)
  group.route_id = routes.order(group, "follow", routes.summary_from(group.points, at[1], at[3]))
end

return routes
