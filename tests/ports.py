"""Ports for servers that a test starts later, or stops and starts again.

A port that the system picks can go to another socket while it stands unused. These are below the range that systems
pick from, and each process of a test run has a block of its own.
"""

import atexit
import functools
import itertools
import socket

BLOCK = 200
BLOCKS = range(11_000, 30_000, BLOCK)  # between the bridges' usual ports and Luanti's


def free_port(kind=socket.SOCK_STREAM):
    for port in itertools.islice(_own_ports(), BLOCK):
        with socket.socket(type=kind) as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port
    raise RuntimeError("every port of this process's block is taken")


@functools.cache
def _own_ports():
    """To listen on a block's first port is to own the block."""
    for first in BLOCKS:
        try:
            claim = socket.create_server(("127.0.0.1", first))
        except OSError:
            continue
        atexit.register(claim.close)
        return itertools.cycle(range(first + 1, first + BLOCK))
    raise RuntimeError("every block of ports is taken: run the tests in fewer processes")
