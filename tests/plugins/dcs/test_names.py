"""A script that ran once must not find a name gone. Add to `environment_names.txt`, and never take away."""

from pathlib import Path

import pytest

from dcs_missions import play, said

HERE = Path(__file__).parent


def names_in(lines):
    return {f"{table}.{name}" for table, *names in map(str.split, lines) for name in names}


def test_the_scripting_environment_has_exactly_the_pinned_names(rig):
    rig.write("mods/names/mod.toml", 'api = "dcs"\nscripts = ["main.lua"]')
    rig.write("mods/names/main.lua", (HERE / "list_names.lua").read_text())
    rig.open()
    assert names_in(rig.logs("names")) == names_in((HERE / "environment_names.txt").read_text().splitlines())


@pytest.mark.parametrize(
    ("code", "answer"),
    [
        ("return DCS.getMissionName()", "test"),
        (" return Sim.getMissionFilename(); ", "test.miz"),
        ("DCS.setPause(1)", ""),
    ],
)
def test_dostring_in_answers_the_usual_questions(rig, code, answer):
    play(rig, f'env.info("<" .. net.dostring_in("gui", "{code}") .. ">")').advance(1)
    assert said(rig) == [f"<{answer}>"]


def test_a_script_in_another_code_page_runs_and_is_named_once(rig):
    rig.write("mine.lua", 'env.info("Жук")'.encode("cp1251"))
    play(rig, "", settings={"dcs.replace": {"script.lua": "mine.lua"}}).advance(1)
    rig.host.reload("dcs_mission")
    (warning,) = rig.warnings()
    assert ("mine.lua:1" in warning, "UTF-8" in warning, said(rig)[0]) == (True, True, "Æóê")
