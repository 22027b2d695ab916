-- Writes JSON. Games' own writers change whole numbers and empty tables, and DCS has none beside its units.

local DEEPEST, LONGEST_NAME = 20, 200
local json, originals = {}, {}

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\" }
for byte = 0, 31 do ESCAPES[string.char(byte)] = ("\\u%04x"):format(byte) end

local function valid_or_spelt_out(bytes)
  local lead, second = bytes:byte(1, 2)
  local length = lead > 244 and 0 or lead > 239 and 4 or lead > 223 and 3 or lead > 193 and 2
  local lowest, highest = lead == 224 and 160 or lead == 240 and 144 or 0, lead == 237 and 159 or lead == 244 and 143
  if #bytes == length and second >= lowest and second <= (highest or 255) then return bytes end
  return ("\\x%02x"):rep(#bytes):format(bytes:byte(1, -1))
end

-- A byte that is not UTF-8 is written as \xc8 is.
local function as_unicode(text)
  return text:find("[\128-\255]") and text:gsub("[\128-\255][\128-\191]?[\128-\191]?[\128-\191]?", valid_or_spelt_out)
    or text
end

---A name as the protocol can carry it: Unicode, and not too long.
---@param original any
---@return string? name nil for an empty one
function json.name(original)
  original = tostring(original or "")
  if #original <= LONGEST_NAME and not original:find("[\128-\255]") then return original ~= "" and original or nil end
  local name = as_unicode(original)
  name = #name > LONGEST_NAME and name:match("^" .. (".[\128-\191]*"):rep(LONGEST_NAME)) or name
  originals[name] = name ~= original and original or nil
  return name
end

---@param name string as `json.name` gave it
---@return string
function json.original(name)
  return originals[name] or name
end

local function quoted(text)
  if not text:find('[%z\1-\31"\\\128-\255]') then return '"' .. text .. '"' end
  return '"' .. as_unicode(text):gsub('[%z\1-\31"\\]', ESCAPES) .. '"'
end

local function encode(value, depth)
  local kind = type(value)
  if kind == "string" then
    return quoted(value)
  elseif kind == "number" and math.abs(value) < math.huge then
    return (value % 1 == 0 and "%.0f" or "%.17g"):format(value)
  elseif kind == "boolean" then
    return tostring(value)
  elseif kind ~= "table" or depth > DEEPEST then
    if kind == "table" then error("it holds a table within itself, or tables over " .. DEEPEST .. " deep", 0) end
    error("it holds " .. (kind == "number" and tostring(value) or "a " .. kind) .. ", which is no data", 0)
  end
  local parts, count = {}, 0
  for _ in pairs(value) do count = count + 1 end
  if count == #value then
    for index, each in ipairs(value) do parts[index] = encode(each, depth + 1) end
    if #parts == count then return "[" .. table.concat(parts, ",") .. "]" end
    parts = {}
  end
  for key, each in pairs(value) do parts[#parts + 1] = quoted(tostring(key)) .. ":" .. encode(each, depth + 1) end
  return "{" .. table.concat(parts, ",") .. "}"
end

---@param value any text, a number, true or false, or a table of those. An empty table is an empty list
---@return string
function json.encode(value)
  return encode(value, 1)
end

return json
