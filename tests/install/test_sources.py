"""Where mods come from, and what is refused."""

import os
import shutil
import subprocess
import zipfile

import pytest

from mod_sources import ModServer, files_under, lua_mod, zipped
from support import ROOT, skip_without
from web_server import system_trusts

MOD = lua_mod("1.0", **{"lib/util.lua": "return 1\r\n", "README.md": "Hello"})
BYTES = {name: text.encode() for name, text in MOD.items()}


@pytest.fixture
def elsewhere(tmp_path_factory):
    return tmp_path_factory.mktemp("elsewhere")


def folder_with(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def test_every_kind_of_source_gives_the_same_files_and_hash(admin, server, elsewhere, monkeypatch):
    monkeypatch.setenv("PATH", "")  # so there is no git program
    repository = server.repository("pay").commit(MOD, "v1.0")
    (archive := elsewhere / "pay-1.0.zip").write_bytes(zipped({f"pay-main/{name}": MOD[name] for name in MOD}))
    hashes = set()
    for source in (
        folder_with(elsewhere / "pay", MOD), archive, server.file("pay_v1.zip", zipped(MOD)), f"{repository.url}@v1.0",
        repository.url, f"{server.url}/pay", f"{repository.folder}@main", repository.folder.as_uri(),
        server.file("pay/archive/v1.0.zip", archive.read_bytes()),
    ):  # fmt: skip
        admin.does("add", source, "--yes")
        assert files_under(admin.rig.mods / "pay") == BYTES, source
        hashes.add(admin.lock()["pay"]["hash"])
        admin.does("remove", "pay")
    assert len(hashes) == 1


def test_a_single_file_and_a_mod_deep_in_a_repository_become_folders(admin, server):
    admin.does("add", server.file("motd.lua", b"print(1)"), "--yes")
    admin.does("add", server.repository("all").commit({"README.md": "", "mods/pay/main.lua": "print(2)"}).url, "--yes")
    assert files_under(admin.rig.mods) == {"motd/main.lua": b"print(1)", "pay/main.lua": b"print(2)"}


def test_a_ready_made_mod_installs_by_name_and_a_slip_is_named(admin):
    assert "choose each player's side" in admin.does("add", "hill", "--yes")
    assert (admin.rig.mods / "hill/main.lua").read_bytes() == (ROOT / "mods/hill/main.lua").read_bytes()
    assert "Nothing was changed" in admin.does("add", "hill", "--yes")
    assert "Did you mean 'hill'?" in admin.is_refused("add", "hil", "--yes")


def test_git_gives_the_newest_release_and_the_lock_has_its_commit(admin, server):
    repository = server.repository("pay").release("1.9").release("1.10")
    commit = repository.head.decode()
    repository.release("2.0rc1").commit(lua_mod("3.0"), "20240101")
    admin.does("add", repository.url, "--yes")
    entry = admin.lock()["pay"]
    assert (entry["source"], entry["version"], entry["tag"], entry["commit"]) == (
        repository.url,
        "1.10",
        "v1.10",
        commit,
    )
    assert "Did you mean 'v1.9'?" in admin.is_refused("add", f"{repository.url}@1.9x", "--yes")


def test_sync_in_an_empty_folder_gives_the_same_files(admin, server, elsewhere):
    branch = server.repository("news").commit(lua_mod("0.1"))
    library = server.repository("geo").release("1.0", manifest="library = true")
    user = server.repository("pay").release("1.0", manifest=f'requires.geo = "*"\nsources.geo = "{library.url}"')
    for source in (f"{branch.url}@main", user.url, server.file("shop.zip", zipped(MOD)), "hill", "scoreboard"):
        admin.does("add", source, "--yes", "--trust")
    branch.commit(lua_mod("0.2")), library.release("1.1", manifest="library = true")
    shutil.copy("mods.lock", elsewhere)
    admin.does("sync", "--mission", elsewhere)
    assert files_under(elsewhere / "mods") == files_under(admin.rig.mods)
    assert (elsewhere / "mods.lock").read_bytes() == (admin.rig.folder / "mods.lock").read_bytes()
    assert "Nothing was changed" in admin.does("--mission", elsewhere, "sync")


def test_sync_follows_a_lock_that_was_changed_elsewhere(admin, server, elsewhere):
    pay = server.repository("pay").release("1.0")
    admin.does("add", pay.url, "--yes"), admin.does("add", "hill", "--yes")
    shutil.copy("mods.lock", elsewhere), admin.does("sync", "--mission", elsewhere)
    pay.release("1.1"), admin.does("update", "pay"), admin.does("remove", "hill")
    shutil.copy("mods.lock", elsewhere)
    assert admin.does("list", "--mission", elsewhere).splitlines()[2].split()[:5] == [
        "pay",
        "1.0",
        "-",
        "needs",
        "sync",
    ]
    said = admin.does("sync", "--mission", elsewhere)
    assert ("1.1, in place of 1.0" in said, "edited" in said) == (True, False)
    assert files_under(elsewhere / "mods") == files_under(admin.rig.mods)


def test_a_hash_that_does_not_match_and_a_moved_tag_are_refused(admin, server):
    repository = server.repository("pay").release("1.0")
    admin.does("add", repository.url, "--yes")
    admin.does("add", server.file("shop.zip", zipped(MOD)), "--yes")
    server.file("shop.zip", zipped(MOD | {"main.lua": "evil()"}))
    shutil.rmtree("mods/shop")
    assert "its hash begins" in admin.is_refused("sync")
    repository.release("1.0", "evil()")
    shutil.rmtree("mods/pay")
    for args in (["sync"], ["update", "pay"], ["update", "pay", "--to", "1.0"], ["add", f"{repository.url}@v1.0"]):
        assert "the tag v1.0 has moved" in admin.is_refused(*args, "--yes")


def test_a_cut_download_is_refused(admin, server):
    sources = (
        server.file("a.zip", zipped(MOD)),
        server.file("a.lua", b"print(1) print(2)"),
        server.repository("a").commit(MOD).url,
    )
    server.cuts = True
    for source in sources:
        assert "was cut off" in admin.is_refused("add", source, "--yes")


def test_a_download_shows_how_far_it_has_got(admin, server):
    url = server.file("big.zip", zipped(MOD | {"noise.bin": os.urandom(5 * 2**20)}))
    assert "4 MiB" in admin.command("mods", "add", url, "--yes").stderr


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({**MOD, "../out.lua": ""}, "could lead out of the mod"),
        ({**MOD, "C:/out.lua": ""}, "drive letter"),
        ({**MOD, "nul.txt": ""}, "not a safe name"),
        ({**MOD, "Main.lua": ""}, "one name on Windows"),
        ({**MOD, "lib": ""}, "one name on Windows"),
        ({**MOD, **{f"{n}.bin": "\0" * 2**23 for n in range(5)}}, "larger than a mod may be"),
        ({**MOD, **{f"{n}.txt": "" for n in range(2000)}}, "larger than a mod may be"),
        ({"README.md": "", "notes.txt": ""}, "holds no mod"),
        ({"a/main.lua": "", "b/main.py": ""}, "several mods: a, b"),
        ({**MOD, "mod.toml": 'id = "world"'}, "which no mod may have"),
        ({**MOD, "mod.toml": '[permissions]\nhttp = ["*"]'}, "mod.toml:2: permissions.http[#1] must be one host"),
        ({**MOD, "main.lua": "\nif"}, "main.lua:2"),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "",
)
def test_a_bad_archive_is_refused(admin, server, files, problem):
    assert problem in admin.is_refused("add", server.file("pay.zip", zipped(files)), "--yes")


