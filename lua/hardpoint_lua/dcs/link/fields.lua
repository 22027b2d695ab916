-- A line is fields with tabs between them. In a field, % and control characters are written as %09 is.
local fields = {}

local function escaped(character)
  return string.format("%%%02X", character:byte())
end

local function unescaped(hex)
  return string.char(tonumber(hex, 16))
end

function fields.escape(value)
  return (tostring(value):gsub("[%%%z\1-\31]", escaped))
end

function fields.join(...)
  local parts = { ... }
  for index = 1, select("#", ...) do
    parts[index] = fields.escape(parts[index])
  end
  return table.concat(parts, "\t") .. "\n"
end

function fields.split(line)
  local parts = {}
  for field in (line .. "\t"):gmatch("([^\t]*)\t") do
    parts[#parts + 1] = field:gsub("%%(%x%x)", unescaped)
  end
  return parts
end

return fields
