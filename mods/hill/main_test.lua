local TOP, RED_BASE = { x = 0, z = 0 }, { x = 15, z = -25 }

local function arrive(name)
  game.spawn({ name = name, side = "neutral", kind = "vehicle", position = { x = 99, z = 99 }, player = name })
end

local function side_of(player)
  return game.use("world").player_side(player)
end

describe("king of the hill", function()
  before_each(function()
    game.open({ settings = { ["world.roles"] = { admin = { "Ann" } }, ["hill.round_seconds"] = 70 } })
    game.reply("luanti.give", 1)
    game.reply("luanti.take", 0)
    for _, name in ipairs({ "Ann", "Bob", "Cy" }) do arrive(name) end
  end)

  it("puts each player on the smaller team", function()
    assert.same({ "red", "blue", "red" }, { side_of("Ann"), side_of("Bob"), side_of("Cy") })
    game.disconnect("Bob")
    arrive("Di")
    assert.equal("blue", side_of("Di"))
  end)

  it("gives a kit at the team's base, on each spawn", function()
    game.destroy("Bob")
    arrive("Bob")
    assert.same({ x = 15, y = 0, z = 25 }, game.unit("Bob").position)
    assert.equal(12, #game.calls("luanti.give"))
    assert.same({ "Bob", "default:cobble", 50 }, game.calls("luanti.give")[12])
  end)

  it("keeps a base for its team, and friends from harm", function()
    assert.is_true(game.attempt("Ann", "dig", { position = RED_BASE }))
    assert.is_false(game.attempt("Bob", "dig", { position = RED_BASE }))
    assert.is_true(game.attempt("Bob", "dig", { position = TOP }))
    assert.is_false(game.attempt("Ann", "harm", { unit = "Cy" }))
    assert.is_true(game.attempt("Ann", "harm", { unit = "Bob" }))
  end)

  it("scores only while one team has the hill, and goes on through a reload", function()
    game.move("Ann", TOP)
    game.advance(5)
    game.reload("hill")
    game.move("Bob", TOP)
    game.advance(3)
    assert.same({ "Red 5 : 0 Blue\n1:02 left", "You are on the blue team:\nBob" }, game.panels("Bob"))
  end)

  it("names the winner, and begins again", function()
    game.move("Bob", TOP)
    game.advance(71)
    assert.same({ "Blue wins, 0 : 70. A new round begins." }, game.messages("Ann"))
    assert.same({ red = 0, blue = 0 }, game.state("hill").score)
  end)

  it("lets only an admin reset the round", function()
    game.move("Bob", TOP)
    game.advance(2)
    game.say("Bob", "/reset")
    assert.equal(2, game.state("hill").score.blue)
    game.say("Ann", "/reset")
    assert.equal(0, game.state("hill").score.blue)
  end)
end)
