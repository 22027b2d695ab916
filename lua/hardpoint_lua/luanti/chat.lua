-- What players say, and the host's messages and sounds.

return function(bridge)
  local function each_addressee(command, reach)
    if command.to then
      for _, name in ipairs(command.to) do reach(name) end
    else
      for _, player in ipairs(core.get_connected_players()) do reach(player:get_player_name()) end
    end
  end

  core.register_on_chat_message(bridge.guarded(function(name, text)
    if core.check_player_privs(name, "shout") then bridge.tell({ is = "chat", player = name, text = text }) end
  end))

  function bridge.commands.message(command)
    -- The client reads what follows an escape character as a color or a translation.
    local text = command.text:gsub("[%z\1-\9\11-\31]", " ")
    if not command.to then return core.chat_send_all(text) end
    each_addressee(command, function(name) core.chat_send_player(name, text) end)
  end

  function bridge.commands.sound(command)
    local sound = command.file:match("[^/\\]*$"):gsub("%.ogg$", "")
    each_addressee(command, function(name) core.sound_play(sound, { to_player = name }, true) end)
  end
end
