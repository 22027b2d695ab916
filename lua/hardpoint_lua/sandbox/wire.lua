-- Values cross the border as a flat run of scalars; hardpoint/runtimes/lua/border.py is the other side.
-- Text, numbers and true stand for themselves. `false, tag, payload` stands for anything else.
local guard = import("guard")
local host = import("host")
local layouts = import("layouts")
local shapes = import("shapes")
local unpack = table.unpack or unpack
local type, next, rawget, select, floor = type, next, rawget, select, math.floor

local NIL, FALSE, LIST, MAP, FUNCTION, HANDLE, UNPLAIN, RECORD = 0, 1, 2, 3, 4, 5, 6, 7
local SEQUENCE, STATE, NODE = 8, 9, 10
local RESULT, SENT_RESULT, ERROR, TOKENS = 0, 1, 2, 4
local MAX_DEPTH, MAX_TEXT_BYTES, CHUNK = 100, 16 * 2 ^ 20, 64
local FEW, SHORT_BYTES = 6, 4096

local wire = {
  MAX_ITEMS = 100000,
  --- Goes up whenever the mod's code takes over from Python, which may have changed anything meanwhile.
  turn = 0,
  --- The mod's functions that Python holds, by id.
  functions = {},
  --- For each read-only view, the table behind it.
  views = setmetatable({}, { __mode = "k" }),
  --- The id of each of Python's handles.
  handles = setmetatable({}, { __mode = "k" }),
  --- The tables of the state that had a metatable when it was saved.
  bare = setmetatable({}, { __mode = "k" }),
}
local functions, views, handle_ids = wire.functions, wire.views, wire.handles
local lists, nulls = shapes.lists, shapes.nulls
local last_function = 0

-- Python's objects stay in Python. Lua holds closures over their ids, and says when it has dropped them.
local borrowed, borrowed_ids = setmetatable({}, { __mode = "v" }), {}

local tokens, count, items_left, bytes_left, open

local function put_tagged(tag, payload)
  tokens[count + 1], tokens[count + 2], tokens[count + 3] = false, tag, payload
  count = count + 3
end

local put

local function put_key(key)
  local kind = type(key)
  if kind == "string" or kind == "number" then
    put(key)
  else
    put_tagged(UNPLAIN, "a " .. kind)
  end
end

-- Most tables are a few named numbers and texts, which need no counting first and no watch for loops.
local function put_if_flat(value)
  local written, at, bytes = tokens, count + 3, 0
  for key, item in next, value do
    local kind = type(item)
    if type(key) ~= "string" or (kind ~= "number" and kind ~= "string") or at > count + CHUNK then
      return false
    end
    written[at + 1], written[at + 2], at = key, item, at + 2
    bytes = bytes + #key + (kind == "string" and #item or 0)
  end
  local size = (at - count - 3) / 2
  written[count + 1], written[count + 2], written[count + 3] = false, MAP, floor(size)
  count, items_left, bytes_left = at, items_left - size, bytes_left - bytes
  return true
end

local function put_with_nulls(value, depth)
  local parts, size, is_list = shapes.with_nulls(value)
  put_tagged(is_list and LIST or MAP, is_list and size or floor(size / 2))
  items_left, open[value] = items_left - size, true
  for index = 1, items_left < 0 and 0 or size do
    if is_list or index % 2 == 0 then
      put(parts[index], depth + 1)
    else
      put_key(parts[index])
    end
  end
  open[value] = nil
end

local function put_table(value, depth)
  value = views[value] or value
  if handle_ids[value] then
    return put_tagged(HANDLE, handle_ids[value])
  elseif open[value] then
    return put_tagged(UNPLAIN, "a table that contains itself")
  elseif depth > MAX_DEPTH then
    return put_tagged(UNPLAIN, "a table nested more than " .. MAX_DEPTH .. " deep")
  elseif nulls[value] then
    return put_with_nulls(value, depth)
  elseif lists[value] and next(value) == nil then
    return put_tagged(LIST, 0)
  elseif put_if_flat(value) then
    return
  end
  local size, is_list = 0, true
  for _ in next, value do
    size = size + 1
    is_list = is_list and rawget(value, size) ~= nil
  end
  items_left = items_left - size
  if items_left < 0 then
    return
  end
  open[value] = true
  if is_list and size > 0 then
    put_tagged(LIST, size)
    for index = 1, size do
      put(rawget(value, index), depth + 1)
    end
  else
    put_tagged(MAP, size)
    for key, item in next, value do
      put_key(key)
      put(item, depth + 1)
    end
  end
  open[value] = nil
end

function put(value, depth)
  local kind = type(value)
  if kind == "number" or value == true then
    count = count + 1
    tokens[count] = value
  elseif kind == "string" then
    count, bytes_left = count + 1, bytes_left - #value
    tokens[count] = value
  elseif kind == "table" then
    put_table(value, depth)
  elseif kind == "function" then
    last_function = last_function + 1
    functions[last_function] = value
    put_tagged(FUNCTION, last_function)
  elseif value == nil or value == false then
    put_tagged(value == nil and NIL or FALSE, 0)
  else
    put_tagged(UNPLAIN, kind == "thread" and "a coroutine" or "a " .. kind)
  end
