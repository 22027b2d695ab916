-- Makes one death of the game's several reports, and holds it a moment if its blame may yet come.
local WAIT_FOR_BLAME, HIT_SECONDS, LATEST_REPORT = 0.5, 120, 180
local AT_ONCE = 20
-- The game names no cause for what a script's explosion does, so harm this soon and this near is put down to it.
local BLAST_SECONDS, BLAST_METRES_PER_CUBE_ROOT_KG, MOST_BLASTS = 10, 6, 100

local function blamed(fact, blame)
  fact.by, fact.weapon, fact.by_player, fact.by_side = blame.by, blame.weapon, blame.by_player, blame.by_side
  return fact
end

return function(tell, by_name)
  local deaths, held, held_by_id, blasts = {}, {}, {}, {}
  local buried, buried_before, buried_since = {}, {}, 0 -- when each id_ died; the older table is dropped in turn

  -- `told` is the census's record of a unit.
  function deaths.was_hit(told)
    return told.hit_at and timer.getTime() - told.hit_at < HIT_SECONDS
  end

  function deaths.note_blast(order)
    order.ends, order.reach = timer.getTime() + BLAST_SECONDS, BLAST_METRES_PER_CUBE_ROOT_KG * order.power ^ (1 / 3)
    table.insert(blasts, 1, order)
    blasts[MOST_BLASTS + 1] = nil
  end

  local function blast_near(told)
    local p, v, elapsed = told.p, told.v, timer.getTime() - (told.time or 0)
    for _, blast in ipairs(p and blasts or {}) do
      if blast.ends < timer.getTime() then return nil end
      local north, up, east = p.x + v.x * elapsed - blast.at[1], p.y - blast.at[2], p.z + v.z * elapsed - blast.at[3]
      if north ^ 2 + up ^ 2 + east ^ 2 <= blast.reach ^ 2 then return blast end
    end
  end

  function deaths.tell_hit(told, life, blame)
    told.life, blame = life, blame or {}
    tell(blamed({ is = "hit", unit = told.name, life = life }, not blame.by and blast_near(told) or blame))
  end

  local function tell_first()
    local told = table.remove(held, 1)
    local is_killed = told.fate == "destroyed" and not told.order
    local blame = told.order or is_killed and deaths.was_hit(told) and told.blame or {}
    local blast = is_killed and not blame.by and blast_near(told)
    if is_killed and told.blamed and told.owes_hit or blast and told.life > 0 then deaths.tell_hit(told, 0, blame) end
    tell(blamed({ is = "gone", unit = told.name, reason = told.fate }, blast or blame))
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

  -- `told.order` is the host's, if it has ordered this unit's end.
  function deaths.add(told, fate)
    local now = timer.getTime()
    told.fate = told.order and (told.order.call == "remove" and "removed" or "destroyed") or fate
    told.held_until = told.order and now or now + WAIT_FOR_BLAME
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
