-- The stand-in's smoke, flares and sounds. As in the game, smoke burns out, and a wrong sound is no error.
local SMOKE_SECONDS = 300

return function(game, name_of_unit)
  local action, now, clear = game.api.trigger.action, game.api.timer.getTime, game.clear
  local smokes

  function game.clear(...)
    smokes, game.flares, game.sounds, game.smokes_lit = {}, {}, {}, 0
    clear(...)
  end

  function game.smokes()
    local burning = {}
    for _, smoke in ipairs(smokes) do
      burning[#burning + 1] = now() < smoke.ends and { point = smoke.point, colour = smoke.colour } or nil
    end
    return burning
  end

  function action.smoke(point, colour, name)
    game.smokes_lit = game.smokes_lit + 1
    table.insert(smokes, { point = point, colour = colour + 0, name = name, ends = now() + SMOKE_SECONDS })
  end

  function action.effectSmokeStop(name)
    for _, smoke in ipairs(smokes) do
      smoke.ends = smoke.name == name and 0 or smoke.ends
    end
  end

  function action.signalFlare(point, colour, azimuth)
    table.insert(game.flares, { point = point, colour = colour + 0, azimuth = azimuth + 0 })
  end

  local function play(to, file)
    table.insert(game.sounds, { to, file })
  end

  function action.outSound(file) play("all", file) end
  function action.outSoundForCoalition(side, file) play("side " .. side, file) end
  function action.outSoundForUnit(id, file) play(name_of_unit(assert(type(id) == "number" and id)), file) end
end