end

--- Encode values for Python. lupa's cost grows with the square of a call's arguments, so most go ahead in chunks.
---@param most_items integer
function wire.pack(most_items, ...)
  local first_function = last_function
  local values = { ... }
  -- Made with room for a usual call, since growing a table is slow.
  tokens = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }
  count, items_left, bytes_left, open = 0, most_items, MAX_TEXT_BYTES, {}
  for index = 1, select("#", ...) do
    put(values[index], 1)
  end
  local packed, first = tokens, 1
  tokens = nil
  if items_left < 0 or bytes_left < 0 then
    for id = first_function + 1, last_function do
      functions[id] = nil
    end
    guard.raise(
      items_left < 0 and "the value has more than " .. most_items .. " items; make it smaller"
        or "the value holds more than 16 MiB of text; make it smaller"
    )
  end
  while count - first >= CHUNK do
    host.send_more(first == 1, unpack(packed, first, first + CHUNK - 1))
    first = first + CHUNK
  end
  return first > 1, unpack(packed, first, count)
end

local inbox, inbox_count, position = {}, 0, 0

--- Python sends tokens here first, with the memory cap lifted: meeting the cap mid-push ends the process.
function wire.receive(sent)
  inbox, inbox_count = sent, #sent
end

local function borrow(id, operation)
  local function call(...)
    if operation == "cancel" then
      return wire.call(operation, id)
    end
    return wire.call(operation, id, ...)
  end
  borrowed[id], borrowed_ids[id] = call, true
  return call
end

local take, nodes

local function fill(value, tag, size)
  for index = 1, size do
    local key = index
    if tag == MAP then
      key = take()
    end
    local item = take()
    if item ~= nil then
      value[key] = item
    elseif tag ~= SEQUENCE then
      nulls[value] = nulls[value] or {}
      nulls[value][key] = true
    end
  end
  lists[value] = tag == LIST or nil
  return value
end

--- All its tables are made first, so that any of them can hold any other.
local function take_state(size)
  nodes = {}
  for index = 1, size do
    nodes[index] = {}
  end
  for index = 1, size do
    wire.bare[nodes[index]] = take() or nil
    local tag = take()
    fill(nodes[index], tag, take())
  end
  local state = nodes[1]
  nodes = nil
  return state
end

function take()
  local token = inbox[position + 1]
  if token then
    position = position + 1
    return token
  end
  local tag, payload = inbox[position + 2], inbox[position + 3]
  position = position + 3
  if tag == RECORD then
    return layouts.builders[payload](take)
  elseif tag == NIL then
    return nil
  end
  if tag == MAP or tag == LIST then
    return fill({}, tag, payload)
  elseif tag == NODE then
    return nodes[payload + 1]
  elseif tag == FUNCTION then
    return borrow(payload, "call")
  elseif tag == HANDLE then
    local handle = { cancel = borrow(payload, "cancel") }
    handle_ids[handle] = payload
    return handle
  elseif tag == STATE then
    return take_state(payload)
  end
  return false
end

local function take_rest()
  if position < inbox_count then
    return take(), take_rest()
  end
  inbox = nil
end

--- The values that Python last sent.
function wire.received()
  position, wire.turn = 0, wire.turn + 1
  return take_rest()
end

local function result_of(status, ...)
  wire.turn = wire.turn + 1
  if status == RESULT then
    return (...)
  elseif status == TOKENS then
    inbox, position = { ... }, 0
    return take()
  elseif status == SENT_RESULT then
    return (wire.received())
  elseif status == ERROR then
    guard.raise((...))
  end
  guard.stop()
end

--- Whether they are a few numbers and short texts, which stand for themselves and so need no packing.
local function are_tokens(size, value, ...)
  local kind = type(value)
  return size == 0
    or size <= FEW and (kind == "number" or kind == "string" and #value <= SHORT_BYTES) and are_tokens(size - 1, ...)
end

--- Call an operation of hardpoint/runtimes/lua/runtime.py. Its errors are raised at the mod's line.
---@param operation string
function wire.call(operation, ...)
  if are_tokens(select("#", ...), ...) then
    return (result_of(host.call(operation, false, ...)))
  end
  return (result_of(host.call(operation, wire.pack(wire.MAX_ITEMS, ...))))
end

--- Likewise, for an operation that changes nothing which Lua keeps a copy of. It does not end the `turn`.
---@param operation string
function wire.read(operation, ...)
  local turn = wire.turn
  local answer = wire.call(operation, ...)
  wire.turn = turn
  return answer
end

--- The ids of Python's objects that the mod no longer holds, as one text.
function wire.dropped()
  local ids = {}
  for id in next, borrowed_ids do
    if not borrowed[id] then
      borrowed_ids[id], ids[#ids + 1] = nil, id
    end
  end
  return table.concat(ids, " ")
end

return wire
