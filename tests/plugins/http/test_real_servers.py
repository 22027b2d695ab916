import json
import ssl
import subprocess
import sys
from urllib.parse import quote

import pytest
import trustme

from hardpoint import tls_context
from support import hardpoint
from web_server import WebServer, system_trusts

MOD = 'hp.on("t.ask", function(o) hp.use("http").request(o, function(r) hp.emit("m.got", r) end) end)'


@pytest.fixture
def server():
    with WebServer() as server:
        yield server


@pytest.fixture
def other():
    with WebServer() as server:
        yield server


def allow(rig, *servers):
    rig.write("mission.toml", f"[http.allow]\nm = {json.dumps([each.name for each in servers])}")


def start(rig, *servers, mod=MOD):
    allow(rig, *servers)
    rig.mod("m.lua", mod)
    rig.open()


def ask(rig, url, **options):
    rig.seen.clear()
    rig.host.emit("t.ask", {"url": url, **options})
    return rig.until(lambda: rig.events("m.got") or rig.failures())[0]


def test_json_goes_out_and_comes_back(rig, server):
    start(rig, server)
    got = ask(rig, server.url, json={"a": "ü"}, headers={"X-Key": "k"})
    assert (got["status"], got["json"], "date" in got["headers"]) == (200, {"ok": "é"}, True)
    ((method, headers, body, _),) = server.seen
    assert (method, headers["x-key"], json.loads(body)) == ("POST", "k", {"a": "ü"})


@pytest.mark.parametrize(
    ("path", "timeout", "error"),
    [
        ("slow/SECRET", 0.2, "no whole answer came in 0.2 s"),
        ("endless/SECRET?size=1&pause=0.02", 0.2, "no whole answer"),
        ("endless/SECRET?size=65536", 10, "longer than 1 MiB"),
        ("packed/SECRET", 10, "longer than 1 MiB"),
        ("drop/SECRET", 10, "dropped"),
        ("garbage/SECRET", 10, "not valid HTTP"),
        ("redirect/SECRET", 10, "more than 5 times"),
        ("redirect/SECRET?to=gopher:SECRET", 10, "must start with http"),
        ("redirect/SECRET?to=http://127.0.0.1:SECRET/", 10, "not to a valid URL"),
    ],
)
def test_a_bad_server_gives_an_error_without_the_secret(rig, server, path, timeout, error):
    start(rig, server)
    assert error in ask(rig, f"{server.url}/{path}", timeout=timeout, retries=0)["error"]
    assert "SECRET" not in repr([each for each in rig.seen if each.event != "t.ask"])


def test_retries_back_off(rig, server):
    start(rig, server)
    assert ask(rig, f"{server.url}/fail")["status"] == 503
    first, second, third = (each.at for each in server.seen)
    assert second - first >= 0.49
    assert third - second >= 0.99


def test_a_post_that_may_have_been_carried_out_is_retried_only_if_asked(rig, server):
    start(rig, server)
    url = f"{server.url}/fail?status=503&times=2&after=1"
    assert ask(rig, url, body="a")["status"] == 503
    assert ask(rig, url, body="b", retries=1)["status"] == 200
    assert [each.body for each in server.seen] == [b"a", b"b", b"b"]
    assert server.seen[2].at - server.seen[1].at >= 0.99


def test_any_request_is_sent_again_after_a_429_unless_the_mod_says_not_to(rig, server):
    start(rig, server)
    url = f"{server.url}/fail?status=429&times=2&after=1"
    assert ask(rig, url, body="a", retries=0)["status"] == 429
    assert ask(rig, url, body="b")["status"] == 200
    assert [each.body for each in server.seen] == [b"a", b"b", b"b"]
    assert server.seen[2].at - server.seen[1].at >= 0.99


@pytest.mark.parametrize(
    ("charset", "body"),
    [
        ("utf8mb4", '{"ok": "é"}'.encode()),
        ("utf-8", '{"ok": "é"}'.encode("utf-8-sig")),
        ("", '{"ok": "é"}'.encode("utf-16")),
        ("iso-8859-1", '{"ok": "é"}'.encode("latin-1")),
    ],
)
def test_an_answer_is_read_in_any_encoding(rig, server, charset, body):
    start(rig, server)
    assert ask(rig, f"{server.url}/bytes?charset={charset}&hex={body.hex()}")["json"] == {"ok": "é"}


