"""The console's kick, message and flag, on the stand-in. The mission allows nothing."""

from web import Console


def test_the_admin_needs_no_permission_and_is_told_only_what_the_game_did(rig, server):
    server.call("arrive", "Ann", "id-ann")
    server.call("arrive", "Bob", "id-bob")
    console = Console(rig, [], server.settings | {"world.roles": {"admin": ["id-ann"]}})
    console.until(lambda: {"Ann", "Bob"} <= set(rig.host.use("world").connected()))
    connected = {each["player"]: each for each in console.http("/api/status")[1]["connected"]}
    assert connected["Ann"] == {"player": "Ann", "side": "neutral", "unit": None, "roles": ["admin"]}

    assert console.http("/api/message", {"player": "Pilot", "text": 'Go "home" %s'}) == (200, {})
    console.until(lambda: 'Go "home" %s' in [each["text"] for each in server.run("return messages")])
    assert console.http("/api/flag", {"name": "7", "value": 3})[1]["value"] == 3
    assert console.http("/api/kick", {"player": "Bob", "reason": "Team killing"}) == (200, {})
    assert server.run("return turned_away") == [["Bob", "Team killing"]]
    assert console.http("/api/kick", {"player": "Bob"}) == (404, {"error": "Bob is not connected."})
    assert (rig.warnings(), rig.events("order_failed")) == ([], [])

    status, reply = console.http("/api/kick", {"player": "Pilot"})
    assert (status, reply["error"].startswith("the game refused the kick: ")) == (409, True)
    server.stop()
    console.until(lambda: console.http("/api/status")[1]["source"]["state"] == "down")
    reply = console.http("/api/message", {"player": "Ann", "text": "Hello?"})
    assert reply == (409, {"error": "the game is down, so nothing was sent."})
    assert (
        console.http("/api/flag", {"name": "7", "value": 4})[1]["note"] == "The game is down, and has not got it yet."
    )


def test_a_shown_weapon_that_is_not_allowed_is_refused_once(rig, server):
    place = "{ x = 0, y = 9, z = 0 }"
    rig.mod(
        "m.lua",
        f'hp.every(0.05, function() hp.use("weapons").show("k", {{ position = {place}, velocity = {place} }}) end)',
    )
    host = rig.open(settings=server.settings)
    host.advance(3)
    assert (len(rig.events("order_failed")), host.use("weapons").in_flight()) == (1, ())
