-- The list of units, and the facts about them. There are three sorts, each with its own file.
--
-- A unit has `name`, `type`, `pos`, `velocity`, `heading`, `life` and `sort`, and an `object` while the engine has one.
-- Its sort has `place`, `damage`, `heal`, `destroy` and `remove`, and maybe `route`. Each gives a reason if it refuses.

local REPEAT_SECONDS, DRIFT_METRES, SPEED_CHANGE, TURN_DEGREES = 5, 0.5, 0.25, 5
local abs = math.abs

return function(bridge)
  local units = { by_name = {}, by_object = setmetatable({}, { __mode = "k" }) }
  local by_name, by_object = units.by_name, units.by_object
  bridge.units = units

  function bridge.position_of(name)
    local unit = by_name[name]
    return unit and not unit.late and vector.copy(unit.pos) or nil
  end

  function bridge.unit_of(object)
    local unit = by_object[object]
    return unit and unit.name
  end

  ---Ties a unit to an engine object, or to none.
  function units.embody(unit, object)
    if unit.object then by_object[unit.object] = nil end
    unit.object, unit.track = object, nil
    if object then by_object[object] = unit end
  end

  function units.heading_of(yaw)
    return -math.deg(yaw) % 360
  end

  function units.yaw_of(heading)
    return -math.rad(heading) % (2 * math.pi)
  end

  units.blame = dofile(bridge.folder .. "/blame.lua")(units)
  units.read_motion = dofile(bridge.folder .. "/motion.lua")(bridge, units)

  local function note_told(unit, velocity)
    unit.told = { pos = vector.copy(unit.pos), velocity = velocity, heading = unit.heading, time = bridge.time }
  end

  function units.tell_course(unit)
    if unit.late then return end
    note_told(unit, vector.copy(unit.velocity))
    bridge.tell({
      is = "move", unit = unit.name, heading = unit.heading,
      at = bridge.from_game(unit.pos), velocity = bridge.from_game(unit.velocity),
    })
  end

  ---Tells a unit's course if the host, which carries the last one forward, would have it wrong.
  function units.follow(unit)
    local told, pos, velocity = unit.told, unit.pos, unit.velocity
    local from, was, seconds = told.pos, told.velocity, bridge.time - told.time
    local drift = abs(from.x + was.x * seconds - pos.x) + abs(from.y + was.y * seconds - pos.y)
      + abs(from.z + was.z * seconds - pos.z)
    if drift > DRIFT_METRES
      or abs(velocity.x - was.x) + abs(velocity.y - was.y) + abs(velocity.z - was.z) > SPEED_CHANGE
      or abs((unit.heading - told.heading + 180) % 360 - 180) > TURN_DEGREES
      or seconds >= REPEAT_SECONDS and (was.x ~= 0 or was.y ~= 0 or was.z ~= 0)
    then
      units.tell_course(unit)
    end
  end

  function units.add(unit)
    by_name[unit.name] = unit
    note_told(unit, vector.zero())
    bridge.tell({
      is = "unit", name = unit.name, type = unit.type, at = bridge.from_game(unit.pos), heading = unit.heading,
      life = unit.life, player = unit.player, player_id = unit.player, late = unit.late,
      side = unit.side, kind = unit.kind, group = unit.group, attributes = unit.attributes,
    })
    units.follow(unit)
  end

  local function tell_blamed(fact, blame)
    fact.by, fact.weapon = blame.by, blame.weapon
    if not blame.by then fact.by_player = blame.by_player end -- or the host knows it from the unit
    bridge.tell(fact)
  end

  function units.hit(unit, life, blame)
    unit.life = life
    tell_blamed({ is = "hit", unit = unit.name, life = life }, blame)
  end

  function units.heal(unit, life)
    unit.life = life
    bridge.tell({ is = "healed", unit = unit.name, life = life })
  end

  ---What a unit would have left. It is rounded, so that ten tenths are the whole.
  function units.life_after(unit, share)
    return math.min(1, math.max(0, math.floor((unit.life - share) * 1e9 + 0.5) / 1e9))
  end

  function units.forget(unit)
    by_name[unit.name] = nil
    units.embody(unit, nil)
  end

  function units.gone(unit, reason, blame)
    units.forget(unit)
    tell_blamed({ is = "gone", unit = unit.name, reason = reason }, blame or {})
  end

  for _, sort in ipairs({ "players", "entities", "spawned" }) do
    dofile(bridge.folder .. "/" .. sort .. ".lua")(bridge, units)
  end
end
