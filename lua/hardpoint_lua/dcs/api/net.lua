-- `net`, as far as a mission can use it.
local api = import("api")
local entities = import("api_entities")
local G, support, world, ui = api.globals, api.hp.use("_dcs_scripts"), api.hp.use("world"), api.hp.use("ui")

local ids, names = {}, {}

G.net = { log = G.env.info, lua2json = support.to_json, json2lua = support.from_json }

function G.net.get_player_list()
  local list = {}
  for index, name in ipairs(world.players()) do
    ids[name] = ids[name] or #names + 1
    names[ids[name]], list[index] = name, ids[name]
  end
  return list
end

function G.net.get_player_info(id, key)
  G.net.get_player_list()
  local seat = names[id] and world.player(names[id])
  local unit = seat and entities.adopt(seat.name)
  local info = unit and { id = id, name = unit.player, side = unit.side, slot = tostring(unit.editor_id), ping = 0 }
  if info and key then
    return info[key]
  end
  return info
end

function G.net.get_name(id)
  return G.net.get_player_info(id, "name")
end

function G.net.get_slot(id)
  return G.net.get_player_info(id, "side"), G.net.get_player_info(id, "slot")
end

function G.net.send_chat(text)
  ui.message(tostring(text))
end

function G.net.send_chat_to(text, id)
  local player = G.net.get_name(id)
  if player then
    ui.message(tostring(text), { player = player })
  end
end

return {}
