-- Warnings for what works here, and would not in the game.
local api = import("api")
local guard = import("guard")

local stricter, warned = {}, {}

--- Warn once of each kind of thing, at the script's line if one is running.
---@param kind string
---@param text string what the game does, and how to mend the script
---@param place? string from `stricter.place`, if the script has moved on since
function stricter.warn(kind, text, place)
  if not warned[kind] then
    warned[kind] = true
    api.hp.warn((place or stricter.place()) .. "this would not work in the game: " .. text)
  end
end

function stricter.place()
  local file, line = guard.where()
  return file and file .. ":" .. line .. ": " or ""
end

return stricter
