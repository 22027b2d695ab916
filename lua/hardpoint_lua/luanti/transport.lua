-- Sends facts to the host and obeys its answers, with one request in flight and no waiting.

local PROTOCOL = 1
local LOST_SECONDS = 5
local FIRST_PAUSE, LONGEST_PAUSE = 0.25, 10
local MOST_FACTS, MOST_FACT_BYTES, MOST_ANSWER_BYTES = 2000, 900 * 1024, 1024 * 1024
local LONGEST_QUEUE = 50000

local function now()
  return core.get_us_time() / 1e6
end

return function(bridge, post, settings)
  local prover = dofile(bridge.folder .. "/proof.lua")
  local prove_request, prove_answer = prover("game:" .. settings.secret), prover("host:" .. settings.secret)
  local address = "127.0.0.1:" .. settings.port
  local wrong_secret = ("The host at %s has another secret. Give its luanti.secret the one in %s/settings.lua.")
    :format(address, bridge.folder)

  local round = core.sha1(("%s %s %s"):format(os.time(), core.get_us_time(), math.random())):sub(1, 16)
  local number, link, queue = 1, "", {}
  local body, poll -- the request that has no answer yet, and its fetch
  local answered_at, retry_at, pause = now(), 0, FIRST_PAUSE
  local last_problem

  local function complain(level, problem)
    if problem ~= last_problem then bridge.log(level, problem) end
    last_problem = problem
  end

  -- With no link, the host answers with a `begin`, so nothing that is dropped here stays untold.
  local function unlink()
    if not bridge.linked then return end
    bridge.linked, link, queue = false, "", {}
    number, body, poll = number + 1, nil, nil
    bridge.clear()
  end

  ---Queues a fact as it is now. Without a host, it is dropped.
  ---@param fact table
  function bridge.tell(fact)
    if not bridge.linked then return end
    local text = assert(core.write_json(fact))
    assert(#text <= MOST_FACT_BYTES, "a fact is too long to send")
    queue[#queue + 1] = text
  end

  function bridge.commands.begin(command)
    bridge.clear()
    bridge.linked, link, queue = true, command.link, {}
    bridge.log("action", "Linked to the host at " .. address .. ".")
    bridge.begin(command)
    bridge.tell({ is = "swept" })
  end

  local function take_facts()
    local count, bytes = 0, 0
    while count < MOST_FACTS and queue[count + 1] and bytes + #queue[count + 1] <= MOST_FACT_BYTES do
      count = count + 1
      bytes = bytes + #queue[count]
    end
    local facts, rest = table.concat(queue, ",", 1, count), {}
    for index = count + 1, #queue do rest[#rest + 1] = queue[index] end
    queue = rest
    return facts
  end

  local function next_body()
    local head = core.write_json({
      protocol = PROTOCOL, round = round, number = number, link = link, time = bridge.time, accepts = bridge.accepts,
    })
    local json = ('{"facts":[%s],%s'):format(take_facts(), head:sub(2))
    return prove_request(json) .. "\n" .. json
  end

  ---Gives the answer in a result, or nil and what the admin can mend.
  local function read(result)
    if not result.succeeded then return nil end
    if result.code == 403 then return nil, wrong_secret end
    if result.code == 409 then
      return nil, ("The host at %s does not speak this bridge's protocol, version %d. "
        .. "Run `hardpoint luanti install` again, and restart."):format(address, PROTOCOL)
    end
    if result.code >= 500 then return nil end
    if result.code ~= 200 then
      local reason = result.data:match("^%C*"):sub(1, 200)
      return nil, ("The host at %s refused a request (%d): %s"):format(address, result.code, reason)
    end
    if #result.data > MOST_ANSWER_BYTES then return nil, "The host at " .. address .. " sent over 1 MiB." end
    local proof, json = result.data:match("^(%x+)\r?\n(.*)$")
    if not proof or proof ~= prove_answer(json) then return nil, wrong_secret end
    local answer = core.parse_json(json)
    if type(answer) ~= "table" or answer.round ~= round or answer.number ~= number then
      return nil, "The host at " .. address .. " did not answer the request that it was sent."
    end
    return answer
  end

  local obey = bridge.guarded(function(command)
    local handler = bridge.commands[command["do"]]
    if handler then handler(command) end
  end)

  local function hear(result)
    local answer, problem = read(result)
    if answer then
      number, body = number + 1, nil
      answered_at, pause, last_problem = now(), FIRST_PAUSE, nil
      for _, command in ipairs(answer.commands or {}) do obey(command) end
      return
    end
    -- The engine logs each failed fetch, so they are kept few.
    retry_at, pause = now() + pause, math.min(pause * 2, LONGEST_PAUSE)
    if problem then
      complain("error", problem)
      unlink()
      retry_at = now() + LONGEST_PAUSE
    end
  end

  local transport = {}

  function transport.receive()
    local result = poll and poll()
    if result then
      poll = nil
      hear(result)
    end
    if now() - answered_at > LOST_SECONDS and not last_problem then
      complain("warning", "No host answers at " .. address .. ". The bridge keeps trying.")
    end
    -- A fetch is left to end first, since the engine keeps a result until it is collected.
    if not poll and (now() - answered_at > LOST_SECONDS or #queue > LONGEST_QUEUE) then unlink() end
  end

  function transport.send()
    if poll or now() < retry_at then return end
    body = body or next_body()
    poll = post(body, LOST_SECONDS)
  end

  return transport
end
