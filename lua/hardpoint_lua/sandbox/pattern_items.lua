-- Reads a Lua pattern into a list of items, for the cost estimate and for the matcher.
local find, gsub, match, sub, byte = string.find, string.gsub, string.match, string.sub, string.byte

local OLD = _VERSION == "Lua 5.1"
local MAX_CAPTURES = 32

---@class hardpoint.PatternItem
---@field kind "class"|"open"|"close"|"position"|"balance"|"frontier"|"reference"|"end"|"error"
---@field class? string a pattern that matches one byte
---@field repeats? "*"|"+"|"-"|"?"
---@field capture? integer
---@field opener? integer
---@field closer? integer
---@field message? string

---@class hardpoint.Pattern: { [integer]: hardpoint.PatternItem }
---@field anchored boolean
---@field captures integer
---@field unfinished table<integer, boolean>

local pattern_items = {}

-- Lua reports a mistake only when matching gets that far, so a mistake is an item like any other.
local function mistake(message)
  return { kind = "error", message = message }, math.huge
end

local function read_set(text, at)
  local last = sub(text, at + 1, at + 1) == "^" and at + 2 or at + 1
  repeat
    if last > #text then
      return mistake("malformed pattern (missing ']')")
    end
    last = last + (sub(text, last, last) == "%" and 2 or 1)
  until sub(text, last, last) == "]"
  return { kind = "class", class = sub(text, at, last) }, last + 1
end

local function read_class(text, at)
  local first = sub(text, at, at)
  if first == "[" then
    return read_set(text, at)
  elseif first ~= "%" then
    return { kind = "class", class = find(first, "[%^$*+?-]") and "%" .. first or first }, at + 1
  elseif at == #text then
    return mistake("malformed pattern (ends with '%')")
  end
  return { kind = "class", class = sub(text, at, at + 1) }, at + 2
end

local function read_capture(text, at, items)
  if sub(text, at, at) == ")" then
    for capture = items.captures, 1, -1 do
      if items.unfinished[capture] then
        items.unfinished[capture] = nil
        return { kind = "close", capture = capture }, at + 1
      end
    end
    return mistake("invalid pattern capture")
  elseif items.captures == MAX_CAPTURES then
    return mistake("too many captures")
  end
  items.captures = items.captures + 1
  if sub(text, at, at + 1) == "()" then
    return { kind = "position", capture = items.captures }, at + 2
  end
  items.unfinished[items.captures] = true
  return { kind = "open", capture = items.captures }, at + 1
end

local function read_item(text, at, items)
  local two = sub(text, at, at + 1)
  if find(two, "^[()]") then
    return read_capture(text, at, items)
  elseif two == "$" then
    return { kind = "end" }, at + 1
  elseif two == "%b" then
    if at + 3 > #text then
      return mistake(OLD and "unbalanced pattern" or "malformed pattern (missing arguments to '%b')")
    end
    return { kind = "balance", opener = byte(text, at + 2), closer = byte(text, at + 3) }, at + 4
  elseif two == "%f" then
    if sub(text, at + 2, at + 2) ~= "[" then
      return mistake("missing '[' after '%f' in pattern")
    end
    local item, after = read_set(text, at + 2)
    item.kind = item.class and "frontier" or item.kind
    return item, after
  elseif find(two, "^%%%d") then
    local capture = tonumber(sub(two, 2))
    if capture == 0 or capture > items.captures or items.unfinished[capture] then
      return mistake(OLD and "invalid capture index" or "invalid capture index " .. two)
    end
    return { kind = "reference", capture = capture }, at + 2
  end
  local item, after = read_class(text, at)
  item.repeats = item.class and match(text, "^[*+?-]", after)
  return item, item.repeats and after + 1 or after
end

---@param text string
---@param may_anchor boolean false for gmatch, which takes a leading ^ literally
---@return hardpoint.Pattern
function pattern_items.read(text, may_anchor)
  text = OLD and match(text, "^%Z*") or text
  local items = { anchored = may_anchor and sub(text, 1, 1) == "^", captures = 0, unfinished = {} }
  local at = items.anchored and 2 or 1
  while at <= #text do
    local index = #items + 1
    items[index], at = read_item(text, at, items)
  end
  return items
end

local every_byte = ""
for code = 0, 255 do
  every_byte = every_byte .. string.char(code)
end

--- The bytes that a class does not match. C is asked, so that ranges and the locale agree with it.
---@param class string
---@param among? string all bytes, unless given
---@return string
function pattern_items.outside(class, among)
  return (gsub(among or every_byte, class, ""))
end

return pattern_items
