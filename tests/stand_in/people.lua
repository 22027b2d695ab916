-- The stand-in's connections, slots and chat, as public hooks use them.
-- Each hook is asked in turn, and the first result decides. A dynamic slot has no name until it has been taken.
return function(game, net, sim, ours)
  local slots, last_id, last_dynamic = {}, 1, 1000000
  game.people = { { name = "Server", side = 0, slot = "" } }
  game.whispers, game.public_chat, game.turned_away = {}, {}, {}
  game.earlier_hook, game.later_hook = {}, {}

  local function ask(name, ...)
    for _, hook in ipairs({ game.earlier_hook, ours(), game.later_hook }) do
      local results = { (hook[name] or function() end)(...) }
      if results[1] ~= nil then return unpack(results) end
    end
  end

  game.ask = ask

  local function slot_of(slot)
    return slots[tostring(slot)]
  end

  sim.UNIT_NAME, sim.UNIT_GROUPNAME, sim.UNIT_COALITION = "unit", "group", "coalition"
  function sim.getUnitProperty(slot, property)
    return slot_of(slot) and not slot_of(slot).unborn and slot_of(slot)[property] or ""
  end

  -- Only the first seat makes a unit, and names its player.
  local function move(id, side, slot)
    local person = game.people[id]
    local old, new = slot_of(person.slot), slot_of(slot)
    if old then game.erase(game.unit(old.unit) or { id_ = 0 }) end
    person.side, person.slot = side, slot
    if new then new.unborn = nil end
    ask("onPlayerChangeSlot", id)
    if new and person.slot == slot then
      game.spawn({
        id_ = 16777000 + slot, name = new.unit, group = new.group, side = side, player = person.name,
        category = 0, x = 0, y = 500, z = 0,
      })
    end
  end

  function net.get_player_info(id, what) return game.people[id] and game.people[id][what] end
  net.force_player_slot = move

  -- Whether hooks hear it is not known, so here they do, and as a public line of the server's.
  function net.send_chat_to(text, id)
    if ask("onPlayerTrySendChat", 1, text, -1) ~= "" then table.insert(game.whispers, { game.people[id].name, text }) end
  end

  function net.get_player_list()
    local ids = {}
    for id in pairs(game.people) do ids[#ids + 1] = id end
    table.sort(ids)
    return ids
  end

  function game.disconnect(id)
    local slot = slot_of(game.people[id].slot)
    if slot then game.erase(game.unit(slot.unit)) end
    game.people[id] = nil
    ask("onPlayerDisconnect", id, 0)
  end

  function net.kick(id, reason)
    assert(id ~= 1 and type(reason) == "string", "that cannot be kicked")
    table.insert(game.turned_away, { game.people[id].name, reason })
    game.disconnect(id)
  end

  -- Gives the connection's id, if it was let in.
  function game.arrive(name, ucid, side)
    last_id = last_id + 1
    local allowed, reason = ask("onPlayerTryConnect", "127.0.0.1:1", name, ucid, last_id)
    if allowed == false then
      table.insert(game.turned_away, { name, reason })
      return nil
    end
    game.people[last_id] = { name = name, side = side or 0, ucid = ucid, slot = "" }
    ask("onPlayerConnect", last_id)
    return game.people[last_id] and last_id
  end

  -- For a test that spawns the player's unit itself.
  function game.connect(name, side, ucid)
    for id, person in pairs(game.people) do
      if person.name == name then
        person.side = side
        return id
      end
    end
    return game.arrive(name, ucid, side)
  end

  function game.add_slot(id, unit, group, coalition)
    slots[tostring(id)] = { unit = unit, group = group, coalition = coalition }
  end

  -- Gives whether the player is in it afterwards. "12_2" is the second seat of slot 12.
  function game.take_slot(id, side, slot)
    if ask("onPlayerTryChangeSlot", id, side, slot) ~= false then move(id, side, slot) end
    return game.people[id].slot == slot
  end

  function game.take_dynamic_slot(id, side, name)
    last_dynamic = last_dynamic + 1
    slots[tostring(last_dynamic)] = { unit = name .. "-1", group = name, coalition = side == 1 and "red" or "blue", unborn = true }
    return game.take_slot(id, side, tostring(last_dynamic))
  end

  -- Gives whether others see it.
  function game.say(id, text, to)
    local shown = ask("onPlayerTrySendChat", id, text, to or -1) or text
    if shown ~= "" then table.insert(game.public_chat, shown) end
    return shown ~= ""
  end

  function game.chat(name, side, text, to)
    game.say(game.connect(name, side), text, to)
  end
end
