import codecs

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hardpoint import Host, MissionError, read_text
from support import hardpoint

FILES = {
    "mission.toml": '[lua]\ngiven = "Émile"\n[[world.units]]\nname = "Unité"\nside = "Blue"\nkind = "Ship"\nposition = { x = 0, z = 0 }\n',
    "mods/lua/mod.toml": '[settings]\ngiven = ""\nown = "café"\n',
    "mods/lua/Main.LUA": '#!/usr/bin/lua\nlocal hp = require("hardpoint")\nprint(hp.settings.given, hp.settings.own, hp.use("world").unit("Unité").side)\nhp.after(1, function() error("€") end)\n',
    "mods/py.py": '#!/usr/bin/python\nfrom hardpoint import hookimpl\n@hookimpl\ndef on_start(hp): hp.log("""déjà\nvu"""); hp.after(1, lambda: 1 / 0)\n',
}
WAYS = {
    "clean": str.encode,
    "mark and CRLF": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Notepad's UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_same_result_and_line_numbers(rig, way):
    for name, text in FILES.items():
        rig.write(f"Mes missions/été 1/{name}", WAYS[way](text))
    with Host.open(rig.folder / "Mes missions/été 1", watch=False, listeners=[rig.seen.append]) as host:
        host.advance(1)
    assert rig.logs() == ["Émile\tcafé\tblue", "déjà\nvu"]
    assert [(failure.mod, failure.line) for failure in rig.failures()] == [("lua", 4), ("py", 5)]
    assert rig.failures()[0].message.endswith("€")


@given(
    st.sampled_from(["", "BM", "MZ", "ID3", "+AGE-", "~{", "\x1b$B", "# coding: cp1252\n", "# coding: utf-16\n"]),
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")),
)
@example("", "a" * 300_000 + "é")
@settings(max_examples=500, deadline=None)
def test_plain_utf_8_is_never_misread(start, rest):
    assert read_text((start + rest).encode()) == start + rest


@pytest.mark.parametrize("name", ["mission.toml", "mission.custom.toml"])
@pytest.mark.parametrize("left", [b"", b" \r\n", codecs.BOM_UTF8])
def test_an_emptied_settings_file_is_refused_while_running(rig, name, left):
    rig.mod("off.lua", "hp.log('started')")
    rig.write(name, '[mission]\ndisabled = ["off"]')
    host = rig.open()
    rig.write(name, left)
    host.reload()
    assert f"{name}: is empty" in rig.failure().message
    assert rig.logs() == []
    rig.write(name, "# nothing")
    host.reload()
    assert rig.logs() == ["started"]


@pytest.mark.parametrize(("name", "logs"), [("mission.toml", ["set"]), ("mission.custom.toml", ["set", "default"])])
def test_only_the_overrides_may_be_dropped_by_emptying_their_file(rig, name, logs):
    rig.write("mods/m/mod.toml", "[settings]\nword = 'default'")
    rig.mod("m/main.lua", "hp.log(hp.settings.word)")
    rig.write(name, "[m]\nword = 'set'")
    host = rig.open()
    rig.write(name, "")
    host.reload()
    assert rig.logs() == logs


@pytest.mark.parametrize(
    "setting",
    [r'"more\mods\test"', r'"more\\mods\\test"', r"'more\mods\test'", r'"more/mods\test"', '"More/MODS/Test"'],
)
def test_a_path_may_be_written_as_on_windows(rig, setting):
    rig.write("more/mods/test/a.lua", "print('found')")
    rig.write("mission.toml", f"[mission]\nmods = [{setting}]")
    rig.open()
    assert rig.logs() == ["found"]


def test_litter_is_ignored(rig):
    rig.mod("m/main.lua", "hp.log('ran')")
    for name in (
        ".a.lua.swp",
        "a.lua~",
        ".DS_Store",
        "._a.lua",
        "__pycache__/a.py",
        ".git/x.py",
        "#a.lua#",
        "Thumbs.db",
        "__MACOSX/a.lua",
    ):
        rig.write(f"mods/{name}", b"\0 not code")
        rig.write(f"mods/m/{name}", b"\0 not code")
    rig.open()
    assert (rig.logs(), rig.failures(), list(rig.status())) == (["ran"], [], ["m"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[host]\ntick_rate = 2,5", "mission.toml:2: .*a comma in a number"),
        ("[host]\ntick_rate = '2,5'", "mission.toml:2: .*with no comma"),
        ("[world]\nzones = [{ name = 'a', x = 1,5, z = 0 }]", "mission.toml:2: .*a comma in a number"),
        ("[host]\ntick_rate =\u00a020", "mission.toml:2: .*non-breaking space"),
        ("[a]\nx = " + "[" * 60 + "]" * 60, "nested more than 50 deep"),
        ("[a]\nx = " + "[" * 9000, "nested more than 50 deep"),
        ("[" + "a." * 900 + "a]", "nested more than 50 deep"),
        ("#" * 17_000_000, "larger than 16 MiB"),
    ],
    ids=range(8),
)
def test_what_is_ambiguous_or_outsize_is_refused_with_its_cause(rig, text, message):
    rig.write("mission.toml", text)
    with pytest.raises(MissionError, match=message):
        rig.open()


def test_a_decimal_comma_in_a_lua_table_is_named(rig):
    rig.mod("a.lua", 'local w = hp.use("world")\nw.locate({ x = 1,5, z = 0 })')
    rig.open()
    assert (
        "a.lua:2: world.locate: point has the number 5 without a key; is that a decimal comma?" in rig.failure().message
    )


@pytest.mark.parametrize(("name", "codec"), [("cp1251", "cp1251"), ("koi8-r", "koi8-r"), ("nonsense", "utf-8")])
def test_a_python_mod_may_name_its_code_page(rig, name, codec):
    rig.write(
        "mods/m.py",
        f"# coding: {name}\nfrom hardpoint import hookimpl\n@hookimpl\ndef on_start(hp): hp.log('Привет')".encode(
            codec
        ),
    )
    rig.open()
    assert rig.logs() == ["Привет"]


@pytest.mark.parametrize("encoding", ["cp1251", "gbk"])
def test_a_file_that_is_not_unicode_loads_and_is_named_by_the_run_and_by_check(rig, encoding):
    rig.write("mods/m.lua", '-- a mod\nprint("Мост взят")\n'.encode(encoding))
    rig.write("mission.toml", "\n\n# Мост\n".encode(encoding))
    rig.write("mods/sound.lua", 'print("é")'.encode("utf-16"))
    rig.write("mods/declared.py", "# coding: cp1251\n'Мост'".encode("cp1251"))
    host = rig.open()
    host.reload()
    mission, mod = sorted(rig.warnings(), key=lambda text: "m.lua" in text)
    assert ("mission.toml:3: this file is not saved as Unicode" in mission, "m.lua:2: " in mod) == (True, True)
    assert (f'read as: print("{rig.logs("m")[0]}")' in mod, "UTF-8" in mod, rig.failures()) == (True, True, [])
    assert "0 error(s), 2 warning(s)" in hardpoint("check", rig.folder).stdout


def test_a_file_that_only_claims_to_be_utf_8_is_named(rig):
    rig.write("mods/m.py", "# -*- coding: utf-8 -*-\n'Мост'".encode("cp1251"))
    rig.open()
    assert "m.py:2: this file is not saved as Unicode" in rig.warnings()[0]
