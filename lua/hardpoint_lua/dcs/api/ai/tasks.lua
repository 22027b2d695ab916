-- Runs the tasks that this mod's scripts gave, and those on the waypoints of its routes.
-- A run is one such task, or one route. It waits while its group has a task whose id is above the run's `rank`.
local api = import("api")
local answers = import("services").front("_dcs_world")
local entities = import("api_objects/entities")
local mission = import("api_mission/tables")
local routes = import("api_ai/routes")
local steps = import("api_ai/task_steps")
local service, newest_of = api.hp.use("_dcs_tasks"), answers.harmless("_dcs_tasks", "newest")

local CHECK_SECONDS = 0.5
local tasks, runs = {}, {}
--- How many checks there have been. A run that is under way in this one, further up the stack, is not entered again.
local checks = 0

--- `own` is its id, if it is a task. `go` does what it can, and says whether the run is over.
local function new_run(group, rank, own, go)
  local run = { group = group, rank = rank, own = own, go = go, interruptions = 0 }
  local function newest()
    return not run.is_over and entities.first_unit(group) and newest_of(group.name, own)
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
  if not entities.first_unit(run.group) or run.own and not newest_of(run.group.name, run.own) or run.go(run) then
    finish(run)
  end
  run.entered = nil
end

api.hp.every(CHECK_SECONDS, function()
  local before = runs
  runs, checks = {}, checks + 1
  for _, run in ipairs(before) do
    if not run.is_over and not api.attempt(advance, run) then
      (run.after_error or finish)(run)
    end
    runs[#runs + 1] = not run.is_over and run or nil
  end
end)

--- Call `check` until it gives true, or the group has gone.
function tasks.keep_checking(group, check)
  new_run(group, 0, nil, check)
end

--- Call `go(run)` until it gives true, as a route's tasks are run.
function tasks.start_route(group, rank, go)
  if group.route then
    group.route.is_over = true
  end
  group.route = new_run(group, rank, nil, go)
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
  end
end

local function start(group, rank, own, task)
  local step
  return new_run(group, rank, own, function(run)
    step = step or steps.of(run, task)
    return step.go()
  end)
end

function tasks.push(group, task)
  if not entities.first_unit(group) then
    return
  end
  local id, waiting = service.push(group.name), runs_of(group)
  local given = start(group, id, id, mission.copy(task))
  group.tasks = { given }
  for _, run in ipairs(waiting) do
    group.tasks[#group.tasks + 1] = run.own and run or nil
  end
  advance(given)
  for _, run in ipairs(given.is_over and {} or waiting) do
    run.interruptions = run.interruptions + 1
  end
end

--- It drops what the group is busy with, which may be a waypoint's task.
function tasks.pop(group)
  local route = group.route or {}
  if not entities.first_unit(group) or service.pop_engagement(group.name, route.rank or 0) then
    return
  end
  service.pop(group.name, route.is_busy and not route.is_over and route.rank or 0)
  routes.order(group, "rejoin")
  for _, run in ipairs(runs_of(group)) do
    if run.own or run.is_busy then
      advance(run)
    end
  end
end

--- A command is done at once, whatever the group is busy with.
function tasks.command(group, command)
  advance(start(group, math.huge, nil, command))
end

return tasks
