-- The mod's text functions that take time in proportion to their text. Patterns are in patterns.lua.
-- Each C function is called by its own name, because its errors quote the name that it was called by.
local guard = import("guard")
local to_integer = import("arguments").to_integer
local format, lower, rep, reverse, upper = string.format, string.lower, string.rep, string.reverse, string.upper
local spend, tonumber, type = guard.spend, tonumber, type

local REP_TAKES_SEPARATOR = _VERSION ~= "Lua 5.1"
local BLOCK_BYTES = 2000

local strings = {}

local function made(text)
  spend(#text)
  return text
end

local function reading(text)
  if type(text) == "string" then
    spend(#text)
  end
end

function strings.format(...)
  return made(format(...))
end

function strings.lower(...)
  return made(lower(...))
end

function strings.upper(...)
  return made(upper(...))
end

function strings.reverse(...)
  return made(reverse(...))
end

function strings.tonumber(...)
  reading((...))
  return tonumber(...)
end

--- Doubling copies whole blocks, where C would go round once for each repeat, even of nothing.
local function doubled(text, count)
  if text == "" or count <= 1 or count * #text <= BLOCK_BYTES then
    return text == "" and text or rep(text, count)
  end
  local half = doubled(text, math.floor(count / 2))
  guard.tick()
  return half .. half .. (count % 2 == 1 and text or "")
end

local function is_text(value)
  return type(value) == "string" or type(value) == "number"
end

function strings.rep(...)
  local text, count, separator = ...
  if not REP_TAKES_SEPARATOR or separator == nil then
    separator = ""
  end
  count = to_integer(count)
  if not count or count <= 0 or not is_text(text) or not is_text(separator) then
    return rep(...)
  end
  text, separator = text .. "", separator .. ""
  guard.reserve((count + 0.0) * #text + (count - 1.0) * #separator)
  return made(separator == "" and doubled(text, count) or doubled(text .. separator, count - 1) .. text)
end

if utf8 then
  local codepoint, len, offset = utf8.codepoint, utf8.len, utf8.offset
  strings.utf8 = {}

  function strings.utf8.codepoint(...)
    reading((...))
    return codepoint(...)
  end

  function strings.utf8.len(...)
    reading((...))
    return len(...)
  end

  function strings.utf8.offset(...)
    reading((...))
    return offset(...)
  end
end

return strings