def test_an_archive_with_a_link_is_refused(admin, elsewhere):
    with zipfile.ZipFile(elsewhere / "pay.zip", "w") as archive:
        (link := zipfile.ZipInfo("main.lua")).external_attr = 0o120777 << 16
        archive.writestr(link, "../../mission.custom.toml")
    assert "symbolic link" in admin.is_refused("add", elsewhere / "pay.zip", "--yes")


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        (None, "holds no mod"),
        ({"setup.py": ""}, "holds no mod"),
        ({"a/main.lua": "", "b/mod.toml": ""}, "several mods: a, b"),
        ({**MOD, "link.lua": "/etc/passwd"}, "'link.lua' is a link"),
        ({**MOD, "a\\..\\..\\b.lua": ""}, "not a safe name"),
        ({**MOD, "zeros": "\0" * (2**25 + 1)}, "holds a file of over 32 MiB"),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "",
)
def test_a_bad_repository_is_refused(admin, server, files, problem):
    repository = server.repository("pay")
    if files:
        repository.commit(files, links=["link.lua"])
    assert problem in admin.is_refused("add", repository.url, "--yes")


def test_a_bad_address_is_refused(admin, server, monkeypatch):
    assert "status 404" in admin.is_refused("add", f"{server.url}/none.zip", "--yes")
    assert "no git repository" in admin.is_refused("add", f"{server.url}/none.git", "--yes")
    url = server.file("pay.zip", zipped(MOD))
    monkeypatch.setattr("hardpoint.install.source.LOOPBACK", ())
    server.redirects["/moved.zip"] = url.replace("https", "http")
    for plain in (url.replace("https", "http"), f"{server.url}/moved.zip"):
        assert "not encrypted" in admin.is_refused("add", plain, "--yes")
    monkeypatch.delenv("SSL_CERT_FILE")
    for source in (url, server.repository("pay").commit(MOD).url):
        assert "certificate that is not trusted" in admin.is_refused("add", source, "--yes")


