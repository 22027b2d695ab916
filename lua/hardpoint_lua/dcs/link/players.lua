-- What the hook tells of the people on the server: their lasting ids, and their chat.
local fields = include("fields.lua")

local SERVER = 1
local players = {}

function players.identity(id)
  local name, ucid = net.get_player_info(id, "name"), net.get_player_info(id, "ucid")
  return name and ucid and fields.join("identified", name, ucid) or ""
end

function players.identities()
  local lines = {}
  for _, id in pairs(net.get_player_list() or {}) do
    lines[#lines + 1] = players.identity(id)
  end
  return table.concat(lines)
end

-- This hook may hear a line before the one that would hide it, and DCSServerBot's -linkme carries a secret.
function players.chat(id, text, to)
  local private = type(to) == "number" and to > 0
  if id == SERVER or private or text:lower():find("^%s*%plinkme") then
    return ""
  end
  local name, side = net.get_player_info(id, "name"), net.get_player_info(id, "side")
  return fields.join("chat", name or "", side or 0, text:sub(1, 2000))
end

return players
