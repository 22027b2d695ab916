-- Table constructors made for one kind of record, which are several times faster than filling a table.
local compile = loadstring or load
local format, gsub, concat = string.format, string.gsub, table.concat

local layouts = {}

--- By a record's field names, as one text: a function that builds it, calling `take()` for each field.
layouts.builders = setmetatable({}, {
  __index = function(builders, names)
    local fields = gsub(names, "[^ ]+", function(name)
      return format("[%q] = take(),", name)
    end)
    builders[names] = assert(compile("local take = ... return {" .. fields .. "}", "=sandbox/layout"))
    return builders[names]
  end,
})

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

--- For events whose fields are fixed, and so arrive as bare scalars.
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
