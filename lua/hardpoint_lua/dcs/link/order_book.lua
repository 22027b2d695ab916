-- Takes the clients' orders in turn, and remembers the answers, so that an order that is sent again is not done again.
local MOST_WAITING, MOST_REMEMBERED = 256, 4096
local CHEAP = { set_flag = true, set_emission = true }
local TEND_EVERY = 0.25

-- `ask` reaches the agent, whose answer is "." for done, or "!" and the reason.
return function(fields, ask, clock)
  local book = {}
  local waiting, answers, ids, slot = {}, {}, {}, 0
  local spent, tend_at = false, nil

  local function remember(id, problem)
    slot = slot % MOST_REMEMBERED + 1
    if ids[slot] then
      answers[ids[slot]] = nil
    end
    ids[slot], answers[id] = id, problem
  end

  function book.add(client, line)
    local round, id, verb, data = line:match("^order\t([^\t]*)\t([^\t]*)\t([a-z_]*)\t?(.*)$")
    if not round then
      client:send(fields.join("failed", "order", "it has no round, id and verb"))
    elseif #waiting >= MOST_WAITING then
      client:send(fields.join("answer", id, answers[id] or "the game's queue is full"))
    else
      waiting[#waiting + 1] = { client = client, round = round, id = id, verb = verb, line = verb .. "\t" .. data }
    end
  end

  -- Its host will send them again, unless it has reported them as failed.
  function book.drop(client)
    for index = #waiting, 1, -1 do
      if waiting[index].client == client then
        table.remove(waiting, index)
      end
    end
  end

  function book.new_frame()
    spent = false
  end

  local function carry_out(order, round)
    if order.round ~= round then
      return "a new round began"
    end
    spent, tend_at = spent or not CHEAP[order.verb], tend_at or clock() + TEND_EVERY
    local answer = ask("order", 0, order.line)
    return answer == "" and "the hook lost its hold on the game" or answer:sub(2)
  end

  -- One order, or one piece of what earlier orders left for later. False if there is none that this frame has room for.
  function book.step(round)
    if not spent and tend_at and clock() >= tend_at then
      local answer = ask("finish_orders")
      spent = answer == ">"
      tend_at = spent and clock() or answer == "." and clock() + TEND_EVERY or nil
      return true
    end
    local order = waiting[1]
    if not order or spent and not CHEAP[order.verb] then
      return false
    end
    table.remove(waiting, 1)
    if not answers[order.id] then
      remember(order.id, carry_out(order, round))
    end
    order.client:send(fields.join("answer", order.id, answers[order.id]))
    return true
  end

  return book
end
