-- The commands that need what only the hook's own state has: the players' connections, and the mission's file.
local SERVER_ID = 1
local MOST_LISTING_BYTES, ZIP_END_BYTES = 262144, 22

-- A zip file ends with the list of its names, and then that list's size.
local function read_listing(path)
  local file = assert(io.open(path, "rb"))
  file:seek("set", math.max(0, file:seek("end") - MOST_LISTING_BYTES))
  local tail = file:read("*a")
  file:close()
  assert(tail:sub(-ZIP_END_BYTES, 3 - ZIP_END_BYTES) == "PK\5\6")
  local low, middle, high = tail:byte(-10, -8)
  local size = low + 256 * middle + 65536 * high + ZIP_END_BYTES
  return size <= #tail and tail:sub(-size):lower()
end

return function(fields, game)
  local outside, listed_round, listing = {}, nil, nil

  -- A spectator has no unit to show text to.
  function outside.whisper(line)
    local _, player, text = unpack(fields.split(line), 1, 3)
    for _, id in pairs(text and net.get_player_list() or {}) do
      if id ~= SERVER_ID and net.get_player_info(id, "name") == player then
        net.send_chat_to(text, id)
      end
    end
  end

  -- The game says nothing of a sound that it lacks. Nor does this, if the mission's file cannot be read.
  function outside.check_sound(line, round)
    if round ~= listed_round then
      local worked, found = pcall(function()
        return read_listing(game.getMissionFilename())
      end)
      listed_round, listing = round, worked and found
    end
    local name = fields.split(line)[4] or ""
    local missing = listing and not listing:find((name:lower():gsub("\\", "/")), 1, true)
    return missing and fields.join("failed", "sound", ("the mission has no '%s'. Pack it into the .miz."):format(name))
      or ""
  end

  return outside
end
