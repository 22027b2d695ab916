-- Follows each weapon from its launch until it is gone.
local LOOK_EVERY, AT_ONCE, MOST_FOLLOWED = 0.2, 4, 500

local function with_motion(fact, weapon)
  local p, v = weapon:getPoint(), weapon:getVelocity()
  fact.at, fact.velocity = { p.x, p.y, p.z }, { v.x, v.y, v.z }
  return fact
end

return function(link)
  local shots, queue, first, last, keys = {}, {}, 1, 0, 0
  table.insert(link.on_clear, function() queue, first, last = {}, 1, 0 end)

  local function look_later(shot)
    last, shot.due = last + 1, timer.getTime() + LOOK_EVERY
    queue[last] = shot
  end

  function shots.fired(weapon, blame, target)
    keys = keys + 1
    local fact = { is = "fired", key = keys, weapon = blame.weapon or "weapon", by = blame.by, target = target }
    link.tell(with_motion(fact, weapon))
    if last - first + 1 < MOST_FOLLOWED then return look_later({ key = keys, weapon = weapon }) end
    link.tell({ is = "weapon_gone", key = keys })
  end

  local function tell_move(shot)
    link.tell(with_motion({ is = "weapon_moved", key = shot.key }, shot.weapon)) -- it raises once the weapon is gone
  end

  table.insert(link.on_frame, function()
    for _ = 1, AT_ONCE do
      local shot = queue[first]
      if not shot or shot.due > timer.getTime() then return end
      queue[first], first = nil, first + 1
      if pcall(tell_move, shot) then look_later(shot) else link.tell({ is = "weapon_gone", key = shot.key }) end
    end
  end)

  return shots
end
