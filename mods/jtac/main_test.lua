local function unit(name, side, kind, x, y)
  return { name = name, side = side, kind = kind, position = { x = x, y = y, z = 0 } }
end

describe("the JTAC", function()
  before_each(function()
    game.open({
      units = {
        unit("Hawk", "blue", "helicopter", 0, 300),
        unit("Far", "red", "vehicle", 900),
        unit("Near", "red", "vehicle", 500),
      },
    })
  end)

  it("lases the nearest vehicle, and the next when that one dies", function()
    assert.equal("Near", game.run_until("designation_published").target)
    game.destroy("Near")
    assert.equal("Far", game.run_until("designation_published").target)
  end)

  it("counts no kill of what it did not lase", function()
    game.run_until("designation_published")
    game.destroy("Far")
    assert.equal(0, game.state("jtac").kills)
  end)

  it("keeps its laser and its score through a reload", function()
    game.run_until("designation_published")
    game.destroy("Near")
    game.run_until("designation_published")
    game.reload("jtac")
    assert.equal(1, #game.designations(1688))
    assert.equal(1, game.state("jtac").kills)
  end)
end)
