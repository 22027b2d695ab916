-- Runs the tasks on a route's waypoints, each once the group has reached it.
local api = import("api")
local routes = import("api_ai/routes")
local steps = import("api_ai/task_steps")
local tasks = import("api_ai/tasks")
local hp, service, view = api.hp, api.hp.use("_dcs_tasks"), api.hp.use("_dcs_world")

--- How long a task may take to stop its group.
local STOPPING_SECONDS = 2
local waypoints = {}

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

--- So that a reload can begin that point's tasks again.
local function note_unfinished(group, point)
  if hp.id == "dcs_mission" and group.route_id == 0 and (point or hp.state.unfinished) then
    hp.state.unfinished = hp.state.unfinished or {}
    hp.state.unfinished[group.name] = point
  end
end

--- Begin with the point after `done`.
function waypoints.watch(group, done, rank)
  local points, last = group.points, last_task(group.points)
  --- The points whose tasks are under way, each with its step.
  local busy = {}

  local function go_on_with_busy(run)
    local before = busy
    busy = {}
    for _, point in ipairs(before) do
      busy[#busy + 1] = point.resets == view.resets(group.name) and not point.step.go() and point or nil
    end
    run.is_busy = busy[1] ~= nil
  end

  -- A task that lets the group drive on, as one out of range does, must not hold up the points that it passes.
  local function is_held()
    return busy[1] and (hp.now() < busy[#busy].began + STOPPING_SECONDS or view.is_halted(group.name))
  end

  local route = tasks.start_route(group, rank or group.route and group.route.rank or 0, function(run)
    local reached = routes.reached(group)
    if reached then
      go_on_with_busy(run)
    end
    while reached and done < math.min(reached, last) and not run.is_over and not is_held() do
      -- The group has got here, so the commands here are done whatever other task it has.
      done, run.leeway = done + 1, math.max(run.rank, service.newest(group.name))
      local point = { number = done, began = hp.now(), resets = view.resets(group.name) }
      point.step, busy[#busy + 1] = steps.of(run, points[done].task), point
      go_on_with_busy(run)
    end
    note_unfinished(group, not run.is_over and busy[1] and busy[#busy].number or nil)
    return not reached or done >= last and not busy[1]
  end)
  route.is_over = done >= last
  function route.after_error() end -- the step that failed has gone from `busy`, and the route goes on
  return route
end

--- For a group that the editor placed.
function waypoints.watch_placed(group, is_reload)
  local unfinished = is_reload and (hp.state.unfinished or {})[group.name]
  waypoints.watch(group, unfinished and unfinished - 1 or is_reload and routes.reached(group) or 0)
end

return waypoints
