-- The admin's prompt: runs a line among the mod's own globals, with `hp` at hand, and spells out the results.
local guard = import("guard")
local hp = import("hp")
local modules = import("modules")
local wire = import("wire")
local concat, format, match, sub = table.concat, string.format, string.match, string.sub

local MAX_DEPTH, MAX_ITEMS, MAX_TEXT = 4, 50, 20000
local EXPRESSION, STATEMENTS = "local hp = ... return ", "local hp = ... ; "

local prompt = {}

local function spell(value, depth)
  if type(value) == "string" then
    return depth == 0 and value ~= "" and sub(value, 1, MAX_TEXT) or format("%q", sub(value, 1, 200))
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

local function compile(lead, code)
  return modules.compile(guard.PROMPT, lead .. code)
end

--- How far the parser came: the length of the shortest start of the code that has the same problem.
local function reach(lead, code, problem)
  if match(problem, "near '?<eof>'?$") then
    return #code + 1
  end
  local low, high = 1, #code
  while low < high do
    local middle = math.floor((low + high) / 2)
    if select(2, compile(lead, sub(code, 1, middle))) == problem then
      high = middle
    else
      low = middle + 1
    end
  end
  return low
end

--- If the code is neither an expression nor statements, the reading that came further is the one that was meant.
local function read(code)
  local expression, as_expression = compile(EXPRESSION, code)
  if expression then
    return expression
  end
  local statements, as_statements = compile(STATEMENTS, code)
  if statements then
    return statements
  end
  local is_expression = reach(EXPRESSION, code, as_expression) > reach(STATEMENTS, code, as_statements)
  error(is_expression and as_expression or as_statements, 0)
end

---@param code string an expression, or statements
---@param takes_blame boolean false for a line from an older journal, whose failures must be worded as they were
---@return string
function prompt.run(code, takes_blame)
  guard.note_prompt(takes_blame)
  return spell_all(read(code)(hp))
end

return prompt
