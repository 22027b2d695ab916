-- The tasks that take a group off its route for a while. Each gives an activity, as task_steps.lua describes.
local api = import("api")
local answers = import("services").front("_dcs_world")
local editor_ids = import("api_triggers/editor_ids")
local entities = import("api_objects/entities")
local gaps = import("api_gaps/notes")
local routes = import("api_ai/routes")
local hp, view = api.hp, api.hp.use("_dcs_world")

local detours = {}

local function place(point)
  local x, y = tonumber((point or {}).x), tonumber((point or {}).z or (point or {}).y)
  return x and y and { x = x, y = y } or nil
end

local function not_simulated(group, id)
  gaps.note("the task " .. id, "the group " .. group.name)
end

--- It lasts until `is_done`, or until the group gets another order.
local function detour(group, name, leave, is_done)
  local id
  local activity = {}
  function activity.resume()
    id = leave()
  end
  function activity.stop()
    routes.order(group, "rejoin")
  end
  function activity.is_over()
    if not id then -- a late group, until it comes in
      activity.resume()
      return false
    elseif view.detour(group.name) ~= id then
      return true
    elseif is_done and is_done() then
      activity.stop()
      return true
    end
  end
  if not (view.simulates() and entities.flies(group)) then
    return not_simulated(group, name)
  end
  return activity
end

function detours.Orbit(group, params)
  local speed, altitude = tonumber(params.speed), tonumber(params.altitude)
  local first, second = place(params.point), place(params.point2)
  return detour(group, "Orbit", function()
    local at = entities.pose(entities.first_unit(group) or group)
    first = first or { x = at[1], y = at[3] } -- so that it comes back here after another task
    return routes.order(group, "orbit", params.pattern == "Race-Track", speed, altitude, first, second)
  end)
end

function detours.Land(group, params)
  if group.kind ~= "helicopter" then
    return not_simulated(group, "Land")
  end
  local seconds, landed = params.durationFlag and tonumber(params.duration) or math.huge, nil
  return detour(group, "Land", function()
    return routes.order(group, "land", place(params.point) or place(params))
  end, function()
    landed = not answers.ask("in_air", entities.first_unit(group).name) and (landed or hp.now())
    return landed and hp.now() - landed >= seconds
  end)
end

function detours.Hold(group)
  local activity = {}
  function activity.resume()
    routes.order(group, "halt")
  end
  function activity.stop()
    routes.order(group, "rejoin")
  end
  function activity.is_over()
    return not view.is_halted(group.name)
  end
  activity.resume()
  return activity
end

-- These move nothing here, but the tasks after them wait for as long as they would in the game.
for id in string.gmatch("Follow FollowBigFormation Escort GroundEscort RecoveryTanker FAC_AttackGroup", "%S+") do
  detours[id] = function(group, params)
    not_simulated(group, id)
    local other = editor_ids.find(entities.group_list, params.groupId)
    local last = params.lastWptIndexFlag and tonumber(params.lastWptIndex) or math.huge
    return other and {
      is_over = function()
        return not entities.first_unit(other) or (routes.reached(other) or 0) >= last
      end,
    }
  end
end

return detours
