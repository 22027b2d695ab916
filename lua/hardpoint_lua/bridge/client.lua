-- The game's side of docs/bridge-protocol.md: it numbers requests, keeps each fact until a host has saved it, and does
-- each order once. One request is in flight at a time, and nothing here waits.

local PROTOCOL, FIRST_PAUSE, REFUSED_PAUSE = 1, 0.25, 10
local LOST_SECONDS, STALL_SECONDS = 5, 15 -- to wait for a host that has gone, and for one that is busy
local KEEP_SECONDS = 300 -- after that, a player's command would be too stale to act on
local MOST_FACTS, MOST_FACT_BYTES, LONGEST_QUEUE = 2000, 900 * 1024, 50000
local REMEMBERED_ORDERS, MOST_UNOBEYED, MOST_WARNINGS = 100, 20, 100

---@class hardpoint.bridge.Game
---@field address string the host's, for messages
---@field name string that of the game's `hardpoint` command
---@field batch_bytes integer about how much a request should carry
---@field longest_pause number between tries, while no host answers
---@field now fun(): number real seconds
---@field log fun(level: string, text: string)
---@field encode fun(value: table): string
---@field decode fun(json: string): table?
---@field send fun(json: string, seconds: number, if_connected: number): fun(): table? gives a poll for the reply
---@field status fun(): table a request's `time` and `accepts`, and any other keys
---@field obey fun(command: table): string? gives a call's result as JSON, or raises the reason why it cannot
---@field clear fun(forget: boolean) erases all that a host drew. With `forget`, the next host knows nothing yet
---@field suspicion? string what may keep it from the host, to be said with each complaint
---@field can_skip_sweep? boolean it tells no `move` facts, so those that are kept are the whole story

