"""Which of a step's new lines are forbidden. Git is asked about the branch only once one seems to be."""

from __future__ import annotations

from collections import Counter

from briefing.base.errors import BriefingError
from briefing.base.value import Value
from briefing.decisions import cache, on_trunk
from briefing.decisions.enforce.judge import Violation, judge
from briefing.decisions.model import Rule
from briefing.git import trunk
from briefing.git.repo import Repo
from briefing.guard.rules import Breach
from briefing.store import privacy, versions
from briefing.store.session import Session


class Rewrite(Value):
    repo: Repo
    path: str
    old: str
    new: str
    is_placed: bool = True  # False if the texts are the edit's own, and not the file's


class _Removed:
    """The lines that have left the files which a rule covers, less those that have arrived in one."""

    def __init__(self) -> None:
        self.found: list[tuple[str, list[Rule], dict[str, int]]] = []

    def add(self, path: str, rules: list[Rule], old: str, new: str) -> None:
        if not rules:
            return
        balance = Counter(line.strip() for line in old.split("\n"))
        balance.subtract(line.strip() for line in new.split("\n"))
        self.found.append((path, rules, {line: number for line, number in balance.items() if number}))

    def besides(self, path: str, rule: Rule) -> list[str]:
        total: Counter[str] = Counter()
        for other, rules, balance in self.found:
            if other != path and rule in rules:
                total.update(balance)
        return list(total.elements())


class Step:
    """All that one tool call changes in covered files."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.removed = _Removed()
        self.suspects: list[tuple[Rewrite, list[Rule], list[Rule]]] = []  # with the rules that apply, and those broken

    def add(self, rewrite: Rewrite, rules: list[Rule], rules_before: list[Rule]) -> None:
        """The two lists differ for a file that moves."""
        self.removed.add(rewrite.path, rules_before, rewrite.old, rewrite.new)
        judgement = judge(rules, rewrite.old, rewrite.new)
        broken = [rule for rule in rules if any(violation.rule is rule for violation in judgement.violations)]
        if broken:
            broken = self._still_binding(rewrite.repo, broken)
        if broken:
            self.suspects.append((rewrite, [rule for rule in rules if rule not in judgement.timed_out], broken))

    def _still_binding(self, repo: Repo, rules: list[Rule]) -> list[Rule]:
        catalog = cache.load(repo, self.session.settings)
        retired = on_trunk.retired_ids(catalog, on_trunk.load(repo, self.session.settings, catalog))
        return [rule for rule in rules if rule.id not in retired]

    def breaches(self) -> list[tuple[Repo, Breach]]:
        repos = {rewrite.repo.root: rewrite.repo for rewrite, _, _ in self.suspects}
        branches = {root: self._branch(repo) for root, repo in repos.items()}
        found = []
        for rewrite, rules, broken in self.suspects:
            branch = branches[rewrite.repo.root]
            violations = [each for rule in broken for each in self._violations(rewrite, rules, rule, branch)]
            violations.sort(key=lambda violation: violation.line)
            is_private = privacy.of_file(self.session.db, rewrite.repo, rewrite.path) == "private"
            if violations and not (is_private and _is_ignored(rewrite.repo, rewrite.path)):
                found.append((rewrite.repo, Breach(rewrite.path, violations, is_private, rewrite.is_placed)))
        return found

    def _branch(self, repo: Repo) -> _Branch | None:
        # Comparing a working tree runs the filters that its repository configures, so a stranger's is left alone.
        if not repo.git_dir or not self.session.is_at_home:
            return None
        try:
            return _Branch(self.session, repo, {rewrite.path for rewrite, _, _ in self.suspects})
        except BriefingError:
            return None

    def _violations(self, rewrite: Rewrite, rules: list[Rule], rule: Rule, branch: _Branch | None) -> list[Violation]:
        """Those of one rule that are new in this step, and new on the branch too."""
        moved = self.removed.besides(rewrite.path, rule)
        in_step = judge(rules, rewrite.old, rewrite.new, moved).violations
        in_step = [violation for violation in in_step if violation.rule is rule]
        if branch is None:
            return in_step
        moved += branch.removed.besides(rewrite.path, rule)
        at_fork = branch.at_fork(rewrite.path) if rewrite.is_placed else rewrite.old
        on_branch = judge(rules, at_fork, rewrite.new, moved).violations
        texts = {violation.text for violation in on_branch if violation.rule is rule}
        return [violation for violation in in_step if violation.text in texts]


class _Branch:
    """How the working tree differs from the commit where its branch began."""

    def __init__(self, session: Session, repo: Repo, wanted: set[str]) -> None:
        from briefing.git import changes

        self.repo = repo
        self.removed = _Removed()
        self.old: dict[str, str] = {}
        for file in changes.between(repo, _fork(repo), changes.WORK_TREE):
            self.removed.add(file.path, cache.rules_for(repo, session.settings, file.old_path), file.old, file.new)
            if file.path in wanted:
                self.old[file.path] = file.old

    def at_fork(self, path: str) -> str:
        if path in self.old:
            return self.old[path]
        return versions.on_disk(self.repo.path(path)).text or ""


def _fork(repo: Repo) -> str:
    """Empty before the first commit."""
    from briefing.git import commands as git

    head = git.commit(repo, "HEAD")
    return trunk.fork(repo, head, trunk.tips(repo)) or head


def _is_ignored(repo: Repo, path: str) -> bool:
    """Such a file never reaches a pull request."""
    from briefing.git import files

    return bool(repo.git_dir and files.standing(repo, [path]).ignored)
