"""The greetings of Tacview's real-time telemetry."""

import zlib

MAX_GREETING_BYTES = 1024
_PROTOCOLS = b"XtraLib.Stream.0\nTacview.RealTimeTelemetry.0\n"
HOST_GREETING = _PROTOCOLS + b"Hardpoint\n\0"
_ALL_BITS, _TOP_BIT, _POLYNOMIAL = 2**64 - 1, 2**63, 0x42F0E1EBA9EA3693


def password_hashes(password: str) -> tuple[int, int]:
    """CRC-64/WE and CRC-32. Both are in use, and nothing says which a peer wants."""
    data, crc = password.encode("utf-16-le"), _ALL_BITS
    for byte in data:
        crc ^= byte << 56
        for _ in range(8):
            crc = (crc << 1 ^ (_POLYNOMIAL if crc & _TOP_BIT else 0)) & _ALL_BITS
    return crc ^ _ALL_BITS, zlib.crc32(data)


def client_greeting(password_hash: int) -> bytes:
    return _PROTOCOLS + f"Hardpoint\n{password_hash:x}\0".encode()


def is_greeting(data: bytes) -> bool:
    return data.startswith(_PROTOCOLS)


def hash_in(greeting: bytes) -> int | None:
    """Of a client's greeting, without its closing zero byte."""
    try:
        return int(greeting.split()[-1], 16) if is_greeting(greeting) else None
    except ValueError:
        return None
