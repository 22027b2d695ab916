-- King of the hill. A team scores a point for each second that it has the hill to itself.
local hp = require("hardpoint")
local world, ui, luanti = hp.use("world"), hp.use("ui"), hp.use("luanti")
local settings, state = hp.settings, hp.state

local NAMES = { red = "Red", blue = "Blue" }
local KIT_ENTRY = "^%s*(%S+)%s*(%d*)%s*$"
local bases = { red = settings.red_base, blue = settings.blue_base }

assert(settings.round_seconds > 0, "hill.round_seconds must be above 0")
for _, entry in ipairs(settings.kit) do
  assert(entry:find(KIT_ENTRY), "hill.kit has '" .. entry .. "'; write an item and a count, as in 'default:apple 5'")
end

state.teams = state.teams or {} -- each connected player's side
state.score = state.score or { red = 0, blue = 0 }
state.seconds_left = state.seconds_left or settings.round_seconds

-- The host learns the ground's height only once a player is near, so a mark may have to move.
local heights = {}
local function mark(text, place, color)
  local y = world.height(place.x, place.z)
  if heights[text] ~= y then ui.mark(text, { position = { x = place.x, z = place.z }, text = text, color = color }) end
  heights[text] = y
end

world.add_zone({ name = "Hill", x = settings.hill.x, z = settings.hill.z, radius = settings.hill.radius })
for side, base in pairs(bases) do
  local zone = NAMES[side] .. " base"
  local guard = { zone = zone, unless = { side = side }, message = "This is " .. side .. "'s base." }
  world.add_zone({ name = zone, x = base.x, z = base.z, radius = base.radius })
  world.forbid("dig", guard)
  world.forbid("place", guard)
end
world.forbid("harm", { friendly = true, message = "They are on your team." })

local function members_of(side)
  local members = {}
  for _, player in ipairs(world.connected()) do
    if state.teams[player] == side then members[#members + 1] = player end
  end
  return members
end

local function show_score()
  local minutes, seconds = math.floor(state.seconds_left / 60), state.seconds_left % 60
  ui.panel("score", ("Red %d : %d Blue\n%d:%02d left"):format(state.score.red, state.score.blue, minutes, seconds))
  for _, side in ipairs({ "red", "blue" }) do
    ui.panel("team", "You are on the " .. side .. " team:\n" .. table.concat(members_of(side), ", "), { side = side })
  end
end

local function send_to_base(player)
  local unit, base = world.player(player), bases[state.teams[player]]
  if not (unit and base) then return end
  world.move(unit.name, { x = base.x, z = base.z })
  world.heal(unit.name)
  for _, entry in ipairs(settings.kit) do
    local item, count = entry:match(KIT_ENTRY)
    luanti.take(player, item, 65535) -- what is left of the last kit
    luanti.give(player, item, tonumber(count) or 1)
  end
end

local function join_smaller_team(player)
  local side = #members_of("blue") < #members_of("red") and "blue" or "red"
  state.teams[player] = world.set_side(player, side) and side or nil
  show_score()
end

-- For those who came while this mod was not running, or was not yet allowed to choose their side.
local function place_latecomers()
  for _, player in ipairs(world.connected()) do
    if state.teams[player] ~= world.player_side(player) and world.can("set_side") then
      state.teams[player] = nil
      join_smaller_team(player)
      send_to_base(player)
    end
  end
end

local function new_round(announcement)
  ui.message(announcement .. " A new round begins.")
  state.score, state.seconds_left = { red = 0, blue = 0 }, settings.round_seconds
  for _, player in ipairs(world.players()) do send_to_base(player) end
  show_score()
end

local function holder_of_hill()
  local present = {}
  for _, unit in ipairs(world.units({ zone = "Hill" })) do
    if unit.player then present[unit.side] = true end
  end
  if present.red ~= present.blue then return present.red and "red" or "blue" end
end

hp.every(1, function()
  if #world.connected() == 0 then return end
  place_latecomers()
  mark("Hill", settings.hill, "yellow")
  mark("Red base", bases.red, "red")
  mark("Blue base", bases.blue, "blue")
  local score, holder = state.score, holder_of_hill()
  if holder then score[holder] = score[holder] + 1 end
  state.seconds_left = state.seconds_left - 1
  show_score()
  if state.seconds_left > 0 then return end
  local winner = score.red > score.blue and "Red wins" or score.blue > score.red and "Blue wins" or "It is a draw"
  new_round(("%s, %d : %d."):format(winner, score.red, score.blue))
end)

hp.on("player_connected", function(event) join_smaller_team(event.player) end)
hp.on("player_disconnected", function(event) state.teams[event.player] = nil end)
hp.on("player_joined", function(event) send_to_base(event.player) end)
hp.on("round_started", function() heights = {} end) -- the server has started again, with no marks

ui.command("reset", function(player) new_round(player .. " has reset the score.") end, {
  role = "admin", help = "start the round again",
})

place_latecomers()
show_score()
