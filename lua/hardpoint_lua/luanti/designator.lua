-- The hand designator: an item that lases what its holder points at, on their own code.

local ITEM, CODE_KEY, USUAL_CODE = "hardpoint:designator", "hardpoint:code", 1688
local RANGE_METRES, UNIT_RADIUS, MOVED_METRES = 500, 2, 0.2
local NOT_YOURS = "You cannot use a designator in this mission."
local AIM_SECONDS, REPEAT_SECONDS = 0.2, 0.8

local function stops_light(thing, player)
  if thing.type == "object" then
    return thing.ref ~= player and thing.ref ~= player:get_attach() and thing.ref:get_attach() ~= player
  end
  local node = core.registered_nodes[core.get_node(thing.under).name]
  return not node or node.walkable or node.liquidtype ~= "none"
end

return function(bridge)
  local looks = dofile(bridge.folder .. "/looks.lua")
  local designator = {}
  local beams = {} -- of the players whose designator is on
  bridge.designator = designator

  local function say(player, text)
    core.chat_send_player(player:get_player_name(), text)
  end

  function designator.code_of(player)
    local code = player:get_meta():get_int(CODE_KEY)
    return code > 0 and code or USUAL_CODE
  end

  function designator.set_code(player, text)
    local code = (text or ""):match("^%s*([1-9]%d%d%d)%s*$")
    if not code then return say(player, "A laser code has four digits, such as 1688. Yours is unchanged.") end
    player:get_meta():set_int(CODE_KEY, tonumber(code))
    say(player, "Your laser code is " .. code .. ".")
  end

  function designator.give(player)
    if not bridge.may_lase(player:get_player_name()) then return say(player, NOT_YOURS) end
    local inventory = player:get_inventory()
    if inventory:contains_item("main", ITEM) then return say(player, "You have a designator already.") end
    if not inventory:add_item("main", ITEM):is_empty() then return say(player, "Make room in your inventory first.") end
    say(player, "You have a designator. Hold it, and click to switch the laser on or off.")
  end

  ---Gives the spot, how far it is, and the unit there; or nothing for the sky.
  local function pointed_at(player)
    local eye, ahead = vector.offset(player:get_pos(), 0, player:get_properties().eye_height, 0), player:get_look_dir()
    local function along(metres) return vector.add(eye, vector.multiply(ahead, metres)) end
    local reach, name
    for thing in core.raycast(eye, along(RANGE_METRES), true, true) do
      if stops_light(thing, player) then
        reach, name = vector.distance(eye, thing.intersection_point), thing.ref and bridge.unit_of(thing.ref)
        break
      end
    end
    -- A unit far from every player has no object for the ray to meet.
    for _, unit in pairs(bridge.units.by_name) do
      if not (unit.object or unit.late) then
        local centre = vector.offset(unit.pos, 0, 1, 0)
        local metres = vector.dot(vector.subtract(centre, eye), ahead)
        if metres > 0 and metres < (reach or RANGE_METRES) and vector.distance(along(metres), centre) < UNIT_RADIUS then
          reach, name = metres, unit.name
        end
      end
    end
    if reach then return along(reach), reach, name end
  end

  local function lose_spot(name, beam)
    if beam.told then bridge.tell({ is = "unlase", player = name }) end
    beam.told = nil
  end

  local function switch_off(player)
    local name = player:get_player_name()
    local beam = beams[name]
    if not beam then return end
    beams[name] = nil
    lose_spot(name, beam)
    player:hud_remove(beam.readout)
  end

  local function switch(player)
    local name = player:get_player_name()
    if beams[name] then return switch_off(player) end
    if not bridge.may_lase(name) then return say(player, NOT_YOURS) end
    if not bridge.client.linked then return say(player, "The designator does nothing, since no host is running.") end
    beams[name] = { aim_at = 0, readout = player:hud_add(looks.hud("text", {
      position = { x = 0.5, y = 1 }, offset = { x = 0, y = -120 }, number = looks.color("white"), text = "",
    })) }
  end

  local aim = bridge.guarded(function(player, beam)
    if player:get_hp() <= 0 or player:get_wielded_item():get_name() ~= ITEM then return switch_off(player) end
    local name, code, told = player:get_player_name(), designator.code_of(player), beam.told
    if not bridge.may_lase(name) then return switch_off(player) end
    local spot, metres, unit = pointed_at(player)
    local text = ("Laser on, code %d: %s"):format(code, spot and ("%.0f m"):format(metres) or "nothing in range")
    if text ~= beam.text then player:hud_change(beam.readout, "text", text) end
    beam.text = text
    if not spot then return lose_spot(name, beam) end
    if not told or told.code ~= code or told.unit ~= unit or vector.distance(told.spot, spot) > MOVED_METRES
      or bridge.time >= told.time + REPEAT_SECONDS
    then
      beam.told = { code = code, unit = unit, spot = spot, time = bridge.time }
      bridge.tell({ is = "lase", player = name, code = code, at = bridge.from_game(spot), unit = unit })
    end
  end)

  bridge.on_step(function()
    for name, beam in pairs(beams) do
      if bridge.time >= beam.aim_at then
        beam.aim_at = bridge.time + AIM_SECONDS
        aim(core.get_player_by_name(name), beam)
      end
    end
  end)

  bridge.on_clear(function()
    for _, player in ipairs(core.get_connected_players()) do switch_off(player) end
  end)
  core.register_on_leaveplayer(bridge.guarded(switch_off))

  -- Other mods' machines use items too.
  local function for_players(act)
    return bridge.guarded(function(_, user)
      if user and core.get_player_by_name(user:get_player_name()) == user then act(user) end
    end)
  end
  local open_menu = for_players(function(player) bridge.open_menu(player:get_player_name()) end)

  core.register_tool(ITEM, {
    description = "Laser designator\nClick: on or off\nRight-click: code and menu",
    inventory_image = looks.picture(16, {
      { 3, 4, 11, 5, "black" }, { 4, 5, 9, 2, "grey" }, { 1, 5, 2, 3, "red" }, { 10, 9, 3, 5, "black" },
      { 7, 2, 4, 2, "black" },
    }),
    range = 0,
    on_use = for_players(switch),
    on_place = open_menu,
    on_secondary_use = open_menu,
  })
end
