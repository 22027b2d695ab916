-- The mods' chat commands, as a host last listed them. They outlast that host, so that none is ever shown in the chat.

local NOT_YOURS = "You cannot use that command."
local HOST_AWAY = "The mission's host is away. It will get your command if it is back within five minutes."
local NO_HOST = "That command does nothing now, since the mission's host is not running."

return function(client)
  local commands, by_name, fold = { list = {} }, {}, {}

  local function folded(text)
    return text:gsub("[\194-\244][\128-\191]*", fold):lower()
  end

  ---The command `commands`.
  function commands.replace(command)
    commands.list, by_name, fold = command.commands or {}, {}, command.fold or {}
    for _, each in ipairs(commands.list) do by_name[folded(each.name)] = each end
  end

  function commands.is_for(command, player)
    for _, name in ipairs(command.to or { player }) do
      if name == player then return true end
    end
    return false
  end

  ---@param text string a line of chat
  ---@return table? command the one that it gives
  function commands.given_by(text)
    return by_name[folded(text):match("^%s*%-(%S+)")]
  end

  ---The host has the last word on who may use it.
  ---@return string? remark for the player
  function commands.pass_on(command, player, text, side)
    client.tell({ is = "chat", player = player, side = side, text = text:sub(1, 2000) })
    if not client.linked then return client.keeping and HOST_AWAY or NO_HOST end
    return not commands.is_for(command, player) and NOT_YOURS or nil
  end

  return commands
end
