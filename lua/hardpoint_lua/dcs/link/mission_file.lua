-- The game says nothing of a sound that it lacks, so this looks among the names in the mission's file.
local MOST_LISTING_BYTES, ZIP_END_BYTES = 262144, 22

-- A zip file ends with the list of its names, and then that list's size.
return function(game)
  local file = assert(io.open(game.getMissionFilename(), "rb"))
  file:seek("set", math.max(0, file:seek("end") - MOST_LISTING_BYTES))
  local tail = file:read("*a")
  file:close()
  assert(tail:sub(-ZIP_END_BYTES, 3 - ZIP_END_BYTES) == "PK\5\6")
  local low, middle, high = tail:byte(-10, -8)
  local size = low + 256 * middle + 65536 * high + ZIP_END_BYTES
  return size <= #tail and tail:sub(-size):lower()
end
