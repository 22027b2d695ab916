-- Declared calls and events on the hook's side: the calls of dcs.api.toml, and the way to the mission's scripts.
local scripts = include("crossing.lua")("HardpointScripts", source_of("for_scripts.lua"), { "mission" })

local COLLECT_EVERY, LOOK_FOR_OFFERS_EVERY, ATTACH_EVERY = 0.05, 0.25, 2
local LOAD_AFTER = 1 -- so that the call's answer gets out first

local function name_of(path)
  return (path:match("[^/\\]*$"):gsub("%.[Mm][Ii][Zz]$", ""))
end

local function listed_missions()
  return (net.missionlist_get() or {}).missionList or {}
end

return function(game, client, clock)
  local declared, offers = {}, include("offers.lua")(client.tell_encoded, client.warn, clock)
  local script_calls, listening, trouble, look_at, to_load, load_at = "", {}, nil, 0, nil, 0
  local is_heard = false -- whether a mod listens to any event of the scripts

  local function load_later(path)
    to_load, load_at = path, clock() + LOAD_AFTER
  end

  offers.api.offer("dcs.set_paused", function(paused) game.setPause(paused) end)
  offers.api.offer("dcs.restart_mission", function() load_later(game.getMissionFilename()) end)
  offers.api.offer("dcs.mission", function() return name_of(game.getMissionFilename() or "") end)
  offers.api.offer("dcs.missions", function()
    local names = {}
    for index, path in ipairs(listed_missions()) do names[index] = name_of(path) end
    return names
  end)
  offers.api.offer("dcs.load_mission", function(name)
    for _, path in ipairs(listed_missions()) do
      if name_of(path):lower() == name_of(name):lower() then return load_later(path) end
    end
    return nil, ("the server's list has no mission '%s'"):format(name)
  end)

  local function ask(verb, argument)
    local reply, problem = scripts.ask(verb, argument)
    trouble = problem
    for line in (reply or ""):gmatch("\n([^\n]+)") do
      if line:sub(1, 1) == "!" then client.warn(line:sub(2)) else client.tell_encoded(line) end
    end
    return reply and reply:match("^[^\n]*")
  end

  -- It is tried as early as it can be, so that scripts find `hardpoint` as they start.
  function declared.attach()
    script_calls, trouble = "", select(2, scripts.attach("this mission"))
    if not trouble then ask("listen", listening) end
  end

  function declared.listen(command)
    listening, is_heard = command, false
    for name in pairs(command.events or {}) do is_heard = is_heard or not name:find("^dcs%.") end
    if not trouble then return ask("listen", command) end
    if is_heard then client.warn("The mission's scripts can send no event: " .. trouble) end
  end

  function declared.accepts(calls)
    local accepts = offers.with_names(calls)
    for name in script_calls:gmatch("%S+") do accepts[#accepts + 1] = name end
    return accepts
  end

  function declared.carry_out(order)
    if offers.has(order.call) then return offers.carry_out(order) end
    local reply = ask("carry_out", order) or "!" .. trouble
    if reply:sub(1, 1) == "!" then error(reply:sub(2), 0) end
    return reply ~= "" and reply or nil
  end

  function declared.step()
    if clock() >= look_at then
      if trouble then declared.attach() else script_calls = ask("collect") or "" end
      look_at = clock() + (trouble and ATTACH_EVERY or is_heard and COLLECT_EVERY or LOOK_FOR_OFFERS_EVERY)
    end
    if to_load and clock() >= load_at then
      local path = to_load
      to_load = nil
      net.load_mission(path)
    end
  end

  return declared
end
