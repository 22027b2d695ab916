-- A shallow copy of the mod's globals and of `hp.state`, to free what a runaway line at the prompt has put there.
local env = import("environment")
local hp = import("hp")

local MAX_FIELDS = 20000

local variables = {}
local copies = {}

local function copy_of(original)
  local copy, count = {}, 0
  for key, value in next, original do
    copy[key], count = value, count + 1
    if count > MAX_FIELDS then
      return nil
    end
  end
  return copy
end

function variables.remember()
  for _, original in ipairs({ env, hp, rawget(hp, "state") }) do
    if type(original) == "table" then
      copies[original] = copy_of(original)
    end
  end
end

function variables.restore()
  for original, copy in next, copies do
    for key in next, original do
      rawset(original, key, copy[key])
    end
    for key, value in next, copy do
      rawset(original, key, value)
    end
  end
end

function variables.forget()
  copies = {}
end

return variables
