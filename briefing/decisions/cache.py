"""The catalog of a working tree. A warm load only compares file stamps, and imports no parser."""

from __future__ import annotations

from briefing import config, memo
from briefing.decisions.model import Catalog, Decision, Finding, Scopes
from briefing.repo import Repo


def _variant(settings: config.Settings) -> str:
    return repr((settings.adr_dirs, settings.decisions_files, settings.exclude, settings.pinned, settings.vocabulary))


def load(repo: Repo, settings: config.Settings) -> Catalog:
    decisions, findings, *rest = memo.cached(
        repo, "catalog", lambda watch: _build(repo, settings, watch), _variant(settings)
    )
    return Catalog([Decision(*row) for row in decisions], [Finding(*row) for row in findings], *rest)


def last_scopes(repo: Repo, settings: config.Settings) -> tuple[Scopes, dict[str, str]]:
    """The scopes of the last catalog that was built, and each decision's mark, without checking any file."""
    found = memo.load(repo, "scopes", repo.root + _variant(settings))
    return found or _scopes(load(repo, settings))


def _scopes(catalog: Catalog) -> tuple[Scopes, dict[str, str]]:
    return catalog.scopes, {decision.id: decision.mark for decision in catalog.decisions if decision.governs}


def _build(repo: Repo, settings: config.Settings, watch: memo.Watch) -> tuple[object, ...]:
    from briefing import disk
    from briefing.decisions import catalog, reader, source, vocabulary

    code = reader.code_files()
    for path in code:
        watch.add(path)
    owner = repr(([disk.stamp(path) for path in code], settings.vocabulary))
    remembered = memo.load(repo, "parsed", owner)
    parser = reader.Reader(vocabulary.Vocabulary(settings.vocabulary), remembered)
    tree = source.WorkTree(repo, watch)
    built = catalog.build(tree, settings, parser)
    if not parser.used.keys() <= parser.known.keys():
        # What other worktrees and branches use is kept too, until it outweighs what this one does.
        spare = parser.known if len(parser.known) < 4 * len(parser.used) + 1000 else {}
        memo.save(repo, "parsed", owner, spare | parser.used)
    memo.save(repo, "scopes", repo.root + _variant(settings), _scopes(built))
    if tree.git_failure:
        message = f"Skipped: records outside the usual places, since {tree.git_failure}"
        built.findings.append(Finding("unreadable", "error", ".git", 1, message, "Make `git ls-files` work here."))
    return ([d.row() for d in built.decisions], [f.row() for f in built.findings], *built.row()[2:])
