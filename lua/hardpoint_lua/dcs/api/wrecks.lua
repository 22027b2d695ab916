-- What the game leaves of the dead: a killed static is still found.
local api = import("api")
local entities = import("api_entities")
local stricter = import("api_stricter")
local G = api.globals
local StaticObject = G.StaticObject

local find_standing, has_looked, has_checked = StaticObject.getByName, false, false

function StaticObject.getByName(name)
  local standing, unit = find_standing(name), entities.units[name]
  if standing or not (unit and unit.is_wreck) then
    return standing
  end
  if not has_looked then
    local place = stricter.place()
    has_looked, has_checked = true, false
    api.hp.after(0, function()
      if not has_checked then
        stricter.warn("wreck", "a killed static is still found by its name. Test getLife() < 1, not nil.", place)
      end
    end)
  end
  return entities.unit_handle(unit)
end

for _, name in ipairs({ "getLife", "isExist" }) do
  StaticObject[name] = function(static)
    has_checked = has_checked or entities.of(static).is_wreck
    return G.Object[name](static)
  end
end

function StaticObject.destroy(static)
  entities.of(static).is_wreck = nil
  G.Object.destroy(static)
end
