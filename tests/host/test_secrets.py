"""A secret reaches no output, and hiding it changes nothing else."""

import json

import pytest
import tomli

from hardpoint import Host, MissionError
from hardpoint.core.secrets import Secrets
from hardpoint.journal.reader import Reader
from hardpoint.mission.secret_settings import SecretSettings
from support import hardpoint, on_start, unit

TOKEN = "S3CRETS3CRET"
WEBHOOK = f"https://chat.example/api/webhooks/1/{TOKEN}"


def recorded(rig, settings, source, manifest="", units=()):
    """The log of a run, and all that its journal holds. The replay must be the same."""
    rig.write("mission.toml", f"[m]\n{settings}")
    rig.write("mods/m/mod.toml", manifest)
    rig.mod("m/main.lua", source)
    file = rig.folder / "night.journal"
    with rig.open(units, {"journal.file": str(file)}) as host:
        host.advance(2)
    with Host.open(file) as again:
        again.advance(5)
    assert (again.replay.difference, rig.failures()) == (None, [])
    return rig.logs(), repr([Reader(file).header, *Reader(file)])


def test_no_output_of_a_run_has_it(rig):
    rig.write("mission.custom.toml", f'[stats]\nwebhook = "{WEBHOOK}"\n[py]\ndb_pass = "hunter2"')
    rig.mod(
        "stats.lua",
        'hp.emit("stats.to", { hp.settings.webhook }); hp.after(0, function() error(hp.settings.webhook) end)',
    )
    body = "print(hp.settings.db_pass); logging.warning(hp.settings.db_pass); hp.use('ui').message('pw ' + hp.settings.db_pass)"
    rig.mod("py.py", "import logging\n" + on_start(body))
    done = hardpoint(
        "run", ".", "--for", 0.2, "-v", "--no-console", "--events", "e.jsonl", "--journal", "j", cwd=rig.folder
    )
    files = [(rig.folder / name).read_text("utf-8") for name in ("e.jsonl", ".hardpoint/logs/hardpoint.log")]
    for output in (done.stdout + done.stderr, *files, repr(list(Reader(rig.folder / "j")))):
        assert ("https://chat.example/" in output, "pw xxxxx" in output) == (True, True)
        assert (TOKEN in output, "hunter2" in output) == (False, False)


def test_the_admins_views_and_other_mods_do_not_get_it_but_the_game_does(rig):
    rig.mod(
        "a.lua",
        "hp.on('mod_failed', function(e) hp.state.heard = e.message end); hp.on('message', function(e) hp.state.said = e.text end)",
    )
    rig.mod(
        "m.lua",
        "hp.use('ui').message(hp.settings.token); hp.system('s', print, { diagnostics = function() return hp.settings.token end })",
    )
    host = rig.open(settings={"m.token": TOKEN})
    rig.save("m.lua", "error(hp.settings.token)")
    printed = []
    shown = [
        host.mods(),
        host.systems(),
        host._admin.evaluate("m", "print(hp.settings.token) or hp.settings", printed.append),
    ]
    with pytest.raises(Exception, match="xxxxxxxxxxxx") as raised:
        host._admin.evaluate("m", "error(hp.settings.token)")
    assert TOKEN not in repr([shown, printed, raised.value, host.state("a")["heard"]])
    assert host.state("a")["said"] == TOKEN


def test_a_mistake_in_an_override_does_not_quote_it(rig):
    with pytest.raises(MissionError, match=r"--set host\.webhook") as raised:
        Host.open(rig.folder, settings=[f"host.webhook={WEBHOOK}"])
    assert TOKEN not in f"{raised.value} {raised.value.place}"


@pytest.mark.parametrize(
    ("setting", "manifest"),
    [(name, "") for name in ("authorization", "db_pass", "apiKey", "steam_key", "auth", "bottoken", "login.password")]
    + [("handshake", "secrets = ['handshake']"), ("db.dsn", "secrets = ['db.dsn']")],
)
def test_it_is_found_by_its_name_or_the_mods_list(rig, setting, manifest):
    logs, journal = recorded(rig, f'{setting} = "Bearer {TOKEN}"', f"hp.log(hp.settings.{setting})", manifest)
    assert (logs, TOKEN in journal) == (["xxxxxx xxxxxxxxxxxx"], False)


def test_the_list_of_secrets_is_checked(rig):
    rig.write("mods/m/mod.toml", "secrets = ['webhok']\n[settings]\nwebhook = ''")
    rig.mod("m/main.lua", "")
    rig.open()
    assert (rig.failure().line, "Did you mean 'webhook'?" in rig.failure().message) == (1, True)


@pytest.mark.parametrize(
    "source",
    [
        "hp.log(hp.settings.webhook:match('[^/]+$'))",
        "hp.log(select(2, pcall(hp.after, hp.settings.api_key, print)))",
        "hp.emit('m.sent', { [hp.settings.api_key] = 1 })",
    ],
    ids=["a part", "cut short", "a key"],
)
def test_it_is_found_in_pieces_too(rig, source):
    _, journal = recorded(rig, f'webhook = "{WEBHOOK}"\napi_key = "{TOKEN * 9}"', source)
    assert TOKEN not in journal + repr(rig.seen)


@pytest.mark.parametrize("name", ["key_unit", "sort_key", "secret_target", "mountain_pass", "token_name"])
def test_a_name_that_only_sounds_secret_is_left_alone(rig, name):
    source = f"hp.log(hp.use('world').unit(hp.settings.{name}).name)"
    assert recorded(rig, f'{name} = "Scout"', source, units=[unit("Scout")])[0] == ["Scout"]


