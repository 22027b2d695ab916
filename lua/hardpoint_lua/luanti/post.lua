-- Carries each request as an HTTP post, with a proof of the secret on its first line.

local MOST_ANSWER_BYTES = 1024 * 1024

local function sha1(text)
  return core.sha1(text, true)
end

return function(http, address, secret, prover)
  local prove_request = prover(sha1, bit.bxor, "game:" .. secret)
  local prove_answer = prover(sha1, bit.bxor, "host:" .. secret)

  local function reply_in(result)
    if not result.succeeded then return {} end
    if #result.data > MOST_ANSWER_BYTES then return { status = 413, text = "its answer is over 1 MiB" } end
    if result.code ~= 200 then return { status = result.code, text = result.data } end
    local proof, json = result.data:match("^(%x+)\r?\n(.*)$")
    return { status = proof and proof == prove_answer(json) and 200 or 403, text = json }
  end

  return function(json, seconds)
    local handle = http.fetch_async({
      url = "http://" .. address .. "/bridge", method = "POST", data = prove_request(json) .. "\n" .. json,
      timeout = seconds, quiet = true, extra_headers = { "Content-Type: text/plain; charset=utf-8", "Expect:" },
    })
    return function()
      local result = http.fetch_async_get(handle)
      return result.completed and reply_in(result) or nil
    end
  end
end
