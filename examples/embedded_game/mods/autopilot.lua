-- Falls freely, then brakes. Change it while the game runs, and save.
local hp = require("hardpoint")
local lander = hp.use("lander")

hp.every(0.05, function()
  local now = lander.read()
  local wanted_speed = math.max(hp.settings.touchdown_speed, math.sqrt(4 * now.height))
  lander.set_throttle(now.speed > wanted_speed and 1 or 0)
end)

hp.on("lander.down", function(landing)
  hp.log(string.format("%s at %.1f m/s", landing.safe and "Touchdown" or "Impact", landing.speed))
end)
