-- `log`, which writes where `env` does.
local G = import("api").globals

local log = { ALERT = 2, ERROR = 8, WARNING = 16, INFO = 64, DEBUG = 128, ALL = 255, TRACE = 256 }
local WRITERS = { [log.ALERT] = G.env.error, [log.ERROR] = G.env.error, [log.WARNING] = G.env.warning }
local info = G.env.info
G.log = log

local function write(prefix, level, text, ...)
  local writer = WRITERS[level] or info
  writer(prefix .. (select("#", ...) > 0 and G.string.format(text, ...) or tostring(text)))
end

function log.write(subsystem, ...)
  write(tostring(subsystem) .. ": ", ...)
end

for _, name in ipairs({ "alert", "error", "warning", "info", "debug" }) do
  local level = log[string.upper(name)]
  log[name] = function(...)
    write("", level, ...)
  end
end

return {}
