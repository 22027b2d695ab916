-- Stops a mod that passes a limit, and finds the mod's line when something goes wrong.
-- Python keeps the time and judges the memory. This side asks often, and lets nothing swallow the answer.
local must_stop = import("host").must_stop
local clock, getinfo, sethook = os.clock, debug.getinfo, debug.sethook
local byte, match, sub, concat = string.byte, string.match, string.sub, table.concat

local HOOK_INSTRUCTIONS = 1000
local ASK_EVERY_SECONDS = 0.002
local OUT_OF_MEMORY = "not enough memory"
local UNWATCHED_WORK, UNASKED_BYTES = 2000, 2 ^ 16
-- The pattern matcher can stand a level deep for every two bytes of its pattern.
local MAX_LEVELS, MAX_TRACEBACK_LINES = 1100, 12
local MOD_CHUNK = byte("@")

local guard = { PROMPT = "=prompt" }
local stopping, asked_at = false, 0
local stop_file, stop_line
local blames_prompt -- nil until the prompt is first used

local function frame_at(thread, level, what)
  if thread then
    return getinfo(thread, level, what)
  end
  return getinfo(level, what)
end

--- The innermost line of mod code on the stack.
---@param thread? thread a coroutine that has failed, in place of the running one
---@return string? file
---@return integer? line
function guard.where(thread)
  for level = 0, MAX_LEVELS do
    local frame = frame_at(thread, level, "Sl")
    if not frame then
      return
    elseif byte(frame.source) == MOD_CHUNK then
      return sub(frame.source, 2), frame.currentline
    end
  end
end

--- Told for each line at the prompt. A line from an older journal turns the blame off for good.
---@param takes_blame boolean
function guard.note_prompt(takes_blame)
  blames_prompt = takes_blame and blames_prompt ~= false
end

---@param source string a function's
function guard.is_prompt(source)
  return blames_prompt and source == guard.PROMPT
end

--- The innermost line on the stack that was typed at the prompt. It takes the blame for whatever it has called.
---@param thread? thread
---@return string? file
---@return integer? line
local function in_prompt(thread)
  for level = 0, blames_prompt and MAX_LEVELS or -1 do
    local frame = frame_at(thread, level, "Sl")
    if not frame then
      return
    elseif guard.is_prompt(frame.source) then
      return sub(frame.source, 2), frame.currentline
    end
  end
end

local function blamed(thread)
  local file, line = in_prompt(thread)
  if not file then
    file, line = guard.where(thread)
  end
  return file, line
end

local function traceback(thread)
  local lines = {}
  for level = 0, MAX_LEVELS do
    local frame = frame_at(thread, level, "Sln")
    if not frame or #lines == MAX_TRACEBACK_LINES then
      break
    elseif byte(frame.source) == MOD_CHUNK then
      -- Lua names a function as its caller does, and the sandbox's names would mean nothing to the author.
      local caller = frame_at(thread, level + 1, "S")
      local named = caller and byte(caller.source) == MOD_CHUNK and frame.name
      local name = frame.what == "main" and "the file's body" or named or "a function"
      lines[#lines + 1] = sub(frame.source, 2) .. ":" .. frame.currentline .. ": in " .. name
    end
  end
  return concat(lines, "\n")
end

--- Unwind the mod. Every way of catching an error asks again, so this reaches the top.
---@param thread? thread
function guard.stop(thread)
  stopping = true
  if not stop_file or in_prompt(thread) then
    stop_file, stop_line = blamed(thread)
  end
  error("the mod was stopped", 0)
end

--- Ask Python whether the mod may go on.
---@param out_of_memory? boolean
---@param thread? thread a coroutine that has just failed, and so knows the line best
function guard.check(out_of_memory, thread)
  stopping = must_stop(out_of_memory)
  if stopping then
    guard.stop(thread)
  end
end

--- Stop the mod before it builds a text that alone would pass its memory limit.
---@param bytes number
function guard.reserve(bytes)
  if bytes > UNASKED_BYTES and must_stop(false, bytes) then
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

--- Account for work done in C, which the hook counts as one instruction.
---@param work number bytes or items
function guard.spend(work)
  if work > UNWATCHED_WORK then
    guard.tick()
  end
end

local function at_line(message, thread)
  local file, line = guard.where(thread)
  return file and file .. ":" .. line .. ": " .. message or message
end

--- Raise an error at the mod's own line.
---@param message string
function guard.raise(message)
  error(at_line(message), 0)
end

--- A plugin's API may replace this, to put an error in better words.
---@param message string
---@return string
function guard.explain(message)
  return message
end

--- A library function blames the line that called it. Where that is in a wrapper, blame the mod's instead.
---@param problem any
---@param thread? thread
---@return any
function guard.relocate(problem, thread)
  local rest = type(problem) == "string" and match(problem, "^sandbox/[%l_/]+:%d+: ()")
  problem = rest and at_line(sub(problem, rest), thread) or problem
  problem = type(problem) == "string" and guard.explain(problem) or problem
  if guard.on_caught then
    guard.on_caught(problem, thread)
  end
  return problem
end

--- Pass on the results of a coroutine, unless the mod has to stop.
---@param thread thread
function guard.resumed(thread, ok, ...)
  sethook(thread)
  if ok then
    return true, ...
  end
  guard.check((...) == OUT_OF_MEMORY, thread)
  return false, guard.relocate((...), thread)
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
---@param thread? thread
function guard.describe(problem, thread)
  local kind = type(problem)
  -- Never tostring: an error object's __tostring is mod code.
  local message = (kind == "string" or kind == "number") and guard.explain(sub(problem, 1, 4000))
    or "error() was given a " .. kind .. "; give it text"
  local file, line = blamed(thread)
  if guard.on_failure then
    guard.on_failure(problem, thread)
  end
  return { message, file, line, traceback(thread) }
end

--- What Python is told of a failed call.
function guard.failure(problem)
  if type(problem) ~= "table" then
    return false, problem, nil, nil, ""
  end
  return false, problem[1], problem[2], problem[3], problem[4]
end

--- Where the mod was stopped, once. Python asks separately, since the hook can cut a failed call's reply short.
---@return string? file
---@return integer? line
function guard.take_stop_place()
  local file, line = stop_file, stop_line
  stop_file, stop_line = nil, nil
  return file, line
end

--- Every hook is set through this, so that the debugger can add its own.
---@param thread? thread the running one, unless given
function guard.set_hook(thread, f, mask, instructions)
  if thread then
    sethook(thread, f, mask, instructions)
  else
    sethook(f, mask, instructions)
  end
end

--- Hooks belong to one coroutine, so each is watched while it runs.
---@param thread? thread the running one, unless given
function guard.watch(thread)
  guard.set_hook(thread, guard.tick, "", HOOK_INSTRUCTIONS)
end

guard.watch()

return guard
