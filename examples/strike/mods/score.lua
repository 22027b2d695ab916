-- Knows nothing of the other mods: the world tells it who hit and killed what.
local hp = require("hardpoint")
hp.on("unit_hit", function(event)
  hp.log((event.by or "something") .. " hit " .. event.unit)
end)

hp.on("unit_destroyed", function(event)
  if event.by then
    hp.log(event.by .. " killed " .. event.unit)
  end
end)
