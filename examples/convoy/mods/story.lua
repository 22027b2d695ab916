-- Tells the story, and sends a new convoy when the last is gone.
-- Edit this file while the mission runs: change a message, or break it on purpose, and save.
local hp = require("hardpoint")
local world = hp.use("world")

if not hp.state.convoys then
  hp.state.convoys = 1
  hp.log("A red convoy is behind the ridge. Hawk will find it and lase it, and Viper will fire at the spot.")
  hp.log("Try it: edit examples/convoy/mods/story.lua or mods/jtac/main.lua, and save.")
  hp.use("recon").toggle_layer("Hawk 1-1", "ground_vehicles")
  hp.use("recon").start("Hawk 1-1")
end

hp.on("unit_destroyed", function()
  if #world.units({ side = "red" }) == 0 then
    hp.log("Convoy " .. hp.state.convoys .. " is stopped, after " .. math.floor(hp.now()) .. " seconds.")
  end
end)

hp.every(60, function()
  if #world.units({ side = "red" }) > 0 then
    return
  end
  hp.state.convoys = hp.state.convoys + 1
  hp.log("Another convoy is on its way.")
  for place = 1, 2 do
    world.spawn({
      name = "Truck " .. hp.state.convoys .. "-" .. place,
      side = "red",
      kind = "vehicle",
      type = "Ural-375",
      position = { x = 3000, z = 1120 + 60 * place },
      route = { { x = 3000, z = -3000, speed = 12 } },
    })
  end
end)
