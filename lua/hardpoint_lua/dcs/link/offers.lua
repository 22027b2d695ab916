-- The bridge's offers, with points as the game's own x, y and z.
local json = include("../../bridge/json.lua")

return function(tell_encoded, warn, now)
  return include("../../bridge/offers.lua")({
    encode = json.encode, tell_encoded = tell_encoded, warn = warn, now = now,
    to_game = function(at) return { x = at[1], y = at[2], z = at[3] } end,
    from_game = function(point) return point.z and { point.x, point.y or 0, point.z } or point end,
  })
end
