-- A unit's sensors, and what a controller detects with them.
local api = import("api")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local G, world, view, of = api.globals, api.hp.use("world"), api.hp.use("_dcs_world"), handles.record_of
local Unit, Controller = G.Unit, G.Controller
local TYPE, METHOD = Unit.SensorType, Controller.Detection

local SENSOR_SHARE = 0.2 ^ 0.25 -- the game reports a radar's range for a target of 1 square metre, not 5
local ANY_METHOD = 31
local OTHER_SENSORS = {
  optic = { type = TYPE.OPTIC, opticType = Unit.OpticType.TV },
  surface_radar = { type = TYPE.RADAR },
  irst = { type = TYPE.IRST },
  rwr = { type = TYPE.RWR },
}

local function single_precision(number)
  local fraction, exponent = math.frexp(number)
  return math.ldexp(math.floor(fraction * 2 ^ 24 + 0.5), exponent - 24)
end

local function air_radar(record)
  local range = single_precision(entities.radar_range(record) * single_precision(SENSOR_SHARE))
  local shown = entities.type_of(record).hides_radar_range and 0 or range
  local distances = {
    upperHemisphere = { headOn = shown, tailOn = shown },
    lowerHemisphere = { headOn = shown, tailOn = shown },
  }
  return range > 0 and { { type = TYPE.RADAR, typeName = record.type, detectionDistanceAir = distances } } or nil
end

--- Lists of sensors, by their type.
function Unit.getSensors(unit)
  local record = of(unit)
  local sensors = { [TYPE.RADAR] = air_radar(record) }
  for _, name in ipairs(entities.type_of(record).sensors) do
    local like = OTHER_SENSORS[name]
    sensors[like.type] = sensors[like.type] or {}
    table.insert(sensors[like.type], { type = like.type, opticType = like.opticType, typeName = record.type })
  end
  return next(sensors) and sensors or nil
end

function Unit.hasSensors(unit, kind, subtype)
  local sensors = Unit.getSensors(unit) or {}
  if kind == TYPE.RADAR and subtype then
    for _, radar in ipairs(sensors[kind] or {}) do
      if (radar.detectionDistanceAir ~= nil) == (subtype == Unit.RadarType.AS) then
        return true
      end
    end
    return false
  end
  return (kind and sensors[kind] or not kind and next(sensors)) and true or false
end

function Unit.enableEmission(unit, on)
  local record = of(unit)
  if not record.ended then
    view.switch(record.group.name, "emission", not not on, record.name)
  end
end

function Unit.getRadar(unit)
  local record = of(unit)
  local found = not record.ended and entities.radar_range(record) > 0 and world.unit(record.name)
  return found and found.emitting or false, nil
end

--- Pairs of a name, and the sum of the methods that found it.
local function detected(controller, ...)
  local record, asked, methods, names = of(controller), {}, 0, {}
  for _, method in pairs({ ... }) do -- scripts pass nil for each method that they leave out
    method = tonumber(method) or 0
    methods, asked[method] = methods + (asked[method] and 0 or method), true
  end
  for _, unit in ipairs(record.unit and { record.unit } or record.group.units) do
    names[#names + 1] = not unit.ended and unit.name or nil
  end
  return view.detect(names, methods > 0 and math.floor(methods) or ANY_METHOD)
end

function Controller.getDetectedTargets(controller, ...)
  local targets = {}
  for index, found in ipairs(detected(controller, ...)) do
    local object = handles.for_unit(entities.adopt(found[1]))
    targets[index] = { object = object, visible = true, type = true, distance = found[2] ~= METHOD.RWR }
  end
  return targets
end

function Controller.isTargetDetected(controller, target, ...)
  for _, found in ipairs(detected(controller, ...)) do
    if found[1] == of(target).name then
      return true, true, true, found[2] ~= METHOD.RWR, api.hp.now(), G.Object.getPoint(target), G.Object.getVelocity(target)
    end
  end
  return false, false
end

return {}
