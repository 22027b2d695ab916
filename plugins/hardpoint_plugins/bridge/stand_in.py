"""Stands in for a host, one request at a time, so that the doctor can also answer wrongly or not at all."""

import json
import os
import queue
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from hardpoint_plugins.bridge import protocol

Record = dict[str, Any]
_SUBJECTS = {403: "secret", 409: "version"}
# A bridge that has been refused may rest for 10 s.
WAIT_SECONDS = 15.0


class Fault(Exception):
    """Its arguments are a finding's subject and text."""


class StandIn:
    def __init__(self, port: int, secret: str) -> None:
        self.link = secrets.token_hex(8)
        self.request: Record = {}
        self.facts: list[Record] = []
        self._secret = secret
        self._reply: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()
        self._arrivals: queue.SimpleQueue[tuple[bytes | None, queue.SimpleQueue[tuple[int, bytes]]]]
        self._arrivals = queue.SimpleQueue()
        arrivals = self._arrivals

        class Handler(BaseHTTPRequestHandler):
            timeout = WAIT_SECONDS

            def do_POST(self) -> None:
                size = self.headers.get("Content-Length", "")
                sound = self.path == protocol.PATH and size.isdecimal() and int(size) <= protocol.MOST_BYTES
                reply: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()
                try:
                    arrivals.put((self.rfile.read(int(size)) if sound else None, reply))
                    status, body = reply.get(timeout=WAIT_SECONDS)
                    if status:
                        self.send_response(status)
                        self.send_header("Content-Length", str(len(body)))
                        self.end_headers()
                        self.wfile.write(body)
                except (OSError, queue.Empty):
                    pass  # the bridge or the doctor has given up

            def log_message(self, format: str, *args: Any) -> None:
                pass

        class Server(ThreadingHTTPServer):
            allow_reuse_address = os.name != "nt"  # there it would share a running host's port

        self._server = Server(("127.0.0.1", port), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self.drop()
        self._server.shutdown()
        self._server.server_close()

    def hear(self, subject: str, silence: str = "the bridge has stopped sending requests.") -> Record:
        """The next request, once its proof, version and shape have been checked."""
        try:
            body, self._reply = self._arrivals.get(timeout=WAIT_SECONDS)
        except queue.Empty:
            raise Fault(subject, silence) from None
        try:
            if body is None:
                raise protocol.Refusal(400, "it must be a POST to /bridge, with a Content-Length of at most 1 MiB")
            faults = protocol.read_facts(protocol.read_request(body, self._secret)).faults
        except protocol.Refusal as refusal:
            self._reply.put((refusal.status, f"{refusal}\n".encode()))
            raise Fault(_SUBJECTS.get(refusal.status, "request"), f"is refused: {refusal}.") from None
        if faults:
            raise Fault("facts", f"are not all sound: {faults[0]}.")
        request: Record = json.loads(body.partition(b"\n")[2])
        facts = request["facts"] = request.get("facts") or []
        if request.get("link") == self.link and request["number"] != self.request.get("number"):
            self.facts += facts
        self.request = request
        return request

    def answer(self, *commands: Record, forged: bool = False) -> None:
        answer = {"round": self.request["round"], "number": self.request["number"], "commands": commands}
        text = json.dumps(answer).encode()
        # A forger has seen the game's proofs, so the game's key is the telling one to try.
        self._reply.put((200, protocol.proof("game" if forged else "host", self._secret, text) + b"\n" + text))

    def drop(self) -> None:
        self._reply.put((0, b""))

    def ask(self, subject: str, command: Record, awaited: Record) -> list[Record]:
        """Gives a command, and then the facts that follow it, up to the one with those values."""
        self.facts.clear()
        deadline, commands = time.monotonic() + WAIT_SECONDS, [command]
        while time.monotonic() < deadline:
            number = self.request["number"]
            self.answer(*commands)
            if self.hear(subject)["number"] == number:
                continue
            commands = []
            for place, fact in enumerate(self.facts):
                if awaited.items() <= fact.items():
                    return self.facts[: place + 1]
        raise Fault(subject, f"no `{awaited['is']}` followed `{command['do']}` in {WAIT_SECONDS:g} s.")
