"""What hooks need from git's configuration, cached so that they start no git."""

from __future__ import annotations

import os

from briefing.base import memo
from briefing.base.errors import BriefingError
from briefing.base.value import Value
from briefing.git.repo import Repo, holding

STORE_KEY = "briefing.store"
SOURCE_KEY = "briefing.source"


def _xdg(name: str) -> str:
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", name)


def _global_files() -> list[str]:
    if chosen := os.environ.get("GIT_CONFIG_GLOBAL"):
        return [chosen]
    return [os.path.expanduser("~/.gitconfig"), _xdg("config")]


def _usual_files(repo: Repo) -> list[str]:
    return [*_global_files(), os.path.join(repo.common_dir, "config"), os.path.join(repo.git_dir, "config.worktree")]


class _Summary(Value):
    """It is cached, so it holds no value that could be a password."""

    files: list[str]  # that the settings came from, or could have
    rule_files: list[str]
    has_team_store: bool
    sources: list[str]
    of_branches: dict[str, str]


def team_store(repo: Repo) -> str:
    return dict(_settings(repo, memo.Watch())).get(STORE_KEY, "")


def _settings(repo: Repo, watch: memo.Watch) -> list[tuple[str, str]]:
    """The user's own settings. One that is included from a file in a working tree is not theirs."""
    from briefing.git import commands as git

    for path in _usual_files(repo):
        watch.add(path)
    values = []
    for origin, key, value in git.config(repo):
        path = repo.path(origin)
        is_file = os.path.isfile(path)
        if is_file:
            watch.add(path)
        is_in_working_tree = is_file and _is_in_a_checkout(repo, path)
        if not is_in_working_tree:
            values.append((key, value))
    return values


def _is_in_a_checkout(repo: Repo, path: str) -> bool:
    """Worktrees share their configuration, so what it includes may lie in another of them."""
    if repo.key(path):
        return True
    held = holding(path, repo)
    return held is not None and held[0].common_dir == repo.common_dir


def _sources_in(settings: list[tuple[str, str]]) -> list[str]:
    """As with git's own lists, an empty value drops those before it."""
    found = []
    for key, value in settings:
        if key != SOURCE_KEY:
            continue
        if value:
            found.append(value)
        else:
            found.clear()
    return found


def _main_checkout(repo: Repo) -> str:
    """Of a submodule or a bare repository, git's folder does not tell, and this checkout stands in."""
    parent, name = os.path.split(repo.common_dir)
    if name == ".git":
        return parent
    return repo.root


def _summary(repo: Repo) -> _Summary:
    return _Summary(*memo.cached(repo, "git-settings", lambda watch: _summarize(repo, watch).row(), _global_files()[0]))


def _summarize(repo: Repo, watch: memo.Watch) -> _Summary:
    settings = _settings(repo, watch)
    values = dict(settings)
    ignore = values.get("core.excludesfile", _xdg("ignore"))
    attributes = values.get("core.attributesfile", _xdg("attributes"))
    return _Summary(
        files=list(watch),
        rule_files=[repo.path(os.path.expanduser(path)) for path in (ignore, attributes)],
        has_team_store=bool(values.get(STORE_KEY)),
        sources=_sources_in(settings),
        of_branches={key: value for key, value in values.items() if _names_a_branch_or_remote(key, value)},
    )


def _names_a_branch_or_remote(key: str, value: str) -> bool:
    """A branch may follow a URL, which has no remote-tracking refs."""
    is_followed_remote = key.startswith("branch.") and key.endswith(".remote") and ":" not in value
    return is_followed_remote or key == "init.defaultbranch"


def of_branches(repo: Repo, watch: memo.Watch) -> dict[str, str]:
    """`init.defaultbranch`, and the remote that each branch follows."""
    for path in _summary(repo).files:
        watch.add(path)
    return _summary(repo).of_branches  # as it is now that its files are watched


def rule_files(repo: Repo) -> list[str]:
    """The files of ignore rules and attributes that are outside the working tree."""
    own = [os.path.join(repo.common_dir, "info", name) for name in ("exclude", "attributes")]
    return own + _summary(repo).rule_files


def has_team_store(repo: Repo) -> bool:
    if not repo.git_dir:
        return False
    if os.environ.get("BRIEFING_STORE"):
        return True
    return _summary(repo).has_team_store


def sources(repo: Repo) -> list[str]:
    """The absolute paths of the other clones whose records count here."""
    if not repo.git_dir:
        return []
    try:
        typed = _summary(repo).sources
    except BriefingError:
        return []  # git does not work here, which the catalog reports
    paths = [os.path.join(_main_checkout(repo), os.path.expanduser(path)) for path in typed]
    return list(dict.fromkeys(map(os.path.normpath, paths)))
