"""Which clients are present, and where their settings and our own executable are."""

import os
import shutil
import sys
import sysconfig

from briefing import clients
from briefing.clients.common import Wiring
from briefing.errors import BriefingError
from briefing.repo import Repo

SCOPES = ("local", "project", "user")


def _home(wiring: Wiring) -> str:
    return os.environ.get(wiring.home_variable) or os.path.expanduser(f"~/{wiring.home}")


def present(repo: Repo) -> list[str]:
    def is_present(wiring: Wiring) -> bool:
        folders = _home(wiring), repo.path(wiring.home)
        return any(map(shutil.which, wiring.programs)) or any(map(os.path.isdir, folders))

    return [name for name in clients.NAMES if is_present(clients.get(name).WIRING)]


def checkout(repo: Repo, wiring: Wiring, scope: str) -> str:
    main, name = os.path.split(repo.common_dir)
    return main if name == ".git" and scope in wiring.main_checkout_scopes else repo.root


def settings_file(repo: Repo, wiring: Wiring, scope: str, names: dict[str, str]) -> str:
    name = names[scope]
    if name.startswith("~/"):
        return os.path.join(os.environ.get(wiring.home_variable) or os.path.expanduser("~"), name[2:])
    return os.path.join(_home(wiring) if scope == "user" else checkout(repo, wiring, scope), name)


def executable() -> str:
    """The command by its full path, since a client's PATH seldom has our environment in it."""
    started_as = os.path.abspath(sys.argv[0]) if os.path.basename(sys.argv[0]) == "briefing" else None
    found = started_as or shutil.which("briefing", path=sysconfig.get_path("scripts")) or shutil.which("briefing")
    if not found:
        raise BriefingError("The briefing command is not installed. Run `uv tool install .` or `pipx install .` first.")
    return found
