"""The catalog of a working tree. A warm load only compares file stamps, and imports no parser."""

from __future__ import annotations

import os

from briefing.base import disk, memo
from briefing.decisions.model import SUFFIXES, Catalog, Decision, Finding, Rule
from briefing.git import config, user_config
from briefing.git.repo import Repo

_MOST_CHECKED = 200  # files


def load(repo: Repo, settings: config.Settings) -> Catalog:
    variant = _variant(repo, settings)

    def build(watch: memo.Watch) -> tuple[object, ...]:
        from briefing.decisions import building

        is_new_worktree = last_version(repo, settings) is None
        rows = building.borrowed(repo, settings, variant, watch) if is_new_worktree else None
        rows = rows or building.built(repo, settings, variant, watch)
        _save_extracts(repo, variant, watch, rows)
        return rows

    def still_holds(changed: list[str], cached: tuple[object, ...]) -> bool:
        if changed != [repo.index]:
            return False
        from briefing.decisions import building

        return building.outlasts_index(repo, settings, variant, cached)

    _, _, decision_rows, finding_rows, *rest, rule_rows = memo.cached(repo, "catalog", build, variant, still_holds)
    decisions = [Decision(*row) for row in decision_rows]
    findings = [Finding(*row) for row in finding_rows]
    return Catalog(decisions, findings, *rest).but(rules=[Rule(*row) for row in rule_rows])


def rules_for(repo: Repo, settings: config.Settings, path: str) -> list[Rule]:
    """The rules that cover a file. Where none does, the catalog is not loaded."""
    if _no_rule_reaches(repo, settings, path):
        return []
    from briefing.decisions.enforce import judge

    return judge.covering(load(repo, settings), path)


def _no_rule_reaches(repo: Repo, settings: config.Settings, path: str) -> bool:
    saved = memo.load(repo, "rules", repo.root + _variant(repo, settings))
    if not saved:
        return False
    stamps, rows = saved
    if any(Rule(*row).reaches(path) for row in rows):
        return False
    return all(disk.stamp(file) == stamp for file, stamp in stamps.items())


def last_version(repo: Repo, settings: config.Settings) -> str | None:
    """The version of the last catalog that was built, without checking any file. Empty if it had no decision."""
    version: str | None = memo.load(repo, "version", repo.root + _variant(repo, settings))
    return version


def _variant(repo: Repo, settings: config.Settings) -> str:
    """The settings that a catalog depends on."""
    places = (settings.adr_dirs, settings.decisions_files, settings.exclude, user_config.sources(repo))
    return repr((places, settings.pinned, settings.vocabulary))


def _save_extracts(repo: Repo, variant: str, watch: memo.Watch, rows: tuple[object, ...]) -> None:
    """For the steps that need not load a whole catalog."""
    _, version, *_, rule_rows = rows
    memo.save(repo, "version", repo.root + variant, version)
    stamps = {file: watch[file] for file in _checked_at_each_edit(repo, watch)}
    memo.save(repo, "rules", repo.root + variant, (stamps, rule_rows))


def _checked_at_each_edit(repo: Repo, watch: memo.Watch) -> list[str]:
    """The files in which a new rule could appear, as far as an edit has time to look. The rest wait for a prompt.

    Git's index changes all the time, and takes a git process to compare.
    """
    own_code = os.path.dirname(os.path.dirname(__file__)) + os.sep
    files = [file for file in watch if file != repo.index and not file.startswith(own_code)]
    if len(files) <= _MOST_CHECKED:
        return files
    return [file for file in files if not file.lower().endswith(SUFFIXES)]  # a new record still shows in its folder
