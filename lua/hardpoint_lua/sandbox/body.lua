-- Runs a mod's main file in a coroutine that the mod cannot tell from the main thread.
-- Lua calls no message handler when memory runs out, but a failed coroutine keeps its stack, and so the line.
local guard = import("guard")

local body = {}
local thread

--- Like `xpcall(f, guard.describe)`, without results.
---@param f function
---@return boolean ok
---@return table? problem
function body.run(f)
  local own = coroutine.create(function()
    -- Nothing can yield across gsub, so a stray yield is an error at its own line.
    string.gsub("x", "x", f)
  end)
  thread = own
  guard.watch(own)
  local ok, problem = coroutine.resume(own)
  thread = nil
  debug.sethook(own)
  if ok then
    return true
  end
  return false, guard.describe(problem, own)
end

--- The mod's `coroutine.running`.
function body.running()
  local running, is_main = coroutine.running()
  if _VERSION == "Lua 5.1" then
    return running ~= thread and running or nil
  end
  return running, is_main or running == thread
end

return body