def test_by_default_the_systems_own_store_decides(admin, server, monkeypatch):
    system_trusts(server.certificate.read_bytes(), monkeypatch)
    assert "status 404" in admin.is_refused("add", f"{server.url}/none.zip", "--yes")
    assert "no git repository" in admin.is_refused("add", f"{server.url}/none.git", "--yes")


def test_credentials_are_used_and_neither_shown_nor_stored(admin, server, elsewhere, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(elsewhere))
    server.login, said = "ann:s3cr@t", ""
    repository = server.repository("pay").release("1.0")
    for url in (repository.url, server.file("shop.zip", zipped(MOD)) + "?id=7"):
        assert "needs a user and a password" in admin.is_refused("add", url, "--yes")
        for wrong in ("ann:s3cr", "ann:s3cr/t", "s3cr3t"):
            said += admin.is_refused("add", url.replace("//", f"//{wrong}@"), "--yes")
        said += admin.is_refused("update", url.replace("//", "//ann:s3cr@"))
        url += "&token=s3cr3t&t=s3cr3t" * ("?" in url)
        said += admin.does("add", url.replace("//", "//ann:s3cr%40t@"), "--yes")
    assert "s3cr" not in said
    assert not [name for name, content in files_under(admin.rig.folder).items() if b"s3cr" in content]
    assert admin.lock()["shop"]["source"] == f"{server.url}/shop.zip?id=7"
    repository.release("1.1")
    (netrc := elsewhere / ".netrc").write_text("machine 127.0.0.1 login ann password s3cr@t")
    netrc.chmod(0o600)
    admin.does("update", "pay")
    assert admin.versions()["pay"] == "1.1"


def test_credentials_do_not_follow_a_redirect_to_another_server(admin, server, elsewhere):
    with ModServer(elsewhere) as other:
        server.certificate.write_bytes(server.certificate.read_bytes() + other.certificate.read_bytes())
        server.redirects["/pay.zip"] = other.file("pay.zip", zipped(MOD))
        admin.does("add", f"{server.url}/pay.zip".replace("//", "//ann:secret@"), "--yes")
        assert (server.logins_seen, other.logins_seen) == (["ann:secret"], [""])


def test_a_repository_made_by_git_installs_and_none_of_its_hooks_or_python_run(admin, elsewhere):
    git, work, ran = skip_without(shutil.which("git"), "git is not installed"), elsewhere / "pay", elsewhere / "ran"
    python = f"open({str(ran)!r}, 'w')"
    folder_with(work, MOD | {"setup.py": python, "conftest.py": python, ".gitattributes": "* filter=evil"})
    for args in (
        "init -q",
        "add .",
        "-c user.name=A -c user.email=a@example.org commit -qm First",
        "tag v1.0",
        "gc -q",
    ):
        subprocess.run([git, *args.split()], cwd=work, check=True)
    for key in ("filter.evil.smudge", "core.fsmonitor", "uploadpack.packObjectsHook"):
        subprocess.run([git, "config", key, f"touch {ran}"], cwd=work, check=True)
    (hook := work / ".git/hooks/post-checkout").write_text(f"#!/bin/sh\ntouch {ran}")
    hook.chmod(0o755)
    (work / "main.lua").write_text("not committed")
    admin.does("add", f"{work}@v1.0", "--yes")
    assert (files_under(admin.rig.mods / "pay"), ran.exists()) == (BYTES, False)
