"""Messages of the Debug Adapter Protocol. The adapter and the debuggee speak it to each other too."""

import contextlib
import json
import re
import threading
from collections.abc import Iterator
from typing import IO, Any

Message = dict[str, Any]
_LENGTH = re.compile(rb"(?i)content-length: *(\d{1,8})\r?\n")


def messages(stream: IO[bytes]) -> Iterator[Message]:
    """Up to its end. Raises `ValueError` at anything else, so a web page that posts to the port runs nothing."""
    with contextlib.suppress(OSError):
        while header := stream.readline(100):
            if not (length := _LENGTH.fullmatch(header)):
                raise ValueError(f"{header!r} is not a Content-Length header")
            while stream.readline(1000).strip():
                pass
            if not isinstance(message := json.loads(stream.read(int(length[1]))), dict):
                raise ValueError("a message is not a JSON object")
            yield message


class MessageWriter:
    """Any thread may send. What is sent once the other side has gone is dropped."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._lock, self._sent = stream, threading.RLock(), 0

    def send(self, message: Message) -> None:
        """A request keeps its number."""
        with self._lock, contextlib.suppress(OSError, ValueError):
            self._sent += 1
            body = json.dumps(message if message["type"] == "request" else message | {"seq": self._sent}).encode()
            self._stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self._stream.flush()

    def event(self, event: str, /, **body: Any) -> None:
        self.send({"type": "event", "event": event, "body": body})

    def answer(self, request: Message, body: Message | None = None) -> None:
        self.send(_response(request) | {"success": True, "body": body or {}})

    def refuse(self, request: Message, problem: str) -> None:
        self.send(_response(request) | {"success": False, "message": problem, "body": {}})


def _response(request: Message) -> Message:
    return {"type": "response", "request_seq": request.get("seq"), "command": request.get("command")}
