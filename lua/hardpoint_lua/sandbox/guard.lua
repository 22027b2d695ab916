-- Stops a mod that passes a limit, and finds the mod's line when something goes wrong.
-- Python keeps the time and judges the memory. This side asks often, and lets nothing swallow the answer.
local must_stop = import("host").must_stop
local clock, getinfo, sethook = os.clock, debug.getinfo, debug.sethook
local byte, sub, concat = string.byte, string.sub, table.concat

local HOOK_INSTRUCTIONS = 1000
local ASK_EVERY_SECONDS = 0.002
local OUT_OF_MEMORY = "not enough memory"
local MAX_LEVELS, MAX_TRACEBACK_LINES = 60, 12
local MOD_CHUNK = byte("@")

local guard = {}
local stopping, asked_at = false, 0
local stop_file, stop_line

--- The innermost line of mod code on the stack.
---@return string? file
---@return integer? line
function guard.where()
  for level = 2, MAX_LEVELS do
    local frame = getinfo(level, "Sl")
    if not frame then
      return
    elseif byte(frame.source) == MOD_CHUNK then
      return sub(frame.source, 2), frame.currentline
    end
  end
end

local function traceback()
  local lines = {}
  for level = 2, MAX_LEVELS do
    local frame = getinfo(level, "Sln")
    if not frame or #lines == MAX_TRACEBACK_LINES then
      break
    elseif byte(frame.source) == MOD_CHUNK then
      local name = frame.what == "main" and "the file's body" or frame.name or "a function"
      lines[#lines + 1] = sub(frame.source, 2) .. ":" .. frame.currentline .. ": in " .. name
    end
  end
  return concat(lines, "\n")
end

--- Unwind the mod. Every way of catching an error asks again, so this reaches the top.
function guard.stop()
  stopping = true
  if not stop_file then
    stop_file, stop_line = guard.where()
  end
  error("the mod was stopped", 0)
end

--- Ask Python whether the mod may go on.
---@param out_of_memory? boolean
function guard.check(out_of_memory)
  stopping = must_stop(out_of_memory)
  if stopping then
    guard.stop()
  end
end

--- Cheap enough to call before any slow library function.
function guard.tick()
  local now = clock()
  -- On Windows, the clock gives a negative number once the process is 24 days old.
  if stopping or now - asked_at >= ASK_EVERY_SECONDS or now < asked_at or now < 0 then
    asked_at = now
    guard.check()
  end
end

--- Raise an error at the mod's own line.
---@param message string
function guard.raise(message)
  local file, line = guard.where()
  error(file and file .. ":" .. line .. ": " .. message or message, 0)
end

--- Pass on the results of a protected call, unless the mod has to stop.
--- With the heap or the C stack full the hook cannot run, so every failure is checked here.
function guard.caught(ok, ...)
  if not ok then
    guard.check((...) == OUT_OF_MEMORY)
  end
  return ok, ...
end

--- The message handler for calls into the mod.
function guard.describe(problem)
  local kind = type(problem)
  -- Never tostring: an error object's __tostring is mod code.
  local message = (kind == "string" or kind == "number") and sub(problem, 1, 4000)
    or "error() was given a " .. kind .. "; give it text"
  local file, line = guard.where()
  return { message, file, line, traceback() }
end

--- What Python is told of a failed call.
function guard.failure(problem)
  local file, line = stop_file, stop_line
  stop_file, stop_line = nil, nil
  if type(problem) ~= "table" then
    return false, problem, file, line, ""
  end
  return false, problem[1], file or problem[2], line or problem[3], problem[4]
end

--- Hooks belong to one coroutine, so each is watched while it runs.
---@param thread thread
---@param on boolean
function guard.watch(thread, on)
  if on then
    sethook(thread, guard.tick, "", HOOK_INSTRUCTIONS)
  else
    sethook(thread)
  end
end

sethook(guard.tick, "", HOOK_INSTRUCTIONS)

return guard
