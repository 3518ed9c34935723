"""The catalog of a working tree. A warm load only compares file stamps, and imports no parser."""

from __future__ import annotations

from briefing import config, disk, memo
from briefing.decisions.model import SUFFIXES, Catalog, Decision, Finding, Scopes
from briefing.repo import Repo


def _variant(settings: config.Settings) -> str:
    return repr((settings.adr_dirs, settings.decisions_files, settings.exclude, settings.pinned, settings.vocabulary))


def load(repo: Repo, settings: config.Settings) -> Catalog:
    def still_holds(changed: list[str], value: tuple[object, ...]) -> bool:
        """Git rewrites its index all the time, mostly with no new path or document in it."""
        if changed != [repo.index]:
            return False
        from briefing import git

        try:
            return _index_digest(git.index(repo)) == value[0]
        except git.GitError:
            return False

    _, decisions, findings, *rest = memo.cached(
        repo, "catalog", lambda watch: _build(repo, settings, watch), _variant(settings), still_holds
    )
    return Catalog([Decision(*row) for row in decisions], [Finding(*row) for row in findings], *rest)


def _index_digest(tracked: dict[str, str]) -> str:
    documents = [blob for path, blob in tracked.items() if path.lower().endswith(SUFFIXES)]
    return disk.digest("\0".join([*tracked, *documents]).encode(errors="replace"))


def last_scopes(repo: Repo, settings: config.Settings) -> tuple[Scopes, dict[str, str]]:
    """The scopes of the last catalog that was built, and each decision's mark, without checking any file."""
    found = memo.load(repo, "scopes", repo.root + _variant(settings))
    return found or _scopes(load(repo, settings))


def _scopes(catalog: Catalog) -> tuple[Scopes, dict[str, str]]:
    return catalog.scopes, {decision.id: decision.mark for decision in catalog.decisions if decision.governs}


def _build(repo: Repo, settings: config.Settings, watch: memo.Watch) -> tuple[object, ...]:
    from briefing.decisions import catalog, reader, source, vocabulary

    code = reader.code_files()
    for path in code:
        watch.add(path)
    owner = repr(([disk.stamp(path) for path in code], settings.vocabulary))
    parser = reader.Reader(
        vocabulary.Vocabulary(settings.vocabulary),
        memo.load(repo, "parsed", owner),
        lambda results: memo.save(repo, "parsed", owner, results),
    )
    tree = source.WorkTree(repo, watch)
    built = catalog.build(tree, settings, parser)
    parser.remember(is_done=True)
    memo.save(repo, "scopes", repo.root + _variant(settings), _scopes(built))
    if tree.git_failure:
        message = f"Skipped: records outside the usual places, since {tree.git_failure}"
        built.findings.append(Finding("unreadable", "error", ".git", 1, message, "Make `git ls-files` work here."))
    return (
        _index_digest(tree.tracked),
        [d.row() for d in built.decisions],
        [f.row() for f in built.findings],
        *built.row()[2:],
    )
