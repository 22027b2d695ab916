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

local failed, dead_thread, dead_threads_problem

-- An error leaves a coroutine before any message handler hears of it.
local resumed = guard.resumed
local function note_death(thread, ok, ...)
  if not ok then
    dead_thread, dead_threads_problem = thread, (...)
  end
  return ok, ...
end
function guard.resumed(thread, ...)
  return note_death(thread, resumed(thread, ...))
end

function guard.on_failure(problem, thread)
  failed = dead_thread and rawequal(problem, dead_threads_problem) and stack.calls(dead_thread)[1] or {}
  dead_thread, dead_threads_problem = nil, nil
  for _, frame in ipairs(stack.calls(thread, true)[1]) do
    failed[#failed + 1] = frame
  end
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
      if variables[name] then
        return variables[name][2]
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

--- Run an expression or statements among a frame's variables, or with no frame among the globals.
---@return boolean ok
---@return any value or the error
function inspect.evaluate(frame, code)
  local chunk, problem = modules.compile("=expression", "return " .. code, scope_of(frame))
  if not chunk then
    -- The space keeps Lua 5.1 from taking it for compiled code.
    chunk = modules.compile("=expression", " " .. code, scope_of(frame))
  end
  if not chunk then
    return false, problem
  end
  -- In a coroutine, since the mod may be standing in a hook, where no other hook could cut this off.
  local thread = coroutine.create(function()
    return chunk()
  end)
  guard.watch(thread)
  local ok, value = coroutine.resume(thread)
  debug.sethook(thread)
  guard.take_stop_place()
  return ok, value
end

return inspect
