-- Smoke, flares and sounds.
local api = import("api")
local audience = import("api_players/audience")
local recorded = import("api_gaps/recorded")
local hp, action, ui = api.hp, api.globals.trigger.action, api.hp.use("ui")

local SMOKE_SECONDS = 300
local SMOKES = { [0] = "green", "red", "white", "orange", "blue" }
local FLARES = { [0] = "green", "red", "white", "yellow" }

local named = {}

--- A script runs on past an effect that `ui` refuses, such as one too many.
local function offer(name, show)
  local warned = false
  action[name] = function(...)
    local worked, problem = pcall(show, ...)
    if not (worked or warned) then
      warned = true
      hp.warn(("trigger.action.%s showed nothing: %s"):format(name, tostring(problem)))
      recorded.note("trigger.action." .. name)
    end
  end
end

local function place(point)
  if type(point) ~= "table" or not (point.x and point.z) then
    error("it needs a point with an x and a z.", 0)
  end
  return { x = point.x, y = point.y, z = point.z }
end

local function colour(names, number)
  return names[tonumber(number)] or error(("the colour is a number from 0 to %d."):format(#names), 0)
end

function action.effectSmokeStop(name)
  if named[name] then
    named[name]()
  end
end

offer("smoke", function(point, number, name)
  local smoke, timer = ui.smoke(place(point), colour(SMOKES, number)), nil
  local function put_out()
    smoke.cancel()
    timer.cancel()
    if named[name] == put_out then
      named[name] = nil
    end
  end
  timer = hp.after(SMOKE_SECONDS, put_out)
  if name ~= nil then
    named[name] = put_out
  end
end)

offer("signalFlare", function(point, number)
  ui.flare(place(point), colour(FLARES, number))
end)

offer("outSound", function(file)
  ui.sound(file)
end)

for _, scope in ipairs({ "Coalition", "Country", "Group", "Unit" }) do
  offer("outSoundFor" .. scope, function(id, file)
    for _, options in ipairs(audience.of(scope, id)) do
      ui.sound(file, options)
    end
  end)
end

return {}
