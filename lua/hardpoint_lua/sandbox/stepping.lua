-- Tells the debugger of the lines that a mod runs. A line hook is slow, so it is set only while it is wanted.
local guard = import("guard")
local modules = import("modules")
local stack = import("stack")
local byte, getinfo = string.byte, debug.getinfo

local MOD_CHUNK, LINES_BETWEEN_REPORTS, INSTRUCTIONS_IN_A_LINE = byte("@"), 10000, 10

local stepping = {}
local set_plain_hook, traced = guard.set_hook, {}
local at_line, wanted, wants_all, count

--- Lua has one hook for each coroutine, so this one does the guard's work too. It counts lines for that, and not
--- instructions, since Lua 5.4 tells of a line again each time that a count runs out.
local function with_lines(guards_hook, instructions)
  local unguarded = 0
  return function(_, line)
    unguarded = unguarded + INSTRUCTIONS_IN_A_LINE
    if unguarded >= instructions then
      unguarded = 0
      guards_hook()
    end
    local source = getinfo(2, "S").source
    if byte(source) == MOD_CHUNK then
      local nth = count + 1
      count = nth
      if wants_all or wanted[line] or nth % LINES_BETWEEN_REPORTS == 1 then
        at_line(source, line, nth)
        count = nth -- whatever was evaluated meanwhile
      end
    end
  end
end

local function set_traced_hook(thread, f, _, instructions)
  traced[f] = traced[f] or with_lines(f, instructions)
  set_plain_hook(thread, traced[f], "l", 0)
end

local function use(set_hook)
  if guard.set_hook ~= set_hook then
    guard.set_hook = set_hook
    for _, info in ipairs(stack.levels()) do
      guard.watch(info.thread)
    end
  end
end

---@param on_line fun(source: string, line: integer, nth: integer)
---@param on_compile fun(chunk_name: string, source: string)
---@param on_attempt? fun(begins: boolean) for a mod with an API, which calls its scripts' handlers by itself
function stepping.attach(on_line, on_compile, on_attempt)
  local compile = modules.compile
  at_line = on_line
  function modules.compile(chunk_name, source, globals)
    if byte(chunk_name) == MOD_CHUNK then
      on_compile(chunk_name, source)
    end
    return compile(chunk_name, source, globals)
  end
  if on_attempt then
    local api = import("api")
    local attempt = api.attempt
    local function ended(...)
      on_attempt(false)
      return ...
    end
    function api.attempt(...)
      on_attempt(true)
      return ended(attempt(...))
    end
  end
end

--- Count lines from 1 again. Tell of the first, of a few others, and of these.
---@param reach "listed"|"on the stack"|"all"
---@param ... integer lines, in any file
function stepping.follow(reach, ...)
  wanted, wants_all, count = {}, reach == "all", 0
  for _, line in ipairs({ ... }) do
    wanted[line] = true
  end
  for _, info in ipairs(reach == "on the stack" and stack.levels("L") or {}) do
    for line in pairs(info.is_mods and info.activelines or {}) do
      wanted[line] = true
    end
  end
  use(set_traced_hook)
end

function stepping.stop_following()
  use(set_plain_hook)
end

--- How many of the mod's functions are running. A tail call counts as a call.
function stepping.depth()
  local depth = 0
  for _, info in ipairs(stack.levels(setfenv and "" or "t")) do
    depth = depth + (info.is_mods and 1 or 0) + ((info.what == "tail" or info.istailcall) and 1 or 0)
  end
  return depth
end

return stepping
