-- Saves hp.state without holding up a frame: one quick pass lists its values, and later frames turn the
-- list into MessagePack. Anything that is not plain data gives up, and Python's careful way names it.
local type, next, rawget, pcall = type, next, rawget, pcall
local char, find, concat = string.char, string.find, table.concat
local floor, frexp, pack = math.floor, math.frexp, string.pack

local MAX_DEPTH, MAX_VALUES, MAX_TEXT_BYTES = 100, 1000000, 16 * 2 ^ 20
local LEAST_SLICE, MOST_SLICES = 1000, 30
local LIST, MAP = {}, {}

local saving = {}
local values, count, position, text_bytes, items

local function list(value, depth)
  local size, is_list = 0, depth > 1
  for _ in next, value do
    size = size + 1
    is_list = is_list and rawget(value, size) ~= nil
  end
  items = items + size
  if depth > MAX_DEPTH or items > MAX_VALUES then
    return false
  end
  is_list = is_list and size > 0
  local listed, at = values, count + 2
  listed[at - 1], listed[at] = is_list and LIST or MAP, size
  local key, item
  for index = 1, size do
    if is_list then
      item = rawget(value, index)
    else
      key, item = next(value, key)
      if type(key) ~= "string" and (type(key) ~= "number" or key % 1 ~= 0) then
        return false
      end
      at = at + 1
      listed[at] = key
    end
    if type(item) == "table" then
      count = at
      if not list(item, depth + 1) then
        return false
      end
      at = count
    else
      at = at + 1
      listed[at] = item
    end
  end
  count = at
  return true
end

local function four_bytes(number)
  return char(floor(number / 2 ^ 24), floor(number / 2 ^ 16) % 256, floor(number / 256) % 256, number % 256)
end

local function double(number)
  local fraction, exponent = frexp(number < 0 and -number or number)
  local mantissa = exponent > -1022 and (fraction * 2 - 1) * 2 ^ 52 or fraction * 2 ^ (exponent + 1074)
  local high = (number < 0 and 2 ^ 31 or 0) + math.max(exponent + 1022, 0) * 2 ^ 20 + floor(mantissa / 2 ^ 32)
  return "\203" .. four_bytes(high) .. four_bytes(mantissa % 2 ^ 32)
end

local function encode_number(number)
  if number - number ~= 0 then
    return nil
  elseif pack then
    return math.type(number) == "integer" and pack(">Bi8", 211, number) or pack(">Bd", 203, number)
  elseif number % 1 ~= 0 or number >= 2 ^ 63 or number < -2 ^ 63 then
    return double(number)
  elseif number >= 0 and number < 128 then
    return char(number)
  end
  return "\211" .. four_bytes(floor(number / 2 ^ 32) % 2 ^ 32) .. four_bytes(number % 2 ^ 32)
end

local function encode(value)
  local kind = type(value)
  if kind == "string" then
    text_bytes = text_bytes + #value
    if text_bytes > MAX_TEXT_BYTES then
      return nil
    elseif find(value, "[\128-\255]") then
      return "\201" .. four_bytes(#value) .. "\2" .. value
    end
    return (#value < 32 and char(160 + #value) or "\219" .. four_bytes(#value)) .. value
  elseif kind == "number" then
    return encode_number(value)
  elseif kind == "boolean" then
    return value and "\195" or "\194"
  elseif value == LIST or value == MAP then
    position = position + 1
    return (value == LIST and "\221" or "\223") .. four_bytes(values[position])
  end
end

--- List the state's values as they are now. False if it cannot be saved this way.
---@param state any
---@return boolean
function saving.begin(state)
  values, count, position, text_bytes, items = {}, 0, 0, 0, 0
  local listed = type(state) == "table" and list(state, 1)
  values = listed and values or nil
  return listed
end

--- The next bytes, and whether they are the last. No bytes if it cannot be saved this way.
---@return string? bytes
---@return boolean last
function saving.continue()
  local parts, stop = {}, math.min(count, position + math.max(LEAST_SLICE, count / MOST_SLICES))
  while position < stop do
    position = position + 1
    local part = encode(values[position])
    if not part then
      values = nil
      return nil, true
    end
    parts[#parts + 1] = part
  end
  values = position < count and values or nil
  return concat(parts), not values
end

local MEASURED_AT_ONCE = 20000
local tables, keys, open, measured_items, measured_text

local function measure_slice()
  for _ = 1, MEASURED_AT_ONCE do
    local depth = #tables
    if depth == 0 then
      return
    end
    local key, item = next(tables[depth], keys[depth])
    keys[depth] = key
    if key == nil then
      open[tables[depth]], tables[depth] = nil, nil
    else
      measured_items = measured_items + 1
      measured_text = measured_text + (type(key) == "string" and #key or 0) + (type(item) == "string" and #item or 0)
      if type(item) == "table" and depth < MAX_DEPTH and not open[item] then
        tables[depth + 1], open[item] = item, true
      end
    end
  end
end

--- Count some more of the state. It may change between calls, so the totals are estimates.
---@param state any
---@param first boolean
---@return integer items
---@return integer text_bytes
---@return boolean last
function saving.measure(state, first)
  if first then
    tables, keys, open, measured_items, measured_text = {}, {}, {}, 0, 0
    if type(state) == "table" then
      tables[1], open[state] = state, true
    end
  end
  -- `next` fails if the mod has removed the key where the count paused; then the count ends there.
  local last = not pcall(measure_slice) or #tables == 0
  if last or measured_items > MAX_VALUES or measured_text > MAX_TEXT_BYTES then
    tables, keys, open = nil, nil, nil
  end
  return measured_items, measured_text, last
end

return saving
