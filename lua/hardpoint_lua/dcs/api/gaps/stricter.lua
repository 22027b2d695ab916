-- Warnings for what works here, and would not in the game.
local api = import("api")
local guard = import("guard")

local stricter, warned = {}, {}

--- Warn once of each kind of thing, at the script's line if one is running.
---@param kind string
---@param text string what the game does, and how to mend the script
function stricter.warn(kind, text)
  if not warned[kind] then
    warned[kind] = true
    local file, line = guard.where()
    api.hp.warn((file and file .. ":" .. line .. ": " or "") .. "this would not work in the game: " .. text)
  end
end

return stricter
