-- What Python needs to look into a mod, in a replay, a test or the debugger. Only `evaluate` runs the mod's code.
local env = import("environment")
local guard = import("guard")
local hp = import("hp")
local modules = import("modules")
local stack = import("stack")
local wire = import("wire")

local inspect = { calls = stack.calls }

local built_in = {}
for name, value in next, env do
  built_in[name] = value
end

local failed
--- The last error that left a coroutine or, if `keeps_caught`, a pcall. It may yet be raised again, or logged.
local caught_problem, caught_frames, keeps_caught

function guard.on_caught(problem, thread)
  if thread or keeps_caught then
    caught_problem, caught_frames = problem, stack.to_first_catch(thread)
  end
end

function guard.on_failure(problem, thread)
  failed = rawequal(problem, caught_problem) and caught_frames or {}
  caught_problem, caught_frames = nil, nil
  for _, frame in ipairs(stack.to_first_catch(thread)) do
    failed[#failed + 1] = frame
  end
end

function inspect.keep_caught()
  keeps_caught = true
end

--- The frames of the last error that was caught, if the report quotes it.
function inspect.caught_in(report)
  local first_line = type(caught_problem) == "string" and string.match(caught_problem, "^[^\n]+")
  return first_line and string.find(report, string.sub(first_line, 1, 200), 1, true) and caught_frames or {}
end

--- The frames of the latest failure, once.
function inspect.take_failed()
  local frames = failed or {}
  failed = nil
  return frames
end

--- The table that holds this one's entries, and their number. For one of the host's own, what to call it.
function inspect.open(value)
  if rawequal(value, hp) or wire.handles[value] then
    return rawequal(value, hp) and "hp" or "handle"
  elseif not wire.views[value] and getmetatable(value) == false and debug.getmetatable(value).is_service then
    return "service"
  end
  local size = 0
  value = wire.views[value] or value
  for _ in next, value do
    size = size + 1
  end
  return value, size
end

function inspect.state()
  return rawget(hp, "state")
end

--- Those that the sandbox did not give it.
function inspect.globals()
  local own = {}
  for name, value in next, env do
    if not rawequal(built_in[name], value) then
      own[name] = value
    end
  end
  return own
end

local function scope_of(frame)
  local variables, globals = { hp = { "hp", hp } }, frame and frame.globals or env
  for _, list in ipairs(frame and { frame.upvalues, frame.locals } or {}) do
    for _, variable in ipairs(list) do
      variables[variable[1]] = variable
    end
  end
  return setmetatable({}, {
    __metatable = false,
    __index = function(_, name)
      local variable = variables[name]
      if variable and variable[3] then -- an upvalue, which an earlier expression may have changed
        return (select(2, debug.getupvalue(variable[3], variable[4])))
      elseif variable then
        return variable[2]
      end
      return globals[name]
    end,
    __newindex = function(_, name, value)
      if variables[name] then
        error("the debugger cannot set the local '" .. name .. "', only a global or a table's field", 0)
      end
      globals[name] = value
    end,
  })
end

local function ended(thread, ...)
  debug.sethook(thread)
  guard.take_stop_place()
  return ...
end

--- Run an expression or statements among a frame's variables, or with no frame among the globals.
---@return boolean ok
---@return any ... the results, or the error
function inspect.evaluate(frame, code)
  -- Within a function, so that `...` is refused, and Lua 5.1 takes nothing for compiled code.
  local chunk, problem = modules.compile("=expression", "return function() return " .. code .. "\nend", scope_of(frame))
  chunk = chunk or modules.compile("=expression", "return function() " .. code .. "\nend", scope_of(frame))
  if not chunk then
    return false, problem
  end
  -- In a coroutine, since the mod may be standing in a hook, where no other hook could cut this off.
  local thread = coroutine.create(function()
    return chunk()()
  end)
  guard.watch(thread)
  return ended(thread, coroutine.resume(thread))
end

return inspect
