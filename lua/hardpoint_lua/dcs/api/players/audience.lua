-- Turns the game's ways of addressing players into `ui`'s.
local api = import("api")
local entities = import("api_objects/entities")
local world = api.hp.use("world")

local audience = {}

local TESTS = {
  Group = function(unit, id)
    return unit.group.editor_id == tonumber(id)
  end,
  Unit = function(unit, id)
    return unit.editor_id == tonumber(id)
  end,
  Country = function(unit, id)
    return unit.country == id
  end,
}

--- Options for each call of `ui` that it takes to reach them now.
---@param scope ""|"Coalition"|"Country"|"Group"|"Unit"
function audience.of(scope, id)
  if not TESTS[scope] then
    return { { side = scope == "Coalition" and entities.SIDE_NAMES[id] or nil } }
  end
  local players = {}
  for _, player in ipairs(world.players()) do
    local unit = entities.adopt(world.player(player).name)
    players[#players + 1] = TESTS[scope](unit, id) and { player = player } or nil
  end
  return players
end

--- What is for a group goes to each of its players, so it must follow who is in it.
function audience.on_change(f)
  api.hp.on("player_joined", f)
  api.hp.on("player_left", f)
end

return audience