---@param game hardpoint.bridge.Game
return function(game)
  local client = { linked = false, keeping = false }
  local round, number, link = "", 1, ""
  local facts, saved, first, last = {}, 0, 1, 0 -- by number: those after `saved` are kept, and from `first` unsent
  local lost_at = 0
  local inbox, obeyed = {}, 0
  local request, poll -- the one that has no answer yet
  local asked_at, retry_at, pause, last_problem = 0, 0, FIRST_PAUSE, nil
  local patience, is_beginning = LOST_SECONDS, false -- the second, while a `begin` waits to be obeyed
  local answers, answered, warned = {}, {}, {}
  local host = "The host at " .. game.address

  local function complain(level, problem)
    if problem ~= last_problem then game.log(level, problem .. (game.suspicion and " " .. game.suspicion or "")) end
    last_problem = problem
  end

  ---The host that comes next can still have the facts. It answers a request that has no link with a `begin`.
  local function lose_host()
    local was_linked = client.linked
    client.linked, link, number, request, poll = false, "", number + 1, nil, nil
    if was_linked then
      lost_at = game.now()
      game.clear(false)
    end
  end

  local function drop_facts()
    facts, saved, first = {}, last, last + 1
  end

  ---Keeps nothing more, so the next host must sweep.
  function client.unlink()
    local was_keeping = client.keeping
    client.linked, client.keeping, is_beginning, inbox, obeyed = false, false, false, {}, 0
    lose_host()
    drop_facts()
    if was_keeping then game.clear(true) end
  end

  ---@param id string never used before
  function client.new_round(id)
    client.unlink()
    round, retry_at = id, 0
  end

  ---@param json string a fact. It is dropped if no host has been there lately
  function client.tell_encoded(json)
    assert(#json <= MOST_FACT_BYTES, "a fact is too long to send")
    if client.keeping then
      last = last + 1
      facts[last] = json
    end
  end

  ---@param fact table
  function client.tell(fact)
    if client.linked or client.keeping and fact.is ~= "move" then client.tell_encoded(game.encode(fact)) end
  end

  ---Says a thing once, in the game's log and the host's.
  ---@param text string
  function client.warn(text)
    if not warned[text] and #warned < MOST_WARNINGS then
      warned[#warned + 1], warned[text] = text, true
      game.log("error", text)
      client.tell({ is = "problem", text = text:sub(1, 2000) })
    end
  end

  ---@return integer count of the facts that are yet to be sent
  function client.backlog()
    return last - first + 1
  end

  local function carry_out(order)
    if not answers[order.id] then
      local worked, outcome = pcall(game.obey, order)
      local problem = not worked and (tostring(outcome):sub(1, 500):match("^%s*(%S.-)%s*$") or "it failed")
      local done = game.encode({ is = "done", id = order.id, problem = problem or nil })
      answers[order.id] = worked and outcome and done:sub(1, -2) .. ',"result":' .. outcome .. "}" or done
      answered[#answered + 1] = order.id
      if #answered > REMEMBERED_ORDERS then answers[table.remove(answered, 1)] = nil end
    end
    client.tell_encoded(answers[order.id])
  end

  local function forget_up_to(count)
    for index = saved + 1, math.min(count, first - 1) do facts[index], saved = nil, index end
  end

  local function begin(command)
    local after = tonumber(command.after)
    local has_all = after and client.keeping and after >= saved and after <= last
    is_beginning, command.known = false, has_all and game.can_skip_sweep and command.known or nil
    game.clear(not command.known)
    if has_all then first = after + 1 else drop_facts() end
    client.linked, client.keeping, link, warned = true, true, command.link, {}
    client.tell({ is = "begun", link = link, known = command.known, lost = after and not has_all or nil })
    game.log("action", "Linked to the host at " .. game.address .. ".")
  end

  local function obey(command)
    if command["do"] == "order" then return carry_out(command) end
    if command["do"] == "problem" then return game.log("error", "The host says: " .. command.text) end
    if command["do"] == "begin" then begin(command) end
    if command["do"] == "message" and command.id then client.tell({ is = "done", id = command.id }) end
    game.obey(command)
  end

  ---@return table? command the one that it obeyed, if any was waiting
  function client.obey_next()
    local command = inbox[obeyed + 1]
    if not command then return nil end
    obeyed = obeyed + 1
    if obeyed == #inbox then inbox, obeyed = {}, 0 end
    local worked, problem = pcall(obey, command)
    if not worked then client.warn(("A %s failed: %s"):format(tostring(command["do"]), tostring(problem))) end
    return command
  end

  local function why_refused(reply)
    if reply.status == 403 then
      return ("%s has another secret. Give its %s.secret the one that `hardpoint %s install` prints.")
        :format(host, game.name, game.name)
    elseif reply.status == 409 then
      return ("%s does not speak this bridge's protocol, version %d. Run `hardpoint %s install` again, and restart.")
        :format(host, PROTOCOL, game.name)
    elseif reply.status and reply.status < 500 then
      return ("%s refused a request (%d): %s"):format(host, reply.status, reply.text:match("^%C*"):sub(1, 200))
    end
  end

  local function hear(reply)
    local read, answer = pcall(game.decode, reply.status == 200 and reply.text or "{}")
    answer = read and type(answer) == "table" and answer or {}
    patience = reply.status == 503 and STALL_SECONDS or LOST_SECONDS
    if reply.status == 503 then pause = FIRST_PAUSE end
    if answer.round == round and answer.number == number then
      number, request, poll, pause, last_problem = number + 1, nil, nil, FIRST_PAUSE, nil
      for _, command in ipairs(answer.commands or {}) do
        inbox[#inbox + 1], is_beginning = command, is_beginning or command["do"] == "begin"
      end
      if not is_beginning then forget_up_to(tonumber(answer.saved) or last) end
    elseif not (reply.may_be_stale and answer.number) then
      local may_be_restarting = client.linked or client.keeping and game.now() < lost_at + STALL_SECONDS
      poll, retry_at = nil, game.now() + pause
      pause = may_be_restarting and FIRST_PAUSE or math.min(pause * 2, client.keeping and 1 or game.longest_pause)
      local problem = reply.status == 200 and host .. " did not answer what it was asked." or why_refused(reply)
      if problem then
        complain("error", problem)
        lose_host()
        retry_at = game.now() + REFUSED_PAUSE
      end
    end
  end

  function client.receive()
    local reply = poll and poll()
    if reply then hear(reply) end
    local is_lost = request and game.now() - asked_at > patience
    if is_lost and not last_problem then
      complain("warning", "No host answers at " .. game.address .. ". Start or upgrade it. The bridge keeps trying.")
    end
    -- A request is left to end first, since an engine may keep its reply until that is collected.
    if poll then return end
    if is_lost then lose_host() end
    if last - saved > LONGEST_QUEUE or client.keeping and not client.linked and game.now() > lost_at + KEEP_SECONDS then
      client.unlink()
    end
  end

  local function next_request()
    local batch, bytes, keys = {}, 0, game.status()
    keys.told = first - 1
    while client.linked and first <= last and #batch < MOST_FACTS do
      if bytes > 0 and bytes + #facts[first] > game.batch_bytes then break end
      batch[#batch + 1], bytes, first = facts[first], bytes + #facts[first], first + 1
    end
    keys.protocol, keys.round, keys.number, keys.link = PROTOCOL, round, number, link
    return '{"facts":[' .. table.concat(batch, ",") .. "]," .. game.encode(keys):sub(2)
  end

  ---It waits for the commands in hand, so that a slow game gets the newest state and no backlog.
  function client.send()
    if poll or is_beginning or #inbox - obeyed > MOST_UNOBEYED or game.now() < retry_at then return end
    if not request then request, asked_at = next_request(), game.now() end
    poll = game.send(request, LOST_SECONDS, STALL_SECONDS)
  end

  ---For the end of a round, when no frame is left to wait for answers in. Only a transport that keeps order can do it.
  function client.send_all()
    while client.linked and first <= last do
      number, request, poll = number + 1, nil, nil
      game.send(next_request(), LOST_SECONDS, STALL_SECONDS)
    end
  end

  return client
end
