"""A process that hears the host's heartbeat, a zero byte, and copies the host's stacks to standard error if it ends."""

import os
import queue
import signal
import sys
import threading

FROZEN_SECONDS = 5


def relay() -> None:
    chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def read() -> None:
        while chunk := os.read(0, 65536):
            chunks.put(chunk)
        chunks.put(b"")

    threading.Thread(target=read, daemon=True).start()
    host, dump, silent_seconds = os.getppid(), b"", 0  # counted, since we may be suspended along with the host
    while True:
        try:
            chunk = chunks.get(timeout=1)
        except queue.Empty:
            chunk, silent_seconds = None, silent_seconds + 1
        if chunk:
            dump, silent_seconds = (dump + chunk).rpartition(b"\0")[2], 0 if b"\0" in chunk else silent_seconds
            continue
        if sys.platform != "win32" and chunk is None and silent_seconds == FROZEN_SECONDS and os.getppid() == host:
            os.kill(host, signal.SIGTTIN)  # which the system discards if the host is only stopped, as it resumes
        if dump:
            sys.stderr.buffer.write(b"The host is frozen in one long call. Its threads are here:\n" + dump)
            sys.stderr.buffer.flush()
        dump = b""
        if chunk is not None:
            return


if __name__ == "__main__":
    relay()
