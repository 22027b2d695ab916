-- Greets each player. Save this file while a mission runs, and it reloads with its state kept.
local hp = require("hardpoint")
local ui = hp.use("ui")

hp.state.greeted = hp.state.greeted or 0
hp.log("Ready. Players greeted so far: " .. hp.state.greeted)

hp.on("player_joined", function(event)
  hp.state.greeted = hp.state.greeted + 1
  ui.message(hp.settings.greeting .. ", " .. event.player .. "!", { player = event.player })
end)
