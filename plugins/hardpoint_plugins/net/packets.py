"""The wire format: one MessagePack array for all that a host has to say in a frame."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec
from msgspec import Meta

VERSION = 1
MAX_PACKET_BYTES = 65_536
MAX_MESSAGE_BYTES = 60_000
GREETING, GOODBYE = 1, 2

Message = tuple[str, msgspec.Raw]
"""A topic, and a body that only the topic's plugin can read."""


class Packet(msgspec.Struct, array_like=True):
    """Later releases may add fields at the end, and topics, without a new version."""

    version: int
    run: Annotated[bytes, Meta(max_length=16)]
    """Random for each start of a host, so that a restart's numbers are not taken for repeats."""
    number: Annotated[int, Meta(ge=0)]
    uptime: Annotated[float, Meta(ge=0, le=1e12)]
    flags: int
    messages: list[Message]


class _AnyVersion(msgspec.Struct, array_like=True):
    version: int


class BadPacket(Exception):
    """Its text is the cause, as `NetStats.dropped` counts it."""


encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Packet).decode
_decode_version = msgspec.msgpack.Decoder(_AnyVersion).decode


def decode(data: bytes) -> Packet:
    if len(data) > MAX_PACKET_BYTES:
        raise BadPacket("oversized")
    try:
        if _decode_version(data).version != VERSION:
            raise BadPacket("version")
        return _decode(data)
    except (ValueError, RecursionError):
        raise BadPacket("malformed") from None


def batches(messages: Sequence[Message]) -> Iterator[list[Message]]:
    """Enough packets' worth to hold `messages`; one empty batch if there are none."""
    batch: list[Message] = []
    size = 0
    for message in messages:
        length = len(message[0]) + len(message[1]) + 4
        if batch and size + length > MAX_MESSAGE_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(message)
        size += length
    yield batch
