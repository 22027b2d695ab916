-- The rest of `trigger`: flags, explosions and orders to groups.
local api = import("api")
local answers = import("services").front("_dcs_world")
local handles = import("api_objects/handles")
local routes = import("api_ai/routes")
local G, dcs, world = api.globals, api.hp.use("dcs"), api.hp.use("world")
local action, has_game = G.trigger.action, not api.hp.use("_dcs_world").simulates()

local MOST_POWER = 1e9

function action.setUserFlag(flag, value)
  flag, value = tostring(flag), value == true and 1 or tonumber(value) or 0
  if has_game then -- whose copy may differ
    dcs.set_flag(flag, value)
  elseif answers.known("flag", flag) ~= value then
    dcs.set_flag(flag, value)
    answers.ask("flag", flag) -- scripts set the same value over and over
  end
end

function G.trigger.misc.getUserFlag(flag)
  return answers.ask("flag", tostring(flag))
end

function action.explosion(point, power)
  world.explode({ x = point.x, y = point.y, z = point.z }, math.min(math.max(power, 0), MOST_POWER))
end

action.activateGroup, action.deactivateGroup = G.Group.activate, G.Group.destroy

function action.groupStopMoving(group)
  routes.order(handles.record_of(group), "halt")
end

function action.groupContinueMoving(group)
  routes.order(handles.record_of(group), "resume")
end

for name, on in pairs({ setGroupAIOn = true, setGroupAIOff = false }) do
  action[name] = function(group)
    G.Controller.setOnOff(G.Group.getController(group), on)
  end
end

-- The editor's "triggered actions" of a group, by number.
for name, give in pairs({ setAITask = G.Controller.setTask, pushAITask = G.Controller.pushTask }) do
  action[name] = function(group, number)
    local record = handles.record_of(group)
    local task = (record.data.tasks or {})[tonumber(number)]
    if task then
      give(G.Group.getController(group), task)
    else
      api.hp.warn(string.format("%s did nothing: '%s' has no triggered action %s.", name, record.name, tostring(number)))
    end
  end
end

return {}
