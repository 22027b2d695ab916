-- Airbase and Warehouse: the theatre's airfields, FARPs, and ships with decks.
local api = import("api")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local mission = import("api_mission/tables")
local G, dcs, world, of = api.globals, api.hp.use("dcs"), api.hp.use("world"), handles.record_of
local Airbase, Warehouse = handles.class(G.Airbase, "Airbase", G.Object), handles.class(G.Warehouse, "Warehouse")

local RUNWAY_METRES = 2400 -- pydcs has each runway's heading, but not its size or its exact place
local RUNWAY_SPOT, FIRST_RUNWAY_SPOT = 16, 1000
local NEAR_METRES = 3000
local CARRIER_PLANES, CARRIER_HELICOPTERS, FARP_PADS, STAND_METRES = 16, 4, 4, 25
local PLANE_STAND, HELICOPTER_STAND = 72, 40
local airbases, airfields = {}, {}

for index, field in ipairs(dcs.airfields()) do
  local owner = entities.SIDES[string.lower((mission.warehouses.airports[field.id] or {}).coalition or "")] or 0
  local record = { airbase = Airbase.Category.AIRDROME, name = field.name, type = field.name, kind = "static" }
  record.side, record.country, record.field = owner, entities.USUAL_COUNTRY[owner], field
  record.fixed, record.data = true, { x = field.x, y = field.z, category = "Airfields" }
  airfields[index] = handles.register(record, field.id)
end

--- The airbase that a unit is as well, if it is one. It reads all else from the unit.
local function deck_of(unit)
  if unit.deck == nil then
    local category = unit.kind == "static" and unit.data.category == "Heliports" and Airbase.Category.HELIPAD
      or unit.kind == "ship" and entities.type_of(unit).deck and Airbase.Category.SHIP
    unit.deck = category
      and handles.register(setmetatable({ airbase = category }, { __index = unit }), unit.editor_id)
  end
  return unit.deck and entities.exists(unit) and unit.deck
end

