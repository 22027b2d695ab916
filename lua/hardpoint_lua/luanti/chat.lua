-- What players say, and the host's messages and sounds.

-- Commands that are chat by another name: the engine's, and those of common chat mods.
local SPEECH = { me = true, msg = true, pm = true, dm = true, tell = true, whis = true, whisper = true }

return function(bridge)
  local looks = dofile(bridge.folder .. "/looks.lua")

  local function each_addressee(command, reach)
    if command.to then
      for _, name in ipairs(command.to) do reach(name) end
    else
      for _, player in ipairs(core.get_connected_players()) do reach(player:get_player_name()) end
    end
  end

  local take_or_refuse = bridge.guarded(function(name, text)
    if text:sub(1, 1) == "/" then return SPEECH[text:match("^/(%S*)")] and bridge.refuses_chat(name) end
    return core.check_player_privs(name, "shout") and bridge.takes_as_command(name, text) or bridge.refuses_chat(name)
  end)
  local pass_on = bridge.guarded(function(name, text)
    if core.check_player_privs(name, "shout") then bridge.tell({ is = "chat", player = name, text = text }) end
  end)
  core.register_on_chat_message(take_or_refuse)
  core.register_on_chat_message(pass_on)

  -- A chat mod may show a line itself, or keep it private. So we are first to refuse, and last to listen.
  bridge.keep_at_ends(core.registered_on_chat_messages, take_or_refuse, pass_on)

  function bridge.commands.message(command)
    local text = looks.text(command.text)
    if not command.to then return core.chat_send_all(text) end
    each_addressee(command, function(name) core.chat_send_player(name, text) end)
  end

  function bridge.commands.sound(command)
    local sound = command.file:match("[^/\\]*$"):gsub("%.ogg$", "")
    each_addressee(command, function(name) core.sound_play(sound, { to_player = name }, true) end)
  end
end
