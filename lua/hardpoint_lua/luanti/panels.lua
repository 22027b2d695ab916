-- The text that stays at the right of each player's screen. It outlasts a restart of the host.

local MARGIN = 12

return function(bridge)
  local looks = dofile(bridge.folder .. "/looks.lua")
  local shown = {} -- for each player, the id of the HUD element

  local function show(name, text)
    local player, id = core.get_player_by_name(name), shown[name]
    if not player then return end
    if text == "" then
      shown[name] = nil
      if id then player:hud_remove(id) end
    elseif id then
      player:hud_change(id, "text", text)
    else
      shown[name] = player:hud_add(looks.hud("text", {
        text = text, number = looks.color("white"), style = 1, z_index = 100,
        position = { x = 1, y = 0.25 }, alignment = { x = -1, y = 1 }, offset = { x = -MARGIN, y = 0 },
      }))
    end
  end

  function bridge.commands.panel(command)
    for _, name in ipairs(command.to) do show(name, looks.text(command.text)) end
  end

  bridge.on_step(function()
    if bridge.client.keeping then return end
    for name in pairs(shown) do show(name, "") end
  end)

  core.register_on_leaveplayer(bridge.guarded(function(player) shown[player:get_player_name()] = nil end))
end
