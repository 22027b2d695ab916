-- The sailing plan. Copy this file, then change the names, times and places.
--
--   name   any text, but each only once
--   at     seconds from the start of the mission
--   units  where each ship is at that time: x is metres north, z is metres east, heading is in degrees.
--          A ship that an entry leaves out sails straight on to its next listed place.
--   run    optional: what to do when the milestone is reached. It runs once, on every peer.
local hp = require("hardpoint")

-- A late joiner gets every milestone that it missed, with catch_up set. Old news needs no message.
local function say(text)
  return function(event)
    if not event.catch_up then
      hp.use("ui").message(text, { side = "blue" })
    end
  end
end

hp.use("milestones").define({
  { name = "Under way", at = 60, run = say("The group is under way."), units = {
    Carrier = { x = 400, z = 0, heading = 0 },
    Cruiser = { x = 1300, z = -600 },
    Frigate = { x = -500, z = 600 },
  } },
  { name = "Cruising speed", at = 120, units = {
    Carrier = { x = 1100, z = 0, heading = 0 },
  } },
  { name = "Turn into the wind", at = 180, run = say("Turning into the wind."), units = {
    Carrier = { x = 1800, z = 200, heading = 45 },
    Cruiser = { x = 2800, z = -300 },
    Frigate = { x = 900, z = 600 },
  } },
  { name = "Launch", at = 240, run = say("The deck is open for launch."), units = {
    Carrier = { x = 2400, z = 800, heading = 45 },
  } },
  { name = "Launch complete", at = 300, units = {
    Carrier = { x = 3000, z = 1400, heading = 45 },
    Cruiser = { x = 4000, z = 1000 },
    Frigate = { x = 2200, z = 1600 },
  } },
  { name = "Eastern leg", at = 360, units = {
    Carrier = { x = 3300, z = 2100, heading = 90 },
  } },
  { name = "Screen closes", at = 420, run = say("The escorts are closing in."), units = {
    Carrier = { x = 3300, z = 2900, heading = 90 },
    Cruiser = { x = 3900, z = 2800 },
    Frigate = { x = 2700, z = 3000 },
  } },
  { name = "Recovery", at = 480, run = say("The deck is open for recovery."), units = {
    Carrier = { x = 3600, z = 3600, heading = 45 },
  } },
  { name = "Recovery complete", at = 540, units = {
    Carrier = { x = 4200, z = 4200, heading = 45 },
    Cruiser = { x = 4900, z = 4000 },
    Frigate = { x = 3500, z = 4400 },
  } },
  { name = "On station", at = 600, run = say("The group is on station."), units = {
    Carrier = { x = 4600, z = 4400, heading = 0 },
    Cruiser = { x = 5400, z = 4000, heading = 0 },
    Frigate = { x = 3900, z = 4900, heading = 0 },
  } },
})
