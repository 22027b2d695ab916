-- Forward air controllers: each lases the most dangerous enemy on the ground that it can see, on a code of its own.
-- A player's menu speaks to the nearest controller.
local hp = require("hardpoint")
local world, designations, ui = hp.use("world"), hp.use("designations"), hp.use("ui")

local settings, side = hp.settings, hp.settings.side:lower()
local enemy = assert(({ blue = "red", red = "blue" })[side], 'side must be "blue" or "red"')
local FEET, NAUTICAL_MILE = 0.3048, 1852
local LOOK_SECONDS, TURNS = 2, 20
local smokes = {}
hp.state.codes = hp.state.codes or {} -- by controller

local function controllers()
  if #settings.designators > 0 then
    return world.read(settings.designators)
  end
  local units = {}
  for _, player in ipairs(world.players()) do
    local unit = world.player(player)
    units[#units + 1] = unit and unit.side == side and unit or nil
  end
  return units
end

local function user_of(code)
  for name, used in pairs(hp.state.codes) do
    if used == code then
      return name
    end
  end
  local spot = designations.all(code)[1]
  return spot and spot.designator
end

local function free_code()
  for _, code in ipairs(settings.codes) do
    if not user_of(code) then
      return code
    end
  end
  local code
  repeat
    code = designations.next_code()
  until not user_of(code)
  return code
end

local function give_up_code(name)
  local code = hp.state.codes[name]
  hp.state.codes[name] = nil
  if code then
    designations.release_code(code)
  end
end

local function rank(unit)
  for place, wanted in ipairs(settings.priority) do
    for _, attribute in ipairs(unit.attributes) do
      if attribute == wanted then
        return place
      end
    end
  end
  return #settings.priority + 1
end

local function target_of(controller)
  local spot = designations.get(controller.name)
  return spot and spot.target and world.unit(spot.target)
end

-- The nearest of the best rank. A bomb may be on its way, so the laser leaves a target only for a better rank.
local function better_target(controller)
  local taken, current = {}, target_of(controller)
  for _, spot in ipairs(designations.all()) do
    taken[spot.target or ""] = true
  end
  local best, best_rank = nil, current and rank(current) or math.huge
  for _, unit in ipairs(world.units({ side = enemy, near = controller.position, radius = settings.range })) do
    local wanted = (unit.kind == "vehicle" or unit.kind == "ship") and not taken[unit.name] and rank(unit) < best_rank
    if wanted and designations.can_lase(controller.name, unit.name) then
      best, best_rank = unit, rank(unit)
    end
  end
  return best
end

local function lase(controller, target)
  local name, codes = controller.name, hp.state.codes
  local spot = designations.get(name)
  if spot and spot.owner ~= hp.id then
    return -- its laser is busy for a player or another mod
  end
  codes[name] = codes[name] or free_code()
  if designations.lase(name, codes[name], target.name) then
    ui.message(("%s: lasing %s, code %d."):format(name, target.type, codes[name]), { side = side })
  end
end

local function nine_line(controller, player)
  local target = target_of(controller)
  if not target then
    return "no target."
  end
  local from = assert(world.player(player)).name
  local bearing, metres = math.floor(world.bearing(from, target.name) + 0.5), world.distance(from, target.name)
  return table.concat({
    "nine-line.",
    "1. IP: your position",
    ("2. Bearing: %03d"):format(bearing % 360),
    ("3. Range: %.1f nm (%.0f m)"):format(metres / NAUTICAL_MILE, metres),
    ("4. Elevation: %.0f ft"):format(target.position.y / FEET),
    "5. Target: " .. target.type,
    "6. Grid: " .. world.grid(target.name),
    ("7. Mark: laser %d"):format(assert(designations.get(controller.name)).code),
    ("8. Friendlies: %s, %.0f m from the target"):format(controller.name, world.distance(controller.name, target.name)),
    ("9. Egress: %03d"):format((bearing + 180) % 360),
  }, "\n")
end

local function smoke(controller)
  local target = target_of(controller)
  if not target then
    return "no target."
  end
  if smokes[controller.name] then
    smokes[controller.name]:cancel()
  end
  local lit = ui.smoke(target.position, settings.smoke)
  smokes[controller.name] = lit
  hp.after(settings.smoke_seconds, function()
    lit:cancel()
  end)
  return ("%s smoke on the %s."):format(settings.smoke, target.type)
end

local function change_code(controller, code)
  local user = user_of(code)
  if user and user ~= controller.name then
    return ("%s has code %d. Choose another."):format(user, code)
  end
  if not user then
    give_up_code(controller.name)
  end
  hp.state.codes[controller.name] = code
  local target = target_of(controller)
  if target then
    lase(controller, target)
  end
  return ("my code is now %d."):format(code)
end

local function nearest_controller(player)
  local own, nearest = world.player(player), nil
  if not own then
    return nil
  end
  for _, unit in ipairs(controllers()) do
    if not nearest or world.distance(own.name, unit.name) < world.distance(own.name, nearest.name) then
      nearest = unit
    end
  end
  return nearest
end

local function offer(label, answer)
  ui.menu("AFAC/" .. label, function(player)
    local controller = nearest_controller(player)
    local text = controller and controller.name .. ": " .. answer(controller, player) or "No AFAC is on station."
    ui.message(text, { player = player, duration = 30 })
  end, { side = side })
end

offer("Nine-line", nine_line)
offer("Smoke", smoke)
for _, code in ipairs(settings.codes) do
  offer(("Code/%d"):format(code), function(controller)
    return change_code(controller, code)
  end)
end

-- Gives the controllers' names. Those who have gone lose their code and their laser.
local function call_roll()
  local names, on_station = {}, {}
  for index, controller in ipairs(controllers()) do
    names[index], on_station[controller.name] = controller.name, true
  end
  for name in pairs(hp.state.codes) do
    if not on_station[name] then
      give_up_code(name)
      local spot = designations.get(name)
      if spot and spot.owner == hp.id then
        designations.remove(name)
      end
    end
  end
  return names
end

-- They look in turns. On a full server, all in one frame would pass the mod's time limit.
local turn, names = 0, {}
hp.every(LOOK_SECONDS / TURNS, function()
  turn = turn % TURNS + 1
  if turn == 1 then
    names = call_roll()
  end
  for index = turn, #names, TURNS do
    local controller = world.unit(names[index])
    local target = controller and better_target(controller)
    if target then
      lase(controller, target)
    end
  end
end)
