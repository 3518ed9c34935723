"""`briefing install` and `briefing uninstall`."""

import os
from dataclasses import dataclass, field
from functools import partial

from briefing import clients, disk, git
from briefing import repo as repos
from briefing.clients.common import Wiring
from briefing.install import entries, files, places
from briefing.repo import Repo
from briefing.text import one_line

_MARK = "# added by briefing install"


@dataclass
class Report:
    lines: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def install(repo: Repo, names: list[str], scope: str, dry_run: bool) -> Report:
    report, executable = Report(), places.executable()
    for name in names:
        wiring = clients.get(name).WIRING
        for path, has_hooks, has_server in _files(repo, wiring, scope):
            is_shared = scope == "project" or (scope == "local" and _is_shared(path))
            where, program = _shown(repo, path), None if is_shared else executable
            if is_shared and scope == "local" and not (has_hooks or entries.is_portable(_text(path))):
                report.lines.append(f"{wiring.title}: git tracks {where}, so only --scope project adds the MCP server.")
                continue
            steps: list[files.Change] = []
            steps += [partial(entries.add_hooks, wiring=wiring, client=name, executable=program)] * has_hooks
            steps += [partial(entries.add_server, is_toml=path.endswith(".toml"), executable=program)] * has_server
            if (changed := _edit(repo, path, steps, report, True, dry_run)) is None:
                continue
            verb = "already wired in" if not changed else "would be wired in" if dry_run else "wired in"
            remark = " (git tracks it, so it gets no path of this machine)" * (
                changed and is_shared and scope == "local"
            )
            report.lines.append(f"{wiring.title}: {verb} {where}{remark}")
            if scope != "user" and not dry_run:
                _exclude(path + files.BACKUP, os.path.exists(path + files.BACKUP))
                _exclude(path, not is_shared)
                if is_shared and repo.git_dir:
                    git.run(repo, "config", "--local", entries.EXECUTABLE_KEY, executable)
        report.lines += [f"  Note: {line}" for line in doubled(repo, name)] + [f"  Next: {wiring.afterwards}"]
    return report


def uninstall(repo: Repo, names: list[str], scope: str, dry_run: bool) -> Report:
    report = Report()
    for wiring in (clients.get(name).WIRING for name in names):
        for path, has_hooks, has_server in _files(repo, wiring, scope):
            if "briefing" not in _text(path):
                continue
            if scope == "local" and entries.is_portable(_text(path)) and _is_the_projects(path):
                report.lines.append(f"{wiring.title}: {_shown(repo, path)} is left to `uninstall --scope project`.")
                continue
            steps: list[files.Change] = [entries.remove_hooks] * has_hooks
            steps += [partial(entries.remove_server, is_toml=path.endswith(".toml"))] * has_server
            if _edit(repo, path, steps, report, False, dry_run):
                report.lines.append(f"{wiring.title}: {'would be ' * dry_run}removed from {_shown(repo, path)}")
                if scope != "user" and not dry_run:
                    _exclude(path, False)
                    _exclude(path + files.BACKUP, os.path.exists(path + files.BACKUP))
    if not report.lines and not report.failures:
        report.lines.append(f"Nothing is wired at {scope} scope. `briefing doctor` shows what is wired where.")
    return report


def _files(repo: Repo, wiring: Wiring, scope: str) -> list[tuple[str, bool, bool]]:
    """Each settings file, and whether it takes the hooks and the MCP server."""
    hooks, servers = (places.settings_file(repo, wiring, scope, t) for t in (wiring.hook_files, wiring.mcp_files))
    return [(path, path == hooks, path == servers) for path in dict.fromkeys((hooks, servers))]


def _text(path: str) -> str:
    return files.read(path).replace(b"\0", b"").decode(errors="replace") if os.path.isfile(path) else ""


def _is_shared(path: str) -> bool:
    return _is_tracked(path) or entries.is_portable(_text(path))


def _is_the_projects(path: str) -> bool:
    """Most clients have one file for both scopes. Local scope owns only what it has added to a tracked one."""
    repo, key = _in_checkout(path)
    committed = git.blobs(repo, [f"HEAD:{key}"]).get(f"HEAD:{key}") if repo.git_dir else None
    return not _is_tracked(path) or entries.is_portable(repr(committed))


def _edit(
    repo: Repo, path: str, steps: list[files.Change], report: Report, is_install: bool, dry_run: bool
) -> bool | None:
    def change(values: dict[str, object]) -> None:
        for step in steps:
            step(values)

    try:
        return files.edit(path, change, is_install, dry_run)
    except (ValueError, OSError) as error:
        wanted: dict[str, object] = {}
        change(wanted)
        advice = (
            f"Merge this into it by hand:\n{files.dump(path, wanted)}"
            if is_install
            else "Remove the briefing entries by hand."
        )
        cause = one_line(str(error)) + (
            " (comments and trailing commas would be lost)" if hasattr(error, "lineno") else ""
        )
        report.failures.append(f"{_shown(repo, path)} is left untouched: {cause}. {advice}")
        return None


def _shown(repo: Repo, path: str) -> str:
    return path.removeprefix(os.path.join(repo.root, ""))


def _in_checkout(path: str) -> tuple[Repo, str]:
    folder = next(
        above
        for above in repos.ancestors(path.replace(os.sep, "/"))[1:]
        if os.path.isdir(above) and not os.path.islink(above)
    )
    repo = repos.find(folder)
    return repo, os.path.relpath(path, repo.root).replace(os.sep, "/")


def _is_tracked(path: str) -> bool:
    repo, key = _in_checkout(path)
    return bool(repo.git_dir and git.run(repo, "ls-files", "--", f":(literal){key}"))


def _exclude(path: str, wanted: bool) -> None:
    """Keep a file out of commits through .git/info/exclude, or take our line for it out again."""
    repo, key = _in_checkout(path)
    if not repo.git_dir:
        return
    exclude, block = os.path.join(repo.common_dir, "info", "exclude"), os.fsencode(f"{_MARK}\n/{key}\n")
    old = disk.read(exclude) if os.path.exists(exclude) else b""
    if wanted != (block in old):
        os.makedirs(os.path.dirname(exclude), exist_ok=True)
        disk.write(
            exclude, old + b"\n" * bool(old and old[-1:] != b"\n") + block if wanted else old.replace(block, b"")
        )


def wired(repo: Repo, name: str) -> list[tuple[str, str, str]]:
    """The file, event and command of every hook that a client has, whoever wired it."""
    wiring, found = clients.get(name).WIRING, []
    for path in dict.fromkeys(places.settings_file(repo, wiring, scope, wiring.hook_files) for scope in places.SCOPES):
        try:
            found += [(_shown(repo, path), *hook) for hook in entries.commands(files.load(path))]
        except (ValueError, OSError):
            continue
    return found


def doubled(repo: Repo, name: str) -> list[str]:
    """Other hooks that do our job, and would now do it a second time."""
    rivals = {
        (path, tool)
        for path, _, command in wired(repo, name)
        for tool in ("edit-guard", "briefing inject")
        if tool in command
    }
    return [
        f"{path} also runs `{tool}`, so that work would be done twice. Remove that hook."
        for path, tool in sorted(rivals)
    ]
