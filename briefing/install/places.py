"""Which clients are present, and where their settings and our own executable are."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from typing import TYPE_CHECKING

from briefing import clients
from briefing.base import text
from briefing.base.errors import BriefingError
from briefing.clients.client import Wiring
from briefing.git.repo import Repo
from briefing.install import commands, entries, files, tracking

if TYPE_CHECKING:
    from briefing.clients.client import Scope

SCOPES: tuple[Scope, ...] = ("local", "project", "user")
_TOOLS_WITH_OUR_JOB = ("edit-guard", "briefing inject")


@dataclass
class Target:
    """A settings file that takes a client's hooks, its MCP server or both."""

    client: str
    scope: Scope
    path: str
    shown: str
    base: str  # the checkout or the home folder that it is in
    has_hooks: bool
    has_server: bool

    @property
    def wiring(self) -> Wiring:
        return clients.get(self.client).WIRING

    @property
    def title(self) -> str:
        return self.wiring.title

    def hooks(self) -> list[entries.Hook]:
        try:
            return list(entries.hooks(files.load(self.path), self.client))
        except (ValueError, OSError):
            return []

    def why_unreadable(self) -> str:
        """It is empty for a file that can be read, or that is absent."""
        try:
            list(entries.hooks(files.load(self.path), self.client))
        except (ValueError, OSError) as error:
            return text.one_line(str(error)).rstrip(".")
        return ""

    def mentions_us(self) -> bool:
        """For a file that cannot be parsed."""
        try:
            return "briefing" in text.decode(files.read(self.path) or b"")
        except (ValueError, OSError):
            return False


def home(wiring: Wiring) -> str:
    moved = os.environ.get(wiring.home_variable)
    if moved and not wiring.variable_names_parent:
        return os.path.abspath(moved)
    return os.path.abspath(os.path.join(moved or os.path.expanduser("~"), wiring.home))


def present(repo: Repo) -> list[str]:
    return [name for name in clients.NAMES if is_present(repo, name)]


def is_present(repo: Repo, client: str) -> bool:
    wiring = clients.get(client).WIRING
    is_on_path = any(map(shutil.which, wiring.programs))
    return is_on_path or os.path.isdir(home(wiring)) or os.path.isdir(repo.path(wiring.home))


def _base(repo: Repo, wiring: Wiring, scope: Scope) -> str:
    if scope == "user":
        return os.path.dirname(home(wiring))
    main_checkout, name = os.path.split(repo.common_dir)
    if name == ".git" and scope in wiring.main_checkout_scopes:
        return main_checkout
    return repo.root


def _settings_file(repo: Repo, wiring: Wiring, scope: Scope, name: str) -> str:
    if name.startswith("~/"):
        folder = os.environ.get(wiring.home_variable) or os.path.expanduser("~")
        return os.path.join(folder, name.removeprefix("~/"))
    if scope == "user":
        return os.path.join(home(wiring), name)
    return os.path.join(_base(repo, wiring, scope), name)


def targets(repo: Repo, client: str, scope: Scope) -> list[Target]:
    """The file for the hooks comes first."""
    wiring = clients.get(client).WIRING
    hooks = _settings_file(repo, wiring, scope, wiring.hook_files[scope])
    server = _settings_file(repo, wiring, scope, wiring.mcp_files[scope])
    base = _base(repo, wiring, scope)
    found = []
    for path in dict.fromkeys((hooks, server)):
        shown = path.removeprefix(os.path.join(repo.root, ""))
        found.append(Target(client, scope, path, shown, base, has_hooks=path == hooks, has_server=path == server))
    if scope != "user" and base != repo.root:  # only hooks are loaded from the main checkout
        name = wiring.mcp_files[scope]
        found.append(Target(client, scope, repo.path(name), name, repo.root, has_hooks=False, has_server=True))
    return found


def hook_file(repo: Repo, client: str, scope: Scope) -> Target:
    return targets(repo, client, scope)[0]


def hook_files(repo: Repo, client: str) -> list[Target]:
    """Of every scope, each file once."""
    by_path = {}
    for scope in SCOPES:
        target = hook_file(repo, client, scope)
        by_path[target.path] = target
    return list(by_path.values())


def doubled_work(repo: Repo, client: str) -> list[str]:
    """A line for each other hook that does our job, and would now do it a second time."""
    lines = []
    for target in hook_files(repo, client):
        wired = "\n".join(hook.command for hook in target.hooks())
        for tool in _TOOLS_WITH_OUR_JOB:
            if tool in wired:
                lines.append(f"{target.shown} also runs `{tool}`, so that work would be done twice. Remove that hook.")
    return sorted(lines)


def programs_in(path: str) -> set[str]:
    """What our entries in a file run, for any client."""
    try:
        values = files.load(path)
        return {program for name in clients.NAMES for program in entries.programs(values, name)}
    except (ValueError, OSError):
        return set()


def is_the_projects(target: Target) -> bool:
    """Whose portable entries are, when no receipt says. Release 0.1.0's local scope added them to tracked files."""
    if not tracking.is_tracked(target.path):
        return True
    return commands.EXECUTABLE_KEY.encode() in (tracking.committed(target.path) or b"")


def executable() -> str:
    """The command by its full path, since a client's PATH seldom has our environment in it."""
    if os.path.basename(sys.argv[0]) == "briefing":
        return os.path.abspath(sys.argv[0])
    found = shutil.which("briefing", path=sysconfig.get_path("scripts")) or shutil.which("briefing")
    if not found:
        raise BriefingError("The briefing command is not installed. Run `uv tool install .` or `pipx install .` first.")
    return found
