-- Turns hp.state into the nodes of hardpoint/state/nodes.py without holding up a frame: one quick pass lists its
-- values, and later frames turn the list into MessagePack.
local shapes = import("shapes")
local wire = import("wire")
local type, next, rawget, pcall, metatable_of = type, next, rawget, pcall, debug.getmetatable
local char, find, concat = string.char, string.find, table.concat
local floor, frexp, pack = math.floor, math.frexp, string.pack
local lists, nulls, views, handles, had_metatable = shapes.lists, shapes.nulls, wire.views, wire.handles, wire.bare

local MAX_ITEMS, MAX_TEXT_BYTES = 1000000, 16 * 2 ^ 20
local LEAST_SLICE, MOST_SLICES = 1000, 30
local IS_NODE = { table = true, ["function"] = true, thread = true, userdata = true }
local UNKEPT = { table = "a handle", ["function"] = "a function", thread = "a coroutine", userdata = "a userdata" }
local REMEDY = ", which cannot be kept; keep it in a variable, and only data in hp.state"
--- In the list of values, it comes before each node's number of parts.
local NODE = {}

local saving = {}

--- The length of a table whose keys are 1..n.
local function length_of(value)
  local size = 0
  for _ in next, value do
    size = size + 1
    if rawget(value, size) == nil then
      return nil
    end
  end
  return size
end

--- Every node's parts in a row, and the number of each node. It stops early if there are too many items.
local function list(state)
  local values, at, items, whole = {}, 0, 0, true
  local found, numbers, count, done = { state }, { [state] = 0 }, 1, 0
  local function meet(value)
    numbers[value], count = count, count + 1
    found[count] = value
  end
  while done < count and items <= MAX_ITEMS do
    done = done + 1
    local value, head, kind = found[done], at, "map"
    local detail
    value, at = views[value] or value, at + 4
    if type(value) ~= "table" or handles[value] then
      kind, detail, whole = "unkept", UNKEPT[type(value)] .. REMEDY, false
    else
      -- True if it has a metatable, and false if it had one when it was saved.
      detail = metatable_of(value) ~= nil or had_metatable[value] and false
      local parts, size, is_list = value, done > 1 and length_of(value), true
      if nulls[value] then
        parts, size, is_list = shapes.with_nulls(value)
      end
      if size and (size > 0 or lists[value]) then
        kind = not is_list and "map" or lists[value] and "list" or "sequence"
        for index = 1, size do
          local part = rawget(parts, index)
          values[at + index] = part
          if IS_NODE[type(part)] and not numbers[part] then
            meet(part)
          end
        end
        at = at + size
      else
        for key, item in next, value do
          values[at + 1], values[at + 2], at = key, item, at + 2
          if IS_NODE[type(key)] and not numbers[key] then
            meet(key)
          end
          if IS_NODE[type(item)] and not numbers[item] then
            meet(item)
          end
        end
      end
      items = items + (at - head - 4) / (kind == "map" and 2 or 1)
    end
    values[head + 1], values[head + 2], values[head + 3], values[head + 4] = NODE, at - head - 2, kind, detail
  end
  return values, at, numbers, count, items, whole
end

local function four_bytes(number)
  return char(floor(number / 2 ^ 24), floor(number / 2 ^ 16) % 256, floor(number / 256) % 256, number % 256)
end

local function double(number)
  local sign = (number < 0 or 1 / number < 0) and 2 ^ 31 or 0
  if number == 0 or number - number ~= 0 then
    local high = number == 0 and 0 or number == number and 0x7FF00000 or 0x7FF80000
    return "\203" .. four_bytes(sign + high) .. "\0\0\0\0"
  end
  local fraction, exponent = frexp(number < 0 and -number or number)
  local mantissa = exponent > -1022 and (fraction * 2 - 1) * 2 ^ 52 or fraction * 2 ^ (exponent + 1074)
  local high = sign + math.max(exponent + 1022, 0) * 2 ^ 20 + floor(mantissa / 2 ^ 32)
  return "\203" .. four_bytes(high) .. four_bytes(mantissa % 2 ^ 32)
