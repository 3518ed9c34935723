"""A file is parsed once, for as long as it and the code that parsed it are unchanged."""

import ast
import os
import time
from importlib import import_module
from pathlib import Path

from briefing.decisions import cache, surveys
from briefing.decisions.read import document, reader
from briefing.git import config
from briefing.git import repo as repos
from tests.support import adr


def test_only_a_changed_record_is_parsed_again_even_in_a_new_worktree(project, monkeypatch):
    for number in range(1, 6):
        project.write(f"docs/adr/{number}-x.md", adr(f"Rule {number}"))
    project.commit()
    parsed, read = [], document.read
    monkeypatch.setattr(document, "read", lambda path, *rest: parsed.append(path) or read(path, *rest))

    def titles(where):
        return sorted(d.title for d in cache.load(repos.find(str(where.root)), config.Settings()).decisions)

    titles(project)
    parsed.clear()
    assert len(titles(project.worktree("other"))) == 5
    time.sleep(0.05)
    titles(project)
    file = project.root / "docs/adr/3-x.md"
    before = file.stat()
    project.change("docs/adr/3-x.md", "Rule 3", "Rule 9")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "Rule 9" in titles(project)
    assert parsed == ["docs/adr/3-x.md"]


def test_a_damaged_cache_changes_nothing(project):
    project.write("docs/adr/1-x.md", adr("Use queues"))
    expected = project.out("inject") + project.out("list", "queues")
    for file in (project.root / ".git/briefing/cache").iterdir():
        file.write_bytes(file.read_bytes().replace(b"queues", b"QUEUES")[:-3])
    assert project.out("inject") + project.out("list", "queues") == expected


def imported_files(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("briefing"):
            for alias in node.names:
                try:
                    yield import_module(f"{node.module}.{alias.name}").__file__
                except ModuleNotFoundError:  # a name within a module
                    yield import_module(node.module).__file__


def test_the_cache_key_covers_the_vocabulary_and_all_that_the_reader_imports():
    folder = Path(reader.__file__).parent
    needed = {str(path) for path in folder.glob("words/*.toml")}
    for file in folder.rglob("*.py"):
        needed |= {str(file), *imported_files(file)}
    assert needed - set(surveys.code_files()) == set()
