-- The stand-in's shots, hits, kills and flights, with the quirks that were measured in the game.
return function(game)
  local api, due, ids = game.api, {}, 33554432
  local now = api.timer.getTime

  local function handle(name)
    return name and (api.Unit.getByName(name) or api.StaticObject.getByName(name))
  end

  -- A dead unit has no methods.
  local function party(name)
    local unit = name and game.unit(name)
    return unit and (not unit.dead and handle(name) or { id_ = unit.id_ }), unit and { name = name }
  end

  local function blow(name, by, weapon)
    local event = { weapon_name = weapon }
    event.initiator, event.initiator_data = party(by)
    event.target, event.target_data = handle(name) or party(name), { name = name }
    return event
  end

  function game.after(seconds, act)
    table.insert(due, { at = now() + seconds, act = act })
  end

  -- `life` is the share that is left.
  function game.hit(name, life, by, weapon)
    game.unit(name).life = life
    game.fire("HIT", blow(name, by, weapon))
  end

  -- The unit is gone at once. `reports` are the events, in their order; a number among them is a wait in seconds.
  function game.slay(name, by, weapon, reports)
    local event, wait = blow(name, by, weapon), 0
    game.burn(name)
    for report in (reports or "HIT 77 UNIT_LOST DEAD KILL"):gmatch("%S+") do
      local function send()
        game.fire(report, (report == "HIT" or report == "KILL") and event or { initiator = event.target })
      end
      if tonumber(report) then
        wait = wait + report
      elseif wait == 0 then
        send()
      else
        game.after(wait, send)
      end
    end
  end

  function game.slay_scenery(by)
    local event = blow(nil, by, "Mk_82")
    ids = ids + 1
    event.target, event.target_data = { id_ = ids, getName = function() return 140238 end }, { name = 140238 }
    game.fire("HIT", event)
    game.fire("DEAD", { initiator = event.target })
    game.fire("KILL", event)
  end

  -- The weapon flies north at 300 m/s for that many seconds.
  function game.shoot(by, weapon, target, seconds)
    local event, from, launched = blow(target, by, weapon), game.place(by), now()
    local function flown()
      game.spend("getter")
      return assert(now() - launched < seconds and now() - launched, "the object does not exist")
    end
    event.weapon = {
      getPoint = function() return { x = from.x + 300 * flown(), y = from.y, z = from.z } end,
      getVelocity = function() return flown() and { x = 300, y = 0, z = 0 } end,
    }
    game.fire("SHOT", event)
  end

  -- `report` is TAKEOFF or LAND.
  function game.fly(name, report, place)
    local unit = game.unit(name)
    unit.landed, unit.y = report == "LAND", math.max(unit.y or 0, 1)
    game.fire(report, { initiator = handle(name), place = place and { getName = function() return place end } })
  end

  -- Hits on the units U1, U2 and so on, from now on.
  function game.barrage(each_second, units)
    local began, done = now(), 0
    local function volley()
      while done < (now() - began) * each_second do
        done = done + 1
        game.hit("U" .. done % units + 1, 0.5, "U" .. (done + 1) % units + 1, "M61")
      end
      game.after(1e-6, volley)
    end
    volley()
  end

  function game.fight()
    local waiting = due
    due = {}
    for _, each in ipairs(waiting) do
      if each.at <= now() then
        each.act()
      else
        table.insert(due, each)
      end
    end
  end
end
