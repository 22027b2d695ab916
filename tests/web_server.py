"""A loopback web server that misbehaves as each request's path asks."""

import contextlib
import gzip
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


def system_trusts(authority, monkeypatch):
    """As if the operating system's store had a root that Python's lacks."""
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setattr("hardpoint.system.tls.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("truststore.SSLContext", lambda _: ssl.create_default_context(cadata=authority.decode()))


class Seen(NamedTuple):
    method: str
    headers: dict
    body: bytes
    at: float


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        url, server = urlsplit(self.path), self.server
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        server.seen.append(Seen(self.command, {k.lower(): v for k, v in self.headers.items()}, body, time.monotonic()))
        server.paths.append(self.path)
        query = dict(parse_qsl(url.query))
        with contextlib.suppress(OSError):
            match url.path.split("/")[1]:
                case "slow":
                    server.release.wait(float(query.get("seconds", 60)))
                    self.reply(200)
                case "drop":
                    self.reply(200, {"Content-Length": "999"})
                case "garbage":
                    self.wfile.write(f"{self.path}\r\n\r\n".encode())
                case "endless":
                    self.reply(200)
                    while not server.release.wait(float(query.get("pause", 0))):
                        self.wfile.write(b"x" * int(query["size"]))
                case "packed":
                    self.reply(200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 2**22))
                case "bytes":
                    kind = f"application/json; charset={query.get('charset', '')}"
                    self.reply(200, {"Content-Type": kind}, bytes.fromhex(query["hex"]))
                case "header":
                    self.reply(200, {"X-Long": "x" * int(query["size"])})
                case "redirect":
                    self.reply(int(query.get("status", 302)), {"Location": query.get("to", self.path)})
                case "fail" if len(server.seen) <= int(query.get("times", 99)):
                    self.reply(int(query.get("status", 503)), {"Retry-After": query.get("after", "0")})
                case _:
                    self.reply(200)

    do_GET = do_POST = serve  # noqa: N815

    def reply(self, status, headers=(), body='{"ok": "é"}'.encode()):  # noqa: B008
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class WebServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.seen, self.paths, self.release = [], [], threading.Event()
        self.name = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.name}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception):
        self.release.set()
        self.shutdown()
        self.server_close()
