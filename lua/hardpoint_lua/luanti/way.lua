-- The way to the host. The engine sends every request from its `bind_address`, and through any proxy.

local LOOPBACK = { ["127.0.0.1"] = true, ["::1"] = true, localhost = true }
local LOOPBACK_OF = { [4] = "127.0.0.1", [6] = "::1" }

local function ip_version(address)
  return address:find(":") and 6 or address:find("^[%d.]+$") and 4 or nil
end

local function given(text)
  return text ~= "" and text or nil
end

local function proxy_for(host)
  local spared = given(os.getenv("no_proxy")) or os.getenv("NO_PROXY") or ""
  for entry in spared:gmatch("[^%s,]+") do
    if entry == host or spared == "*" then return nil end
  end
  if given(core.settings:get("secure.curl_proxy")) then return "its setting secure.curl_proxy" end
  for _, variable in ipairs({ "http_proxy", "all_proxy", "ALL_PROXY" }) do
    if given(os.getenv(variable)) then return "its environment variable " .. variable end
  end
end

---@param host string as it was installed
---@return string host to call
---@return string? suspicion what may be in the way
return function(host)
  local from = ip_version(core.settings:get("bind_address") or "")
  if from and LOOPBACK[host] then host = LOOPBACK_OF[from] end -- a host listens on both
  local to, proxy = ip_version(host), proxy_for(host)
  if proxy then
    return host, ("The server sends its requests to the proxy in %s. Start it with no_proxy=%s in its environment.")
      :format(proxy, host)
  elseif from and to and from ~= to then
    return host, ("The server's bind_address is IPv%d, so it cannot call %s. Install again with an IPv%d --host.")
      :format(from, host, from)
  end
  return host
end
