-- The mod's table functions. C does short jobs; long ones go in pieces or in Lua, where the hook can stop them.
-- Each C function is called by its own name, and is left to raise the error for any bad argument.
local guard = import("guard")
local to_integer = import("arguments").to_integer
local concat, insert, maxn, move = table.concat, table.insert, table.maxn, table.move
local remove, sort, unpack = table.remove, table.sort, table.unpack or unpack
local spend, select, type, metatable_of = guard.spend, select, type, debug.getmetatable

local OLD = _VERSION == "Lua 5.1"
local PIECE, MAX_C_SORT, SHORT_TEXT = 20000, 2000, 200

local tables = {}

--- Such a table may give another length each time, so it is asked once and C never is.
local function has_own_length(list)
  local metatable = not OLD and metatable_of(list)
  return metatable and rawget(metatable, "__len") ~= nil
end

local function length_of(list)
  return to_integer(#list) or guard.raise("object length is not an integer")
end

--- Copy the items from `first` to `last` one place against the direction of `step`.
local function shift(list, first, last, step)
  for index = first, last, step do
    if OLD then
      rawset(list, index - step, rawget(list, index))
    else
      list[index - step] = list[index]
    end
  end
end

local function set(list, index, value)
  if OLD then
    rawset(list, index, value)
  else
    list[index] = value
  end
end

local function shifts_in_c(list, position)
  if has_own_length(list) then
    return false
  end
  local distance = #list - position
  spend(distance)
  return distance <= PIECE
end

function tables.insert(...)
  if select("#", ...) ~= 3 then
    return insert(...)
  end
  local list, position, value = ...
  position = to_integer(position)
  if type(list) ~= "table" or not position or shifts_in_c(list, position) then
    return insert(...)
  end
  local length = length_of(list)
  if not OLD and (position < 1 or position - 1 > length) then
    guard.raise("bad argument #2 to 'insert' (position out of bounds)")
  end
  shift(list, length, position, -1)
  set(list, position, value)
end

function tables.remove(...)
  local list, position = ...
  position = position and to_integer(position)
  if not position or type(list) ~= "table" or (OLD and position < 1) or shifts_in_c(list, position) then
    return remove(...)
  end
  local length = length_of(list)
  if position ~= length and (position < 1 or position - 1 > length) then
    guard.raise("bad argument #2 to 'remove' (position out of bounds)")
  end
  local removed
  if OLD then
    removed = rawget(list, position)
  else
    removed = list[position]
  end
  shift(list, position + 1, length, 1)
  set(list, math.max(position, length), nil)
  return removed
end

function tables.move(...)
  local source, first, last, to, target = ...
  first, last, to = to_integer(first), to_integer(last), to_integer(to)
  -- A count that overflows comes out as zero or less.
  local count = first and last and to and first <= last and last - first + 1 or 0
  spend(count)
  if count <= PIECE or to > math.maxinteger - count + 1 then
    return move(...)
  end
  local backwards = to > first and to <= last and (target == nil or target == source)
  for done = 0, count - 1, PIECE do
    local size = math.min(PIECE, count - done)
    local offset = backwards and count - done - size or done
    guard.tick()
    move(source, first + offset, first + offset + size - 1, to + offset, target)
  end
  return target or source
end

local function join(...)
  local list, separator, first, last = ...
  if type(list) ~= "table" then
    return concat(...)
  end
  first, last = first == nil and 1 or to_integer(first), last == nil and length_of(list) or to_integer(last)
  if not first or not last then
    return concat(...)
  elseif last + 0.0 - first < PIECE then
    spend(last - first)
    return concat(list, separator, first, last)
  end
  local blocks = {}
  for from = first, last, PIECE do
    guard.tick()
    blocks[#blocks + 1] = concat(list, separator, from, from + math.min(PIECE - 1.0, last + 0.0 - from))
  end
  return concat(blocks, separator)
end

function tables.concat(...)
  -- A few long items can fill the heap at once, and the line is known only while the caller is on the stack.
  local ok, text = guard.caught(pcall(join, ...))
  if not ok then
    error(text, 0)
  end
  spend(#text)
  return text
end

local function less(a, b)
  if type(a) == "string" then
    spend(#a)
  end
  return a < b
end

local function quick_to_compare(list)
  for index = 1, #list do
    local item = rawget(list, index)
    if type(item) ~= "number" and (type(item) ~= "string" or #item > SHORT_TEXT) then
      return false
    end
  end
  return true
end

function tables.sort(...)
  local list, before = ...
  if type(list) ~= "table" or (before ~= nil and type(before) ~= "function") then
    return sort(...)
  elseif not has_own_length(list) and #list <= MAX_C_SORT and (before or quick_to_compare(list)) then
    spend(#list * 10)
    return sort(...)
  elseif before and debug.getinfo(before, "S").what == "C" then
    return sort(list, function(a, b)
      return before(a, b)
    end)
  end
  return sort(list, before or less)
end

function tables.unpack(...)
  local list, first, last = ...
  if type(list) == "table" then
    spend(has_own_length(list) and math.huge or (tonumber(last) or #list) - (tonumber(first) or 1))
  end
  return unpack(...)
end

function tables.maxn(...)
  guard.tick()
  return maxn(...)
end

return tables
