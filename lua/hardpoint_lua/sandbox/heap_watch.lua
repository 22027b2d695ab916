-- `s = s .. s` fills any heap within one period of the hook, and `..` cannot be wrapped. But it drives the
-- collector, so after each collection of a large heap the hook fires at every instruction for a while.
local guard = import("guard")
local collectgarbage = collectgarbage

local CLOSE_INSTRUCTIONS, SMALL_KIB, LARGE_KIB = 100, 512, 16 * 1024
-- Lua 5.1 collects a fixed amount at each allocation, however large, so big strings outrun its usual pace.
local SMALL_HEAP_PACE, LARGE_HEAP_PACE = 50000, 2000

local instructions_left = 0

local function set_pace(kib)
  if newproxy then
    collectgarbage("setstepmul", kib < LARGE_KIB and SMALL_HEAP_PACE or LARGE_HEAP_PACE)
  end
end

local function watch_closely()
  local kib = collectgarbage("count")
  if instructions_left == CLOSE_INSTRUCTIONS then
    set_pace(kib)
  end
  instructions_left = instructions_left - 1
  if instructions_left <= 0 or kib < SMALL_KIB then
    guard.watch()
  end
  guard.tick()
end

local await_collection

-- This can run while Python is pushing a value, so it must not call Python or stop the mod itself.
local function collected()
  await_collection()
  instructions_left = CLOSE_INSTRUCTIONS
  guard.set_hook(nil, watch_closely, "", 1)
end

function await_collection()
  if newproxy then
    getmetatable(newproxy(true)).__gc = collected
  else
    setmetatable({}, { __gc = collected })
  end
end

set_pace(0)
await_collection()

return {}
