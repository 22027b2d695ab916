-- Asks the host's rules before the engine lets a player join, build or strike. Other mods' refusals stand.

local ACCEPTS = {
  "forbid", "forbid connect", "forbid chat", "forbid harm", "forbid dig", "forbid place", "forbid zone",
}

return function(bridge)
  local looks = dofile(bridge.folder .. "/looks.lua")
  local people, units = bridge.people, bridge.units
  local rules = dofile(bridge.folder .. "/bridge/rules.lua")(bridge.tell, bridge.now, people.key_of)
  local entity_sides, who_may_lase = {}, true
  for _, name in ipairs(ACCEPTS) do table.insert(bridge.accepts, name) end

  bridge.commands.rule = rules.describe
  function bridge.commands.rules(command)
    rules.put_in_force(command)
    people.take_sides(command)
    entity_sides, who_may_lase = command.entities or {}, command.designator
  end

  function bridge.may_lase(name)
    if type(who_may_lase) == "string" then return rules.has_role(people.describe(name), who_may_lase) end
    return who_may_lase ~= false
  end

  local function side_of(unit)
    if unit.player then return people.describe(unit.player).side end
    local side = unit.side or entity_sides[unit.type]
    for length = #unit.type, 0, -1 do side = side or entity_sides[unit.type:sub(1, length) .. "*"] end
    return side or "neutral"
  end

  local rule_against = bridge.guarded(function(name, action, pos, unit)
    if not rules.are_on(action) then return nil end
    local attempt = people.describe(name)
    attempt.action, attempt.x, attempt.z = action, pos and pos.z, pos and pos.x
    if unit then
      attempt.unit = unit.player and people.key_of(unit.player) or unit.name
      attempt.group, attempt.unit_side = unit.group or attempt.unit, side_of(unit)
    end
    return rules.against(attempt)
  end)

  local function refuse(rule, name)
    if rule and core.get_player_by_name(name) and rules.report(rule, name) then
      core.chat_send_player(name, looks.text(rule.message))
    end
    return rule ~= nil
  end

  function bridge.refuses_chat(name)
    local player = core.get_player_by_name(name)
    return refuse(rule_against(name, "chat", player and player:get_pos()), name)
  end

  core.register_on_prejoinplayer(bridge.guarded(function(name)
    local rule = rule_against(name, "connect")
    if not rule then return nil end
    rules.report(rule, name)
    return looks.text(rule.message)
  end))

  -- Harm

  local player_behind = bridge.guarded(function(puncher, victim) return units.blame(puncher, victim).by_player end)

  local function rule_against_harm(unit, name)
    return unit and name and rule_against(name, "harm", unit.pos, unit) or nil
  end

  ---@param by any a player's name, or an object
  bridge.refuses_harm = bridge.guarded(function(unit, by)
    local name = type(by) == "string" and by or unit and player_behind(by, unit.object)
    return refuse(rule_against_harm(unit, name), name)
  end)

  core.register_on_punchplayer(function(player, hitter) return bridge.refuses_harm(units.by_object[player], hitter) end)

  -- For weapons that take health with no punch.
  core.register_on_player_hpchange(function(player, change, reason)
    if change < 0 and bridge.refuses_harm(units.by_object[player], reason.object) then return 0, true end
    return change
  end, true)

  -- Digging and placing. The engine asks `is_protected` for both, and so do other mods' tools, fires and explosives.

  local engine_is_doing, fighters
  bridge.on_step(function() engine_is_doing, fighters = nil, nil end) -- in case a mod caught an error midway

  -- Some protection mods stop blows in a protected place. A rule on building is no reason for that.
  local function begin_blow(player, hitter) fighters = { player, hitter } end
  local function end_blow() fighters = nil end
  core.register_on_punchplayer(begin_blow)
  core.register_on_punchplayer(end_blow)
  bridge.keep_at_ends(core.registered_on_punchplayers, begin_blow, end_blow)

  local function rule_against_building(pos, name)
    name = type(name) == "string" and name or ""
    if engine_is_doing then return rule_against(name, engine_is_doing, pos) end
    for _, object in ipairs(fighters or {}) do
      local at = object:get_pos()
      if at and vector.distance(at, pos) < 1 then return nil end
    end
    return rule_against(name, "dig", pos) or rule_against(name, "place", pos)
  end

  core.register_on_protection_violation(bridge.guarded(function(pos, name)
    refuse(rule_against_building(pos, name), tostring(name))
  end))

  local function while_doing(action, act)
    local function finish(before, ...)
      engine_is_doing = before
      return ...
    end
    return function(...)
      local before = engine_is_doing
      engine_is_doing = action
      return finish(before, act(...))
    end
  end

  -- luacheck: push ignore 122
  core.node_dig = while_doing("dig", core.node_dig)
  core.item_place_node = while_doing("place", core.item_place_node)

  -- Last, since some mods replace these without asking the one before.
  core.register_on_mods_loaded(function()
    local is_protected, calculate_knockback = core.is_protected, core.calculate_knockback
    function core.is_protected(pos, name, ...)
      return is_protected(pos, name, ...) or rule_against_building(pos, name) ~= nil
    end
    function core.calculate_knockback(player, hitter, ...)
      if rule_against_harm(units.by_object[player], player_behind(hitter, player)) then return 0 end
      return calculate_knockback(player, hitter, ...)
    end
  end)
  -- luacheck: pop
end
