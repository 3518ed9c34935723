"""Makes the rows that `cache` keeps of a working tree's catalog, or finds that earlier ones still hold."""

from __future__ import annotations

import os

from briefing.base import memo
from briefing.base.text import count
from briefing.decisions import basis, surveys, twin
from briefing.decisions.basis import Basis
from briefing.decisions.model import Catalog, Finding
from briefing.git import config, user_config
from briefing.git.repo import Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from briefing.decisions.find.source import WorkTree

    # A name for this build, the `cache.last_version`, and the catalog's fields, in types that `marshal` can store.
    Rows = tuple[Any, ...]


def borrowed(repo: Repo, settings: config.Settings, variant: str, watch: memo.Watch) -> Rows | None:
    def suits(offered: Rows, basis_row: Rows) -> bool:
        return _renew(repo, settings, variant, offered, basis_row)

    return twin.borrow(repo, variant, watch, suits)


def outlasts_index(repo: Repo, settings: config.Settings, variant: str, cached: Rows) -> bool:
    """Whether the index that git has now would give the same rows."""
    build, basis_row = memo.load(repo, "basis", repo.root + variant) or (None, ())
    return build == cached[0] and _renew(repo, settings, variant, cached, basis_row)


def _renew(repo: Repo, settings: config.Settings, variant: str, rows: Rows, basis_row: Rows) -> bool:
    """Gives the rows this worktree's index as their basis. Returns False if they do not fit it."""
    renewed = basis.renewed(repo, Basis(*basis_row), surveys.words_on_demand(repo, settings))
    if renewed:
        _keep(repo, variant, rows, renewed)
    return renewed is not None


def _keep(repo: Repo, variant: str, rows: Rows, its_basis: Basis) -> None:
    """Apart from the catalog, since a warm hook has no use for it."""
    memo.save(repo, "basis", repo.root + variant, (rows[0], its_basis.row()))


def built(repo: Repo, settings: config.Settings, variant: str, watch: memo.Watch) -> Rows:
    from briefing.decisions import catalog
    from briefing.decisions.find.source import WorkTree

    reader = surveys.remembering_reader(repo, settings, watch)
    code = list(watch)
    source = WorkTree(repo, watch)
    own = catalog.survey(source, settings, reader)
    reader.remember(is_done=True)
    tree = catalog.tree_of(own)
    found = catalog.of_survey(own, tree, surveys.of_clones(repo, own, watch))

    made = _as_rows(found, source)
    has_an_index = repo.git_dir and not source.git_failure
    if not has_an_index:
        return made

    names = catalog.landmark_names(reader.words)
    records = frozenset(node.path for node in own.nodes)
    its_basis = Basis(basis.listing_of(source.entries, names).row(), names, reader.sniffed, records, tree.answers)
    _keep(repo, variant, made, its_basis)
    is_read_in_full = all(finding.code != "unreadable" for finding in found.findings)
    if is_read_in_full and its_basis.is_all_on_disk and not user_config.sources(repo):
        twin.offer(repo, variant, watch, code, (made, its_basis.row()))
    return made


def _as_rows(found: Catalog, source: WorkTree) -> Rows:
    """With the findings on what git could not give."""
    build = os.urandom(8)
    version = found.version if found.decisions else ""
    decisions, findings, *rest, rules = found.row()
    findings = [*findings, *_unfetched(source, findings), *surveys.git_failure(source)]
    decision_rows = [decision.row() for decision in decisions]
    finding_rows = [finding.row() for finding in findings]
    rule_rows = [rule.row() for rule in rules]
    return build, version, decision_rows, finding_rows, *rest, rule_rows


def _unfetched(source: WorkTree, findings: list[Finding]) -> list[Finding]:
    """One warning for the documents that only their text could have shown to be records."""
    reported = {finding.path for finding in findings}
    paths = [path for path, blob in source.tracked.items() if blob in source.unfetched and path not in reported]
    if not paths:
        return []
    message = f"Not searched for records: {count(len(paths), 'document')} that this partial clone has not fetched."
    return [Finding("unfetched", "warning", paths[0], 1, message, "If they hold any, `git sparse-checkout add` them.")]
