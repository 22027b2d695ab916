"""Real places for mods to come from: git repositories, and an HTTPS server on loopback for those and for files."""

import base64
import io
import ssl
import threading
import zipfile
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

import trustme
from dulwich.index import commit_tree
from dulwich.objects import Blob, Commit, Tag
from dulwich.repo import Repo
from dulwich.server import DictBackend
from dulwich.web import make_wsgi_chain

AUTHOR = b"Author <author@example.org>"


def lua_mod(version, code="", manifest="", **more):
    main = f'local hp = require("hardpoint")\n{code}\nhp.log("version {version}")\n'
    return {"mod.toml": f'version = "{version}"\n{manifest}\n', "main.lua": main, **more}


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def files_under(folder):
    found = (each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in found}


class Repository:
    """It is written through dulwich, since Wine has no git."""

    def __init__(self, folder, url):
        self.folder, self.url, self.head = folder, url, None
        self.git = Repo.init_bare(str(folder), mkdir=True)
        self.git.refs.set_symbolic_ref(b"HEAD", b"refs/heads/main")

    def commit(self, files, tag=None, links=()):
        store, entries = self.git.object_store, []
        for name, text in files.items():
            store.add_object(blob := Blob.from_string(text.encode()))
            entries.append((name.encode(), blob.id, 0o120000 if name in links else 0o100644))
        commit = Commit()
        commit.tree, commit.parents = commit_tree(store, entries), [self.head] if self.head else []
        commit.author = commit.committer = AUTHOR
        commit.message = b"Change"
        commit.author_time = commit.commit_time = commit.author_timezone = commit.commit_timezone = 0
        store.add_object(commit)
        self.git.refs[b"refs/heads/main"] = self.head = commit.id
        if tag:
            note = Tag()
            note.name, note.object, note.message, note.tagger = tag.encode(), (Commit, commit.id), b"Release", AUTHOR
            note.tag_time = note.tag_timezone = 0
            store.add_object(note)
            self.git.refs[f"refs/tags/{tag}".encode()] = note.id
        return self

    def release(self, version, *args, **options):
        return self.commit(lua_mod(version, *args, **options), f"v{version}")


class _Quiet(WSGIRequestHandler):
    def log_message(self, *args):
        pass


class ModServer(ThreadingMixIn, WSGIServer):
    """With `cuts`, it sends only half of each file or pack. With a `login`, it serves nobody else."""

    daemon_threads = True

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Quiet)
        authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.folder, self.certificate = folder, folder / "authority.pem"
        authority.cert_pem.write_to_path(self.certificate)
        self.url = f"https://127.0.0.1:{self.server_address[1]}"
        self.files, self.redirects, self._repositories = {}, {}, {}
        self.cuts, self.login, self.logins_seen = False, None, []
        self._git = make_wsgi_chain(DictBackend(self._repositories))
        self.set_app(self._serve)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def repository(self, name):
        repository = Repository(self.folder / f"{name}.git", f"{self.url}/{name}.git")
        self._repositories[f"/{name}.git"] = self._repositories[f"/{name}"] = repository.git
        return repository

    def file(self, name, content):
        self.files[f"/{name}"] = content
        return f"{self.url}/{name}"

    def handle_error(self, *request):
        pass

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
        for repository in self._repositories.values():
            repository.close()

    def _serve(self, request, start):
        path, login = request["PATH_INFO"], request.get("HTTP_AUTHORIZATION", "")
        self.logins_seen.append(login := base64.b64decode(login.removeprefix("Basic ")).decode())
        if self.login and login != self.login:
            start("401 Unauthorized", [("WWW-Authenticate", "Basic")])
            return [b""]
        if path in self.redirects:
            start("302 Found", [("Location", self.redirects[path])])
            return [b""]
        if (content := self.files.get(path)) is not None:
            start("200 OK", [("Content-Length", str(len(content)))])
        else:
            sent = []
            sent += self._git(request, lambda status, headers: start(status, headers) and sent.append)
            content = b"".join(sent)
        is_cut = self.cuts and (path in self.files or b"PACK" in content)
        return [content[: len(content) // 2] if is_cut else content]
