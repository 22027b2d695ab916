-- Events whose fields are fixed arrive as bare scalars, and a table constructor made for that event
-- puts them together. That is several times faster than the general wire.
local compile = loadstring or load
local format, concat = string.format, table.concat

local layouts = {}

---@param fields table[] each `{ name }`, or `{ name, fields }` for a record that may be absent
---@param parameters string[]
local function constructor(fields, parameters)
  local parts = {}
  for index, field in ipairs(fields) do
    local value = "a" .. #parameters + 1
    parameters[#parameters + 1] = value
    if field[2] then
      value = value .. " and " .. constructor(field[2], parameters)
    end
    parts[index] = format("[%q] = %s", field[1], value)
  end
  return "{" .. concat(parts, ", ") .. "}"
end

--- A function that takes a function's id and the scalars, and returns `deliver(id, table)`.
---@param fields table[]
---@param deliver function
---@return function
function layouts.compile(fields, deliver)
  local parameters = { "id" }
  local body = constructor(fields, parameters)
  local template = "local deliver = ... return function(%s) return deliver(id, %s) end"
  local source = format(template, concat(parameters, ", "), body)
  return assert(compile(source, "=sandbox/layout"))(deliver)
end

return layouts
