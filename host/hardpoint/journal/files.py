"""Files on their way into a journal and out of it: mods, settings, and those that plugins read."""

import contextlib
import hashlib
import hmac
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from hardpoint.core.errors import MissionError, Place
from hardpoint.journal.trust import Signer, has_python
from hardpoint.mission.secret_settings import SecretSettings
from hardpoint.mission.text import read_text, shown
from hardpoint.mods.files import MANIFEST
from hardpoint.mods.listings import read_listing
from hardpoint.watch.records import Edits, PlainSnapshot, PlainSnapshots, unpack

Signed = list[tuple[Edits, dict[str, bytes]]]


def portable(path: Path | str) -> str:
    """A replay knows a file by the name that messages gave it, so that they come out the same."""
    return Path(shown(Path(path))).as_posix()


class EditsOut:
    def __init__(self, secrets: SecretSettings) -> None:
        self._secrets = secrets
        self._signer = Signer()

    def pack(self, items: list[Edits]) -> object:
        signed: Signed = []
        for edits in items:
            found = {portable(path): each and self._hidden(path, each) for path, each in edits.snapshots.items()}
            python = {path: each.files for path, each in found.items() if each and has_python(each.files)}
            signatures = {path: self._signer.sign(files) for path, files in python.items()}
            signed.append((replace(edits, snapshots=found), signatures))
        return msgspec.to_builtins(signed, builtin_types=(bytes,))

    def _hidden(self, path: str, snapshot: PlainSnapshot) -> PlainSnapshot:
        """Before it is signed, since what is signed must be what is stored."""
        files = dict(snapshot.files)
        for name in files:
            if name.lower().endswith(".toml"):
                mod = _id_of(path, snapshot) if name.lower().endswith(MANIFEST) and not snapshot.single_file else None
                text = read_text(files[name])
                if (masked := self._secrets.masked_file(text, mod)) != text:
                    files[name] = masked.encode()
        return replace(snapshot, files=self._secrets.in_journal.hide(files))


class EditsIn:
    """A working copy takes the place of every recorded version of its mod."""

    def __init__(
        self, journal: Path, trust: bool, working: PlainSnapshots, saved: Callable[[Path, bytes | None], bool]
    ) -> None:
        """`saved` is offered each file, and says whether it is one of the mission's settings files."""
        self.replaced = {_id_of(path, each) for path, each in working.items() if each}
        self._journal, self._trust, self._working, self._saved = journal, trust, working, saved
        self._working_paths = set(working)
        self._signer = Signer()

    def unpack(self, packed: Any) -> list[Edits]:
        signed = msgspec.convert(packed, Signed, builtin_types=(bytes,))
        return [replace(edits, snapshots=self._to_run(edits.snapshots, signatures)) for edits, signatures in signed]

    def _to_run(self, recorded: PlainSnapshots, signatures: Mapping[str, bytes]) -> PlainSnapshots:
        found, self._working = dict(self._working), {}
        for path, each in recorded.items():
            if each and each.single_file and not each.problem and list(each.files) != [Path(path).name]:
                raise ValueError(f"{path!r} holds some other file")
            is_settings = self._saved(Path(path), next(iter(each.files.values()), None) if each else None)
            if str(Path(path).absolute()) in self._working_paths or (
                each and not is_settings and _id_of(path, each) in self.replaced
            ):
                continue
            if each and has_python(each.files) and not self._trust:
                self._check_signature(path, each, signatures.get(path, b""))
            found[str(Path(path))] = each
        return found

    def _check_signature(self, path: str, mod: PlainSnapshot, signature: bytes) -> None:
        if not hmac.compare_digest(self._signer.sign(mod.files), signature):
            raise MissionError(
                f"was not recorded on this machine, and a replay would run its Python mod {path}, which can do "
                "whatever you can. If you trust whoever made it, give --trust.",
                Place(shown(self._journal)),
            )


class KeptFiles:
    """Each content is stored once. A replay writes it under `folder`, by its digest and its bare name."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._stored: set[bytes] = set()

    def pack(self, items: list[Path]) -> object:
        packed = []
        for path in items:
            with contextlib.suppress(OSError):  # then it is missing in the replay too
                digest = hashlib.sha256(content := path.read_bytes()).digest() + path.name.encode(errors="replace")
                packed.append((path.name, digest, None if digest in self._stored else content))
                self._stored.add(digest)
        return packed

    def unpack(self, packed: Any) -> list[Path]:
        assert self._folder
        paths = []
        for name, digest, content in msgspec.convert(packed, list[tuple[str, bytes, bytes | None]]):
            if name in ("", ".", "..") or any(sign in name for sign in "/\\:\0"):
                raise ValueError(f"{name!r} is no file's name")
            paths.append(path := self._folder / digest[:8].hex() / name)
            if content is not None:
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(content)
        return paths


def _id_of(path: str, snapshot: PlainSnapshot) -> str:
    (found,) = unpack({path: snapshot}).values()
    assert found
    return read_listing(found).id
