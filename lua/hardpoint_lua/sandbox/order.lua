-- The order in which a mod meets a table's keys. Lua places a table or a function by its address, and 5.4 places text
-- by a number that differs in each run. So 5.4's `pairs` is sorted, and a replay is told of each line that may vary.
local guard = import("guard")
local wire = import("wire")
local next, pairs, rawget, sort, type = next, pairs, rawget, table.sort, type

local OLD = _VERSION == "Lua 5.1"
local MOST_SORTED, FEWEST_REMEMBERED, KEYS_LOOKED_AT = 1000, 16, 64
local BY_ADDRESS = { table = true, ["function"] = true, thread = true }

local order = { pairs = pairs }
local told

local function tell(what)
  local file, line = guard.where()
  if told and file and not told[file .. line] then
    told[file .. line] = true
    wire.call("unrepeatable", file, line, what)
  end
end

local function watched_pairs(value)
  local looked_at = 0
  for key in next, value do
    if BY_ADDRESS[type(key)] then
      tell("uses pairs on a table whose keys are tables or functions")
      break
    end
    looked_at = looked_at + 1
    if looked_at == KEYS_LOOKED_AT then
      break
    end
  end
  return pairs(value)
end

local function watched_next(value, key)
  local found, item = next(value, key)
  local varies = BY_ADDRESS[type(found)] or (not OLD and type(found) == "string")
  if varies and (key ~= nil or next(value, found) ~= nil) then
    tell("uses next, whose order varies here as that of pairs can")
  end
  if found == nil then
    return nil
  end
  return found, item
end

--- Numbers, then texts, then false and true.
local function sorted_keys(value)
  local keys, texts, count = {}, {}, 0
  for key in next, value do
    local kind = type(key)
    count = count + 1
    if BY_ADDRESS[kind] or count > MOST_SORTED then
      if texts[1] or BY_ADDRESS[kind] then
        tell("uses pairs on a table with over 1,000 keys, or with tables or functions as keys")
      end
      return nil
    elseif kind == "string" then
      texts[#texts + 1] = key
    elseif kind == "number" then
      keys[#keys + 1] = key
    end
  end
  guard.spend(count * 10)
  sort(keys)
  sort(texts)
  table.move(texts, 1, #texts, #keys + 1, keys)
  if #keys < count then
    table.move({ false, true }, 1, 2, #keys + 1, keys)
  end
  return keys
end

local sorted_before = setmetatable({}, { __mode = "k" })

--- A large table is often walked again with the same keys, and checking them costs less than sorting.
local function keys_in_order(value)
  local before, count = sorted_before[value], 0
  if before then
    local had = before.had
    for key in next, value do
      if not had[key] then
        count = -1
        break
      end
      count = count + 1
    end
    if count == #before.keys then
      return before.keys
    end
  end
  local keys, had = sorted_keys(value), {}
  if keys and #keys > FEWEST_REMEMBERED then
    for index = 1, #keys do
      had[keys[index]] = true
    end
    sorted_before[value] = { keys = keys, had = had }
  end
  return keys
end

local function sorted_pairs(value)
  local metatable, length = debug.getmetatable(value), rawlen(value)
  local is_list = length > 0 and next(value) == 1 and next(value, length) == nil
  local keys = not (is_list or metatable and rawget(metatable, "__pairs")) and keys_in_order(value)
  if not keys then
    return pairs(value)
  end
  local at = 0
  return function()
    for index = at + 1, #keys do
      local item = rawget(value, keys[index])
      if item ~= nil then
        at = index
        return keys[index], item
      end
    end
  end, value, nil
end

if not OLD then
  order.pairs = sorted_pairs
end

--- For a replay, before any of the mod's code runs.
---@param env table the mod's globals
function order.watch(env)
  told, env.next, order.pairs = {}, watched_next, OLD and watched_pairs or sorted_pairs
end

return order
