-- Makes one death of the game's several reports, and holds it a moment if its blame may yet come.
local WAIT_FOR_BLAME, HIT_SECONDS, LATEST_REPORT = 0.5, 120, 180
local AT_ONCE = 20

return function(fields, tell, by_name)
  local deaths, held, held_by_id = {}, {}, {}
  local buried, buried_before, buried_since = {}, {}, 0 -- when each id_ died; the older table is dropped in turn

  -- `told` is the census's record of a unit.
  function deaths.was_hit(told)
    return told.hit_at and timer.getTime() - told.hit_at < HIT_SECONDS
  end

  function deaths.tell_hit(told, life, blame)
    told.life = life
    tell(fields.join("hit", told.name, life, unpack(blame or {})))
  end

  local function tell_first()
    local told = table.remove(held, 1)
    local blame = told.fate == "destroyed" and deaths.was_hit(told) and told.blame or {}
    if told.blamed and told.owes_hit then
      deaths.tell_hit(told, 0, blame)
    end
    tell(fields.join("gone", told.name, told.fate, unpack(blame)))
    told.fate, by_name[told.name] = nil, nil
    if held_by_id[told.object.id_] == told then
      held_by_id[told.object.id_] = nil
    end
  end

  -- Those behind a held death wait too, so that their order is kept.
  function deaths.step()
    for _ = 1, AT_ONCE do
      local told = held[1]
      if not told or told.fate == "destroyed" and not told.blamed and timer.getTime() < told.held_until then
        return
      end
      tell_first()
    end
  end

  function deaths.add(told, fate, may_wait)
    local now = timer.getTime()
    told.fate, told.held_until = fate, may_wait and now + WAIT_FOR_BLAME or now
    if now - buried_since > LATEST_REPORT then
      buried, buried_before, buried_since = {}, buried, now
    end
    held[#held + 1], held_by_id[told.object.id_] = told, told
    buried[told.object.id_] = fate == "destroyed" and now or nil
    deaths.step()
  end

  function deaths.held(id)
    return held_by_id[id]
  end

  -- Tells what is held, up to that unit's death or else to the end.
  function deaths.release(told)
    while held[1] and (not told or told.fate) do
      tell_first()
    end
  end

  -- An id_ can come back before the last report of its earlier unit's death.
  function deaths.may_be_reported(id)
    local died_at = buried[id] or buried_before[id]
    return died_at and timer.getTime() - died_at < LATEST_REPORT
  end

  return deaths
end