@pytest.mark.parametrize("password", ["red", "blue", "position", "vehicle", "Scout", "1688", "ab"])
def test_a_password_that_is_also_a_word_of_the_mission_changes_no_replay(rig, password):
    source = "local u = hp.use('world').unit('Scout'); print(u.side, u.kind, u.position.x, 1688, #hp.settings.password)"
    logs, journal = recorded(rig, f'password = "{password}"', source, units=[unit("Scout")])
    assert (logs, f'password = "{password}"' in journal) == ([f"red\tvehicle\t0\t1688\t{len(password)}"], False)


def test_secrets_compare_in_a_replay_as_they_did(rig):
    settings = 'password = "swordfish"\ntokens = ["abcd12345", "abcd12346"]\npin_password = "90210"'
    source = """
        local s = hp.settings
        print(s.tokens[1] == s.tokens[2], s.password == "swordfish", tonumber(s.pin_password) ~= nil, "a" .. s.password)
    """
    assert recorded(rig, settings, source)[0] == ["false\ttrue\ttrue\taxxxxxxxxx"]


def test_an_ordinary_link_and_a_mod_called_webhook_are_left_alone(rig):
    rig.write("mission.custom.toml", "[http.allow]\nwebhook = ['chat.example']")
    rules = "https://example.org/server-rules"
    logs, journal = recorded(rig, f'rules = "{rules}"', "hp.log(hp.settings.rules .. ' on chat.example')")
    assert (logs, "['chat.example']" in journal) == ([f"{rules} on chat.example"], True)


def test_check_names_a_webhook_in_a_mods_source(rig):
    rig.mod("m.lua", f'local docs = "https://example.org/docs/webhooks/introduction"\nlocal url = "{WEBHOOK}"')
    (problem,) = json.loads(hardpoint("check", rig.folder, "--json").stdout)["problems"]
    assert (problem["line"], "webhook's address" in problem["message"], TOKEN in problem["message"]) == (2, True, False)


def test_settings_stay_valid_and_other_values_stay_as_they_are():
    text = """[webhook]
side = "red"
max_tokens = 5
url = 'https://me:pw@example.org/hooks/abcdefgh?k=1'  # token = "old"
api_key = "long-\\u00e9-secret"
[console]
passwords = { red = "red", blue = 4321 }
[tacview.serve]
red = "one"
blue = "two"
"""
    hidden = SecretSettings(Secrets(), ["console", "tacview"]).masked_file(text)
    assert "old" not in hidden
    assert tomli.loads(hidden) == {
        "webhook": {
            "side": "red",
            "max_tokens": 5,
            "url": "https://xx:xX@example.org/hooks/xxxxxxxx?x=1",
            "api_key": "x" * 14,
        },
        "console": {"passwords": {"red": "xxx", "blue": 1111}},
        "tacview": {"serve": {"red": "xxX", "blue": "xXx"}},
    }


@pytest.mark.parametrize(
    ("key", "typed", "hidden"),
    [("net.password", "ab c", "xx x"), ("net.password", '"password"', '"xxxxxxxx"'), ("host.tick_rate", "30", "30")],
)
def test_secrets_in_overrides(key, typed, hidden):
    assert SecretSettings(Secrets(), ()).masked_assignment(tuple(key.split(".")), typed) == f"{key}={hidden}"


def test_secrets_in_a_broken_file():
    assert SecretSettings(Secrets(), ()).masked_file('[net\ntoken = "abc"') == '[net\ntoken = "xxx"'


@pytest.mark.parametrize("setting", ["db_pass = 48392017", "api_key = 7733919204", 'password = "731946"'])
def test_a_number_is_hidden_in_events_and_in_saved_state(rig, setting):
    name, _, digits = setting.replace('"', "").split()
    source = f"""local pin = hp.settings.{name}; hp.state.pin = hp.state.pin or pin
        hp.log(pin); hp.log(hp.state.pin == pin); hp.emit("m.sent", {{ pin }})"""
    recorded(rig, setting, source, "persist = true")
    (rig.folder / "night.journal").unlink()
    logs, journal = recorded(rig, setting, source, "persist = true")
    shown = hardpoint("state", "show", "m", rig.folder, check=True).stdout
    assert (logs[-1], digits in journal + repr(rig.seen) + shown) == ("true", False)


@pytest.mark.parametrize(
    ("setting", "source", "said"),
    [
        ("password_attempts = 3", "hp.log(('a'):rep(hp.settings.password_attempts))", "aaa"),
        ("max_tokens = 500000", "hp.log(hp.settings.max_tokens)", "500000"),
        ('webhook_events = ["unit_hit"]', "hp.on(hp.settings.webhook_events[1], print) hp.log('on')", "on"),
        (
            'webhook_message = "%s was shot down!"',
            "hp.log(hp.settings.webhook_message:format('A'))",
            "A was shot down!",
        ),
        (f'webhook = "{WEBHOOK}"', "hp.log(hp.settings.webhook:find('/api/webhooks/') ~= nil)", "true"),
    ],
)
def test_what_only_describes_a_secret_stays_as_it_is(rig, setting, source, said):
    assert recorded(rig, setting, source)[0] == [said]


def test_a_comment_in_a_mod_does_not_make_a_password_an_ordinary_word(rig):
    logs, journal = recorded(rig, 'password = "Sunflower"', "hp.log(hp.settings.password)\n-- such as Sunflower.")
    assert (logs, "Sunflower" in journal) == (["xxxxxxxxx"], False)
