-- The admin's prompt: runs a line among the mod's own globals, with `hp` at hand, and spells out the results.
local guard = import("guard")
local hp = import("hp")
local modules = import("modules")
local wire = import("wire")
local concat, format, match, sub = table.concat, string.format, string.match, string.sub

local MAX_DEPTH, MAX_ITEMS, MAX_TEXT = 4, 50, 20000

local prompt = {}

local function spell(value, depth)
  if type(value) == "string" then
    return depth == 0 and sub(value, 1, MAX_TEXT) or format("%q", sub(value, 1, 200))
  elseif type(value) ~= "table" then
    return tostring(value)
  elseif depth >= MAX_DEPTH then
    return "{...}"
  end
  local listed, named = {}, {}
  for key, item in next, wire.views[value] or value do
    if #listed + #named == MAX_ITEMS then
      named[#named + 1] = "~ and more"
      break
    elseif key == #listed + 1 then
      listed[key] = spell(item, depth + 1)
    else
      local name = type(key) == "string" and match(sub(key, 1, 200), "^[%a_][%w_]*$")
      named[#named + 1] = (name or "[" .. spell(key, depth + 1) .. "]") .. " = " .. spell(item, depth + 1)
    end
  end
  table.sort(named)
  local between = listed[1] and named[1] and ", " or ""
  return sub("{" .. concat(listed, ", ") .. between .. concat(named, ", ") .. "}", 1, MAX_TEXT)
end

local function spell_all(...)
  local parts = {}
  for index = 1, select("#", ...) do
    parts[index] = spell((select(index, ...)), 0)
  end
  return sub(concat(parts, "\t"), 1, MAX_TEXT)
end

---@param code string an expression, or statements
---@return string
function prompt.run(code)
  local chunk, problem = modules.compile("=prompt", "local hp = ... return " .. code)
  if not chunk then
    chunk, problem = modules.compile("=prompt", "local hp = ... ; " .. code)
  end
  return spell_all((chunk or guard.raise(problem))(hp))
end

return prompt
