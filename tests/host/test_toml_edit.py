"""One key changes, and every other byte stays."""

import pytest

from hardpoint import MissionError
from hardpoint.mission.toml_edit import set_key
from hardpoint.mission.toml_file import TomlFile

TEXT = '# Réglages de l\'été, à garder\n[score]\ntop   = 10 # the best\n\n[world]\nsource = "..\\missions\\kola.miz"\n'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mission.custom.toml"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252")])  # fmt: skip
def test_the_rest_stays(file, mark, encoding, ending):
    def saved(text):
        return (mark + text.replace("\n", ending)).encode(encoding)

    file.write_bytes(saved(TEXT))
    set_key(file, ["score", "top"], 3)
    assert file.read_bytes() == saved(TEXT.replace("10", "3"))
    set_key(file, ["score", "title"], 'Як "1"\\\n')
    assert TomlFile(file, file.read_bytes()).data["score"] == {"top": 3, "title": 'Як "1"\\\n'}
    set_key(file, ["score", "title"], None)
    assert file.read_bytes() == saved(TEXT.replace("10", "3"))


def test_mixed_endings_stay(file):
    file.write_bytes(b"# a\r\n# b\n[m]\nx = 1\r\ny = 2")
    set_key(file, ["m", "x"], 5)
    assert file.read_bytes() == b"# a\r\n# b\n[m]\nx = 5\r\ny = 2"


@pytest.mark.parametrize(
    "text", ["", "m.a = 1", "m = { a = 1 }\n", "[m]\na = 1", "[m.t]\n[n]\n[m]\na = 1\n", "[m.u]\n"]
)
def test_any_layout_takes_a_new_key(file, text):
    file.write_text(text)
    set_key(file, ["m", "t", "b"], [{"c": 1.5}])
    assert TomlFile(file, file.read_bytes()).data["m"]["t"] == {"b": [{"c": 1.5}]}


def test_a_file_is_made_only_for_a_value_and_never_left_blank(file):
    set_key(file, ["m", "a"], None)
    assert not file.exists()
    file.write_text("m.a = 1\n")
    set_key(file, ["m", "a"], None)
    assert not TomlFile(file, file.read_bytes()).is_blank


def test_a_broken_file_is_not_written_over(file):
    file.write_text("[m]\na = \n")
    with pytest.raises(MissionError, match=r"custom\.toml:2"):
        set_key(file, ["m", "a"], 1)
    assert file.read_text() == "[m]\na = \n"
    assert list(file.parent.iterdir()) == [file]


MINE = b"[m]\r\nn = 1_000 # plenty\r\nk = 'x'\r\n"


@pytest.mark.parametrize("before", [None, b"", MINE, MINE.decode().encode("utf-16")])
@pytest.mark.parametrize("value", [13, None])
def test_an_edit_is_undone_to_the_byte(file, before, value):
    if before is not None:
        file.write_bytes(before)
    set_key(file, ["m", "n"], value).undo()
    assert (file.read_bytes() if file.exists() else None) == before


@pytest.mark.parametrize(("key", "value"), [("n", 13), ("n", None), ("new", 13)])
def test_undoing_keeps_an_edit_that_came_between(file, key, value):
    def theirs(content):
        return b"# theirs\r\n" + content.replace(b"'x'", b"'y'")

    file.write_bytes(MINE)
    edit = set_key(file, ["m", key], value)
    file.write_bytes(theirs(file.read_bytes()))
    edit.undo()
    assert file.read_bytes() == theirs(MINE)


def test_undoing_keeps_others_keys_in_a_new_table_and_their_value_for_the_same_key(file):
    edit = set_key(file, ["m", "n"], 13)
    set_key(file, ["m", "theirs"], 1)
    edit.undo()
    assert TomlFile(file, file.read_bytes()).data == {"m": {"theirs": 1}}
    edit = set_key(file, ["m", "n"], 13)
    set_key(file, ["m", "n"], 14)
    edit.undo()
    assert TomlFile(file, file.read_bytes()).data == {"m": {"theirs": 1, "n": 14}}
