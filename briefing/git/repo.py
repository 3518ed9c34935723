"""Where a checkout and its shared state are, found without starting git."""

from __future__ import annotations

import os

from briefing.base import disk
from briefing.base.value import Value

_PROJECT_MARKS = (".briefing.toml", ".adr-dir", ".log4brains.yml", "DECISIONS.md", "docs/adr", "adr")


class Repo(Value):
    root: str
    git_dir: str  # empty outside git
    common_dir: str  # shared by all worktrees
    state: str

    def path(self, key: str) -> str:
        return os.path.join(self.root, key)

    @property
    def index(self) -> str:
        return os.path.join(self.git_dir, "index")

    def key(self, path: str, cwd: str = "") -> str | None:
        """The one name of a file however it is spelt, or None if it is not part of this checkout."""
        real = os.path.realpath(os.path.join(cwd or self.root, path))
        if _folds_case(self.root):
            real = _as_stored(real)
        if real == self.root:
            return ""
        prefix = os.path.join(self.root, "")
        if not real.startswith(prefix):
            return None
        key = real.removeprefix(prefix).replace(os.sep, "/")
        if ".git" in key.lower().split("/"):
            return None
        return key

    def make_state(self) -> None:
        if self.common_dir:
            os.stat(self.common_dir)  # a job that outlives its repository must not make the folders again
        os.makedirs(self.state, mode=0o700, exist_ok=True)


def find(start: str) -> Repo:
    return in_git(start) or _outside_git(_upwards(start))


def in_git(start: str) -> Repo | None:
    for folder in _upwards(start):
        if git_dir := _git_dir(folder):
            return _checkout(folder, git_dir)
    return None


def _checkout(root: str, git_dir: str) -> Repo:
    common_dir = git_dir
    if pointer := disk.first_line(os.path.join(git_dir, "commondir")):
        common_dir = os.path.realpath(os.path.join(git_dir, pointer))
    if _folds_case(root):
        root = _as_stored(root)
    return Repo(root, git_dir, common_dir, os.path.join(common_dir, "briefing"))


def holding(path: str, home: Repo) -> tuple[Repo, str] | None:
    """The checkout that an absolute path belongs to, and its key there. Outside git, only `home` can hold it."""
    if "\0" in path:
        return None
    repo = in_git(path) or home
    key = repo.key(path)
    if key is None:
        return None
    return repo, key


def _upwards(start: str) -> list[str]:
    folders = [os.path.realpath(start)]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def _git_dir(folder: str) -> str:
    dot_git = os.path.join(folder, ".git")
    if os.path.isfile(dot_git):
        dot_git = os.path.join(folder, disk.first_line(dot_git).removeprefix("gitdir: "))
    if not os.path.exists(os.path.join(dot_git, "HEAD")):
        return ""
    return os.path.realpath(dot_git)


def _outside_git(folders: list[str]) -> Repo:
    root = _project_root(folders)
    name = disk.digest(os.fsencode(root))[:16]
    return Repo(root, "", "", os.path.join(disk.user_state(), name))


def _project_root(folders: list[str]) -> str:
    """The nearest folder that looks like a project, short of the home folder and the file system's root."""
    home = os.path.realpath(os.path.expanduser("~"))
    candidates = folders[:-1]
    if home in folders:
        candidates = folders[: folders.index(home)]
    projects = list(filter(_looks_like_a_project, candidates))
    if not projects:
        return folders[0]
    parent, name = os.path.split(projects[0])
    if name == "docs" and parent in projects:  # docs/adr makes both look like one
        return parent
    return projects[0]


def _looks_like_a_project(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in _PROJECT_MARKS)


def _folds_case(root: str) -> bool:
    return os.path.exists(os.path.join(root, ".GIT"))


def _as_stored(path: str) -> str:
    """`path` in the letter case that the file system keeps for it."""
    parent, name = os.path.split(path)
    if not name:
        return path
    parent = _as_stored(parent)
    try:
        names = os.listdir(parent)
    except OSError:
        names = []
    if name not in names:
        name = next((other for other in names if other.casefold() == name.casefold()), name)
    return os.path.join(parent, name)


def ancestors(key: str) -> list[str]:
    """`a/b/c`, `a/b`, `a` and the root, whose key is empty."""
    found = [key]
    while key:
        key = key.rpartition("/")[0]
        found.append(key)
    return found