local function all(side)
  local found = {}
  local function add(base)
    found[#found + 1] = base and (side == nil or base.side == side) and handles.new(base, Airbase) or nil
  end
  for _, field in ipairs(airfields) do
    add(field)
  end
  for _, unit in ipairs(entities.unit_list) do
    add(deck_of(unit))
  end
  return found
end

G.world.getAirbases, G.coalition.getAirbases = all, all

--- For a place that the world cannot name: a FARP that a script added, or any airfield when there is no .miz.
function airbases.near(unit)
  local here, nearest, least = entities.pose(unit), nil, NEAR_METRES
  for _, base in ipairs(all()) do
    local at = entities.pose(of(base))
    local distance = math.sqrt((at[1] - here[1]) ^ 2 + (at[3] - here[3]) ^ 2)
    if distance < least then
      nearest, least = base, distance
    end
  end
  return nearest
end

function Airbase.getByName(name)
  for _, field in ipairs(airfields) do
    if field.name == name then
      return handles.new(field, Airbase)
    end
  end
  return handles.new(entities.units[name] and deck_of(entities.units[name]), Airbase)
end

function G.Unit.getAirbase(unit)
  return handles.new(deck_of(of(unit)), Airbase)
end

function Airbase.destroy(base)
  local record = of(base)
  local unit = record.group and record.group.added and entities.units[record.name]
  if unit and unit.deck == record then
    G.Object.destroy(handles.for_unit(unit))
  end
end

Airbase.getCallsign = G.Object.getName

function Airbase.getCategoryEx(base)
  return of(base).airbase
end

function Airbase.getDesc(base)
  local record = of(base)
  local desc = record.field and { typeName = record.name, displayName = record.name, attributes = { Airfields = true } }
    or G.Object.getDesc(base)
  desc.category, desc.life = record.airbase, 3600
  return desc
end

function Airbase.hasAttribute(base, name)
  return Airbase.getDesc(base).attributes[name] == true
end

function Airbase.getUnit(base)
  return not of(base).field and handles.for_unit(entities.units[of(base).name]) or nil
end

function Airbase.getRunways(base)
  local runways = {}
  for index, heading in ipairs(of(base).field and of(base).field.runways or {}) do
    local position, course = G.Object.getPoint(base), -math.rad(heading)
    runways[index] = { Name = heading / 10, course = course, length = RUNWAY_METRES, width = 60, position = position }
  end
  return runways
end

--- pydcs has no deck plans, so stands are in two rows along the ship or pad, and move with it.
local function deck_stands(record, at)
  local is_carrier = G.Object.hasAttribute(handles.new(record, Airbase), "AircraftCarrier")
  local count = is_carrier and CARRIER_PLANES + CARRIER_HELICOPTERS or record.type == "FARP" and FARP_PADS or 1
  local stands, cos, sin = {}, math.cos(at[7]), math.sin(at[7])
  for id = 0, count - 1 do
    local ahead = count > 1 and (math.floor(id / 2) - (count / 2 - 1) / 2) * STAND_METRES or 0
    local right = count > 1 and (id % 2 - 0.5) * STAND_METRES or 0
    local kind = is_carrier and id < CARRIER_PLANES and PLANE_STAND or HELICOPTER_STAND
    stands[id + 1] = { id = id, kind = kind, x = at[1] + ahead * cos - right * sin, z = at[3] + ahead * sin + right * cos }
  end
  return stands
end

function Airbase.getParking(base)
  local record, spots = of(base), {}
  local at = entities.pose(record)
  for index, stand in ipairs(record.field and dcs.parking(record.field.id) or deck_stands(record, at)) do
    local x, z = stand.x, stand.z
    spots[index] = { Term_Index = stand.id, Term_Index_0 = -1, Term_Type = stand.kind, TO_AC = false }
    spots[index].vTerminalPos = { x = x, y = world.height(x, z), z = z }
    spots[index].fDistToRW = math.sqrt((x - at[1]) ^ 2 + (z - at[3]) ^ 2)
  end
  -- As in the game, each end of a runway is a spot too. Scripts find its heading from them.
  for _, heading in ipairs(record.field and record.field.runways or {}) do
    for _, along in ipairs({ -RUNWAY_METRES / 2, RUNWAY_METRES / 2 }) do
      local x, z = at[1] + along * math.cos(math.rad(heading)), at[3] + along * math.sin(math.rad(heading))
      local spot = { Term_Index = FIRST_RUNWAY_SPOT + #spots, Term_Index_0 = -1, Term_Type = RUNWAY_SPOT, TO_AC = false }
      spot.vTerminalPos, spot.fDistToRW = { x = x, y = world.height(x, z), z = z }, 0
      spots[#spots + 1] = spot
    end
  end
  return spots
end

function Airbase.setCoalition(base, side)
  of(base).side = side
end

for setter, getter in pairs({ autoCapture = "autoCaptureIsOn", setRadioSilentMode = "getRadioSilentMode" }) do
  Airbase[setter] = function(base, on)
    of(base)[getter] = on and true or false
  end
  Airbase[getter] = function(base)
    local on = of(base)[getter]
    return on or (on == nil and setter == "autoCapture")
  end
end

function Airbase.getWarehouse(base)
  local record = of(base)
  record.warehouse = record.warehouse or handles.register({ owner = record, items = {}, liquids = {} })
  return handles.new(record.warehouse, Warehouse)
end

function Warehouse.getByName(name)
  local base = Airbase.getByName(name)
  return base and Airbase.getWarehouse(base)
end

function Warehouse.getOwner(warehouse)
  return handles.new(of(warehouse).owner, Airbase)
end

local function stock(store, get, set, add, remove)
  local function count(warehouse, name)
    return of(warehouse)[store][name] or 0
  end
  local function put(warehouse, name, amount)
    of(warehouse)[store][name] = math.max(0, amount)
  end
  Warehouse[get], Warehouse[set] = count, put
  Warehouse[add] = function(warehouse, name, amount)
    put(warehouse, name, count(warehouse, name) + amount)
  end
  Warehouse[remove] = function(warehouse, name, amount)
    put(warehouse, name, count(warehouse, name) - amount)
  end
end

stock("items", "getItemCount", "setItem", "addItem", "removeItem")
stock("liquids", "getLiquidAmount", "setLiquidAmount", "addLiquid", "removeLiquid")

function Warehouse.getInventory(warehouse)
  local inventory = { aircraft = {}, weapon = {}, liquids = {} }
  for name, count in pairs(of(warehouse).items) do
    inventory[string.find(tostring(name), "^weapons%.") and "weapon" or "aircraft"][name] = count
  end
  for liquid, amount in pairs(of(warehouse).liquids) do
    inventory.liquids[liquid] = amount
  end
  return inventory
end

return airbases
