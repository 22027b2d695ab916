-- Follows each weapon from its launch until it is gone.
local LOOK_EVERY, AT_ONCE, MOST_FOLLOWED = 0.2, 4, 500

local function read_motion(weapon)
  local p, v = weapon:getPoint(), weapon:getVelocity()
  return ("%d %d %d %d %d %d"):format(p.x * 100, p.y * 100, p.z * 100, v.x * 100, v.y * 100, v.z * 100)
end

return function(fields, tell)
  local shots, queue, first, last, keys = {}, {}, 1, 0, 0

  local function look_later(shot)
    last, shot.due = last + 1, timer.getTime() + LOOK_EVERY
    queue[last] = shot
  end

  function shots.start_over()
    queue, first, last = {}, 1, 0
  end

  function shots.fired(weapon, name, by, target)
    keys = keys + 1
    tell(fields.join("fired", keys, name, by, target, read_motion(weapon)))
    if last - first + 1 < MOST_FOLLOWED then
      look_later({ key = keys, weapon = weapon })
    else
      tell(fields.join("spent", keys))
    end
  end

  function shots.step()
    for _ = 1, AT_ONCE do
      local shot = queue[first]
      if not shot or shot.due > timer.getTime() then
        return
      end
      queue[first], first = nil, first + 1
      local flies, motion = pcall(read_motion, shot.weapon) -- it raises once the weapon is gone
      if flies then
        tell("flies\t" .. shot.key .. "\t" .. motion .. "\n")
        look_later(shot)
      else
        tell(fields.join("spent", shot.key))
      end
    end
  end

  return shots
end
