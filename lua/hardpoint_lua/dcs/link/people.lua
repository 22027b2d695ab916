-- What only the hook's own state knows of the people on the server: their lasting ids, and their chat.
local SERVER = 1
local SIDES = { [0] = "neutral", "red", "blue" }

return function(json, tell)
  local people = {}

  local function name_of(id)
    return json.name(net.get_player_info(id, "name"))
  end

  function people.identify(id)
    local name, ucid = name_of(id), json.name(net.get_player_info(id, "ucid"))
    if name and ucid then tell({ is = "identified", player = name, id = ucid }) end
  end

  -- This hook may hear a line before the one that would hide it, and DCSServerBot's -linkme carries a secret.
  function people.chat(id, text, to)
    local is_private = type(to) == "number" and to > 0
    if id ~= SERVER and name_of(id) and text ~= "" and not (is_private or text:lower():find("^%s*%plinkme")) then
      local side = SIDES[net.get_player_info(id, "side")] or "neutral"
      tell({ is = "chat", player = name_of(id), side = side, text = text:sub(1, 2000) })
    end
  end

  function people.whisper(player, text)
    for _, id in pairs(net.get_player_list() or {}) do
      if id ~= SERVER and name_of(id) == player then net.send_chat_to(text, id) end
    end
  end

  return people
end
