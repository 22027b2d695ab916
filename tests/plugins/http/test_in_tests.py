import subprocess
import sys

import pytest

from hardpoint import HardpointError
from hardpoint_plugins.kit.testing import ModError

URL = "https://example.invalid/hook/SECRET"
ALLOW = {"http.allow": {"m": ["example.invalid"]}}
LUA = f"""local hp = require("hardpoint")
hp.use("http").request({{ url = "{URL}", json = {{ n = 1 }} }}, function(r) hp.log(r.error or r.status .. " " .. r.json.ok) end)
"""
PYTHON = f"""from hardpoint import hookimpl
@hookimpl
def on_start(hp):
    hp.use("http").request({{"url": "{URL}", "json": {{"n": 1}}}}, lambda r: hp.log(r.error or f"{{r.status}} {{r.json['ok']}}"))
"""


@pytest.mark.parametrize("mod", [{"m.lua": LUA}, {"m.py": PYTHON}])
@pytest.mark.parametrize(
    ("reply", "seconds", "logged"),
    [
        ({"json": {"ok": "yes"}}, 0, "200 yes"),
        ({"status": 429, "body": '{"ok": "no"}', "delay": 3}, 3, "429 no"),
        ({"error": "dropped"}, 0, "dropped"),
        ({"delay": 60}, 10, "no whole answer came in 10 s"),
    ],
)
def test_a_test_sees_the_request_and_chooses_its_answer(game, mod, reply, seconds, logged):
    game.open(mods=mod, settings=ALLOW)
    game.answer("https://example.invalid/", reply)
    assert [(r.mod, r.method, r.url, r.json) for r in game.requests()] == [("m", "POST", URL, {"n": 1})]
    assert game.run_until("log").text == logged
    assert seconds <= game.now() <= seconds + 0.11


def test_a_failed_start_sends_nothing_and_a_reload_drops_the_callback(game):
    game.open(mods={"m.lua": LUA}, settings=ALLOW, allow_failures=True)
    game.reload("m", LUA + "error('no')")
    assert len(game.requests()) == 1
    game.reload("m", "local nothing")
    game.answer(URL, {"error": "late"})
    game.advance(1)
    assert game.logs() == []


def test_only_so_many_requests_wait(game):
    game.open(mods={"m.lua": f"for _ = 1, 101 do {LUA} end"}, settings=ALLOW)
    game.advance(1)
    assert len(game.requests()) == 100
    assert game.logs() == ["not sent, since m already has 100 requests waiting; send fewer"]


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ('{ url = "https://other.invalid/SECRET" }', '[http.allow] in mission.toml: m = ["other.invalid"]'),
        ('{ url = "https://me:SECRET@example.invalid:81/" }', 'm = ["example.invalid:81"]'),
        ('{ url = "example.invalid/SECRET" }', "must start with http:// or https://"),
        ('{ url = "https://me:SECRET/" }', "no valid host"),
        (f'{{ url = "{URL} " }}', "has a space"),
        (f'"{URL}"', "options must be"),
        (f'{{ url = "{URL}", headers = "Bearer SECRET" }}', "headers must be a map"),
        (f'{{ url = "{URL}", headers = {{ Key = "SECRET\\n" }} }}', "line break"),
        (f'{{ url = "{URL}", json = 1, body = "" }}', "both json and body"),
        (f'{{ url = "{URL}", json = {{ print }} }}', "function"),
    ],
)
def test_bad_input_is_an_error_at_the_line_without_the_secret(game, options, problem):
    with pytest.raises(ModError) as raised:
        game.open(mods={"m.lua": f'local hp = require("hardpoint")\nhp.use("http").request({options})'}, settings=ALLOW)
    assert "m.lua:2" in str(raised.value)
    assert problem in str(raised.value)
    assert "SECRET" not in str(raised.value)


def test_a_url_in_the_list_is_refused_without_its_secret(game):
    with pytest.raises(HardpointError, match="must be one host") as raised:
        game.open(mods={"m.lua": LUA}, settings={"http.allow": {"m": [URL]}})
    assert "SECRET" not in str(raised.value)


def test_a_lua_test_has_both_calls(tmp_path):
    (tmp_path / "m.lua").write_text(LUA)
    (tmp_path / "m_test.lua").write_text(f"""it("posts", function()
      game.open({{ settings = {{ ["http.allow"] = {{ m = {{ "example.invalid" }} }} }} }})
      game.answer("{URL}", {{ json = {{ ok = "yes" }} }})
      game.advance(1)
      assert.same({{ n = 1 }}, game.requests()[1].json)
      assert.same({{ "200 yes" }}, game.logs())
    end)""")
    ran = subprocess.run([sys.executable, "-m", "hardpoint", "test", tmp_path], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout
