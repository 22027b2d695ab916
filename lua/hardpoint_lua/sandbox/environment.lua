-- The globals that a mod sees. Anything not listed here is out of its reach.
local guard = import("guard")
local wire = import("wire")
local caught, raise = guard.caught, guard.raise
local unpack = table.unpack or unpack

local function copy(library, names)
  local copied = {}
  for name in string.gmatch(names, "%S+") do
    copied[name] = library[name]
  end
  return copied
end

local env = copy(_G, "_VERSION assert error ipairs next rawequal rawget rawlen rawset select tonumber tostring type")
env._G = env
env.unpack = unpack
env.string = copy(string, "byte char find format gmatch gsub len lower match rep reverse sub upper")
env.table = copy(table, "concat getn insert maxn move pack remove sort")
env.table.unpack = unpack
env.utf8 = utf8 and copy(utf8, "char charpattern codepoint codes len offset")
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
  return pairs(wire.views[value] or value)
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

function env.pcall(...)
  return caught(pcall(...))
end

local function handle(handler, ok, ...)
  if ok then
    return true, ...
  end
  return false, (select(2, caught(pcall(handler, (...)))))
end

-- The handler runs after the stack has unwound, because Lua switches hooks off inside a real one.
function env.xpcall(f, handler, ...)
  return handle(handler, caught(pcall(f, ...)))
end

local function resumed(thread, ...)
  guard.watch(thread, false)
  return caught(...)
end

local function resume(thread, ...)
  if type(thread) ~= "thread" then
    raise("bad argument #1 to 'resume' (coroutine expected)")
  elseif coroutine.status(thread) ~= "suspended" then
    return coroutine.resume(thread, ...)
  end
  -- Each new hook starts its count afresh, so short coroutines would never reach it.
  guard.tick()
  guard.watch(thread, true)
  return resumed(thread, coroutine.resume(thread, ...))
end

local function unwrap(ok, ...)
  if ok then
    return ...
  end
  error((...), 0)
end

env.coroutine = copy(coroutine, "create isyieldable running status yield")
env.coroutine.resume = resume

function env.coroutine.wrap(f)
  local thread = coroutine.create(f)
  return function(...)
    return unwrap(resume(thread, ...))
  end
end

function env.math.random(low, high)
  local fraction = wire.call("random")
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
  wire.call("log", table.concat(words, "\t"))
end

return env
