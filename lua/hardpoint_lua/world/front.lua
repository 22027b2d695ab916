-- `world.unit` and `world.units`, without a whole unit crossing each time; world/lua_rows.py is the other side.
-- A read brings a row of numbers for each unit: the revision of its status, its position, velocity and heading.
-- A status is all the rest. It seldom changes, so it is kept here, and it begins with room for one row.
-- `forget` can run between any two instructions, so nothing here counts on a thing still being kept.
local lists = import("shapes").lists
local wire = import("wire")
local unpack, concat, min, floor = table.unpack or unpack, table.concat, math.min, math.floor
local select, type = select, type

local WIDTH, NAME, FIRST_ATTRIBUTE = 8, 9, 19
local BATCH = 500
-- A mod that asks for one in this many of `names` within a turn is sent them all, though it may not use them.
local ROWS_PER_CALL = 32

local front = { functions = {} }
local by_revision, kept = {}, 0
-- The units that have been read one at a time. The row in each holds if it begins with the present `stamp`.
local by_name, names = {}, {}
local turn, stamp, calls = nil, 0, 0

function front.forget()
  by_revision, kept, by_name, names = {}, 0, {}, {}
end

local function ask(...)
  return wire.read("front", "world", ...)
end

local function learn(revision, status)
  kept = by_revision[revision] and kept or kept + 1
  if kept % BATCH == 0 and kept > 2 * ask("count") then -- most are of units that have changed or gone
    front.forget()
  end
  by_revision[revision] = status
end

--- The status for one of the latest rows. Those that the next rows lack come with it.
local function fetch_status(rows, first)
  local starts = { first }
  for at = first + WIDTH, min(#rows, first + BATCH * WIDTH), WIDTH do
    starts[#starts + 1] = not by_revision[rows[at]] and at or nil
  end
  local statuses = ask("statuses", starts)
  for index, at in ipairs(starts) do
    learn(rows[at], statuses[index])
  end
  return statuses[1]
end

local function index_by_name(status)
  local name = status[NAME]
  if not by_name[name] then
    names[#names + 1] = name
  end
  by_name[name] = status
end

--- Copy each row into its unit's status. Gives the last of those.
local function keep(rows)
  local status
  for at = 1, #rows, WIDTH do
    status = by_revision[rows[at]] or fetch_status(rows, at)
    status[1], status[2], status[3], status[4] = stamp, rows[at + 1], rows[at + 2], rows[at + 3]
    status[5], status[6], status[7], status[8] = rows[at + 4], rows[at + 5], rows[at + 6], rows[at + 7]
    if by_name[status[NAME]] ~= status then
      index_by_name(status)
    end
  end
  return status
end

local function look_up_first(name)
  local status = ask("status", name)
  if status then
    learn(status[1], status)
    index_by_name(status)
    status[1] = stamp
  end
  return status
end

--- A live unit's status, with its present row.
local function look_up(name)
  if turn ~= wire.turn then
    turn, stamp, calls = wire.turn, stamp + 1, 0
  end
  local known = by_name[name]
  if not known then
    return look_up_first(name)
  elseif known[1] == stamp then
    return known
  end
  local all = names
  calls = calls + 1
  if calls == floor(#all / ROWS_PER_CALL) + 3 then
    for first = 1, #all, BATCH do
      keep(ask("named", concat(all, "\n", first, min(#all, first + BATCH - 1))))
    end
  end
  return keep(ask("unit", name))
end

local function new_unit(status, rows, at)
  local name, side, kind, unit_type, player, group, range, life, in_air, emitting, attribute =
    unpack(status, NAME, FIRST_ATTRIBUTE)
  local attributes = { attribute }
  if not attribute then
    lists[attributes] = true
  end
  for index = FIRST_ATTRIBUTE + 1, #status do
    attributes[#attributes + 1] = status[index]
  end
  return {
    name = name, side = side, kind = kind, type = unit_type, attributes = attributes,
    position = { x = rows[at + 1], y = rows[at + 2], z = rows[at + 3] },
    velocity = { x = rows[at + 4], y = rows[at + 5], z = rows[at + 6] },
    heading = rows[at + 7], player = player or nil, group = group, detection_range = range, life = life,
    in_air = in_air, emitting = emitting,
  }
end

--- Where a unit is, as a new table; nothing unless it is live. For other trusted Lua.
---@param name string
---@return { x: number, y: number, z: number }?
function front.position(name)
  local status = look_up(name)
  return status and { x = status[2], y = status[3], z = status[4] }
end

function front.functions.unit(plain, ...)
  if type((...)) ~= "string" or select("#", ...) > 1 then
    return (plain(...))
  end
  local status = look_up(...)
  return status and new_unit(status, status, 1)
end

function front.functions.units(plain, ...)
  local filter = ...
  if filter ~= nil and type(filter) ~= "table" or select("#", ...) > 1 then
    return (plain(...))
  end
  local rows, units, count = ask("units", filter or {}), {}, 0
  for at = 1, #rows, WIDTH do
    count = count + 1
    units[count] = new_unit(by_revision[rows[at]] or fetch_status(rows, at), rows, at)
  end
  lists[units] = true
  return units
end

return front
