-- Turns a task's table into a step: `go()` does what it can now and says whether it is over, and `stop()` ends it early.
-- A task that lasts has an activity: `is_over()`, and perhaps `stop()`, `resume()` and `is_en_route`.
local attacks = import("api_ai/attacks")
local commands = import("api_ai/commands")
local conditions = import("api_ai/task_conditions")
local detours = import("api_ai/detours")
local gaps = import("api_gaps/notes")
local mission = import("api_mission/tables")
local routes = import("api_ai/routes")

local steps = {}

local function nothing() end

local function table_or_empty(value)
  return type(value) == "table" and value or {}
end

local function follow_route(group, params, run)
  routes.follow(group, params.route and (params.route.points or params.route))
  local route = import("api_ai/waypoints").watch(group, 0, run.rank)
  local id = group.route_id
  return {
    is_over = function()
      local reached = group.route_id == id and routes.reached(group)
      return not reached or reached >= #group.points and (group.route or route).is_over
    end,
    stop = function()
      routes.order(group, "halt")
    end,
  }
end

local function sequence(run, tasks, must_stop)
  local done, current = 0, nil
  local step = {}
  function step.go()
    while current or tasks[done + 1] do
      if not current then
        if not run.may_go_on() then
          return false
        end
        done = done + 1
        current = steps.of(run, tasks[done], must_stop)
      end
      if not current.go() then
        return false
      end
      current = nil
    end
    return true
  end
  function step.stop()
    return current and current.stop()
  end
  return step
end

local function controlled(run, params, outer)
  local own = conditions.may_start(run.group, table_or_empty(params.condition))
  if not own then
    return sequence(run, {})
  end
  own = conditions.stop_of(run.group, table_or_empty(params.stopCondition))
  local inner = steps.of(run, params.task, own and outer and function()
    return own() or outer()
  end or own or outer)
  local step = { stop = inner.stop }
  function step.go()
    if inner.go() then
      return true
    elseif own and run.is_first() and own() then
      inner.stop()
      return true
    end
  end
  return step
end

--- An en-route task goes on beside those that follow it, until its stop condition holds.
local function leave_running(run, activity, must_stop)
  if must_stop then
    import("api_ai/tasks").keep_checking(run.group, function()
      if must_stop() then
        activity.stop()
      end
      return activity.is_over()
    end)
  end
end

--- It begins once no newer task comes before it, and begins again when such a task has ended.
local function lasting(run, begin, params, must_stop)
  local has_begun, activity, interruptions = false, nil, nil
  local step = {}
  function step.go()
    if not run.is_first() then
      interruptions = nil
      return false
    elseif not has_begun then
      has_begun = true
      activity = begin(run.group, params, run)
    elseif interruptions ~= run.interruptions and activity and activity.resume then
      activity.resume()
    end
    interruptions = run.interruptions
    if activity and activity.is_en_route then
      leave_running(run, activity, must_stop)
      return true
    end
    return not activity or activity.is_over()
  end
  function step.stop()
    return activity and activity.stop and activity.stop()
  end
  return step
end

local function at_once(group, id, params)
  local is_done = false
  return {
    stop = nothing,
    go = function()
      if not is_done then
        is_done = true
        if commands[id] then
          commands[id](group, params)
        elseif id then
          gaps.note("the task " .. tostring(id), "the group " .. group.name)
        end
      end
      return true
    end,
  }
end

--- `run` is as in tasks.lua, and `must_stop` tests the stop conditions of the tasks that hold this one.
function steps.of(run, task, must_stop)
  task = table_or_empty(task)
  local id, params = task.enabled ~= false and task.id, table_or_empty(task.params)
  local begin = id == "Mission" and follow_route or attacks[id] or detours[id]
  if id == "ComboTask" then
    return sequence(run, (mission.items(params.tasks)), must_stop)
  elseif id == "ControlledTask" then
    return controlled(run, params, must_stop)
  elseif id == "WrappedAction" then
    return steps.of(run, params.action, must_stop)
  elseif begin then
    return lasting(run, begin, params, must_stop)
  end
  return at_once(run.group, id, params)
end

return steps
