import os
import subprocess
import sys
import threading
import time

import msgspec
import pytest
import zstandard

from hardpoint import MissionError
from hardpoint.journal import layout, writer
from hardpoint.journal.reader import Reader, is_journal
from hardpoint_plugins.http.answer_codec import AnswerCodec
from hardpoint_plugins.http.records import HttpAnswer, response_of
from hardpoint_plugins.journal.folder import JournalFolder

START = layout.MAGIC + layout.NUMBER.pack(1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.journal"


def opened(path, warnings, most=2**30):
    return writer.Writer(path, {"seed": 1}, most, lambda size: True, warnings.append)


def write(path, records, most=2**30):
    out = opened(path, warnings := [], most)
    for record in records:
        out.add(lambda record=record: record)
    out.close()
    return warnings


def test_records_come_back_and_an_earlier_file_is_set_aside(path):
    records = [None, [1.5, "é"], {"big": os.urandom(5_000_000)}]
    assert write(path, ["old"]) == write(path, records) == []
    reader = Reader(path)
    assert (reader.header, list(reader), reader.cut) == ({"seed": 1}, records, False)
    assert list(Reader(path.with_name("a-1.journal"))) == ["old"]
    assert is_journal(path.rename(path.with_name("plain")))


def test_a_live_file_is_locked(path):
    first = opened(path, [])
    with pytest.raises(OSError, match="another running host"):
        opened(path, [])
    first.close()


def test_any_changed_byte_is_damage_and_any_cut_is_a_cut(path):
    write(path, [1])
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with pytest.raises(MissionError, match=r"damaged|newer Hardpoint|not a journal"):
            list(Reader(path))
    for at in range(len(whole) - 12):
        path.write_bytes(whole[:at])
        with pytest.raises(MissionError, match="cut short"):
            Reader(path)
    for tail in (b"", whole[-12:-3], bytes(4096)):
        path.write_bytes(whole[:-12] + tail)
        reader = Reader(path)
        assert (list(reader), reader.cut) == ([1], True)


@pytest.mark.parametrize("values", [False, True])
def test_a_bomb_is_refused(path, values):
    record = b"\xdd" + layout.NUMBER.pack(2**23) + b"\x90" * 2**23
    stream = layout.NUMBER.pack(len(record) if values else 2**31) + record
    path.write_bytes(START + layout.block(zstandard.compress(stream)))
    with pytest.raises(MissionError, match="over the limit"):
        Reader(path)


def test_a_killed_writer_leaves_its_records(path):
    code = (
        "import sys, pathlib; from hardpoint import JournalWriter as W\n"
        "W(pathlib.Path(sys.argv[1]), {}, 9999, bool, print).add(lambda: 7); input()"
    )
    with subprocess.Popen([sys.executable, "-c", code, path], stdin=subprocess.PIPE) as process:
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline and not (path.exists() and path.stat().st_size > len(START)):
            time.sleep(0.05)
        process.kill()
    reader = Reader(path)
    assert (list(reader), reader.cut) == ([7], True)


def test_a_full_queue_stops_recording_and_leaves_no_gap(path, monkeypatch):
    monkeypatch.setattr(writer, "MAX_WAITING", 10)
    out, go = opened(path, warnings := []), threading.Event()
    out.add(go.wait)
    for number in range(50):
        out.add(lambda number=number: number)
    go.set()
    out.close()
    reader = Reader(path)
    numbers = list(reader)[1:]
    assert (len(warnings), reader.cut) == (1, True)
    assert numbers in (list(range(8)), list(range(9)), list(range(10)))


def test_the_oldest_journals_go_first_and_renamed_ones_stay(tmp_path):
    names = ["2025-01-01_000000.journal", "2025-01-02_000000.journal", "the-bug.journal"]
    for name in names:
        (tmp_path / name).write_bytes(bytes(100))
    folder = JournalFolder(tmp_path, 250)
    folder.make_room(100)
    assert sorted(each.name for each in tmp_path.iterdir()) == names[1:]


def test_an_answer_is_kept_without_its_secret_headers():
    key, codec = ("m", "GET", "https://a.org", 1), AnswerCodec()
    headers = {"Set-Cookie": "id=1", "Location": "https://a.org/t0k", "Retry-After": "3"}
    packed = msgspec.msgpack.encode(codec.pack([HttpAnswer(key, response_of(200, '{"a":[1]}', headers))]))
    headers |= {"Set-Cookie": "xxxx", "Location": "https://a.org/xxx"}
    assert codec.unpack(msgspec.msgpack.decode(packed)) == [HttpAnswer(key, response_of(200, '{"a":[1]}', headers))]
