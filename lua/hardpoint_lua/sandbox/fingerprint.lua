-- Spells out all that a mod can reach, so that a replay can tell whether a line at the prompt has changed any of it.
local env = import("environment")
local hp = import("hp")
local stack = import("stack")
local wire = import("wire")
local byte, format = string.byte, string.format

local MOD_CHUNK = byte("@")
local TRUSTED = { [_G] = true, [wire] = true }

local fingerprint = {}

---@return string
function fingerprint.take()
  local parts, numbers, waiting = {}, {}, {}

  local function add(value)
    local kind = type(value)
    if kind == "table" or kind == "function" or kind == "thread" then
      if not numbers[value] then
        waiting[#waiting + 1] = value
        numbers[value] = #waiting
      end
      value = kind == "thread" and coroutine.status(value) or numbers[value]
    end
    parts[#parts + 1] = kind .. (kind == "number" and format("%.17g", value) or tostring(value))
  end

  add(env)
  add(rawget(hp, "state"))
  for _, f in next, wire.functions do
    add(f)
  end
  for _, value in ipairs(waiting) do
    -- A service keeps each function that has been looked up, which is no change.
    if type(value) == "table" and getmetatable(value) ~= false then
      add(debug.getmetatable(value))
      for key, item in next, value do
        add(key)
        add(item)
      end
    elseif type(value) == "function" then
      -- Of what the sandbox holds for the mod, a system's components and a wrapped coroutine can be changed.
      local info = debug.getinfo(value, "Su")
      local holds_mods_data = byte(info.source) == MOD_CHUNK or info.source == "=sandbox/systems"
      for index = 1, info.nups do
        local _, upvalue = debug.getupvalue(value, index)
        if (holds_mods_data or type(upvalue) == "thread") and not TRUSTED[upvalue] then
          add(upvalue)
        end
      end
    elseif type(value) == "thread" then
      for _, frame in ipairs(stack.to_first_catch(value)) do
        add(frame.line)
        for _, variable in ipairs(frame.locals) do
          add(variable[2])
        end
      end
    end
  end
  return table.concat(parts, " ")
end

return fingerprint