end

local function encode_number(number)
  if pack then
    return math.type(number) == "integer" and pack(">Bi8", 211, number) or pack(">Bd", 203, number)
  elseif number % 1 ~= 0 or number > 2 ^ 53 or number < -2 ^ 53 or (number == 0 and 1 / number < 0) then
    return double(number)
  elseif number >= 0 and number < 128 then
    return char(number)
  elseif number >= 0 and number < 2 ^ 16 then
    return char(205, floor(number / 256), number % 256)
  end
  return "\211" .. four_bytes(floor(number / 2 ^ 32) % 2 ^ 32) .. four_bytes(number % 2 ^ 32)
end

local function encode_text(text)
  if find(text, "[\128-\255]") then
    return "\201" .. four_bytes(#text) .. "\2" .. text
  end
  return (#text < 32 and char(160 + #text) or "\219" .. four_bytes(#text)) .. text
end

local function list_head(size)
  return size < 16 and char(144 + size) or "\221" .. four_bytes(size)
end

--- Take the state as it is now.
---@param state table
---@return fun(): string, integer, boolean more gives the next bytes, the bytes of text so far, and whether it is done
---@return integer items
---@return boolean whole whether all of it can be kept
function saving.begin(state)
  local values, last, numbers, count, items, whole = list(state)
  local position, text_bytes = 0, 0
  local function more()
    local parts, size = { position == 0 and list_head(count) or "" }, 1
    local stop = math.min(last, position + math.max(LEAST_SLICE, last / MOST_SLICES))
    while position < stop and text_bytes <= MAX_TEXT_BYTES do
      position, size = position + 1, size + 1
      local value = values[position]
      local kind = type(value)
      if kind == "string" then
        text_bytes = text_bytes + #value
        parts[size] = text_bytes <= MAX_TEXT_BYTES and encode_text(value) or ""
      elseif kind == "number" then
        parts[size] = encode_number(value)
      elseif rawequal(value, NODE) then
        position = position + 1
        parts[size] = list_head(values[position])
      elseif IS_NODE[kind] then
        parts[size] = "\145" .. encode_number(numbers[value])
      else
        parts[size] = value == nil and "\192" or value and "\195" or "\194"
      end
    end
    return concat(parts), text_bytes, position >= last
  end
  return more, floor(items), whole
end

--- Whether a table that had a metatable when it was saved still lacks one.
---@return boolean
function saving.lacks_metatables()
  for value in next, had_metatable do
    if not metatable_of(value) then
      return true
    end
  end
  return false
end

function saving.forget_metatables()
  for value in next, had_metatable do
    had_metatable[value] = nil
  end
end

local MEASURED_AT_ONCE = 20000

--- Count the state a little at a time. It may change between calls, so the totals are estimates.
---@param state table
---@return fun(): integer, integer, boolean more gives the items and the bytes of text so far, and whether it is done
function saving.measure(state)
  local waiting, seen, open, key = {}, { [state] = true }, state, nil
  local items, text_bytes = 0, 0
  local function count(value)
    if type(value) == "string" then
      text_bytes = text_bytes + #value
    elseif type(value) == "table" and not seen[value] then
      waiting[#waiting + 1], seen[value] = value, true
    end
  end
  local function slice()
    for _ = 1, MEASURED_AT_ONCE do
      local item
      key, item = next(open, key)
      if key ~= nil then
        items = items + 1
        count(key)
        count(item)
      elseif #waiting == 0 then
        return true
      else
        open = table.remove(waiting)
      end
    end
  end
  return function()
    -- `next` fails if the mod has removed the key where the count paused; then the count ends there.
    local ok, ended = pcall(slice)
    return items, text_bytes, not ok or ended or false
  end
end

return saving
