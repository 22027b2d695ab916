-- Switches recon on for each player, and tells the story in mission.toml when it has found something.
-- Edit this file while you play, and save.
local hp = require("hardpoint")
local recon = hp.use("recon")

local function search(player)
  if recon.active_scan(player) then
    return
  end
  if not recon.toggle_layer(player, "ground_vehicles") then
    recon.toggle_layer(player, "ground_vehicles") -- it was on already, from an earlier life
  end
  recon.start(player)
end

local function report(event)
  if #event.targets > 0 then
    hp.emit("scout.contact", { player = event.player })
  end
end

hp.on("recon_scan", report)
hp.on("recon_scan_refresh", function(event)
  report({ player = event.player, targets = event.new_targets })
end)

hp.on("player_joined", function(event)
  search(event.player)
end)
for _, player in ipairs(hp.use("world").players()) do
  search(player)
end
