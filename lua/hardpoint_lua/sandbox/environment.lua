-- The globals that a mod sees. Anything not listed here is out of its reach.
local guard = import("guard")
local order = import("order")
local patterns = import("patterns")
local strings = import("strings")
local tables = import("tables")
local wire = import("wire")
local caught, raise, relocate = guard.caught, guard.raise, guard.relocate
local unpack = table.unpack or unpack

local function copy(library, names, guarded)
  local copied = {}
  for name in string.gmatch(names, "%S+") do
    copied[name] = library[name] and (guarded and guarded[name] or library[name])
  end
  return copied
end

local env = copy(_G, "_VERSION assert error ipairs next rawequal rawget rawlen rawset select tostring type")
env._G = env
env.tonumber, env.unpack = strings.tonumber, tables.unpack
env.string = copy(string, "byte char format len lower rep reverse sub upper", strings)
for name, guarded in pairs(patterns) do
  env.string[name] = guarded
end
env.table = copy(table, "concat getn insert maxn move pack remove sort", tables)
env.table.unpack = tables.unpack
env.utf8 = utf8 and copy(utf8, "char charpattern codepoint codes len offset", strings.utf8)
env.math = copy(
  math,
  [[abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max maxinteger min
    mininteger modf pi pow rad sin sinh sqrt tan tanh tointeger type ult]]
)
-- From here on `s:rep()` finds the mod's own string table, so trusted code must not call methods on text.
getmetatable("").__index = env.string

function env.pairs(value)
  if type(value) ~= "table" then
    raise("bad argument #1 to 'pairs' (table expected, got " .. type(value) .. ")")
  end
  return order.pairs(wire.views[value] or value)
end

function env.getmetatable(value)
  if type(value) == "table" then
    return getmetatable(value)
  end
end

function env.setmetatable(value, metatable)
  if type(value) ~= "table" or (metatable ~= nil and type(metatable) ~= "table") then
    raise("setmetatable takes a table, and a table or nil")
  elseif metatable and rawget(metatable, "__gc") ~= nil then
    raise("__gc is not available, since no limit could stop it; use hp.own to clean up")
  end
  return (setmetatable(value, metatable))
end

local function protected(f, ...)
  return xpcall(f, relocate, ...)
end

if _VERSION == "Lua 5.1" then -- whose xpcall passes no arguments
  function protected(f, ...)
    local count = select("#", ...)
    local arguments = count > 0 and { ... }
    return xpcall(count == 0 and f or function()
      return f(unpack(arguments, 1, count))
    end, relocate)
  end
end

function env.pcall(...)
  if type((...)) ~= "function" and type((...)) ~= "table" then
    return caught(pcall(...))
  end
  return caught(protected(...))
end

local function handle(handler, ok, ...)
  if ok then
    return true, ...
  end
  return false, (select(2, env.pcall(handler, (...))))
end

-- The handler runs after the stack has unwound, because Lua switches hooks off inside a real one.
function env.xpcall(f, handler, ...)
  return handle(handler, env.pcall(f, ...))
end

local function resume(thread, ...)
  if type(thread) ~= "thread" then
    raise("bad argument #1 to 'resume' (coroutine expected)")
  elseif coroutine.status(thread) ~= "suspended" then
    return coroutine.resume(thread, ...)
  end
  -- Each new hook starts its count afresh, so short coroutines would never reach it.
  guard.tick()
  guard.watch(thread)
  return guard.resumed(thread, coroutine.resume(thread, ...))
end

local function unwrap(ok, ...)
  if ok then
    return ...
  end
  error((...), 0)
end

env.coroutine = copy(coroutine, "create isyieldable status yield")
env.coroutine.resume, env.coroutine.running = resume, import("body").running

function env.coroutine.wrap(f)
  local thread = coroutine.create(f)
  return function(...)
    return unwrap(resume(thread, ...))
  end
end

function env.math.random(low, high)
  local fraction = wire.read("random")
  if low == nil then
    return fraction
  elseif high == nil then
    low, high = 1, low
  end
  low, high = tonumber(low), tonumber(high)
  if not low or not high or low > high then
    raise("bad argument to 'random' (interval is empty)")
  end
  low, high = math.floor(low), math.floor(high)
  return low + math.floor(fraction * (high - low + 1))
end

function env.math.randomseed(seed)
  wire.call("reseed", seed)
end

function env.print(...)
  local words = {}
  for index = 1, select("#", ...) do
    words[index] = tostring((select(index, ...)))
  end
  wire.call("log", tables.concat(words, "\t"))
end

return env
