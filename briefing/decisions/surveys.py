"""Surveys of a working tree, by a reader that remembers its parses. Parsers are imported once they are needed."""

from __future__ import annotations

import os
from functools import cache

import briefing
from briefing.base import disk, memo, patterns, text, value
from briefing.decisions.model import Finding
from briefing.git import config, user_config
from briefing.git.repo import Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from briefing.decisions.basis import Words
    from briefing.decisions.clones import Clones
    from briefing.decisions.find.source import WorkTree
    from briefing.decisions.find.survey import Survey
    from briefing.decisions.read.reader import Reader
    from briefing.decisions.read.vocabulary import Vocabulary


def own(repo: Repo, settings: config.Settings) -> Survey:
    """This repository's own records."""
    from briefing.decisions import catalog
    from briefing.decisions.find.source import WorkTree

    watch = memo.Watch()
    return catalog.survey(WorkTree(repo, watch), settings, remembering_reader(repo, settings, watch))


def with_clones(repo: Repo, settings: config.Settings) -> Survey:
    """All that the catalog is made from. Nothing that numbers or writes records may go by it."""
    found = own(repo, settings)
    found.nodes += of_clones(repo, found, memo.Watch()).nodes
    return found


def of_clones(repo: Repo, own: Survey, watch: memo.Watch) -> Clones:
    from briefing.decisions import catalog, clones
    from briefing.decisions.find.source import WorkTree

    def survey_clone(clone: Repo, settings: config.Settings) -> Survey:
        reader = remembering_reader(clone, settings, watch, apart=clone.root)
        tree = WorkTree(clone, watch)
        found = catalog.survey(tree, settings, reader)
        reader.remember(is_done=True)
        found.findings += git_failure(tree)
        return found

    return clones.read(repo, user_config.sources(repo), own, watch, survey_clone)


def git_failure(tree: WorkTree) -> list[Finding]:
    if not tree.git_failure:
        return []
    message = f"Skipped: records outside the usual places, since {tree.git_failure}"
    return [Finding("unreadable", "error", ".git", 1, message, "Make `git ls-files` work here.")]


def remembering_reader(repo: Repo, settings: config.Settings, watch: memo.Watch, apart: str = "") -> Reader:
    """A reader that keeps its results between runs, for as long as our code and the vocabulary are the same."""
    from briefing.decisions.read.reader import Reader

    code = code_files()
    for path in code:
        watch.add(path)
    owner = _owner(code, settings, apart)
    return Reader(
        _vocabulary(repo, settings, code),
        memo.load(repo, "parsed", owner),
        lambda results: memo.save(repo, "parsed", owner, results),
    )


def recalling_reader(repo: Repo, settings: config.Settings) -> Reader:
    """One that uses what another has kept, and writes nothing."""
    from briefing.decisions.read.reader import Reader
    from briefing.decisions.read.vocabulary import Vocabulary

    return Reader(Vocabulary(settings.vocabulary), memo.load(repo, "parsed", _owner(code_files(), settings)))


def _owner(code: list[str], settings: config.Settings, apart: str = "") -> str:
    return repr((_stamps(code), settings.vocabulary, apart))


def words_on_demand(repo: Repo, settings: config.Settings) -> Words:
    return cache(lambda: _vocabulary(repo, settings, code_files()))


def _vocabulary(repo: Repo, settings: config.Settings, code: list[str]) -> Vocabulary:
    from briefing.decisions.read.vocabulary import Vocabulary, read_tables

    owner = _stamps(code)
    tables = memo.load(repo, "words", owner)
    if not tables:
        tables = read_tables()
        memo.save(repo, "words", owner, tables)
    return Vocabulary(settings.vocabulary, tables)


def code_files() -> list[str]:
    """The code and vocabulary that records and the catalog are made with: results are only as current as they are."""
    if os.path.basename(os.path.dirname(briefing.__path__[0])) == "site-packages":
        return [briefing.__file__]  # it holds the version, so every installer replaces it
    found = [disk.__file__, patterns.__file__, text.__file__, value.__file__]
    for folder, inner, names in os.walk(os.path.dirname(__file__)):
        inner[:] = [name for name in inner if name != "__pycache__"]
        found += [os.path.join(folder, name) for name in names if name.endswith((".py", ".toml"))]
    return sorted(found)


def _stamps(paths: list[str]) -> str:
    return repr([disk.stamp(path) for path in paths])
