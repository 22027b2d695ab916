-- Gives the world each group's route, and runs the scripts on its waypoints.
local api = import("api")
local entities = import("api_entities")
local mission = import("api_mission")
local G, hp, world, support = api.globals, api.hp, api.hp.use("world"), api.hp.use("_dcs_scripts")

local CHECK_SECONDS = 0.5
local ALARM_STATE, GREEN = 9, 1
local routes, watched = {}, {}

--- The waypoints from `first` on, for a unit that keeps its offset from the leader.
function routes.waypoints(group, first, north, east)
  local waypoints = {}
  for index = first, #group.points do
    local point = group.points[index]
    local lands = string.find(point.type or "", "^Land") ~= nil
    waypoints[#waypoints + 1] = {
      x = point.x + north,
      z = point.y + east,
      y = entities.flies(group) and (lands and 0 or group.altitude or tonumber(point.alt)) or nil,
      speed = group.speed or tonumber(point.speed) and math.max(0, point.speed),
      above_ground = lands or point.alt_type == "RADIO",
    }
  end
  return waypoints
end

--- The number of the route's point that the group has last reached.
function routes.reached(group)
  local leader = entities.first_unit(group)
  local passed = not group.halted and leader and leader.live and world.waypoints_reached(leader.name)
  group.reached = passed and math.min(#group.points, (group.first or 2) - 1 + passed) or group.reached or 0
  return group.reached
end

--- Send the group on from point `first`. With none, it halts. While its AI is off, it waits.
function routes.send(group, first)
  routes.reached(group)
  local leader = entities.first_unit(group)
  local lead = leader and entities.pose(leader)
  group.halted, group.first = not first, first or group.first
  for _, unit in ipairs(group.units) do
    if unit.live then
      local at = entities.pose(unit)
      local moves = first and not group.off
      world.route(unit.name, moves and routes.waypoints(group, first, at[1] - lead[1], at[3] - lead[3]) or {})
    end
  end
  entities.poses = nil
end

function routes.resume(group)
  routes.send(group, math.max(routes.reached(group) + 1, group.first or 2))
end

--- Take in a change of speed, height or AI, without starting a group that was halted.
function routes.refresh(group)
  if not group.halted then
    routes.resume(group)
  end
end

function routes.set_option(group, id, value)
  if id == ALARM_STATE and group.kind == "vehicle" then
    group.stowed = value == GREEN
  else
    support.note_recorded("Controller.setOption (other than the alarm state)")
  end
end

local function run_script(group, command)
  local params = command.params or {}
  api.attempt(function()
    local chunk, problem
    if command.id == "Script" then
      chunk, problem = api.compile("a waypoint of " .. group.name, tostring(mission.text(params.command)))
    else
      chunk = import("api_triggers").embedded(params.file)
    end
    return (chunk or error(problem, 0))(entities.handle(group, G.Group))
  end)
end

--- Whether a task's start condition holds now.
local function may_start(condition)
  local flag = condition.userFlag and G.trigger.misc.getUserFlag(condition.userFlag) ~= 0
  if condition.time or condition.condition then
    support.note_recorded("a task's start condition (a time or Lua)")
  end
  return (flag == nil or flag == (condition.userFlagValue ~= false))
    and (not condition.probability or hp.random() * 100 < condition.probability)
end

--- Do what can be done of a task or a command, and record the rest.
function routes.perform(group, task)
  local params = type(task) == "table" and task.params or {}
  local id = type(task) == "table" and task.enabled ~= false and task.id
  if id == "ComboTask" then
    for _, each in ipairs((mission.items(params.tasks))) do
      routes.perform(group, each)
    end
  elseif id == "ControlledTask" or id == "WrappedAction" then
    if next(params.stopCondition or {}) then
      support.note_recorded("a task's stop condition")
    end
    if may_start(params.condition or {}) then
      routes.perform(group, params.task or params.action)
    end
  elseif id == "Option" then
    routes.set_option(group, params.name, params.value)
  elseif id == "Mission" then
    routes.follow(group, params.route and (params.route.points or params.route))
  elseif id == "Script" or id == "ScriptFile" then
    run_script(group, task)
  elseif id == "Hold" or (id == "StopRoute" and params.value) then
    routes.send(group)
  elseif id == "StopRoute" or id == "Start" then
    routes.resume(group)
  elseif id == "GoToWaypoint" or id == "SwitchWaypoint" then
    local index = math.max(1, tonumber(params.goToWaypointIndex or params.nWaypointIndx) or 1)
    routes.send(group, index)
    routes.watch(group, index - 1)
  elseif id then
    support.note_recorded("the task " .. tostring(id))
  end
end

function routes.watch(group, performed)
  group.performed = performed
  if not group.watched then
    group.watched, watched[#watched + 1] = true, group
  end
end

--- As in the game, a route's first point is where the group is already.
function routes.follow(group, points)
  group.points, group.speed, group.altitude = mission.items(points), nil, nil
  routes.send(group, #group.points == 1 and 1 or 2)
  routes.watch(group, 0)
end

hp.every(CHECK_SECONDS, function()
  local groups = watched
  watched = {}
  for _, group in ipairs(groups) do
    local points, reached = group.points, routes.reached(group)
    for index = group.performed + 1, reached do
      if group.points == points and group.performed == index - 1 then -- a task may have changed the route
        group.performed = index
        api.attempt(routes.perform, group, points[index].task)
      end
    end
    group.watched = group.performed < #group.points and entities.first_unit(group) ~= nil
    watched[#watched + 1] = group.watched and group or nil
  end
end)

return routes
