-- Passes on each group's orders, and runs the tasks on its waypoints.
local api = import("api")
local attacks = import("api_attacks")
local entities = import("api_entities")
local flight = import("api_flight")
local mission = import("api_mission")
local G, hp, view, support = api.globals, api.hp, api.hp.use("_dcs_world"), api.hp.use("_dcs_scripts")

local CHECK_SECONDS = 0.5
local ALARM_STATE, GREEN = 9, 1
local routes, watched = {}, {}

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
    entities.changed()
    return view[order](group.name, ...)
  end
end

--- The number of the route's point that the group has last reached. Nothing once someone has given it another route.
function routes.reached(group)
  return group.route_id and view.reached(group.name, group.route_id)
end

function routes.set_option(group, id, value)
  if id == ALARM_STATE and group.kind == "vehicle" then
    routes.order(group, "switch", "alarm", value ~= GREEN)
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
    local afterwards -- the tasks that follow an orbit or a landing wait for its end
    for _, each in ipairs((mission.items(params.tasks))) do
      if afterwards then
        afterwards[#afterwards + 1] = function()
          routes.perform(group, each)
        end
      else
        afterwards = routes.perform(group, each)
      end
    end
    return afterwards
  elseif flight.is_task(group, task) then
    return flight.perform(group, task)
  elseif id == "ControlledTask" and flight.is_task(group, params.task) then
    return may_start(params.condition or {}) and flight.perform(group, params.task, params.stopCondition)
  elseif id == "ControlledTask" or id == "WrappedAction" then
    if next(params.stopCondition or {}) then
      support.note_recorded("a task's stop condition")
    end
    if may_start(params.condition or {}) then
      routes.perform(group, params.task or params.action)
    end
  elseif id == "TransmitMessage" then
    import("api_messages").transmit(group, params)
  elseif attacks.TASKS[id] then
    attacks.add(group, id, params)
  elseif id == "Option" then
    routes.set_option(group, params.name, params.value)
  elseif id == "Mission" then
    routes.follow(group, params.route and (params.route.points or params.route))
  elseif id == "Script" or id == "ScriptFile" then
    run_script(group, task)
  elseif id == "Hold" or (id == "StopRoute" and params.value) then
    routes.order(group, "halt")
  elseif id == "StopRoute" or id == "Start" then
    routes.order(group, "resume")
  elseif id == "GoToWaypoint" or id == "SwitchWaypoint" then
    local index = math.max(1, tonumber(params.goToWaypointIndex or params.nWaypointIndx) or 1)
    routes.order(group, "go_to", math.floor(index))
    routes.watch(group, index - 1)
  elseif id then
    import("api_gaps").note("the task " .. tostring(id), "the group " .. group.name)
  end
end

--- The number of the last point that has something to do. The editor gives every point a task, mostly an empty one.
local function last_task(points)
  for index = #points, 1, -1 do
    local task = points[index].task
    if type(task) == "table" and (task.id ~= "ComboTask" or next((task.params or {}).tasks or {})) then
      return index
    end
  end
  return 0
end

function routes.watch(group, performed)
  group.last_task = last_task(group.points)
  group.performed = performed
  if not group.watched and performed < group.last_task and group.kind ~= "static" then
    group.watched, watched[#watched + 1] = true, group
  end
end

function routes.follow(group, points)
  local at = entities.pose(entities.first_unit(group) or group)
  group.points = mission.items(points)
  group.route_id = routes.order(group, "follow", routes.summary_from(group.points, at[1], at[3]))
  routes.watch(group, 0)
end

hp.every(CHECK_SECONDS, function()
  local groups = watched
  watched = {}
  for _, group in ipairs(groups) do
    local points, reached = group.points, routes.reached(group)
    for index = group.performed + 1, math.min(reached or 0, #points) do
      if group.points == points and group.performed == index - 1 then -- a task may have changed the route
        group.performed = index
        api.attempt(routes.perform, group, points[index].task)
      end
    end
    local is_ours = reached ~= nil or group.points ~= points
    group.watched = is_ours and group.performed < group.last_task and entities.first_unit(group) ~= nil
    watched[#watched + 1] = group.watched and group or nil
  end
end)

return routes
