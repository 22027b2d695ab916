-- The form that /hp opens: a player's menu from the host, and their designator.

local FORM, ROWS, LONGEST_LABEL = "hardpoint:menu", 8, 60

local function find(items, path)
  local item = { items = items }
  for _, label in ipairs(path) do
    local section = item.items or {}
    item = nil
    for _, each in ipairs(section) do
      if each.label == label then item = each end
    end
    if not item then return nil end
  end
  return item
end

return function(bridge)
  local looks = dofile(bridge.folder .. "/looks.lua")
  local menus = {} -- each player's items
  local forms = {} -- each open form: its `path`, `page` and `text`, and the `offers` that its fields stand for

  local function escaped(text)
    return core.formspec_escape(looks.line(text, LONGEST_LABEL))
  end

  local function show(name)
    local form, player = forms[name], core.get_player_by_name(name)
    if not (form and player) then return end
    while form.path[1] and not (find(menus[name], form.path) or {}).items do table.remove(form.path) end
    local items = find(menus[name], form.path).items or {}
    local pages = math.max(1, math.ceil(#items / ROWS))
    form.page, form.offers = math.min(form.page, pages), {}
    local parts = { "formspec_version[4]size[12,10]" }

    local function label(place, text)
      parts[#parts + 1] = ("label[%s;%s]"):format(place, escaped(text))
    end
    local function button(place, field, text, act)
      parts[#parts + 1] = ("button[%s;%s;%s]"):format(place, field, escaped(text))
      form.offers[field] = act
    end
    local function go(path, page)
      return function() form.path, form.page = path, page end
    end

    label("0.5,0.6", table.concat({ "Hardpoint", unpack(form.path) }, " > "))
    local why_empty = bridge.client.linked and "No mod has a menu for you." or "No host is running."
    if not items[1] then label("0.5,1.5", why_empty) end
    for row = 1, ROWS do
      local item = items[(form.page - 1) * ROWS + row]
      if not item then break end
      local path = { unpack(form.path) }
      path[#path + 1] = item.label
      -- The field is named for the entry and not its row, so a click that crosses a redraw cannot press another.
      local place, field = ("0.5,%.1f;11,0.7"):format(0.3 + 0.8 * row), "entry_" .. core.sha1(core.write_json(path))
      if item.items then
        button(place, field, item.label .. " >", go(path, 1))
      else
        button(place, field, item.label, function()
          bridge.people.look_at(name)
          bridge.tell({ is = "click", player = name, path = path })
        end)
      end
    end
    if form.path[1] then button("0.5,7.6;2,0.7", "back", "Back", go({ unpack(form.path, 1, #form.path - 1) }, 1)) end
    if pages > 1 then
      local text = ("More (page %d of %d)"):format(form.page, pages)
      button("6,7.6;5.5,0.7", "more", text, go(form.path, form.page % pages + 1))
    end

    local designator = bridge.designator
    if bridge.may_lase(name) then
      parts[#parts + 1] = ("field[0.5,8.9;3,0.7;code;Laser code;%d]field_close_on_enter[code;false]")
        :format(designator.code_of(player))
      button("3.6,8.9;1.6,0.7", "set", "Set", function(fields) designator.set_code(player, fields.code) end)
      button("6,8.9;5.5,0.7", "take", "Take a designator", function() designator.give(player) end)
    end

    local text = table.concat(parts)
    if text ~= form.text then core.show_formspec(name, FORM, text) end
    form.text = text
  end

  function bridge.open_menu(name)
    forms[name] = { path = {}, page = 1 }
    show(name)
  end

  function bridge.commands.menu(command)
    menus[command.player] = command.items
    show(command.player)
  end

  bridge.on_clear(function()
    menus = {}
    for name in pairs(forms) do core.close_formspec(name, FORM) end
    forms = {}
  end)

  -- A client can send any fields, so only those that this player's open form offers count.
  core.register_on_player_receive_fields(bridge.guarded(function(player, form_name, fields)
    local name = player:get_player_name()
    if form_name ~= FORM or fields.quit then forms[name] = nil end
    if not forms[name] then return form_name == FORM end
    for field, act in pairs(forms[name].offers) do
      if fields[field] or field == "set" and fields.key_enter_field == "code" then
        act(fields)
        break
      end
    end
    show(name)
    return true
  end))

  core.register_on_leaveplayer(bridge.guarded(function(player)
    local name = player:get_player_name()
    menus[name], forms[name] = nil, nil
  end))

  core.register_chatcommand("hp", {
    params = "[designator | code <number>]",
    description = "Open the mission's menu, take a laser designator, or set its code",
    func = bridge.guarded(function(name, words)
      local player, code = core.get_player_by_name(name), words:match("^code%s+(.*)$")
      if not player then return false, "Only a player in the game can use /hp." end
      if code then
        bridge.designator.set_code(player, code)
      elseif words == "designator" then
        bridge.designator.give(player)
      elseif words == "" then
        bridge.open_menu(name)
      else
        return false, "Say /hp, /hp designator or /hp code 1688."
      end
      return true
    end),
  })
end
