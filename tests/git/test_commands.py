import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from briefing.git import commands as git
from briefing.git import files as gitfiles
from briefing.git import head, refs, trunk
from briefing.git import repo as repos
from tests.support import Project, posix_only

NAMES = ["x blob", "a missing", "a\nb", "a\r", "a\rb", " a ", ":a", ":(top)a", "-a", "HEAD", "a*", "0" * 40 + " blob 1"]


@posix_only
@settings(max_examples=15)
@given(names=st.lists(st.text('ab :-*\n\r\t\\"^{}@é', min_size=1, max_size=6), min_size=1, unique=True))
@example(names=NAMES)
def test_blobs_answers_for_any_name(tmp_path_factory, names):
    project = Project.create(tmp_path_factory.mktemp("names") / "shop")
    asked = [f"HEAD:{name}" for name in names]
    for kept in (names[::2], names):
        for name in kept:
            project.write(name, f"{name} missing\n")
        project.commit()
        expected = {f"HEAD:{name}": f"{name} missing\n".encode() for name in kept}
        assert git.blobs(repos.find(str(project.root)), asked) == expected


@posix_only
def test_ignored_changed_and_renamed_take_any_name(project):
    repo = repos.find(str(project.root))
    project.write("ab", "tracked\n")
    project.commit()
    for name in NAMES:
        project.write(name, f"{name}\n")
    project.write(".git/info/exclude", "*\n")
    assert gitfiles.standing(repo, NAMES).ignored == set(NAMES)
    project.write(".git/info/exclude", "")
    assert set(git.dirty(repo, 30)) == set(NAMES)
    project.commit()
    assert set(git.changed_between(repo, "HEAD~", "HEAD")) == set(NAMES)
    project.git("mv", "a\nb", "x\nblob")
    assert git.renamed_to(repo, "a\nb") == "x\nblob"


@posix_only
def test_the_index_and_a_commit_are_listed_under_any_name(project):
    repo = repos.find(str(project.root))
    for name in [*NAMES, "ab", "a\tb"]:
        project.write(name, "four")
    project.commit()
    for name in [*NAMES, "a\tb"]:
        assert gitfiles.standing(repo, [name]).tracked == {name: True}
        [entry] = git.entries(repo, name)
        assert gitfiles.in_commit(repo, "HEAD", [name]) == {name: gitfiles.Blob(entry.blob, 4)}


def test_a_file_that_git_is_told_to_overlook_is_listed_as_such(project):
    repo = repos.find(str(project.root))
    names = ["assumed", "both", "plain", "skipped"]
    for name in names:
        project.write(name, "")
    project.commit()
    project.git("update-index", "--assume-unchanged", "assumed", "both")
    project.git("update-index", "--skip-worktree", "skipped", "both")
    assert [entry.path for entry in git.entries(repo, *names) if entry.is_skipped] == ["both", "skipped"]
    assert gitfiles.standing(repo, names).tracked == {"assumed": False, "both": False, "plain": True, "skipped": False}


@posix_only
def test_the_default_branch_is_found_where_refs_are_links(code, tmp_path):
    code.git("branch", "-m", "dev")
    code.git("clone", "-q", "-c", "core.preferSymlinkRefs=true", ".", str(tmp_path / "clone"))
    repo = repos.find(str(tmp_path / "clone"))
    assert [tip.name for tip in trunk.tips(repo)] == ["dev", "origin/dev"]
    assert head.branch(repo) == "dev"


@pytest.mark.parametrize("steps", [[], ["pack-refs --all"], ["pack-refs --all", "commit -q --allow-empty -m more"]])
def test_refs_are_read_as_git_reads_them(code, steps):
    code.git("branch", "größe/main")
    code.git("symbolic-ref", "refs/heads/alias", "refs/heads/main")
    code.git("tag", "-am", "A tag", "main")
    for step in steps:
        code.git(*step.split())
    other = code.worktree("other")
    other.git("checkout", "-q", "--detach", "größe/main")
    names = ["HEAD", "refs/heads/main", "refs/heads/alias", "refs/heads/größe/main", "refs/heads/größe", "refs/stash"]
    for checkout in (code, other):
        repo = repos.find(str(checkout.root))
        assert refs.commits(repo, names) == [git.commit(repo, name) for name in names]
