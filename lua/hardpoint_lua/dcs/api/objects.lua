-- Object, Unit and StaticObject.
local api = import("api")
local entities = import("api_entities")
local G, world = api.globals, api.hp.use("world")
local of, pose, type_of = entities.of, entities.pose, entities.type_of
local Object = entities.class(G.Object, "Object")
local Unit = entities.class(G.Unit, "Unit", Object)
local StaticObject = entities.class(G.StaticObject, "StaticObject", Object)
entities.class(G.SceneryObject, "SceneryObject", Object)
entities.class(G.Weapon, "Weapon", Object)

local SENSOR_SHARE = 0.2 ^ 0.25 -- the game reports a radar's range for a target of 1 square metre, not 5
local LIFE = { plane = 20, helicopter = 15, vehicle = 3, ship = 1000, static = 10 }

local function single_precision(number)
  local fraction, exponent = math.frexp(number)
  return math.ldexp(math.floor(fraction * 2 ^ 24 + 0.5), exponent - 24)
end

local function field(name)
  return function(object)
    return of(object)[name]
  end
end

Object.getName, Object.getTypeName, Object.getID = field("name"), field("type"), field("editor_id")
Object.getCoalition, Object.getCountry = field("side"), field("country")

function Object.isExist(object)
  return entities.exists(of(object)) and true or false
end

function Object.getCategory(object)
  local record = of(object)
  if record.units then -- MIST asks this of groups
    return entities.CATEGORIES[record.kind]
  elseif record.airbase then
    return Object.Category.BASE
  elseif record.kind ~= "static" then
    return Object.Category.UNIT
  end
  return record.data.category == "Cargos" and Object.Category.CARGO or Object.Category.STATIC
end

function Object.getPoint(object)
  local at = pose(of(object))
  return { x = at[1], y = at[2], z = at[3] }
end

function Object.getVelocity(object)
  local at = pose(of(object))
  return { x = at[4], y = at[5], z = at[6] }
end

function Object.getPosition(object)
  local at = pose(of(object))
  local cos, sin = math.cos(at[7]), math.sin(at[7])
  return {
    p = { x = at[1], y = at[2], z = at[3] },
    x = { x = cos, y = 0, z = sin },
    y = { x = 0, y = 1, z = 0 },
    z = { x = -sin, y = 0, z = cos },
  }
end

function Object.inAir(object)
  local at = pose(of(object))
  return at[2] > world.height(at[1], at[3]) + 1
end

function Object.destroy(object)
  import("api_events").remove(of(object))
end

local function describe(record)
  local facts, attributes = type_of(record), {}
  for _, name in ipairs(facts.attributes) do
    attributes[name] = true
  end
  local half = { x = facts.length / 2, y = facts.height / 2, z = facts.width / 2 }
  return {
    typeName = record.type,
    displayName = facts.display_name,
    category = entities.CATEGORIES[record.kind],
    life = LIFE[record.kind],
    attributes = attributes,
    box = { min = { x = -half.x, y = -half.y, z = -half.z }, max = half },
    speedMax = facts.max_speed,
    fuelMassMax = facts.max_fuel,
  }
end

function Object.getDesc(object)
  return describe(of(object))
end

function Object.hasAttribute(object, name)
  return describe(of(object)).attributes[name] == true
end

function Object.getLife(object)
  return entities.exists(of(object)) and LIFE[of(object).kind] or 0
end

local function by_name(static)
  return function(name)
    local unit = entities.units[name]
    return unit and entities.exists(unit) and (unit.kind == "static") == static and entities.unit_handle(unit) or nil
  end
end

Unit.getByName, StaticObject.getByName = by_name(false), by_name(true)
Unit.getNumber, Unit.getPlayerName, Unit.getObjectID = field("number"), field("player"), field("id")

function Unit.getDescByName(name)
  local kind = api.hp.use("dcs").kind_of_type(name)
  return kind and describe({ type = name, kind = kind, data = {} })
end
StaticObject.getDescByName = Unit.getDescByName

function Unit.getGroup(unit)
  return entities.handle(of(unit).group, G.Group)
end

function Unit.isActive(unit)
  return of(unit).live == true
end

function Unit.getCategoryEx(unit)
  return entities.CATEGORIES[of(unit).kind]
end

function Unit.getLife0(unit)
  return LIFE[of(unit).kind]
end

function Unit.getCallsign(unit)
  local callsign = of(unit).data.callsign
  return tostring(type(callsign) == "table" and callsign.name or callsign or "")
end

function Unit.getFuel(unit)
  local record = of(unit)
  local fuel, most = tonumber((record.data.payload or {}).fuel), type_of(record).max_fuel
  return fuel and most > 0 and fuel / most or 1
end

function Unit.getAmmo(unit)
  local facts, ammo = type_of(of(unit)), {}
  if facts.missiles > 0 then
    local range = facts.weapon_range
    local desc = { typeName = facts.display_name .. " missile", category = 1, missileCategory = 2, guidance = 4 }
    desc.rangeMin, desc.rangeMaxAltMin, desc.rangeMaxAltMax, desc.altMin, desc.altMax = 0, range, range, 0, facts.ceiling
    ammo[1] = { count = facts.missiles, desc = desc }
  end
  if facts.shells > 0 then
    ammo[#ammo + 1] = { count = facts.shells, desc = { typeName = facts.display_name .. " shell", category = 0 } }
  end
  for _, each in ipairs(ammo) do
    each.desc.displayName, each.desc.life = each.desc.typeName, 2
  end
  return ammo[1] and ammo or nil
end

function Unit.getSensors(unit)
  local record = of(unit)
  local range = single_precision(type_of(record).radar_range * single_precision(SENSOR_SHARE))
  local distances = {
    upperHemisphere = { headOn = range, tailOn = range },
    lowerHemisphere = { headOn = range, tailOn = range },
  }
  return range > 0 and { { { type = 1, typeName = record.type, detectionDistanceAir = distances } } } or nil
end

function Unit.hasSensors(unit, kind)
  return type_of(of(unit)).radar_range > 0 and (kind == nil or kind == Unit.SensorType.RADAR)
end

function Unit.enableEmission(unit, on)
  of(unit).silent = not on
end

function Unit.getRadar(unit)
  local record = of(unit)
  return entities.radar_range(record) > 0, nil
end

function StaticObject.getCargoWeight(cargo)
  return tonumber(of(cargo).data.mass) or 0
end

function StaticObject.getCargoDisplayName(cargo)
  return StaticObject.getCargoWeight(cargo) .. " kg"
end

return {}
