-- The rest of `trigger`: flags, explosions and orders to groups.
local api = import("api")
local entities = import("api_entities")
local events = import("api_events")
local routes = import("api_routes")
local search = import("api_search")
local G, dcs = api.globals, api.hp.use("dcs")
local action = G.trigger.action

local LETHAL_METRES_PER_CUBE_ROOT_KG = 3

function action.setUserFlag(flag, value)
  dcs.set_flag(tostring(flag), value == true and 1 or tonumber(value) or 0)
end

function G.trigger.misc.getUserFlag(flag)
  return dcs.flag(tostring(flag))
end

-- There is no damage model: what is close enough dies, and the rest is unhurt.
function action.explosion(point, power)
  for _, unit in ipairs(search.near(point, LETHAL_METRES_PER_CUBE_ROOT_KG * math.max(power, 0) ^ (1 / 3))) do
    events.remove(unit, true)
  end
end

action.activateGroup, action.deactivateGroup = G.Group.activate, G.Group.destroy

function action.groupStopMoving(group)
  routes.send(entities.of(group))
end

function action.groupContinueMoving(group)
  routes.resume(entities.of(group))
end

for name, on in pairs({ setGroupAIOn = true, setGroupAIOff = false }) do
  action[name] = function(group)
    G.Controller.setOnOff(G.Group.getController(group), on)
  end
end

return {}
