-- What `getDesc` gives. A figure that the type table lacks is a rough one of our own.
local entities = import("api_objects/entities")

local descriptions = { LIFE = { plane = 20, helicopter = 15, vehicle = 3, ship = 1000, static = 10, scenery = 100 } }

local USUAL_MASS = { plane = 10000, helicopter = 5000, vehicle = 10000, ship = 5000000, static = 1000 }
local SOLDIER_MASS, EMPTY_MASS_PER_FUEL, FULL_MASS_PER_EMPTY = 90, 2.5, 2
local USUAL_FLIGHT = {
  plane = { range = 2000, altitude = 12000, climb = 50 },
  helicopter = { range = 500, altitude = 5000, climb = 10 },
}

local function known(figure)
  return figure > 0 and figure or nil
end

local function add_flight(desc, facts, usual)
  desc.massEmpty = known(facts.empty_mass) or known(facts.max_fuel * EMPTY_MASS_PER_FUEL) or desc.massEmpty
  desc.massMax = known(facts.max_mass) or desc.massEmpty * FULL_MASS_PER_EMPTY
  desc.range = known(facts.flight_range / 1000) or usual.range -- the game gives this one in kilometres
  desc.Hmax, desc.VyMax = known(facts.max_altitude) or usual.altitude, usual.climb
  desc.speedMax0, desc.speedMax10K, desc.NyMin, desc.NyMax = facts.max_speed, facts.max_speed, -1, 4
end

local function attributes_of(record)
  local attributes = {}
  for _, name in ipairs(record.is_scenery and { "Buildings" } or entities.type_of(record).attributes) do
    attributes[name] = true
  end
  for _, name in ipairs(record.attributes or {}) do
    attributes[name] = true
  end
  return attributes
end

function descriptions.has_attribute(record, name)
  record.has = record.has or attributes_of(record)
  return record.has[name] == true
end

function descriptions.of(record)
  local attributes = attributes_of(record)
  if record.is_scenery then
    local box = { min = { x = -5, y = 0, z = -5 }, max = { x = 5, y = 10, z = 5 } }
    local life, category = descriptions.LIFE.scenery, entities.CATEGORIES.static
    return { typeName = record.type, displayName = "", category = category, life = life, attributes = attributes, box = box }
  end
  local facts = entities.type_of(record)
  local half = { x = facts.length / 2, y = facts.height / 2, z = facts.width / 2 }
  local desc = {
    typeName = record.type,
    displayName = facts.display_name,
    category = entities.CATEGORIES[record.kind],
    life = descriptions.LIFE[record.kind],
    attributes = attributes,
    box = { min = { x = -half.x, y = -half.y, z = -half.z }, max = half },
    speedMax = facts.max_speed,
    fuelMassMax = facts.max_fuel,
    massEmpty = known(facts.empty_mass) or attributes.Infantry and SOLDIER_MASS or USUAL_MASS[record.kind],
  }
  if entities.flies(record) then
    add_flight(desc, facts, USUAL_FLIGHT[record.kind])
    desc.HmaxStat = record.kind == "helicopter" and desc.Hmax or nil
    desc.tankerType = attributes.Tankers and (record.type == "KC-135" and 0 or 1) or nil -- a boom, or a drogue
  elseif record.kind == "vehicle" then
    desc.speedMaxOffRoad, desc.maxSlopeAngle, desc.riverCrossing = facts.max_speed, 0.5, false
  end
  return desc
end

return descriptions
