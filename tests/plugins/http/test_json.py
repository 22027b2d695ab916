"""JSON that a Lua mod reads and sends on is the JSON that came."""

import json

import pytest

URL = "https://example.invalid/"
ECHO = f"""
    local http = hp.use("http")
    http.request({{ url = "{URL}in" }}, function(answer)
      local j = answer.json
      %s
      http.request({{ url = "{URL}out", json = j }})
    end)
"""


@pytest.fixture
def echo(game, lua):
    def send_on(body, change=""):
        game.open(mods=[lua(ECHO % change).parent], settings={"http.allow": {"m": ["example.invalid"]}})
        game.answer(URL, {"body": body})
        game.advance(1)
        return json.loads(game.requests()[1].body)

    return send_on


@pytest.mark.parametrize(
    "body",
    ['{"parse":[],"m":{}}', "[1,null,3]", "[null,null]", '[[],[[]],{"a":null,"b":[false,null]}]', "[]", '{"1":2}'],
)
def test_its_shape_is_kept(echo, body):
    assert echo(body) == json.loads(body)


@pytest.mark.parametrize(
    ("body", "change", "sent"),
    [
        ('{"roles":["a"]}', "table.remove(j.roles)", {"roles": []}),
        ("[1,null,3]", "j[2], j[4] = 2, 4", [1, 2, 3, 4]),
        ('{"a":null}', "j.a = 1", {"a": 1}),
        ("[]", "j.a = 1", {"a": 1}),
        ("{}", "j.list, j.map = hp.empty_list(), {}", {"list": [], "map": {}}),
    ],
)
def test_a_mod_can_change_it(echo, body, change, sent):
    assert echo(body, change) == sent


def test_its_shape_is_kept_in_the_state_too(rig, lua):
    lua("hp.provide('s', { put = function(v) hp.state.v = v end, get = function() return hp.state.v end })")
    host = rig.open()
    host.use("s").put(value := {"a": [], "b": [1, None, 3, None], "c": None, "d": {}})
    host.reload("m")
    assert host.use("s").get() == value


def test_numbers_and_text_that_strict_json_lacks_do_not_lose_the_rest(echo):
    body = '{"big":123456789012345678901234567890,"nan":NaN,"huge":1e999,"tab":"a\tb"}'
    assert echo(body) == {"big": "123456789012345678901234567890", "nan": None, "huge": "1e999", "tab": "a\tb"}


@pytest.mark.parametrize(("version", "kind"), [("5.1", "string"), ("5.4", "number")])
def test_a_long_whole_number_is_never_rounded(rig, version, kind):
    id = 76561198000000000  # a float holds this one, and must not be trusted with it
    rig.write("mods/m/mod.toml", f'lua = "{version}"\n[settings]\nid = {2**62 + 1}')
    rig.write(
        "mods/p.py",
        f"from hardpoint import hookimpl\n@hookimpl\ndef on_start(hp): hp.provide('p', {{'id': lambda: {id}}})",
    )
    source = """
        local function show(n) hp.log(type(n) .. " " .. n) end
        show(hp.settings.id); show(hp.use("p").id())
        hp.on("t.bare", show); hp.on("t.deep", function(e) show(e.ids[1]) end)
        hp.on("t.own", function(n) hp.log(type(n)) end); hp.after(0, function() hp.emit("t.own", 2^60) end)
    """
    rig.mod("m/main.lua", source)
    host = rig.open()
    host.emit("t.bare", id + 1), host.emit("t.deep", {"ids": [-id - 1]}), host.step(0.05)
    assert rig.logs() == [f"{kind} {n}" for n in (2**62 + 1, id, id + 1, -id - 1)] + ["number"]
