local function red(name, x, z, attribute)
  local position = { x = x, z = z }
  return { name = name, type = name, side = "red", kind = "vehicle", position = position, attributes = { attribute } }
end

local function blue(name, x)
  return { name = name, side = "blue", kind = "helicopter", position = { x = x, y = 300, z = 0 } }
end

local function ask(player, entry)
  game.click(player, "AFAC/" .. entry)
  local messages = game.messages(player)
  return messages[#messages]
end

local function lased()
  game.advance(2)
  return game.designations()[1].target
end

describe("the AFAC", function()
  before_each(function()
    local sam = red("SA-8", 0, -4000, "Air Defence")
    game.open({ units = { blue("Hawk", 0), blue("Kite", -900), red("Truck", 500, 0), sam } })
    game.join("Ann", "Hawk")
    game.advance(2)
  end)

  it("lases air defence first, and then the rest", function()
    assert.equal("SA-8", lased())
    game.destroy("SA-8")
    assert.equal("Truck", lased())
  end)

  it("leaves its target only for a more dangerous one", function()
    game.destroy("SA-8")
    game.advance(2)
    game.spawn(red("Jeep", 100, 0))
    assert.equal("Truck", lased())
    game.spawn(red("T-72", 2000, 0, "Tanks"))
    assert.equal("T-72", lased())
  end)

  it("gives a nine-line", function()
    local text = ask("Ann", "Nine-line")
    assert.matches("Bearing: 270\n3. Range: 2.2 nm %(4011 m%)", text)
    assert.matches("Target: SA%-8\n6. Grid: 0 north, 4000 west\n7. Mark: laser 1688", text)
  end)

  it("changes its code, and keeps it through a reload", function()
    ask("Ann", "Code/1686")
    game.reload("afac")
    game.destroy("SA-8")
    game.advance(2)
    assert.equal("Truck", game.designations(1686)[1].target)
  end)

  it("gives each controller a target and a code of its own", function()
    game.join("Bob", "Kite")
    game.advance(2)
    assert.equal("Truck", game.designations(1687)[1].target)
    assert.equal("Kite: Hawk has code 1688. Choose another.", ask("Bob", "Code/1688"))
  end)

  it("keeps one smoke burning, for five minutes", function()
    ask("Ann", "Smoke")
    ask("Ann", "Smoke")
    assert.equal(1, #game.use("ui").smokes())
    game.advance(301)
    assert.equal(0, #game.use("ui").smokes())
  end)

  it("says when it has no target", function()
    game.destroy("SA-8")
    assert.equal("Hawk: no target.", ask("Ann", "Nine-line"))
    assert.equal("Hawk: no target.", ask("Ann", "Smoke"))
  end)

  it("stops lasing when its player leaves", function()
    game.leave("Ann")
    game.advance(2)
    assert.equal(0, #game.designations())
  end)
end)

describe("a named AFAC", function()
  it("talks a player on from where the player is, until it is shot down", function()
    game.open({
      units = { blue("Drone", 0), blue("Kite", -3000), red("Truck", 0, 3000) },
      settings = { ["afac.designators"] = { "Drone" } },
    })
    game.join("Bob", "Kite")
    game.advance(2)
    assert.matches("^Drone: .*Bearing: 045", ask("Bob", "Nine-line"))
    game.destroy("Drone")
    assert.equal("No AFAC is on station.", ask("Bob", "Nine-line"))
  end)
end)
