"""Reads one commit's files from a git repository. Nothing is checked out, so no hook or filter runs."""

import contextlib
import os
import re
import stat
import tempfile
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

from dulwich.client import HTTPUnauthorized, Urllib3HttpGitClient, get_transport_and_path
from dulwich.errors import ChecksumMismatch, GitProtocolError, NotGitRepository
from dulwich.objects import Commit, Tag
from dulwich.repo import Repo
from packaging.version import InvalidVersion, Version

from hardpoint.core.errors import MissionError, suggest
from hardpoint.install import transfer
from hardpoint.install.git_pack import has_object_over
from hardpoint.install.package import FileEntry, Files, mod_among
from hardpoint.install.source import ModSource
from hardpoint.mods.files import MAX_MOD_BYTES, is_litter


class NoRepository(MissionError):
    pass


class Repository:
    def __init__(self, source: ModSource) -> None:
        self._source = source

    @cached_property
    def _refs(self) -> dict[str, Any]:
        with self._errors_named():
            client, path = self._client()
            return {name.decode(errors="replace"): id for name, id in client.get_refs(path).refs.items() if id}

    @property
    def tags(self) -> dict[str, Any]:
        return self._under("refs/tags/")

    @property
    def branches(self) -> dict[str, Any]:
        return self._under("refs/heads/")

    def newest_tag(self, fits: Callable[[str], bool]) -> str | None:
        """Of those whose version fits. A pre-release, or what may be a date, counts only if there is no other."""
        versions = {tag: version for tag in self.tags if (version := version_of(tag)) and fits(str(version))}
        return max(
            versions,
            key=lambda tag: (not tag.isdecimal(), not versions[tag].is_prerelease, versions[tag]),
            default=None,
        )

    def read(self, ref: str | None) -> tuple[str, str | None, Files]:
        """The commit that a tag, a branch or a commit's id names, and then as `mod_among`."""
        tip = self._refs.get("HEAD") if ref is None else self.tags.get(ref) or self.branches.get(ref)
        if ref is None and not tip:
            tip = self.branches.get("main") or self.branches.get("master")
        if not tip and not re.fullmatch(r"[0-9a-f]{7,40}", ref or ""):
            names = [*self.tags, *self.branches]
            raise self._source.error(
                f"has no tag or branch '{ref}'. {suggest(ref, names)}" if ref else "holds no mod, since it is empty."
            )
        with (
            tempfile.TemporaryDirectory(prefix="hardpoint-git-", ignore_cleanup_errors=True) as scratch,
            self._errors_named(),
            Repo.init_bare(scratch) as copy,
        ):
            self._fetch(
                copy, [tip] if tip else sorted({*self.tags.values(), *self.branches.values()}), shallow=bool(tip)
            )
            ids = [tip] if tip else [each for each in copy.object_store if each.decode().startswith(str(ref))]
            found = copy[ids[0]] if len(ids) == 1 else None
            while isinstance(found, Tag):
                found = copy[found.object[1]]
            if not isinstance(found, Commit):
                raise self._source.error(f"has no commit {ref}. Its history may have been rewritten.")
            return found.id.decode(), *mod_among(self._source, _entries(copy, found.tree, ()))

    def _under(self, prefix: str) -> dict[str, Any]:
        refs = self._refs.items()
        return {name.removeprefix(prefix): id for name, id in refs if name.startswith(prefix) and "^{}" not in name}

    def _client(self) -> tuple[Any, str]:
        source = self._source
        if not source.address.startswith("http"):
            return get_transport_and_path(source.address, quiet=True, timeout=transfer.SILENT_SECONDS)
        user, _, password = (transfer.login_for(source) or "").partition(":")
        client = Urllib3HttpGitClient(
            source.address, pool_manager=transfer.connections(source), username=user or None, password=password,
            quiet=True,
        )  # fmt: skip
        return client, ""

    def _fetch(self, copy: Repo, wants: list[Any], shallow: bool) -> None:
        client, path = self._client()
        file, commit, abort = copy.object_store.add_pack()
        try:
            with transfer.receiving(self._source, file) as write:
                depth = 1 if shallow else None
                client.fetch_pack(path, lambda refs, depth=None: wants, copy.get_graph_walker(), write, depth=depth)
            if has_object_over(file, MAX_MOD_BYTES):
                raise self._source.error(
                    f"holds a file of over {MAX_MOD_BYTES >> 20} MiB, which is too large for a mod."
                )
            file.seek(0, os.SEEK_END)
            commit()
        except (GitProtocolError, ChecksumMismatch, zlib.error):
            raise self._source.error("was cut off or damaged on its way. Try again.") from None
        finally:
            with contextlib.suppress(OSError):  # after a commit, there is nothing left to remove
                abort()

    @contextlib.contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except MissionError:
            raise
        except Exception as error:  # dulwich has no one kind of error for a bad server or a damaged pack
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> MissionError:
        if isinstance(error, NotGitRepository) or "info/refs format" in str(error):  # as from a web page
            error = self._source.error("is no git repository, or is private. Check the address.")
            return NoRepository(error.problem, error.place)
        is_refused = isinstance(error, HTTPUnauthorized)
        return self._source.error(transfer.why_refused(self._source) if is_refused else transfer.why_unreachable(error))


def version_of(tag: str) -> Version | None:
    try:
        return Version(tag)
    except InvalidVersion:
        return None


def _entries(repository: Repo, tree: Any, above: tuple[str, ...]) -> Iterator[FileEntry]:
    items: Any = repository[tree]
    for name, mode, id in items.iteritems():
        parts = (*above, name.decode(errors="surrogateescape"))
        if is_litter(parts[-1]):
            continue
        if stat.S_ISDIR(mode):
            yield from _entries(repository, id, parts)
        else:
            yield parts, partial(_content, repository, id) if stat.S_ISREG(mode) else None


def _content(repository: Repo, id: Any) -> bytes:
    return repository[id].as_raw_string()
