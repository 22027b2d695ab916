-- Reads where an object is, and how it truly moves. The engine's velocity is zero for a rider and for whatever a mod
-- moves by `set_pos`, and is not zero for a mob that walks into a wall.

local SPAN_SECONDS, LEAST_SPEED = 0.5, 0.25

local function is_near(a, b, share)
  return vector.distance(a, b) <= LEAST_SPEED + share * math.max(vector.length(a), vector.length(b))
end

return function(bridge, units)
  -- The engine moves its objects after our step, so what we see is as of the step before.
  local seen_at, next_seen_at = 0, 0
  bridge.on_step(function() seen_at, next_seen_at = next_seen_at, bridge.time end)

  local function new_track(pos, velocity)
    return { from = pos, began = seen_at, at = seen_at, claimed = velocity, x = 0, y = 0, z = 0 }
  end

  ---Sums the way that the claimed velocity should have led. Only if two spans in a row belie that, and agree with each
  ---other, is the measured velocity taken. So a teleport is never a speed.
  local function followed(track, pos, velocity)
    local claimed, step, seconds = track.claimed, seen_at - track.at, seen_at - track.began
    track.x, track.y, track.z = track.x + claimed.x * step, track.y + claimed.y * step, track.z + claimed.z * step
    track.at, track.claimed = seen_at, velocity
    if seconds < SPAN_SECONDS then return track end
    local measured, new = vector.divide(vector.subtract(pos, track.from), seconds), new_track(pos, velocity)
    if not is_near(measured, vector.divide(vector.new(track.x, track.y, track.z), seconds), 0.2) then
      new.measured, new.is_sure = measured, track.measured and is_near(measured, track.measured, 0.5)
    end
    return new
  end

  local function heading_of(object)
    if object:is_player() then return units.heading_of(object:get_look_horizontal()) end
    local parent, _, _, turn = object:get_attach()
    if parent then return (heading_of(parent) + turn.y) % 360 end
    local entity = object:get_luaentity()
    local model_turn = entity and entity._cmi_is_mob and tonumber(entity.rotate) or 0 -- some mobs are drawn sideways
    return units.heading_of(object:get_yaw() + model_turn)
  end

  ---Sets the unit's `pos`, `velocity` and `heading` from its object. Clear its `track` when an order moves it.
  return function(unit)
    -- A rider is where its carrier is. The engine leaves its seat's offset out too.
    local carrier, parent = unit.object, unit.object:get_attach()
    while parent and parent:get_pos() do carrier, parent = parent, parent:get_attach() end
    local pos, velocity = carrier:get_pos(), carrier:get_velocity()
    local track = unit.track and followed(unit.track, pos, velocity) or new_track(pos, velocity)
    unit.track, unit.pos, unit.heading = track, pos, heading_of(unit.object)
    unit.velocity = track.is_sure and track.measured or velocity
  end
end
