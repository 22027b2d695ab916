-- Object, Unit and StaticObject.
local api = import("api")
local descriptions = import("api_descriptions")
local entities = import("api_entities")
local stricter = import("api_stricter")
local G, world = api.globals, api.hp.use("world")
local view = api.hp.use("_dcs_world")
local position = import("services").front("world").position
local of, pose, type_of = entities.of, entities.pose, entities.type_of
local Object = entities.class(G.Object, "Object")
local Unit = entities.class(G.Unit, "Unit", Object)
local StaticObject = entities.class(G.StaticObject, "StaticObject", Object)
entities.class(G.SceneryObject, "SceneryObject", Object)

local SENSOR_SHARE = 0.2 ^ 0.25 -- the game reports a radar's range for a target of 1 square metre, not 5
local LIFE, describe = descriptions.LIFE, descriptions.of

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
  return entities.exists(of(object))
end

function Object.getCategory(object)
  local record = of(object)
  if record.units then -- MIST asks this of groups
    return entities.CATEGORIES[record.kind]
  elseif record.is_weapon then
    return Object.Category.WEAPON
  elseif record.airbase then
    return Object.Category.BASE
  elseif record.kind ~= "static" then
    return Object.Category.UNIT
  end
  return record.data.category == "Cargos" and Object.Category.CARGO or Object.Category.STATIC
end

local function warn_if_removed(record)
  if record.was_removed then
    stricter.warn("removed", "getPoint and getLife raise an error once a unit has been removed. Test isExist() first.")
  end
end

function Object.getPoint(object)
  local record = of(object)
  local at = record.pose
  local point = at and not (record.ended or record.fixed) and position(record.name)
  if point then
    at[1], at[2], at[3] = point.x, point.y, point.z -- for when it has died
    return point
  end
  warn_if_removed(record)
  at = pose(record)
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
  local record = of(object)
  return not (record.ended or record.fixed) and entities.ask("in_air", record.name)
end

function Object.destroy(object)
  local record = of(object)
  if record.fixed or record.airbase or not entities.exists(record) then
    return
  end
  local was_live = entities.live(record)
  pose(record) -- its handles give its last place
  local seconds = view.destroy(record.name)
  if seconds and not was_live then -- no event tells of a late unit's removal
    api.hp.after(seconds, function()
      if not entities.exists(record) then
        entities.retire(record)
      end
    end)
  end
  entities.changed()
end

function Object.getDesc(object)
  return describe(of(object))
end

function Object.hasAttribute(object, name)
  return describe(of(object)).attributes[name] == true
end

function Object.getLife(object)
  warn_if_removed(of(object))
  return math.abs(entities.life(of(object))) * LIFE[of(object).kind]
end

local function by_name(static)
  return function(name)
    name = type(name) == "number" and tostring(name) or name
    local unit = entities.units[name]
    if (not unit or unit.ended) and type(name) == "string" then
      unit = entities.adopt(name)
    end
    return unit and entities.exists(unit) and (unit.kind == "static") == static and entities.unit_handle(unit) or nil
  end
end

Unit.getByName, StaticObject.getByName = by_name(false), by_name(true)
Unit.getNumber, Unit.getObjectID = field("number"), field("id")

function Unit.getPlayerName(unit)
  local record = of(unit)
  return record.leaving_player or not record.ended and entities.ask("player_in", record.name) or nil
end

function Unit.getDescByName(name)
  local kind = api.hp.use("dcs").kind_of_type(name)
  return kind and describe({ type = name, kind = kind, data = {} })
end
StaticObject.getDescByName = Unit.getDescByName

function Unit.getGroup(unit)
  return entities.handle(of(unit).group, G.Group)
end

function Unit.isActive(unit)
  return entities.live(of(unit))
end

function Unit.isAlive(unit)
  return entities.exists(of(unit))
end

function Unit.isDead(unit)
  return not entities.exists(of(unit))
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

function Unit.getSensors(unit)
  local record = of(unit)
  local range = single_precision(entities.radar_range(record) * single_precision(SENSOR_SHARE))
  local shown = type_of(record).hides_radar_range and 0 or range
  local distances = {
    upperHemisphere = { headOn = shown, tailOn = shown },
    lowerHemisphere = { headOn = shown, tailOn = shown },
  }
  return range > 0 and { { { type = 1, typeName = record.type, detectionDistanceAir = distances } } } or nil
end

function Unit.hasSensors(unit, kind)
  return entities.radar_range(of(unit)) > 0 and (kind == nil or kind == Unit.SensorType.RADAR)
end

function Unit.enableEmission(unit, on)
  local record = of(unit)
  if not record.ended then
    view.switch(record.group.name, "emission", not not on, record.name)
  end
end

function Unit.getRadar(unit)
  local record = of(unit)
  local found = not record.ended and entities.radar_range(record) > 0 and world.unit(record.name)
  return found and found.emitting or false, nil
end

function StaticObject.getCargoWeight(cargo)
  return tonumber(of(cargo).data.mass) or 0
end

function StaticObject.getCargoDisplayName(cargo)
  return StaticObject.getCargoWeight(cargo) .. " kg"
end

return {}
