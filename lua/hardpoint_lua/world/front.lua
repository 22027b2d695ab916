-- `world.unit` and `world.units` without a crossing for each unit; hardpoint_plugins/world/legs.py is the other side.
-- It keeps the leg of each unit that the mod has read, and works out positions as `Body.position` does.
-- `forget` can run between any two instructions, so nothing here counts on a leg still being held.
local wire = import("wire")
local unpack, next, select, type = table.unpack or unpack, next, select, type

local STILL, STRAIGHT, OVER_FLAT_GROUND, OVER_RELIEF = 0, 1, 2, 3
local BATCH, NO_NAMES, READ_ONCE = 500, {}, false
local HEIGHTS_PER_CALL = 16 -- a call costs about as much as this many more heights in it
local BROAD_FIELDS = { side = 1, kind = 2, type = 3, attribute = 4 }
local MANY = 16 -- fewer units than this are read faster in one plain call

local front = { functions = {} }
local legs, held, names = {}, 0, nil
local heights, height_calls = {}, 0
local now, turnover, caught_up_at
local changes, matched_many = 0, {}

function front.forget()
  legs, held, names, heights, matched_many = {}, 0, nil, {}, {}
end

--- Drop the legs that are out of date, and give those of the wanted units.
local function catch_up(wanted)
  local news = wire.call("service", "_world_legs", "catch_up", changes, held, wanted)
  local changed, found = news.changed, news.legs
  if not changed then
    legs, held, heights = {}, 0, {}
  end
  for _, name in ipairs(changed or NO_NAMES) do
    if legs[name] ~= nil then
      legs[name], held = nil, held - 1
    end
    heights[name] = nil
  end
  if news.now ~= now then
    heights, height_calls = {}, 0
  end
  if news.turnover ~= turnover then
    names = nil
  end
  for _, leg in pairs(found) do
    legs[leg[1]], held = leg, legs[leg[1]] == nil and held + 1 or held
  end
  held = math.max(held, 0)
  now, changes, turnover, caught_up_at = news.now, news.changes, news.turnover, wire.turn
  return found
end

--- Call a function that changes nothing, so that legs which were up to date stay so.
local function ask(...)
  local was_caught_up = caught_up_at == wire.turn
  local answer = wire.call("service", ...)
  caught_up_at = was_caught_up and wire.turn
  return answer
end

--- A leg costs more than one plain read, so it is fetched only for a unit that is read again unchanged.
local function leg_of(name)
  -- Catching up now and then, whatever is read, lets go of the names of units that have gone.
  if caught_up_at ~= wire.turn and (legs[name] ~= nil or held % BATCH == BATCH - 1) then
    catch_up(NO_NAMES)
  end
  return legs[name] or legs[name] == READ_ONCE and catch_up({ name })[1]
end

local function note_read(name)
  if legs[name] == nil then
    legs[name], held = READ_ONCE, held + 1
  end
end

local function read_once(name)
  local unit = ask("world", "unit", name)
  if unit then
    note_read(unit.name)
  end
  return unit
end

local function ask_heights(wanted)
  local found = ask("_world_legs", "heights", wanted)
  for index, name in ipairs(wanted) do
    heights[name] = found[index]
  end
  return found[1]
end

--- The ground is Python's. Once a mod has asked for many heights at one instant, it gets the rest in batches.
local function height_of(name)
  height_calls = height_calls + 1
  if height_calls == math.floor(held / HEIGHTS_PER_CALL) + 2 then
    local batch = {}
    for other, leg in pairs(legs) do
      batch[#batch + 1] = leg and leg[2] == OVER_RELIEF and not heights[other] and other or nil
      if #batch == BATCH then
        ask_heights(batch)
        batch = {}
      end
    end
    ask_heights(batch)
  end
  return heights[name] or ask_heights({ name })
end

local function position_on(leg)
  local motion = leg[2]
  if motion == STILL then
    return { x = leg[4], y = leg[5], z = leg[6] }
  end
  local elapsed = now - leg[3]
  local y = motion == STRAIGHT and leg[5] + leg[8] * elapsed
    or motion == OVER_FLAT_GROUND and 0.0
    or heights[leg[1]]
    or height_of(leg[1])
  return { x = leg[4] + leg[7] * elapsed, y = y, z = leg[6] + leg[9] * elapsed }
end

local function unit_on(leg)
  local name, _, _, _, _, _, vx, vy, vz, side, kind, unit_type, shared, heading, player, group, range, life, in_air,
    emitting = unpack(leg)
  local attributes = { shared[1] }
  for index = 2, #shared do
    attributes[index] = shared[index]
  end
  return {
    name = name, side = side, kind = kind, type = unit_type, attributes = attributes, position = position_on(leg),
    velocity = { x = vx, y = vy, z = vz }, heading = heading, player = player or nil, group = group,
    detection_range = range, life = life, in_air = in_air, emitting = emitting,
  }
end

--- The leg of `order[first]`, fetched with those that are missing after it.
local function fetch_from(order, first)
  local wanted = { order[first] }
  for index = first + 1, math.min(#order, first + BATCH) do
    wanted[#wanted + 1] = not legs[order[index]] and order[index] or nil
  end
  return catch_up(wanted)[1]
end

--- Where a unit is, as a new table; nothing unless it is live. For other trusted Lua.
---@param name string
---@return { x: number, y: number, z: number }?
function front.position(name)
  local leg = caught_up_at == wire.turn and legs[name] or leg_of(name)
  if leg then
    return position_on(leg)
  end
  local unit = read_once(name)
  return unit and unit.position
end

function front.functions.unit(plain, ...)
  local name = ...
  if type(name) ~= "string" or select("#", ...) > 1 then
    return (plain(...))
  end
  local leg = leg_of(name)
  return leg and unit_on(leg) or read_once(name)
end

--- A text that stands for the filter, if it has only keys that tend to match many units.
local function key_of(filter)
  if type(filter) ~= "table" then
    return nil
  end
  local parts = { "", "", "", "" }
  for field, value in next, wire.views[filter] or filter do
    if not BROAD_FIELDS[field] or type(value) ~= "string" then
      return nil
    end
    parts[BROAD_FIELDS[field]] = #value .. ":" .. value
  end
  return table.concat(parts, ",")
end

local function read_all_once(filter)
  local units = ask("world", "units", filter)
  for index = 1, #units do
    note_read(units[index].name)
  end
  return units
end

local function mostly_read_before(order)
  local unread = 0
  for index = 1, #order do
    if legs[order[index]] == nil then
      unread = unread + 1
    end
  end
  return unread <= #order / 2
end

local function units_matching(filter)
  if caught_up_at ~= wire.turn then
    catch_up(NO_NAMES)
  end
  local order = filter and ask("_world_legs", "matching", filter) or names or ask("world", "names")
  if not filter then
    names = order
  end
  if not mostly_read_before(order) then
    return read_all_once(filter)
  end
  local units = {}
  for index = 1, #order do
    local leg = legs[order[index]] or fetch_from(order, index)
    if not leg then -- its name is not valid text, and so did not survive the way back
      return read_all_once(filter)
    end
    units[index] = unit_on(leg)
  end
  return units
end

function front.functions.units(plain, ...)
  local filter = ...
  local key = key_of(filter)
  if select("#", ...) > 1 or filter ~= nil and not key then
    return (plain(...))
  elseif not key then
    return units_matching(nil)
  end
  -- A filter's first use is a plain call, which reports any mistake in it.
  local units = matched_many[key] and units_matching(filter) or plain(filter)
  matched_many[key] = #units >= MANY or nil
  return units
end

return front
