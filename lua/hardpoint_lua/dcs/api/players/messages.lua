-- `outText` and its variants, and radio subtitles.
local api = import("api")
local audience = import("api_players/audience")
local action, ui = api.globals.trigger.action, api.hp.use("ui")

--- Each fits in a message, even if its bytes are not UTF-8 and are spelt out. No letter is cut in two.
local function pieces_of(text)
  local most, pieces, first = string.find(text, "[\128-\255]") and 2490 or 10000, {}, 1
  repeat
    local last = first + most - 1
    last = last + #string.match(string.sub(text, last + 1, last + 3), "^[\128-\191]*")
    pieces[#pieces + 1], first = string.sub(text, first, last), last + 1
  until first > #text
  return pieces
end

local function show(scope, id, text, seconds)
  if type(text) ~= "string" and type(text) ~= "number" then
    api.raise("outText needs text, not a " .. type(text))
  end
  for _, options in ipairs(audience.of(scope, id)) do
    options.duration = math.max(tonumber(seconds) or 10, 0.1)
    for _, piece in ipairs(pieces_of(tostring(text))) do
      ui.message(piece, options)
    end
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
  local subtitle = params.subtitle and import("api_mission/tables").text(params.subtitle)
  if type(subtitle) == "string" and subtitle ~= "" then
    show("Coalition", group.side, subtitle, params.duration)
  else
    import("api_gaps/recorded").note("the task TransmitMessage (with no subtitle)")
  end
end

return messages
