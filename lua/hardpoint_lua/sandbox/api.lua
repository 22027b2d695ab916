-- What a plugin's Lua API is built with. Its files are trusted, like this folder's, and load each other with
-- import("api_<file>"). They must catch errors only through `attempt`, and never call methods on text.
local env = import("environment")
local guard = import("guard")
local modules = import("modules")
local wire = import("wire")
local unpack = table.unpack or unpack

local api = { globals = env, hp = import("hp"), raise = guard.raise }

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

--- Like pcall, but an error is reported as the mod's, with its line.
---@param f function
function api.attempt(f, ...)
  local count, arguments = select("#", ...), { ... }
  return reported(xpcall(function()
    return f(unpack(arguments, 1, count))
  end, guard.describe))
end

return api
