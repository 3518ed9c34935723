"""A file's content at one moment: read from disk or from git, and kept in the store."""

from __future__ import annotations

import os
import zlib

from briefing import disk, gitconfig
from briefing.db import Database, upsert
from briefing.errors import BriefingError
from briefing.repo import Repo, ancestors
from briefing.text import words
from briefing.value import Value

TEXT_BYTES = 1_000_000  # larger files are known by hash
HASH_BYTES = 50_000_000  # and still larger ones by size and time

_SECRET_STARTS = (".env", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "service-account", "service_account")
_SECRET_SUFFIXES = words("env pem key p8 p12 pfx ppk jks keystore tfvars tfstate vars")
_SECRET_NAMES = (".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".dockercfg", "kubeconfig")
_SECRET_WORDS = words("secret secrets credential credentials password passwords key keys apikey token")
_SECRET_FOLDERS = {".ssh", ".aws", ".gnupg", ".kube", ".secrets", "secrets"}
_DATA_SUFFIXES = words("json yml yaml toml ini txt xml properties conf cfg csv bak")


class Version(Value):
    digest: str  # empty if there is no file
    text: str | None  # None if it is known by hash only


ABSENT = Version("", "")


def of_bytes(data: bytes) -> Version:
    if len(data) > TEXT_BYTES or b"\0" in data:
        return Version(disk.digest(data), None)
    # Line ends and a byte-order mark are the checkout's business: git and the clients both convert them.
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return Version(disk.digest(data), data.decode(errors="backslashreplace"))


def of_text(text: str) -> Version:
    return of_bytes(text.encode())


def on_disk(path: str) -> Version:
    try:
        return of_bytes(disk.read(path, HASH_BYTES))
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT
    except OSError:
        return Version(repr(disk.stamp(path)[1:3]), None)


def committed(repo: Repo, paths: list[str], revision: str = "HEAD") -> dict[str, Version]:
    from briefing import git

    blobs = git.blobs(repo, [f"{revision}:{path}" for path in paths], HASH_BYTES)
    found = {path: blobs.get(f"{revision}:{path}") for path in paths}
    return {
        path: ABSENT if data is None else Version("huge", None) if isinstance(data, int) else of_bytes(data)
        for path, data in found.items()
    }


def is_secret(key: str) -> bool:
    *folders, name = key.lower().split("/")
    suffixes = name[1:].split(".")[1:]
    if name.startswith(_SECRET_STARTS) or name in _SECRET_NAMES or not _SECRET_SUFFIXES.isdisjoint(suffixes):
        return True
    is_data = not suffixes or suffixes[-1] in _DATA_SUFFIXES  # password_reset.py is code
    is_named = not _SECRET_WORDS.isdisjoint(words(name.replace("_", " "))) or "secret" in name
    return is_data and (is_named or not _SECRET_FOLDERS.isdisjoint(folders))


def is_private(db: Database, repo: Repo, key: str) -> bool:
    """Whether a file may be known by hash only. Git is asked again only once an ignore file has changed."""
    private = is_secret(key)
    files = [repo.path(os.path.join(folder, ".gitignore")) for folder in ancestors(key)[1:]]
    rules = str(hash(tuple(map(disk.stamp, files + gitconfig.ignore_files(repo))))) if repo.git_dir else ""
    known = db.rows("SELECT private, rules, at FROM files WHERE worktree = ? AND path = ?", repo.root, key)
    if known and known[0][1] == rules:
        private = known[0][0]
        if db.now() - known[0][2] < 600:
            return bool(private)
    elif not private and repo.git_dir:
        from briefing import git

        try:
            private = bool(git.ignored(repo, [key]))
        except BriefingError:  # git will not say for a path in a submodule
            private = True
    row = {"worktree": repo.root, "path": key, "private": private, "rules": rules, "at": db.now()}
    db.cache(upsert("files", "worktree, path", list(row)), *row.values())
    return bool(private)


def veiled(version: Version, private: bool) -> Version:
    return Version(version.digest, None) if private and version.digest else version


def current(db: Database, repo: Repo, key: str) -> Version:
    """A file as it is now, without its text if it is private."""
    return veiled(on_disk(repo.path(key)), is_private(db, repo, key))


def keep(db: Database, version: Version) -> str:
    """Store the text, in the same transaction as the row that refers to it."""
    if version.text and not db.value("SELECT 1 FROM blobs WHERE digest = ?", version.digest):
        db.run("INSERT INTO blobs VALUES (?, ?)", version.digest, zlib.compress(version.text.encode(), 1))
    return version.digest


def load(db: Database, digest: str) -> Version:
    data = db.value("SELECT data FROM blobs WHERE digest = ?", digest)
    if data is None:
        return Version(digest, "" if digest in ("", _EMPTY) else None)
    return Version(digest, zlib.decompress(data).decode())


_EMPTY = "af1349b9f5f9a1a6a0404dea36dcc949"  # the digest of no bytes


def carry(other: Version, old: Version, new: Version, is_blind: bool = False) -> Version:
    """`hunks.carry` for versions. Without the texts, only a change to the very same version carries over."""
    if other.digest == old.digest:
        return new
    if other.text is None or old.text is None or new.text is None:
        return other
    from briefing.peers import hunks

    return of_text(hunks.carry(other.text, old.text, new.text, is_blind))
