-- The `hp` handle. Each member calls the one of the same name in Python, which checks the arguments.
local guard = import("guard")
local services = import("services")
local systems = import("systems")
local wire = import("wire")
local call = wire.call

local hp = {}

-- The functions here keep their results in parentheses: a tail call would drop the caller's line.
local function define(name, f)
  hp[name] = function(...)
    if (...) == hp then
      guard.raise("write hp." .. name .. "(...) with a dot, not a colon")
    end
    return (f(...))
  end
end

for name in string.gmatch("now wall_time random", "%S+") do
  define(name, function(...)
    return wire.read(name, ...)
  end)
end

for name in string.gmatch("empty_list migrate on emit after every provide caller own", "%S+") do
  define(name, function(...)
    return call(name, ...)
  end)
end

for name in string.gmatch("log warn", "%S+") do
  define(name, function(text)
    return call(name, tostring(text))
  end)
end

define("background", function()
  guard.raise("hp.background is for Python mods only. In Lua, spread long work out with hp.every.")
end)

define("system", systems.make)
define("find_system", systems.find)

define("use", function(name, options)
  return services.handle(call("use", name, options))
end)

return setmetatable(hp, {
  __metatable = false,
  __index = function(_, key)
    call("no_such_member", tostring(key))
  end,
})
