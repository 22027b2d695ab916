-- What the game leaves of the dead: a killed static is still found.
local api = import("api")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local G = api.globals
local StaticObject = G.StaticObject

local find_standing = StaticObject.getByName

function StaticObject.getByName(name)
  local unit = entities.units[name]
  return find_standing(name) or unit and unit.is_wreck and handles.for_unit(unit) or nil
end

function StaticObject.destroy(static)
  handles.record_of(static).is_wreck = nil
  G.Object.destroy(static)
end
