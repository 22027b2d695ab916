-- The hook's sockets, on loopback only. Nothing here blocks, and nothing grows without bound.
package.path = package.path .. ";.\\LuaSocket\\?.lua"
package.cpath = package.cpath .. ";.\\LuaSocket\\?.dll"
local socket = require("socket")

local MOST_CLIENTS, MOST_LINE_BYTES, MOST_UNSENT_BYTES, BYTES_AT_ONCE = 6, 32768, 1048576, 8192
local ACCEPT_EVERY, LISTEN_EVERY, GREETING_SECONDS, SILENT_SECONDS = 0.1, 5, 2, 15

local connections = { clients = {} }
local clients = connections.clients
local server, open_server
local accept_at, last_exchange, turn = 0, 0, 0

local Client = {}
Client.__index = Client

function Client:send(text)
  if text ~= "" then
    self.queued[#self.queued + 1], self.unsent_bytes = text, self.unsent_bytes + #text
  end
end

function Client:flush()
  if self.sent == #self.sending then
    self.sending, self.sent, self.queued = table.concat(self.queued), 0, {}
  end
  local last, problem, partial = self.socket:send(self.sending, self.sent + 1)
  last = last or partial or self.sent
  self.sent, self.unsent_bytes = last, self.unsent_bytes - (last - self.sent)
  return not problem or problem == "timeout"
end

function Client:fill()
  local data, problem, partial = self.socket:receive(BYTES_AT_ONCE)
  data = data or partial or ""
  if data ~= "" then
    self.unread, self.read = self.unread:sub(self.read + 1) .. data, 0
    self.patience = self.role and SILENT_SECONDS or self.patience
  end
  return not problem or problem == "timeout"
end

function Client:line_end()
  return not self.leaving and self.unread:find("\n", self.read + 1, true)
end

-- False once it is to be dropped.
function Client:exchange(elapsed)
  if self.unsent_bytes > 0 and not self:flush() or self.unsent_bytes > MOST_UNSENT_BYTES or self.leaving then
    return false
  end
  if self:line_end() then
    return true
  end
  self.patience = self.patience - elapsed
  return self:fill() and self.patience > 0 and (self:line_end() or #self.unread - self.read <= MOST_LINE_BYTES)
end

local function accept(now)
  server = server or open_server()
  accept_at = now + (server and ACCEPT_EVERY or LISTEN_EVERY)
  local line = server and #clients < MOST_CLIENTS and server:accept()
  if line then
    line:settimeout(0)
    line:setoption("tcp-nodelay", true)
    local client = { socket = line, patience = GREETING_SECONDS, unread = "", read = 0 }
    client.queued, client.sending, client.sent, client.unsent_bytes = {}, "", 0, 0
    clients[#clients + 1], accept_at = setmetatable(client, Client), now
  end
end

function connections.listen(port, complain)
  function open_server()
    local opened = assert((socket.tcp4 or socket.tcp)())
    -- socket.bind always sets this, and on Windows it would let two games share the port.
    opened:setoption("reuseaddr", package.config:sub(1, 1) == "/")
    local bound, problem = opened:bind("127.0.0.1", port)
    if bound and opened:listen(16) then
      opened:settimeout(0)
      return opened
    end
    opened:close()
    complain("cannot listen on port " .. port .. ": " .. tostring(problem))
  end
  server = open_server()
end

function connections.exchange(now, dropped)
  local elapsed = math.min(now - last_exchange, 0.5) -- a load is no client's silence
  last_exchange = now
  if now >= accept_at then
    accept(now)
  end
  for index = #clients, 1, -1 do
    if not clients[index]:exchange(elapsed) then
      local client = table.remove(clients, index)
      client.socket:close()
      dropped(client)
    end
  end
end

-- The clients take turns.
function connections.next_line()
  for _ = 1, #clients do
    turn = turn % #clients + 1
    local client = clients[turn]
    local line_end = client:line_end()
    if line_end then
      local line = client.unread:sub(client.read + 1, line_end - 1)
      client.read, client.patience = line_end, client.role and SILENT_SECONDS or client.patience
      return client, line
    end
  end
end

return connections
