-- `outText` and its variants, and radio subtitles.
local api = import("api")
local audience = import("api_audience")
local action, ui = api.globals.trigger.action, api.hp.use("ui")

local function show(scope, id, text, seconds)
  if type(text) ~= "string" and type(text) ~= "number" then
    api.raise("outText needs text, not a " .. type(text))
  end
  for _, options in ipairs(audience.of(scope, id)) do
    options.duration = math.max(tonumber(seconds) or 10, 0.1)
    ui.message(string.sub(text, 1, 2500), options)
  end
end

function action.outText(text, seconds)
  show("", nil, text, seconds)
end

for _, scope in ipairs({ "Coalition", "Country", "Group", "Unit" }) do
  action["outTextFor" .. scope] = function(id, text, seconds)
    show(scope, id, text, seconds)
  end
end

local messages = {}

--- No radio is tuned here, so the sender's whole side reads the subtitle.
function messages.transmit(group, params)
  local subtitle = params.subtitle and import("api_mission").text(params.subtitle)
  if type(subtitle) == "string" and subtitle ~= "" then
    show("Coalition", group.side, subtitle, params.duration)
  else
    import("api_recorded").note("the task TransmitMessage (with no subtitle)")
  end
end

return messages
