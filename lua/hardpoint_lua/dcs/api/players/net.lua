-- `net`, as far as a mission can use it.
local api = import("api")
local entities = import("api_objects/entities")
local recorded = import("api_gaps/recorded")
local stricter = import("api_gaps/stricter")
local G, support, world, ui = api.globals, api.hp.use("_dcs_scripts"), api.hp.use("world"), api.hp.use("ui")

local SERVER = 1
local ids, names, last_id, knows_server = {}, {}, SERVER, false

G.net.log, G.net.lua2json, G.net.json2lua = G.env.info, support.to_json, support.from_json

function G.net.get_server_id()
  knows_server = true
  return SERVER
end

function G.net.get_player_list()
  local list = {}
  for index, name in ipairs(world.players()) do
    if not ids[name] then
      last_id = last_id + 1
      ids[name] = last_id
    end
    names[ids[name]], list[index] = name, ids[name]
  end
  return list
end

function G.net.get_player_info(id, key)
  G.net.get_player_list()
  if id == SERVER and not knows_server and names[SERVER + 1] then
    stricter.warn("player 1", "id 1 is the server, not the first player. Take ids from net.get_player_list().")
    id = SERVER + 1
  end
  local seat = names[id] and world.player(names[id])
  local unit = seat and entities.adopt(seat.name)
  local info = unit and { id = id, name = seat.player, side = unit.side, slot = tostring(unit.editor_id), ping = 0 }
    or id == SERVER and { id = id, name = "Server", side = 0, slot = "", ping = 0 }
    or nil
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
  if player and not (id == SERVER and player == "Server") then
    ui.message(tostring(text), { player = player })
  end
end

local questions = {
  getMissionName = support.mission_title,
  getMissionFilename = function() return support.mission_title() .. ".miz" end,
  getModelTime = G.timer.getTime,
  getPause = function() return false end,
  isMultiplayer = function() return true end,
  isServer = function() return true end,
}

--- The game's other Lua states are not here, so only what scripts commonly ask of them is answered.
function G.net.dostring_in(_, code)
  local holder, name = string.match(tostring(code), "^%s*return%s+(%a+)%.(%a+)%s*%(%s*%)[%s;]*$")
  if (holder == "DCS" or holder == "Sim") and questions[name] then
    return tostring(questions[name]()), true
  end
  recorded.note("net.dostring_in (with other code)")
  return "", true
end

return {}