@pytest.mark.parametrize("after", ["3600", "Fri,+01+Jan+2100+00:00:00+GMT"])
def test_too_long_a_wait_is_left_to_the_mod(rig, server, after):
    start(rig, server)
    assert ask(rig, f"{server.url}/fail?after={after}")["status"] == 503
    assert len(server.seen) == 1


def test_a_redirect_needs_leave_and_carries_no_credentials_to_another_host(rig, server, other):
    start(rig, server)
    away, secrets = f"http://me:pw@{server.name}/redirect?to={other.url}/", {"X-Key": "k", "Cookie": "a=b"}
    assert f"redirected, but m may not reach {other.name}" in ask(rig, away)["error"]
    assert other.seen == []
    allow(rig, server, other)
    rig.host.reload()
    assert ask(rig, away, headers=secrets, body="x")["status"] == 200
    assert "authorization" in server.seen[-1].headers
    assert other.seen[0].method == "GET"
    assert not {"x-key", "cookie", "authorization"} & other.seen[0].headers.keys()
    ask(rig, f"{server.url}/redirect?to=/&status=307", headers=secrets, body="x")
    assert (server.seen[-1].headers["x-key"], server.seen[-1].body) == ("k", b"x")
    allow(rig, other)
    rig.host.reload()
    assert "may not reach" in ask(rig, server.url).message


@pytest.mark.parametrize(("trusted", "name"), [(True, "127.0.0.1"), (False, "127.0.0.1"), (True, "other.invalid")])
def test_certificates_are_checked(rig, monkeypatch, trusted, name):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name).configure_cert(tls)
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(rig.write("ca.pem", authority.cert_pem.bytes())))
    with WebServer(tls) as server:
        start(rig, server)
        got = ask(rig, server.url)
    if trusted and name == "127.0.0.1":
        assert got["status"] == 200
    else:
        assert "certificate of 127.0.0.1 was refused" in got["error"]
        assert server.seen == []


def test_by_default_the_systems_own_store_decides(rig, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with WebServer(tls) as server:
        system_trusts(authority.cert_pem.bytes(), monkeypatch)
        start(rig, server)
        assert ask(rig, server.url)["status"] == 200


@pytest.mark.skipif(sys.platform != "linux", reason="other systems check certificates themselves")
@pytest.mark.parametrize("has_roots", [True, False])
def test_on_linux_roots_are_read_once_unless_python_cannot_find_them(monkeypatch, has_roots):
    default = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if has_roots:
        trustme.CA().configure_trust(default)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setattr("ssl.create_default_context", lambda: default)
    assert (tls_context() is default) == has_roots


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("/a%2Fb/%7e%3a;x=1?sig=a%2Fb%2b%3D&c=d+e&f[]=%40,", None),
        ("/é?q=100%&r=ü|#part", "/%C3%A9?q=100%25&r=%C3%BC%7C"),
        ("?a=%2F", "/?a=%2F"),
    ],
)
def test_a_url_is_sent_as_given_and_so_is_a_redirects(rig, server, given, sent):
    start(rig, server)
    ask(rig, server.url + given)
    ask(rig, f"{server.url}/redirect?to={quote(server.url + (sent or given))}")
    assert server.paths[::2] == [sent or given] * 2


@pytest.mark.parametrize(
    ("location", "sent"),
    [
        ("a//b", "/redirect//d%2Fe/a//b"),
        ("../up?q=%2F", "/redirect//up?q=%2F"),
        ("/p;", "/p;"),
        ("/x y", "/x%20y"),
        ("?to=/end", "/redirect//d%2Fe/f?to=/end"),
        ("http://HERE/a/../b/./c", "/b/c"),
        ("//HERE/a//b/../%2F", "/a//%2F"),
        ("http://HERE?x=1", "/?x=1"),
    ],
)
def test_a_redirect_is_resolved_as_a_browser_does(rig, server, location, sent):
    start(rig, server)
    ask(rig, f"{server.url}/redirect//d%2Fe/f?to={quote(location.replace('HERE', server.name))}")
    assert server.paths[1] == sent


