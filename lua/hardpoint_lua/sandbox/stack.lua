-- Reads the stack, with the values of the mod's own frames.
local getinfo, getlocal, getupvalue = debug.getinfo, debug.getlocal, debug.getupvalue
local byte, resume, sub = string.byte, coroutine.resume, string.sub

local MOD_CHUNK, INTERNAL, MOST_FAILING = byte("@"), byte("("), 100

local stack = {}

local is_entry = {}
for _, entry in pairs(import("entries")) do
  is_entry[entry] = true
end

local function locals_at(thread, level)
  local found = {}
  for index = 1, math.huge do
    local name, value
    if thread then
      name, value = getlocal(thread, level, index)
    else
      name, value = getlocal(level + 1, index)
    end
    if not name then
      return found
    end
    found[index] = { name, value }
  end
end

---@param most? integer of the mod's frames, which are then read with their locals
local function gather(levels, thread, what, most)
  for level = 0, math.huge do
    local info = thread and getinfo(thread, level, what) or not thread and getinfo(level, what)
    if not info or levels.mods == most then
      break
    end
    info.thread, info.is_mods = thread, byte(info.source) == MOD_CHUNK
    info.locals = most and info.is_mods and locals_at(thread, level)
    levels.mods = levels.mods + (info.is_mods and 1 or 0)
    -- A call from Python clears the arguments of `resume`, so the coroutine is found among its caller's locals.
    for _, variable in ipairs(info.func == resume and locals_at(thread, level + 1) or {}) do
      if type(variable[2]) == "thread" then
        gather(levels, variable[2], what, most)
        break
      end
    end
    levels[#levels + 1] = info
  end
  return levels
end

--- Innermost first, through each coroutine that is running.
---@param what? string more letters for `debug.getinfo`
---@return table[]
function stack.levels(what)
  return gather({ mods = 0 }, nil, "Sf" .. (what or ""))
end

local function frame_of(info, caller)
  local frame = { file = sub(info.source, 2), line = info.currentline, locals = {}, upvalues = {} }
  -- Lua names a function as its caller does, and the sandbox's names would mean nothing to the author.
  local named = caller and caller.is_mods and info.name
  frame.name = info.what == "main" and "the file's body" or named or "the function at line " .. info.linedefined
  frame.globals = getfenv and getfenv(info.func)
  for _, variable in ipairs(info.locals) do
    frame.locals[#frame.locals + 1] = byte(variable[1]) ~= INTERNAL and variable or nil
  end
  for index = 1, math.huge do
    local name, value = getupvalue(info.func, index)
    if not name then
      return frame
    elseif name == "_ENV" then
      frame.globals = value
    else
      frame.upvalues[#frame.upvalues + 1] = { name, value, info.func, index }
    end
  end
end

--- The mod's frames, innermost first, in one list for each call from Python.
---@param most integer
---@return table[][]
function stack.calls(most)
  local levels, calls = gather({ mods = 0 }, nil, "Slnf", most), { {} }
  for index, info in ipairs(levels) do
    if info.is_mods then
      table.insert(calls[#calls], frame_of(info, levels[index + 1]))
    elseif is_entry[info.func] then
      calls[#calls + 1] = {}
    end
  end
  return calls
end

--- Those that an error would unwind, or has left in a coroutine.
---@param thread? thread
---@return table[]
function stack.to_first_catch(thread)
  local levels, frames = gather({ mods = 0 }, thread, "Slnf", MOST_FAILING), {}
  for index, info in ipairs(levels) do
    if info.func == xpcall then
      break
    end
    frames[#frames + 1] = info.is_mods and frame_of(info, levels[index + 1]) or nil
  end
  return frames
end

return stack
