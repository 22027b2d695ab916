-- When a ControlledTask starts and stops.
local api = import("api")
local routes = import("api_ai/routes")
local G, hp = api.globals, api.hp

local conditions = {}

--- Nothing if it names no flag.
local function flag_holds(condition)
  if condition.userFlag then
    local wanted = condition.userFlagValue ~= false and condition.userFlagValue ~= 0
    return (G.trigger.misc.getUserFlag(condition.userFlag) ~= 0) == wanted
  end
end

--- Its Lua as a function, if it has any.
local function test_of(group, condition)
  if type(condition.condition) == "string" and string.find(condition.condition, "%S") then
    local test, problem = api.compile("a task's condition of " .. group.name, condition.condition)
    return test or error(problem, 0)
  end
end

function conditions.may_start(group, condition)
  local test = test_of(group, condition)
  return flag_holds(condition) ~= false
    and hp.now() >= (tonumber(condition.time) or 0)
    and (not test or test())
    and (not tonumber(condition.probability) or hp.random() * 100 < tonumber(condition.probability))
end

--- A function that says whether a task which begins now must stop. Nothing if there is no such condition.
function conditions.stop_of(group, condition)
  if not next(condition) then
    return nil
  end
  local test, last = test_of(group, condition), tonumber(condition.lastWaypoint)
  local ends = math.min(hp.now() + (tonumber(condition.duration) or math.huge), tonumber(condition.time) or math.huge)
  return function()
    return hp.now() >= ends or flag_holds(condition) or (last and (routes.reached(group) or 0) >= last) or (test and test())
  end
end

return conditions
