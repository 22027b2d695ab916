import io
import stat
import zipfile

import pytest

HP = 'local hp = require("hardpoint")\n'


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def entry(name, mode=stat.S_IFREG):
    info = zipfile.ZipInfo()
    info.filename, info.external_attr = name, mode << 16
    return info


@pytest.mark.parametrize("top", ["", "x-1.0/"])
def test_a_zip_loads_like_a_folder_and_its_litter_is_ignored(rig, top):
    files = {
        "main.lua": HP + 'hp.log(require("lib.util") .. hp.settings.n)',
        "lib/util.lua": 'return "n="',
        "mod.toml": "[settings]\nn = 4",
        "tests/broken.lua": "(",
        "._main.lua": "\0",
    }
    rig.write(
        "mods/x.zip",
        zipped({top + name: text for name, text in files.items()} | {"__MACOSX/a/main.lua": "(", "README.txt": ""}),
    )
    rig.open()
    assert rig.logs("x") == ["n=4"]


def test_a_python_zip_can_be_named_as_a_mod(rig):
    path = rig.write(
        "elsewhere/Y.ZIP",
        zipped(
            {
                "main.py": "from hardpoint import hookimpl\nimport lib\n@hookimpl\ndef on_start(hp): hp.log(lib.N)",
                "lib.py": "N = 7",
            }
        ),
    )
    rig.open(mods=[path])
    assert rig.logs("y") == ["7"]


def test_an_error_names_the_file_inside_the_zip(rig):
    path = rig.write("mods/x.zip", zipped({"x/main.lua": "\n\nerror('no')"}))
    rig.open()
    assert (rig.failure().file, rig.failure().line) == (str(path / "main.lua"), 3)


def test_a_zip_that_is_dropped_in_starts_reloads_and_stops(rig):
    rig.mods.mkdir()
    rig.open(watch=True)
    path = rig.write("mods/x.zip", zipped({"main.lua": HP + "hp.state.n = 1"}))
    rig.until(lambda: rig.events("mod_started"))
    path.write_bytes(zipped({"main.lua": HP + "hp.log(hp.state.n + 1)"}))
    rig.until(lambda: rig.logs("x") == ["2"])
    path.unlink()
    rig.until(lambda: rig.events("mod_stopped"))


REFUSED = {
    "has .. in": lambda: zipped({"main.lua": "", "a/../../notes.txt": ""}),
    "absolute": lambda: zipped({"main.lua": "", entry("/b.lua"): ""}),
    "drive letter": lambda: zipped({"main.lua": "", "C:b.lua": ""}),
    "backslash": lambda: zipped({"main.lua": "", entry("..\\b.lua"): ""}),
    "symbolic link": lambda: zipped({"main.lua": "", entry("b.lua", stat.S_IFLNK): "../b.lua"}),
    "is damaged": lambda: zipped({"main.lua": ""})[:-10],
    "Bad CRC": lambda: zipped({"main.lua": "-- abc"}, zipfile.ZIP_STORED).replace(b"abc", b"xyz"),
    "larger than a mod may be": lambda: zipped(dict.fromkeys(("main.lua", "a.lua", "b.lua"), " " * 12 * 2**20)),
    "unusual method": lambda: zipped({"main.lua": ""}, zipfile.ZIP_BZIP2),
    "no main.lua": lambda: zipped({"a/main.lua": "", "b/main.lua": ""}),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_bad_zip_is_refused_and_the_old_version_runs_on(rig, reason):
    path = rig.write("mods/x.zip", zipped({"main.lua": HP + 'hp.every(1, function() hp.log("old") end)'}))
    host = rig.open()
    path.write_bytes(REFUSED[reason]())
    host.reload()
    host.advance(1)
    assert reason in rig.failure().message
    assert rig.failure().file == str(path)
    assert rig.logs("x") == ["old"]


def test_backslashes_separate_folders(rig):
    files = {"x\\": "", "x\\main.lua": "print(require('lib.word'))", "x\\lib\\word.lua": "return 'hi'"}
    rig.write("mods/x.zip", zipped({entry(name): text for name, text in files.items()}))
    rig.open()
    assert rig.logs("x") == ["hi"]


@pytest.mark.parametrize(
    ("names", "warned"), [(("x-1.0", "x-1.1"), True), (("x", "x (1)"), True), (("wave-1", "wave-2"), False)]
)
def test_two_versions_of_a_zip_get_one_warning(rig, names, warned):
    for name in names:
        rig.write(f"mods/{name}.zip", zipped({"main.lua": "local a"}))
    rig.open().reload()
    assert list(rig.status().values()) == ["running"] * 2
    assert [all(f"{name}.zip" in text for name in names) for text in rig.warnings()] == [True] * warned
