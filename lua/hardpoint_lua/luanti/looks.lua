-- Colors, textures and text for players' screens. Textures are made by the engine's modifiers, so there are no files.

local looks = {}

local COLORS = {
  red = 0xff4538, blue = 0x4d94ff, grey = 0xb0b0b0, green = 0x4fdc5a,
  yellow = 0xffe03d, orange = 0xff9a2e, white = 0xffffff, black = 0x141414,
}

---@return integer
function looks.color(name)
  return COLORS[name] or COLORS.white
end

---A square of one color.
---@param opacity? integer up to 255
function looks.paint(name, opacity)
  return ("[combine:1x1^[noalpha^[colorize:#%06x:255^[opacity:%d"):format(looks.color(name), opacity or 255)
end

---A square texture of `{ x, y, width, height, color }` rectangles.
function looks.picture(size, rectangles)
  local parts = { ("[combine:%dx%d"):format(size, size) }
  for _, each in ipairs(rectangles) do
    local x, y, width, height, color = unpack(each)
    local patch = ("[combine:%dx%d^[noalpha^[colorize:#%06x:255"):format(width, height, looks.color(color))
    parts[#parts + 1] = ("%d,%d=%s"):format(x, y, (patch:gsub("[:^]", "\\%0")))
  end
  return table.concat(parts, ":")
end

---A HUD element. Luanti 5.9 renamed the key for its kind, and warns of the old one.
function looks.hud(kind, element)
  element[core.features.hud_def_type_field and "type" or "hud_elem_type"] = kind
  return element
end

---The client would read an escape character as a color or a translation.
function looks.text(text)
  return (text:gsub("[%z\1-\9\11-\31]", " "))
end

---One line of at most `most` characters, with no escapes either.
function looks.line(text, most)
  text = tostring(text):gsub("[%z\1-\31\127]", " ")
  local count = 0
  for start in text:gmatch("()[^\128-\191]") do
    count = count + 1
    if count > most then return text:sub(1, start - 1) .. "..." end
  end
  return text
end

return looks
