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
    assert console.http("/api/message", {"player": "Ann", "text": "Hello?"})[0] in (404, 409)
