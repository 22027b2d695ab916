-- Tells the story, and sends a new convoy when the last is gone.
-- Edit this file while the mission runs: change a message, or break it on purpose, and save.
local hp = require("hardpoint")
local world = hp.use("world")

if not hp.state.convoys then
  hp.state.convoys = 1
  hp.log("A red convoy is on the road. Hawk will mark it with a laser, and Viper will fire at the spot.")
  hp.log("Try it: edit examples/convoy/mods/story.lua or mods/jtac/main.lua, and save.")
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
      position = { x = 3000, z = 1200 + 80 * place },
      route = { { x = 3000, z = -3000, speed = 12 } },
    })
  end
end)
