"""The cache never changes a result."""

import time

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from briefing.decisions import cache
from briefing.git import config
from briefing.git import repo as repos
from tests.support import Project, adr


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.integers(1, 4), st.sampled_from([None, "Accepted", "Rejected", "Accepted. Supersedes ADR 1"])),
        max_size=5,
    )
)
def test_a_cached_catalog_equals_a_fresh_one(tmp_path_factory, steps):
    project = Project.create(tmp_path_factory.mktemp("cache") / "repo")
    repo = repos.find(str(project.root))
    for number, status in steps:
        file = project.write(f"docs/adr/{number}-x.md", adr(f"Rule {number}", status))
        if status is None:
            file.unlink()
        time.sleep(0.025 * (number % 2))
        cached = cache.load(repo, config.Settings())
        assert cached == cache.load(repo.but(state=str(tmp_path_factory.mktemp("cold"))), config.Settings())


def _settled_load(project):
    time.sleep(0.05)  # a file written within this clock tick is not trusted to stay as it is
    return cache.load(repos.find(str(project.root)), config.Settings())


def _fresh_load(project, tmp_path):
    return cache.load(repos.find(str(project.root)).but(state=str(tmp_path / "cold")), config.Settings())


@pytest.fixture
def second(project):
    """A new worktree of a project whose catalog has been built."""
    project.write("src/queue.py", "x = 1\n")
    project.write("docs/adr/0001-queue.md", adr("Queue", decision="Use the outbox in `src/queue.py`."))
    project.commit()
    _settled_load(project)
    return project.worktree("second")


def test_a_worktree_with_the_same_documents_builds_no_catalog(project, second, monkeypatch):
    monkeypatch.delattr("briefing.decisions.catalog.survey")
    assert _settled_load(second) == _settled_load(project)
    assert cache.last_version(repos.find(str(second.root)), config.Settings()) == _settled_load(project).version


CHANGES = {
    "an edited record": lambda tree: tree.change("docs/adr/0001-queue.md", "outbox", "broker"),
    "an untracked record": lambda tree: tree.write("docs/adr/0002-mail.md", adr("Mail")),
    "an untracked log": lambda tree: tree.write("DECISIONS.md", "# Decisions\n\n## D-1: Mail\n\nWe will send it.\n"),
    "a deleted record": lambda tree: (tree.root / "docs/adr/0001-queue.md").unlink(),
    "a removed governed file": lambda tree: tree.git("rm", "-q", "src/queue.py"),
}


@pytest.mark.parametrize("has_loaded", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_a_worktree_that_differs_gets_its_own_catalog(project, second, tmp_path, change, has_loaded):
    if has_loaded:
        _settled_load(second)
    CHANGES[change](second)
    assert _settled_load(second) == _fresh_load(second, tmp_path)
    assert _settled_load(second) != _settled_load(project)


@pytest.mark.parametrize("path", ["src/queue.py", "src/new.py", "README.md", "NEWS.md"])
def test_a_commit_that_bears_on_no_record_builds_no_catalog(project, second, monkeypatch, path):
    for tree in (project, second):
        tree.write("README.md", "# Shop\n")
        tree.commit()
    before = _settled_load(project)
    monkeypatch.delattr("briefing.decisions.catalog.survey")
    for tree in (project, second):
        tree.write(path, "Something else.\n")
        tree.commit()
        assert _settled_load(tree) == before


GUIDE = "# Guide\n\nHow to.\n"
LOG = "# Decisions\n\n## D-1: Mail\n\nWe will send it.\n"
GOVERNING = "---\npaths: ['lib/*.sql']\n---\n" + adr("Queue", decision="Use `outbox.py`, `src/` and `web/app/`.")
CONTENTS = {
    **{path: ["x = 1\n", "x = 2\n"] for path in ("src/a.py", "src/b.py", "src/outbox.py", "lib/outbox.py", "top.py")},
    **{path: ["x\n"] for path in ("lib/a.sql", "web/app/a.js", "billing/package.json", "examples/pyproject.toml")},
    **{path: [GUIDE, adr("Mail")] for path in ("design/0001-mail.md", "billing/adr/0001-mail.md", "design/guide.md")},
    **{f"design/{name}.md": [GUIDE, LOG] for name in ("a", "b", "c", "decisions", "SKILL", "README")},
    ".adr-dir": ["design\n"],
}
STEPS = st.one_of([st.tuples(st.just(path), st.sampled_from([None, *texts])) for path, texts in CONTENTS.items()])


@settings(max_examples=20)
@given(st.lists(STEPS, min_size=3, max_size=8))
@example([("design/0001-mail.md", GUIDE), ("design/0001-mail.md", adr("Mail")), ("design/0001-mail.md", GUIDE)])
@example([("design/a.md", GUIDE), ("design/b.md", GUIDE), ("design/decisions.md", LOG), ("design/SKILL.md", GUIDE)])
@example([("design/a.md", GUIDE), ("design/0001-mail.md", adr("Mail")), ("design/b.md", GUIDE), ("design/c.md", GUIDE)])
@example([("top.py", "x"), ("src/a.py", "x"), ("src/b.py", "x"), ("lib/a.sql", "x"), ("top.py", None)])
@example([("top.py", "x"), ("src/outbox.py", "x"), ("lib/outbox.py", "x"), ("src/outbox.py", None)])
@example([("billing/adr/0001-mail.md", adr("Mail")), ("top.py", "x"), ("billing/package.json", "x")])
def test_whatever_git_comes_to_track_a_cached_catalog_equals_a_fresh_one(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("tracked")
    project = Project.create(folder / "repo")
    project.write("docs/adr/0001-queue.md", GOVERNING)
    for number, (path, content) in enumerate(steps):
        file = project.write(path, content or "")
        if content is None:
            file.unlink()
        project.git("add", "-A")
        assert _settled_load(project) == _fresh_load(project, folder / str(number))


def test_the_kept_parses_do_not_grow_with_each_edit_of_a_log(project):
    entries = "".join(f"## D-{number}: Rule {number}\n\nWe will keep table {number}.\n\n" for number in range(1, 200))
    sizes = []
    for edit in range(12):
        project.write("DECISIONS.md", f"# Decisions\n\n{entries}## D-200: Last\n\nWe will try {edit} times.\n")
        _settled_load(project)
        [kept] = (project.root / ".git/briefing/cache").glob("parsed-*")
        sizes.append(kept.stat().st_size)
    assert sizes[-1] < 1.05 * sizes[5]