def test_a_user_in_the_url_signs_in(rig, server):
    start(rig, server)
    ask(rig, f"http://me:a%40b@{server.name}/")
    assert server.seen[0].headers["authorization"] == "Basic bWU6YUBi"


def test_a_long_header_is_read_up_to_a_limit(rig, server):
    start(rig, server)
    assert len(ask(rig, f"{server.url}/header?size=60000")["headers"]["x-long"]) == 60000
    assert "header of over 64 KiB" in ask(rig, f"{server.url}/header?size=70000")["error"]


def test_a_redirect_never_leaves_https(rig, monkeypatch, other):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    monkeypatch.setenv("SSL_CERT_FILE", str(rig.write("ca.pem", authority.cert_pem.bytes())))
    with WebServer(tls) as server:
        start(rig, server, other)
        got = ask(rig, f"{server.url}/redirect?status=307&to={other.url}/SECRET", body="SECRET")
    assert other.seen == []
    assert got["error"] == f"redirected from HTTPS to {other.url}, which is not encrypted"


def test_two_kinds_of_credentials_are_an_error_at_the_call(rig, server):
    start(rig, server)
    failure = ask(rig, f"http://me:SECRET@{server.name}/", headers={"Authorization": "SECRET"})
    assert "give one of them" in failure.message
    assert "SECRET" not in repr(failure)


def test_a_request_outlasts_a_reload_but_its_callback_does_not(rig, server):
    start(rig, server)
    rig.host.emit("t.ask", {"url": f"{server.url}/fail?times=1"})
    rig.save("m.lua", MOD + " -- new")
    rig.until(lambda: len(server.seen) == 2)
    rig.idle(0.2)
    assert rig.events("m.got") == []


def test_a_stop_waits_briefly(rig, server):
    send = f'hp.use("http").request({{ url = "{server.url}/%s" }})'
    start(rig, server, mod=f'{send % "slow"} hp.on("stop", function() {send % "fail?times=2"} end)')
    rig.until(lambda: server.seen)
    rig.host.close()
    assert len(server.seen) == 3
    assert rig.warnings() == ["stopped with 1 request(s) unanswered, which may not have arrived."]


def test_with_no_callback_a_failure_is_logged(rig, server):
    start(rig, server, mod=f'hp.use("http").request({{ url = "{server.url}/fail/SECRET", body = "" }})')
    assert rig.until(rig.warnings) == [f"m's POST to {server.url} failed: status 503."]


def test_neither_a_failed_start_nor_check_sends(rig, server):
    send = f'hp.use("http").request({{ url = "{server.url}" }})'
    start(rig, server, mod=send + " error('no')")
    rig.host.close()
    rig.mod("m.lua", send)
    assert hardpoint("check", rig.folder).returncode == 0
    assert server.seen == []


def test_aiohttp_waits_for_the_first_request(rig, server):
    allow(rig, server)
    code = "import sys, hardpoint; hardpoint.Host.open(sys.argv[1]).close(); sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, rig.folder]).returncode == 0


def test_a_burst_outlasts_any_number_of_429s(rig, server):
    start(rig, server)
    for n in range(3):
        rig.host.emit("t.ask", {"url": f"{server.url}/fail?status=429&times=10&after=0.1", "body": str(n)})
    rig.until(lambda: len(rig.events("m.got")) == 3)
    assert ([each["status"] for each in rig.events("m.got")], len(server.seen)) == ([200] * 3, 13)


def test_a_post_that_was_carried_out_is_not_sent_again_for_a_429_after_its_redirect(rig, server):
    start(rig, server)
    assert ask(rig, f"{server.url}/redirect?status=303&to=/fail%3Fstatus=429", body="a")["status"] == 429
    assert [each.method for each in server.seen] == ["POST", "GET"]
