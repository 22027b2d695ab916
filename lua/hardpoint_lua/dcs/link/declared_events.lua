-- The events of dcs.api.toml.
local SIDES = { [0] = "neutral", "red", "blue" }

return function(link)
  local offers = include("offers.lua")(link.tell, function(text) link.warn("An event", text) end, timer.getTime)
  local emit = offers.api.emit
  link.commands.listen = offers.listen
  table.insert(link.on_clear, offers.clear)

  local function name_of(object)
    return object and link.json.name(link.try(object.getName, object))
  end

  -- The pilot may have left the unit already.
  local function pilot_of(event)
    local told = link.census.record_of(event.initiator) or {}
    return { unit = told.name or name_of(event.initiator), player = told.player }
  end

  function link.hearers.EJECTION(event)
    emit("dcs.ejected", pilot_of(event))
  end

  function link.hearers.BASE_CAPTURED(event)
    local side = SIDES[event.place:getCoalition()]
    emit("dcs.base_captured", { base = name_of(event.place), side = side, by = name_of(event.initiator) })
  end

  function link.hearers.LANDING_QUALITY_MARK(event)
    local data = pilot_of(event)
    data.place, data.grade = name_of(event.place), event.comment
    emit("dcs.landing_graded", data)
  end
end
