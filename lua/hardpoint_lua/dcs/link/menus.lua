-- The F10 menu. It belongs to a group and does not say who clicked, so players who share one get a section each.
local PAGE_LENGTH, MOST_LEVELS, ITEMS_AT_ONCE = 10, 20, 5

local function section(label, items)
  local texts = {}
  for index, item in ipairs(items) do texts[index] = item.text end
  return { label = label, items = items, text = ("%q{%s}"):format(label, table.concat(texts)) }
end

local function paged(items)
  if #items <= PAGE_LENGTH then return items end
  local page = { unpack(items, 1, PAGE_LENGTH - 1) }
  local rest = { unpack(items, PAGE_LENGTH, math.min(#items, PAGE_LENGTH * MOST_LEVELS)) }
  page[PAGE_LENGTH] = section("More...", paged(rest))
  return page
end

-- Each item's `text` says all that it holds, so that two can be compared.
local function items_of(player, given, under)
  local items = {}
  for index, item in ipairs(#under < MOST_LEVELS and given or {}) do
    local path = { unpack(under) }
    path[#path + 1] = item.label
    local click = { is = "click", player = player, path = path }
    items[index] = item.items and section(item.label, items_of(player, item.items, path))
      or { label = item.label, text = ("%q%q"):format(item.label, player), click = click }
  end
  return paged(items)
end

return function(link)
  local menus, shown, stale = {}, {}, {} -- by player; and by group, twice. `stale` says whether to draw all afresh
  local redrawing, added = nil, 0

  function link.commands.menu(command)
    local player, unit = command.player, link.census.flown_by(command.player)
    local before, group = menus[player], unit and unit:getGroup():getID()
    menus[player] = group and command.items[1] and { group = group, items = items_of(player, command.items, {}) } or nil
    if before then stale[before.group] = stale[before.group] or false end
    if group then stale[group] = stale[group] or command.afresh or false end
  end

  table.insert(link.on_erase, function()
    for _, menu in pairs(menus) do stale[menu.group] = true end
    menus = {}
  end)

  local function wanted_by(group)
    local sections = {}
    for player, menu in pairs(menus) do
      if menu.group == group then sections[#sections + 1] = section(player, menu.items) end
    end
    table.sort(sections, function(a, b) return a.label < b.label end)
    return #sections == 1 and sections[1].items or paged(sections)
  end

  local function add(group, item, parent, kept)
    local path = item.click and missionCommands.addCommandForGroup(group, item.label, parent, link.tell, item.click)
      or missionCommands.addSubMenuForGroup(group, item.label, parent)
    if kept then kept[#kept + 1] = { text = item.text, path = path } end
    added = added + 1
    if added % ITEMS_AT_ONCE == 0 then coroutine.yield() end
    for _, each in ipairs(item.items or {}) do add(group, each, path) end
  end

  -- The game lists items in the order of their adding, so all after the first change are drawn again.
  local function redraw(group, afresh)
    local wanted, kept, same = wanted_by(group), shown[group] or {}, 0
    while not afresh and wanted[same + 1] and kept[same + 1] and wanted[same + 1].text == kept[same + 1].text do
      same = same + 1
    end
    while #kept > same do pcall(missionCommands.removeItemForGroup, group, table.remove(kept).path) end
    shown[group] = wanted[1] and kept
    for index = same + 1, #wanted do add(group, wanted[index], nil, kept) end
  end

  table.insert(link.work, function()
    local group, afresh = next(stale)
    if not redrawing or coroutine.status(redrawing) == "dead" then
      if not group then return false end
      redrawing, stale[group] = coroutine.create(redraw), nil
    end
    return assert(coroutine.resume(redrawing, group, afresh))
  end)
end
