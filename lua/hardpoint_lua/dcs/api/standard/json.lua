-- JSON by the rules of the game's `Scripts/JSON.lua`, which differ from those of `net.lua2json`.
local byte, char, find, format = string.byte, string.char, string.find, string.format
local gsub, match, sub = string.gsub, string.match, string.sub
local concat = import("api").globals.table.concat

local DEEPEST = 200
local UNESCAPED = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local ESCAPED = { ['"'] = '\\"', ["\\"] = "\\\\" }
for code = 0, 31 do
  ESCAPED[char(code)] = format("\\u%04x", code)
end
for letter, character in pairs(UNESCAPED) do
  ESCAPED[character] = "\\" .. letter
end

local json = {}
local ARRAY, OBJECT = {}, {}
json.ARRAY, json.OBJECT = ARRAY, OBJECT

local function quoted(text)
  return '"' .. gsub(text, '[%c"\\]', ESCAPED) .. '"'
end

local function number_text(number)
  if number ~= number then
    return "null"
  elseif math.abs(number) == math.huge then
    return number > 0 and "1e+9999" or "-1e+9999"
  end
  local short = format("%.14g", number)
  return tonumber(short) == number and short or format("%.17g", number)
end

--- An array's length, gaps included; or else nil, and an object's items by name.
local function shape_of(items)
  local length, named = not rawequal(getmetatable(items), OBJECT) and 0, {}
  for key in pairs(items) do
    if type(key) ~= "string" and type(key) ~= "number" then
      error("can't encode a table with a key of type " .. type(key), 0)
    end
    length = length and type(key) == "number" and key >= 1 and key % 1 == 0 and math.max(length, key)
  end
  if length then
    return length
  end
  for key, item in pairs(items) do
    if named[tostring(key)] ~= nil then
      error("can't encode a table that has " .. key .. " as both a number key and a string key", 0)
    end
    named[tostring(key)] = item
  end
  return nil, named
end

local function encode(value, parents, indent)
  local kind = type(value)
  if kind == "string" then
    return quoted(value)
  elseif kind == "number" then
    return number_text(value)
  elseif kind == "nil" or kind == "boolean" then
    return value == nil and "null" or tostring(value)
  elseif kind ~= "table" then
    error("can't convert " .. kind .. " to JSON", 0)
  elseif parents[value] then
    error("can't encode a table that holds itself", 0)
  end
  parents[value] = true
  local parts, inner = {}, indent and indent .. "  "
  local length, named = shape_of(value)
  for index = 1, length or 0 do
    parts[index] = encode(rawget(value, index), parents, inner)
  end
  if named then
    for name in pairs(named) do
      parts[#parts + 1] = name
    end
    table.sort(parts)
    for index, name in ipairs(parts) do
      parts[index] = quoted(name) .. (indent and ": " or ":") .. encode(named[name], parents, inner)
    end
  end
  parents[value] = nil
  local body = indent and parts[1] and inner .. concat(parts, "," .. inner) .. indent or concat(parts, ",")
  return named and "{" .. body .. "}" or "[" .. body .. "]"
end

local function expected(what, at)
  error(format("expected %s at byte %d of the JSON", what, at), 0)
end

local function skip(text, at)
  return find(text, "[^ \t\r\n]", at) or #text + 1
end

local function utf8_of(code)
  if code < 0x80 then
    return char(code)
  end
  local tail, room = "", 0x40
  repeat
    tail, code, room = char(0x80 + code % 0x40) .. tail, math.floor(code / 0x40), room / 2
  until code < room
  return char(0x100 - 2 * room + code) .. tail
end

local function read_code_point(text, at)
  local code = tonumber(match(text, "^%x%x%x%x", at) or expected("four hexadecimal digits", at), 16)
  local low = code >= 0xD800 and code < 0xDC00 and match(text, "^\\u([dD][c-fC-F]%x%x)", at + 4)
  if low then
    return utf8_of(0x10000 + (code - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00), at + 10
  end
  return utf8_of(code >= 0xD800 and code < 0xE000 and 0xFFFD or code), at + 4
end

local function read_string(text, at)
  local parts = {}
  at = sub(text, at, at) == '"' and at + 1 or expected("a string", at)
  while true do
    local stop = find(text, '["\\]', at) or expected("a closing quote", #text + 1)
    parts[#parts + 1] = sub(text, at, stop - 1)
    if byte(text, stop) == byte('"') then
      return concat(parts), stop + 1
    end
    local letter = sub(text, stop + 1, stop + 1)
    if letter == "u" then
      parts[#parts + 1], at = read_code_point(text, stop + 2)
    else
      parts[#parts + 1], at = UNESCAPED[letter] or letter, stop + 2
    end
  end
end

local read

local function read_table(text, at, closing, depth, strict)
  local items, key = setmetatable({}, strict and (closing == "]" and ARRAY or OBJECT) or nil), 0
  at = skip(text, at + 1)
  if depth > DEEPEST then
    expected(format("at most %d nested tables", DEEPEST), at)
  elseif sub(text, at, at) == closing then
    return items, at + 1
  end
  while true do
    if closing == "]" then
      key = key + 1
    else
      key, at = read_string(text, skip(text, at))
      at = match(text, "^%s*:()", at) or expected("a colon", at)
    end
    items[key], at = read(text, skip(text, at), depth + 1, strict)
    at = skip(text, at)
    if sub(text, at, at) == closing then
      return items, at + 1
    end
    at = sub(text, at, at) == "," and at + 1 or expected("a comma or " .. closing, at)
  end
end

function read(text, at, depth, strict)
  local first = sub(text, at, at)
  if first == '"' then
    return read_string(text, at)
  elseif first == "[" or first == "{" then
    return read_table(text, at, first == "[" and "]" or "}", depth, strict)
  end
  local word, after = match(text, "^([-+.%w]*)()", at)
  if word == "null" then
    return nil, after
  elseif word == "true" or word == "false" then
    return word == "true", after
  end
  return find(word, "^%-?%d") and tonumber(word) or expected("a value", at), after
end

function json.encode(value, pretty)
  return encode(value, {}, pretty and "\n")
end

--- Like the game's, it gives nil for blank text, and ignores what follows the first value.
function json.decode(text, strict)
  local at = skip(text, 1)
  if at <= #text then
    return (read(text, at, 1, strict))
  end
end

return json
