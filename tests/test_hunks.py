"""Diffs, views and definitions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefing.peers import definitions, hunks

texts = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "}\n", "\n", "d\n"]), max_size=14).map("".join)
BASE = [f"line {n}\n" for n in range(30)]
changes = st.tuples(st.integers(0, 8), st.integers(0, 3), st.integers(0, 3)).filter(
    lambda change: change[1] or change[2]
)


def changed(lines, change, offset, tag):
    at, removed, added = change
    return lines[: offset + at] + [f"{tag} {n}\n" for n in range(added)] + lines[offset + at + removed :]


@given(texts, texts)
def test_a_view_that_adopts_every_line_is_the_file(old, new):
    assert hunks.adopt(old, new, set(range(-1, 20))) == new
    assert hunks.adopt(old, new, set()) == old
    for hunk in hunks.between(old, new):
        assert hunks.split(new)[hunk.at : hunk.at + len(hunk.new)] == hunk.new
        padded, start = ["", *hunks.split(old), ""], hunk.start + 1 - len(hunk.above)
        assert padded[start:][: len(hunk.above + hunk.old + hunk.below)] == hunk.above + hunk.old + hunk.below


@given(texts, texts)
def test_a_text_has_the_change_that_made_it(old, new):
    parts = hunks.between(old, new)
    assert hunks.missing(parts, new) == []


@given(changes, changes)
def test_an_own_edit_neither_hides_nor_invents_a_peers_change(mine, theirs):
    with_theirs = changed(BASE, theirs, 16, "theirs")
    base, only_mine, only_theirs, both = map(
        "".join, (BASE, changed(BASE, mine, 0, "mine"), with_theirs, changed(with_theirs, mine, 0, "mine"))
    )
    assert hunks.carry(base, only_theirs, both) == only_mine
    parts = hunks.between(base, only_theirs)
    assert hunks.missing(parts, both) == []
    assert len(hunks.missing(parts, only_mine)) == 1


@pytest.mark.parametrize(
    ("path", "source", "signature"),
    [
        ("a.py", "class A:\n    @cached\n    def load_user(self, id):\n        return 1\n", "def load_user(self, id)"),
        ("a.js", "export const load_user = (id) => {\n  return 1;\n};\n", "load_user = (id)"),
        ("a.ts", "class A {\n  load_user(id): number {\n    return 1;\n  }\n}\n", "load_user(id): number"),
        ("a.tsx", "export function load_user(id) {\n  return <b>1</b>;\n}\n", "function load_user(id)"),
        (
            "a.go",
            "package a\n\nfunc (s *A) load_user(id int) int {\n\treturn 1\n}\n",
            "func (s *A) load_user(id int) int",
        ),
        ("a.rs", "impl A {\n    fn load_user(id: u8) -> u8 {\n        1\n    }\n}\n", "fn load_user(id: u8) -> u8"),
        ("A.java", "class A {\n  int load_user(int id) {\n    return 1;\n  }\n}\n", "int load_user(int id)"),
    ],
)
def test_definitions_in_each_language(path, source, signature):
    def compare(new):
        return definitions.compare(path, source, new, hunks.between(source, new))

    assert compare(source.replace("1", "2")) == (["load_user"], [])
    for old, new in (("id", "key"), ("load_user", "find_user")):
        assert compare(source.replace(old, new))[1] == [["load_user", signature, signature.replace(old, new)]]
