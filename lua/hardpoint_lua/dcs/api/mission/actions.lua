-- The rest of `trigger`: flags, explosions and orders to groups.
local api = import("api")
local entities = import("api_objects/entities")
local routes = import("api_ai/routes")
local G, dcs, world = api.globals, api.hp.use("dcs"), api.hp.use("world")
local action = G.trigger.action

local MOST_POWER = 1e9

function action.setUserFlag(flag, value)
  dcs.set_flag(tostring(flag), value == true and 1 or tonumber(value) or 0)
end

function G.trigger.misc.getUserFlag(flag)
  return dcs.flag(tostring(flag))
end

function action.explosion(point, power)
  world.explode({ x = point.x, y = point.y, z = point.z }, math.min(math.max(power, 0), MOST_POWER))
  entities.changed()
end

action.activateGroup, action.deactivateGroup = G.Group.activate, G.Group.destroy

function action.groupStopMoving(group)
  routes.order(entities.of(group), "halt")
end

function action.groupContinueMoving(group)
  routes.order(entities.of(group), "resume")
end

for name, on in pairs({ setGroupAIOn = true, setGroupAIOff = false }) do
  action[name] = function(group)
    G.Controller.setOnOff(G.Group.getController(group), on)
  end
end

-- The editor's "triggered actions" of a group, by number.
for name, give in pairs({ setAITask = G.Controller.setTask, pushAITask = G.Controller.pushTask }) do
  action[name] = function(group, number)
    local record = entities.of(group)
    local task = (record.data.tasks or {})[tonumber(number)]
    if task then
      give(G.Group.getController(group), task)
    else
      api.hp.warn(string.format("%s did nothing: '%s' has no triggered action %s.", name, record.name, tostring(number)))
    end
  end
end

return {}
