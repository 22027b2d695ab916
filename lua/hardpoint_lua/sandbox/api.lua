-- What a plugin's Lua API is built with. Its files are trusted, like this folder's, and load each other with
-- import("api_<file>"). They must catch errors only through `attempt`, and never call methods on text.
local env = import("environment")
local guard = import("guard")
local modules = import("modules")
local services = import("services")
local wire = import("wire")
local unpack = table.unpack or unpack

local hp = import("hp")

-- The mod's `hp`, but this one reaches the plugin's private services.
-- Never hand it to a script: theirs is `api.mod_hp`.
local trusted_hp = setmetatable({
  use = function(name, options)
    return (services.handle(wire.call("api_use", name, options)))
  end,
}, { __metatable = false, __index = hp, __newindex = hp })

local api = { globals = env, hp = trusted_hp, mod_hp = hp, raise = guard.raise }

--- One timer that can be set again and again, for less than `hp.after` costs. Setting it cancels its earlier time.
---@param f fun(now: number): number? it may give the seconds until it is to ring again
---@return fun(seconds: number) set
function api.alarm(f)
  return (wire.call("api_alarm", f))
end

--- Compile text among the mod's globals, as the file `name`.
---@param name string
---@param source string
---@return function? chunk
---@return string? problem
function api.compile(name, source)
  if string.byte(source) == 27 then
    return nil, name .. ": compiled Lua cannot be loaded"
  end
  return modules.compile("@" .. name, source)
end

local function reported(ok, ...)
  if not ok then
    local _, message, file, line, traceback = guard.failure((...))
    guard.check(message == "not enough memory")
    wire.call("report", tostring(message), file, line, traceback)
  end
  return ok, ...
end

-- Lua 5.1's xpcall passes no arguments, and a closure for each call would cost more than these do.
local callee, count, arguments

local function call_with_arguments()
  local f, given = callee, arguments
  callee, arguments = nil, nil
  return f(unpack(given, 1, count))
end

--- Like pcall, but an error is reported as the mod's, with its line.
---@param f function
function api.attempt(f, ...)
  callee, count, arguments = f, select("#", ...), { ... }
  return reported(xpcall(call_with_arguments, guard.describe))
end

return api
