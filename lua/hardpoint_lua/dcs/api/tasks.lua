-- Runs the tasks that this mod's scripts gave, and those on the waypoints of its routes.
-- A run is one such task, or one route. It waits while its group has a task whose id is above the run's `rank`.
local api = import("api")
local entities = import("api_entities")
local mission = import("api_mission")
local routes = import("api_routes")
local steps = import("api_task_steps")
local service = api.hp.use("_dcs_tasks")

local CHECK_SECONDS = 0.5
local tasks, runs = {}, {}
--- How many checks there have been. A run that is under way in this one, further up the stack, is not entered again.
local checks = 0

--- `own` is its id, if it is a task. `go` does what it can, and says whether the run is over.
local function new_run(group, rank, own, go)
  local run = { group = group, rank = rank, own = own, go = go }
  local function newest()
    return not run.is_over and entities.first_unit(group) and service.newest(group.name, own)
  end
  function run.is_first()
    local id = newest()
    return id and id <= rank
  end
  -- If one of its own commands has ended it, the commands straight after that one are still done.
  function run.may_go_on()
    return (newest() or 0) <= (run.leeway or rank)
  end
  runs[#runs + 1] = run
  return run
end

local function finish(run)
  run.is_over = true
  if run.own then
    service.finish(run.own)
  end
end

local function advance(run)
  if run.is_over or run.entered == checks then
    return
  end
  run.entered = checks
  if not entities.first_unit(run.group) or run.own and not service.newest(run.group.name, run.own) or run.go(run) then
    finish(run)
  end
  run.entered = nil
end

api.hp.every(CHECK_SECONDS, function()
  local before = runs
  runs, checks = {}, checks + 1
  for _, run in ipairs(before) do
    if not run.is_over and not api.attempt(advance, run) then
      run.step = nil -- a route goes on with its next waypoint
      if not run.is_route then
        finish(run)
      end
    end
    runs[#runs + 1] = not run.is_over and run or nil
  end
end)

--- Call `check` until it gives true, or the group has gone.
function tasks.keep_checking(group, check)
  new_run(group, 0, nil, check)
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

--- Run the tasks on the group's waypoints after `done`, each once it has been reached.
function tasks.watch_route(group, done, rank)
  local points, last, old = group.points, last_task(group.points), group.route
  if old then
    old.is_over = true
  end
  group.route = new_run(group, rank or old and old.rank or 0, nil, function(run)
    local reached = routes.reached(group)
    while reached and not run.is_over and (run.step or done < math.min(reached, last)) do
      if not run.step then
        -- The game runs the first point's commands at the spawn, so before any task that has been given since.
        run.leeway = done == 0 and math.max(run.rank, service.newest(group.name)) or nil
        if not run.may_go_on() then
          return false
        end
        done = done + 1
        run.step = steps.of(run, points[done].task)
      end
      if not run.step.go() then
        return false
      end
      run.step = nil
    end
    return not reached or done >= last
  end)
  group.route.is_route, group.route.is_over = true, done >= last
  return group.route
end

local function runs_of(group)
  local found = { group.route }
  for _, run in ipairs(group.tasks or {}) do
    found[#found + 1] = not run.is_over and run or nil
  end
  return found
end

--- A group that has gone takes no orders, since another may have its name.
function tasks.clear(group)
  if entities.first_unit(group) then
    service.clear(group.name)
    group.tasks = nil
    if group.route and group.route.step then
      tasks.watch_route(group, routes.reached(group) or #group.points)
    end
  end
end

function tasks.push(group, task)
  if not entities.first_unit(group) then
    return
  end
  local id, copied = service.push(group.name), mission.copy(task)
  local given = new_run(group, id, id, function(run)
    run.step = run.step or steps.of(run, copied)
    return run.step.go()
  end)
  local waiting = runs_of(group)
  group.tasks = { given }
  for _, run in ipairs(waiting) do
    group.tasks[#group.tasks + 1] = run.own and run or nil
  end
  advance(given)
  for _, run in ipairs(given.is_over and {} or waiting) do
    run.was_interrupted = true
  end
end

--- It drops what the group is busy with, which may be a waypoint's task.
function tasks.pop(group)
  if not entities.first_unit(group) then
    return
  end
  local route = group.route
  if route and route.step and route.is_first() then
    route.step.stop()
    tasks.watch_route(group, routes.reached(group) or #group.points)
  else
    service.pop(group.name)
  end
  routes.order(group, "resume")
  for _, run in ipairs(runs_of(group)) do
    if run.was_interrupted then
      advance(run)
    end
  end
end

--- A command is done at once, whatever the group is busy with.
function tasks.command(group, command)
  local run = new_run(group, math.huge, nil, function(run)
    run.step = run.step or steps.of(run, command)
    return run.step.go()
  end)
  advance(run)
end

return tasks
