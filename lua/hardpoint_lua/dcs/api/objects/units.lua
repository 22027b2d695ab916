-- Object, Unit and StaticObject.
local api = import("api")
local answers = import("services").front("_dcs_world")
local descriptions = import("api_objects/descriptions")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local stricter = import("api_gaps/stricter")
local G, view = api.globals, api.hp.use("_dcs_world")
local position = import("services").front("world").position
local of, life, pose, type_of, units = handles.record_of, entities.life, entities.pose, entities.type_of, entities.units
local ask, life_by_name, is_one_of_many = answers.ask, answers.life, answers.is_one_of_many_poses
local abs, type = math.abs, type
local Object = handles.class(G.Object, "Object")
local Unit = handles.class(G.Unit, "Unit", Object)
local StaticObject = handles.class(G.StaticObject, "StaticObject", Object)

local LIFE, describe = descriptions.LIFE, descriptions.of
local DOORS, DOOR_SPEED = {}, 5
for _, argument in ipairs({ 34, 38, 43, 44, 86, 87, 88, 400, 401, 402, 403, 1215, 1216, 1217, 1220, 1221 }) do
  DOORS[argument] = true
end

local function field(name)
  return function(object)
    return of(object)[name]
  end
end

Object.getName, Object.getTypeName, Object.getID = field("name"), field("type"), field("editor_id")
Object.getCoalition, Object.getCountry = field("side"), field("country")

function Object.isExist(object)
  return life(of(object)) ~= 0
end

function Object.getCategory(object)
  local record = of(object)
  if record.units then -- MIST asks this of groups
    return entities.CATEGORIES[record.kind]
  elseif record.is_weapon then
    return Object.Category.WEAPON
  elseif record.is_scenery then
    return Object.Category.SCENERY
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
  local point = at and not (record.ended or record.fixed) and is_one_of_many(record.name) and position(record.name)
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
  return not (record.ended or record.fixed) and ask("in_air", record.name)
end

function Object.destroy(object)
  local record = of(object)
  if record.is_scenery then
    return import("api_objects/scenery").remove(record.id)
  elseif record.fixed or record.airbase or not entities.exists(record) then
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
end

function Object.getDesc(object)
  return describe(of(object))
end

function Object.getAttributes(object)
  return describe(of(object)).attributes
end

function Object.hasAttribute(object, name)
  return descriptions.has_attribute(of(object), name)
end

function Object.getLife(object)
  local record = of(object)
  warn_if_removed(record)
  return abs(life(record)) * LIFE[record.is_scenery and "scenery" or record.kind]
end

local function by_name(static)
  local function find(name)
    local unit = units[name]
    if not unit or unit.ended then
      local given = type(name)
      if given ~= "string" then
        return given == "number" and find(tostring(name)) or nil
      end
      unit = life_by_name(name) > 0 and entities.adopt(name)
    end
    return unit and life(unit) ~= 0 and (unit.kind == "static") == static and handles.for_unit(unit) or nil
  end
  return find
end

Unit.getByName, StaticObject.getByName = by_name(false), by_name(true)
Unit.getNumber, Unit.getObjectID = field("number"), field("id")

function Unit.getPlayerName(unit)
  local record = of(unit)
  return record.leaving_player or not record.ended and ask("player_in", record.name) or nil
end

function Unit.getDescByName(name)
  local kind = api.hp.use("dcs").kind_of_type(name)
  return kind and describe({ type = name, kind = kind, data = {} })
end
StaticObject.getDescByName = Unit.getDescByName

function Unit.getGroup(unit)
  return handles.new(of(unit).group, G.Group)
end

function Unit.isActive(unit)
  return life(of(unit)) > 0
end

function Unit.isAlive(unit)
  return entities.exists(of(unit))
end

function Unit.isDead(unit)
  return not entities.exists(of(unit))
end

--- Scripts take a unit's own category from the second result.
function Unit.getCategory(unit)
  local category = Object.getCategory(unit)
  if category == Object.Category.UNIT and not of(unit).units then
    return category, entities.CATEGORIES[of(unit).kind]
  end
  return category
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

--- Scripts read an aircraft's doors from these, before they load or unload. They open whenever it stands or hovers.
function Unit.getDrawArgumentValue(unit, argument)
  local record = of(unit)
  if DOORS[tonumber(argument)] and entities.flies(record) then
    local at = pose(record)
    return at[4] ^ 2 + at[6] ^ 2 < DOOR_SPEED ^ 2 and 1 or 0
  end
  import("api_gaps/notes").note("Unit.getDrawArgumentValue (other than doors)")
  return 0
end

function StaticObject.getCargoWeight(cargo)
  return tonumber(of(cargo).data.mass) or 0
end

function StaticObject.getCargoDisplayName(cargo)
  return StaticObject.getCargoWeight(cargo) .. " kg"
end

return {}
