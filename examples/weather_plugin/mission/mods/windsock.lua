local hp = require("hardpoint")
local weather = hp.use("weather")

local function announce(wind)
  hp.log(string.format("Wind %03d at %g m/s", math.floor(wind.direction), wind.speed))
end

announce(weather.wind())

hp.on("wind_changed", function(event)
  announce(event.wind)
end)
