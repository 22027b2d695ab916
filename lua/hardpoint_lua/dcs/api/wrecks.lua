-- What the game leaves of the dead: a killed static is still found, and an aircraft has no S_EVENT_DEAD.
local api = import("api")
local entities = import("api_entities")
local stricter = import("api_stricter")
local G = api.globals
local StaticObject = G.StaticObject

local wrecks = {}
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

--- Whether a handler's own code names S_EVENT_DEAD, and neither event that tells of a lost aircraft in the game.
local function knows_only_dead(handler)
  local f = type(handler.f) == "function" and handler.f or handler.onEvent -- MIST keeps the script's function in `f`
  local code = type(f) == "function" and debug.getinfo(f, "S").what ~= "C" and string.dump(f) or ""
  return string.find(code, "S_EVENT_DEAD", 1, true)
    and not (string.find(code, "S_EVENT_CRASH", 1, true) or string.find(code, "S_EVENT_UNIT_LOST", 1, true))
end

--- Give an aircraft's S_EVENT_DEAD to a handler that would otherwise miss its loss.
function wrecks.tell_dead_aircraft(handler, event)
  if knows_only_dead(handler) then
    stricter.warn("dead aircraft", "an aircraft has no S_EVENT_DEAD. To hear of its loss, handle S_EVENT_UNIT_LOST.")
    handler:onEvent(event)
  end
end

return wrecks
