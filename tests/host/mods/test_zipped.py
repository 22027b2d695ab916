import io
import stat
import zipfile

import pytest

from hardpoint import MissionError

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
    "no main.lua": lambda: zipped({"a.lua": "", "b.lua": ""}),
    "several mods: all/a, all/b": lambda: zipped({"all/a/main.lua": "", "all/b/mod.toml": "", "all/b/c/main.lua": ""}),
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
    ("names", "used"),
    [
        (("x-1.9", "x-1.10"), "x-1.10"),
        (("x", "x_v2"), "x_v2"),
        (("x (1)", "x"), "x (1)"),
        (("x-main", "x-2.0.1-beta2"), "x-2.0.1-beta2"),
        (("x-3f2a9c1", "x-master"), "x-3f2a9c1"),
    ],
)
def test_two_downloads_of_a_mod_are_one_mod_and_the_newer_runs(rig, names, used):
    for name in names:
        rig.write(f"mods/{name}.zip", zipped({"main.lua": f"print('{name}')"}))
    rig.open()
    assert (rig.status(), rig.logs()) == ({"x": "running"}, [used])
    assert all(f"{name}.zip" in rig.failure().message for name in names)


def test_a_bare_number_is_part_of_the_name(rig):
    for name in ("wave-1", "wave-2", "main"):
        rig.write(f"mods/{name}.zip", zipped({"main.lua": "local a"}))
    rig.open()
    assert list(rig.status()) == ["main", "wave_1", "wave_2"]


COUNTS = {"main.lua": HP + "hp.state.n = (hp.state.n or 0) + 1", "mod.toml": "persist = true"}


def test_a_newer_download_takes_over_on_a_running_host_and_a_branch_does_not_displace_a_folder(rig):
    rig.write("mods/pay-1.0.zip", zipped(COUNTS))
    rig.mod("motd/main.lua", "hp.log('folder')")
    host = rig.open()
    rig.write("mods/pay-1.1.zip", zipped(COUNTS))
    rig.write("mods/motd-main.zip", zipped({"motd-main/main.lua": "print('zip')"}))
    host.reload()
    assert (host.state("pay"), rig.logs(), list(rig.status())) == ({"n": 2}, ["folder"], ["motd", "pay"])


@pytest.mark.parametrize(("former", "name"), [("pay_1_0", "pay-1.0"), ("pay_1_0", "pay-1.1"), ("pay_main", "pay-main")])
def test_state_under_the_former_id_follows_the_mod(rig, former, name):
    old = rig.write(f"mods/{name}.zip", zipped(COUNTS | {"mod.toml": f"persist = true\nid = '{former}'"}))
    rig.open().close()
    old.write_bytes(zipped(COUNTS))
    rig.open().close()
    assert (rig.open().state("pay"), rig.warnings()) == ({"n": 3}, [])


@pytest.mark.parametrize("setting", ["[pay_1_0]\nrate = 2", "[mission]\ndisabled = ['pay_1_0']"])
def test_settings_under_the_former_id_are_refused_with_the_new_one(rig, setting):
    rig.write("mods/pay-1.0.zip", zipped(COUNTS))
    rig.write("mission.toml", setting)
    with pytest.raises(MissionError, match=r"mission.toml:\d: the mod 'pay_1_0' is now called 'pay'"):
        rig.open()


@pytest.mark.parametrize(
    ("file", "id"),
    [
        ("tools-main/spotter/main.lua", "spotter"),
        ("tools-main/mods/spotter/main.lua", "spotter"),
        ("tools-main/src/main.lua", "tools"),
        ("tools-main/only.lua", "tools"),
    ],
)
def test_the_one_mod_in_a_download_loads_wherever_it_is(rig, file, id):
    rig.write("mods/tools-main.zip", zipped({"tools-main/README.md": "", file: "print('hi')"}))
    rig.open()
    assert (rig.logs(id), rig.failures()) == (["hi"], [])


@pytest.mark.parametrize(
    ("older", "newer"),
    [("pay1.0", "pay1.1"), ("pay-1.0", "pay-1.1-fix"), ("pay-1.0", "pay-1.0c"), ("pay-1.0-rc1", "pay.v1.0")],
)
def test_versions_as_people_write_them_are_one_mod(rig, older, newer):
    for name in (older, newer):
        files = {f"all/{name}/main.lua": f"print('{name}')", "all/examples/demo/main.lua": ""}
        rig.write(f"mods/{name}.zip", zipped(files))
    rig.open()
    assert (rig.logs(), list(rig.status())) == ([newer], ["pay"])


def test_the_version_in_a_manifest_counts_before_that_in_a_name(rig):
    for name, version in (("pay-1.0", "1.0"), ("pay-main", "2.0")):
        rig.write(f"mods/{name}.zip", zipped({"main.lua": f"print('{name}')", "mod.toml": f"version = '{version}'"}))
    rig.open()
    assert rig.logs() == ["pay-main"]
