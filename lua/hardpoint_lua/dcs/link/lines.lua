-- Carries requests as lines over TCP. The secret is proved as each connection opens. Nothing here blocks.
package.path = package.path .. ";.\\LuaSocket\\?.lua"
package.cpath = package.cpath .. ";.\\LuaSocket\\?.dll"
local socket = require("socket")
local sha1, prover = include("sha1.lua"), include("../../bridge/proof.lua")

local MOST_LINE_BYTES = 1048576

return function(host, port, secret, now)
  local prove_game = prover(sha1.hash, sha1.xor, "game:" .. secret)
  local prove_host = prover(sha1.hash, sha1.xor, "host:" .. secret)
  local tcp, is_open, challenge, is_proved, unsent, unread, request

  local function hang_up(reply)
    tcp:close()
    tcp = nil
    return reply
  end

  -- False once the connection is lost.
  local function flush()
    if is_proved and request then unsent, request = unsent .. request .. "\n", nil end
    if unsent == "" then return true end
    local last, problem, partly = tcp:send(unsent)
    unsent = unsent:sub((last or partly or 0) + 1)
    return not problem or problem == "timeout"
  end

  -- Gives a line that has come; or false once the connection is lost.
  local function read()
    is_open = is_open or select(2, socket.select(nil, { tcp }, 0))[1]
    if not is_open then return nil end
    if not flush() then return false end
    local line, problem, part = tcp:receive("*l", unread)
    unread = part or ""
    if line or problem == "timeout" and #unread <= MOST_LINE_BYTES then return line end
    return false
  end

  local function reply_in(line)
    local status, text = line:match("^(%d%d%d) (.*)")
    if status and is_proved then
      return { status = tonumber(status), text = text }
    elseif is_proved then
      return { status = 200, text = line, may_be_stale = true }
    elseif not challenge then
      local nonce = ("%d-%.6f"):format(os.time(), now())
      challenge = line:sub(1, 64) .. " " .. nonce
      unsent = prove_game(challenge) .. " " .. nonce .. "\n"
    elseif line == prove_host(challenge) then
      is_proved = true
    else
      return hang_up({ status = 403 })
    end
  end

  return function(json, seconds, if_connected)
    if not tcp then
      tcp, is_open, challenge, is_proved, unsent, unread = assert(socket.tcp()), false, nil, false, "", ""
      tcp:settimeout(0)
      tcp:connect(host, port)
      tcp:setoption("tcp-nodelay", true)
    end
    request = json
    flush()
    local deadline = now() + (is_proved and if_connected or seconds)
    return function()
      local line = read()
      if line then return reply_in(line) end
      return (line == false or now() > deadline) and hang_up({}) or nil
    end
  end
end
