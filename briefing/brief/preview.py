"""What a fresh clone would tell a new session, now and at a base. It writes nothing, and uses no store or clock."""

from briefing.base import disk, memo
from briefing.base.errors import BriefingError
from briefing.base.events import CONTEXT_BYTES
from briefing.base.text import one_line, some
from briefing.brief import lead, preview_code, preview_rules
from briefing.brief import preview_report as report
from briefing.brief.compose import Inputs, compose
from briefing.brief.preview_changes import Snapshot
from briefing.decisions import catalog, surveys
from briefing.decisions.find.source import Commit, Source, WorkTree
from briefing.decisions.model import Catalog
from briefing.decisions.read.reader import Reader
from briefing.decisions.relate import history
from briefing.git import changes, config
from briefing.git import commands as git
from briefing.git.repo import Repo


def preview(repo: Repo, base: str | None, max_chars: int | None) -> tuple[str, str]:
    """The report, and a remark if the working tree has records that it leaves out."""
    head = ""
    if repo.git_dir:
        head = git.commit(repo, "HEAD")
    if not head:
        return _without_commits(repo, base, max_chars), ""

    fork = ""
    if base is not None:
        fork = merge_base(repo, base)
    snapshots = _Snapshots(repo, max_chars)
    now = snapshots.of_present(Commit(repo, head), head)
    remark = _uncommitted_remark(repo, now.catalog)
    if not fork:
        return report.of_commit(now), remark

    then = snapshots.of_past(Commit(repo, fork), fork)
    review = preview_code.sections(repo, fork, head, now)
    review += preview_rules.waived(now, changes.between(repo, fork, head))
    review += preview_rules.weakened(then, now)
    return report.of_branch(now, then, fork[:10], review), remark


class _Snapshots:
    """Shares a reader between two commits, so that a record that is the same in both is parsed once."""

    def __init__(self, repo: Repo, max_chars: int | None) -> None:
        self.repo = repo
        self.max_chars = max_chars
        self.readers: dict[str, Reader] = {}

    def of_present(self, source: Source, commit: str = "") -> Snapshot:
        settings = _settings(source)
        settings.checked()
        return self._take(source, commit, settings)

    def of_past(self, source: Source, commit: str) -> Snapshot:
        """Faults in its settings are no error, since the branch may be the one that mends them."""
        return self._take(source, commit, _settings(source))

    def _take(self, source: Source, commit: str, settings: config.Settings) -> Snapshot:
        vocabulary = repr(settings.vocabulary)
        if vocabulary not in self.readers:
            self.readers[vocabulary] = surveys.recalling_reader(self.repo, settings)
        survey = catalog.survey(source, settings, self.readers[vocabulary])
        found = catalog.of_survey(survey, catalog.tree_of(survey))
        cap = self.max_chars or settings.max_chars
        inputs = Inputs(found, cited=_cited(self.repo, commit, found))
        return Snapshot(found, compose(inputs, cap, CONTEXT_BYTES), cap, survey)


def _cited(repo: Repo, commit: str, found: Catalog) -> lead.Cited:
    """By the code alone, since a shallow clone has other commits to go by than a full one."""
    if not (commit and found.decisions):
        return lead.UNCITED
    return lead.Cited({}, history.code_citations_at(repo, commit, found.names))


def _without_commits(repo: Repo, base: str | None, max_chars: int | None) -> str:
    if base is not None:
        raise BriefingError("--base compares commits, and there are none here. Commit first, or leave it out.")
    now = _Snapshots(repo, max_chars).of_present(WorkTree(repo, memo.Watch()))
    return report.of_commit(now)


def _uncommitted_remark(repo: Repo, previewed: Catalog) -> str:
    paths = [path for path in git.dirty(repo, 30) if previewed.holds(path) or path == config.FILE]
    if not paths:
        return ""
    return f"This previews HEAD. Not committed, so not shown: {one_line(some(paths, 3))}."


def _settings(source: Source) -> config.Settings:
    try:
        path = source.resolve(config.FILE)
    except disk.Unreadable as error:
        return config.Settings(problems=[(1, f"is {error}.")])
    if not path:
        return config.Settings()
    return config.parse(lambda: source.read(path))


def merge_base(repo: Repo, base: str) -> str:
    commit = git.commit(repo, base)
    if commit and (fork := git.line(repo, "merge-base", commit, "HEAD")):
        return fork
    raise BriefingError(_why_no_merge_base(repo, base, exists=bool(commit)))


def _why_no_merge_base(repo: Repo, base: str, exists: bool) -> str:
    name = one_line(base)
    if git.line(repo, "rev-parse", "--is-shallow-repository") == "true":
        return (
            f"This clone is shallow, and lacks the history that joins {name} to HEAD. Run `git fetch --unshallow` and "
            "fetch that branch; in CI, set `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab)."
        )
    if exists:
        return f"{name} and HEAD have no commit in common. Name the branch that this one was started from."
    if git.commit(repo, f"origin/{base}"):
        return f"{name} is not a branch, tag or commit here. Did you mean origin/{name}?"
    return f"{name} is not a branch, tag or commit here. Check its spelling, or `git fetch` it first."
