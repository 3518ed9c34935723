"""The part of `briefing doctor` that says whether each client's hooks will run."""

from collections.abc import Iterator

from briefing import clients
from briefing.base.text import some
from briefing.clients.client import Wiring
from briefing.git.repo import Repo
from briefing.install import commands, files, obstacles, places, probe, served
from briefing.install.entries import Hook
from briefing.install.places import Target
from briefing.install.report import Check


def examine(repo: Repo) -> Iterator[Check]:
    is_any_wired = False
    for name in clients.NAMES:
        title = clients.get(name).WIRING.title
        yield from _unread_settings(repo, name)
        if checks := list(_checks_of_files(repo, name)):
            is_any_wired = True
            yield from checks
            for line in places.doubled_work(repo, name):
                yield "note", f"{title}: {line}"
        elif places.is_present(repo, name):
            yield "note", f"{title}: not wired. Run `briefing install --client {name}`."
    if not is_any_wired:
        yield "FAIL", "No client is wired. Run `briefing install`."


def _unread_settings(repo: Repo, client: str) -> Iterator[Check]:
    """A file without our hooks can still switch them off."""
    for target in places.hook_files(repo, client):
        cause = target.why_unreadable()
        if cause and not target.mentions_us():
            yield "note", f"{target.title} ({target.shown}): its settings were not checked: {cause}."


def _checks_of_files(repo: Repo, client: str) -> Iterator[Check]:
    for target in places.hook_files(repo, client):
        cause = target.why_unreadable()
        if cause and target.mentions_us():
            yield "FAIL", f"{target.title} ({target.shown}): its hooks could not be checked: {cause}."
        elif any(commands.runs_our_hook(hook.command) for hook in target.hooks()):
            for verdict, finding in _checks_of_file(repo, target):
                yield verdict, f"{target.title} ({target.shown}): {finding}"


def _checks_of_file(repo: Repo, target: Target) -> Iterator[Check]:
    ours = [hook for hook in target.hooks() if commands.program_of_hook(hook.command, target.client)]
    verdict, finding = _judge(repo, target, ours)
    yield verdict, finding
    if verdict == "FAIL":
        return
    program = str(commands.program_of_hook(ours[0].command, target.client))
    if plugin := served.of(repo, target, program):
        yield plugin.check(program)


def _judge(repo: Repo, target: Target, ours: list[Hook]) -> Check:
    if problem := _problem(repo, target, ours):
        return "FAIL", f"{problem}. Run `briefing install --client {target.client}` again."
    if obstacle := next(obstacles.blocking(repo, target, ours), ""):
        return "FAIL", f"{obstacle}."
    if condition := next(obstacles.conditions(repo, target, ours), ""):
        return "note", f"the hook runs and briefs, but {condition}."
    return "ok", "the hook runs and briefs, in a folder that the client trusts"


def _problem(repo: Repo, target: Target, ours: list[Hook]) -> str:
    if not ours:  # the file may have come with the repository
        return "its command has been edited, so it was not run"
    if files.load(target.path).get(files.PLUGIN_CODE, "") != target.wiring.plugin_code:
        return "its code has been edited, or is from another version"
    return _missed_events(target.wiring, ours) or _run_each(repo, target, ours)


def _missed_events(wiring: Wiring, hooks: list[Hook]) -> str:
    """How the entries have been changed so that the client misses calls, or does not wait for the answer."""
    working = {hook.event for hook in hooks if _works(wiring, hook)}
    missing = [event for event in wiring.events if event not in working]
    if not missing:
        return ""
    if any(hook.event in missing for hook in hooks):
        return f"the type, matcher, timeout or options of the hook for {some(missing, 3)} have been edited"
    return f"no hook for {some(missing, 3)}"


def _works(wiring: Wiring, hook: Hook) -> bool:
    key, minute = wiring.timeout
    timeout = hook.handler.get(key, minute)
    has_a_second = isinstance(timeout, int | float) and timeout >= minute / 60
    is_command = wiring.is_flat or hook.handler.get("type") == "command"
    matches_all = hook.matcher in (None, "", "*", wiring.events.get(hook.event))
    is_altered = any(map(hook.handler.get, wiring.altering_options))
    return has_a_second and is_command and matches_all and not is_altered


def _run_each(repo: Repo, target: Target, hooks: list[Hook]) -> str:
    start = next(iter(target.wiring.events))
    for program in dict.fromkeys(commands.program_of_hook(hook.command, target.client) for hook in hooks):
        command = commands.hook(str(program), target.client, start)
        if problem := probe.problem_with(repo, start, command):
            return problem
    return ""
