"""What the folders above a place say of it: whose it is, and whether it is still kept."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from briefing.decisions.find import bystanders, names
from briefing.decisions.read.vocabulary import Vocabulary, fold_name
from briefing.git.repo import ancestors

Kind = Literal["foreign", "frozen", "teaching", "working"]
_DESCRIPTIONS: dict[Kind, str] = {
    "foreign": "holds examples, fixtures, templates, translations or vendored code",
    "frozen": "is an archive",
    "teaching": "holds guides, prompts or notes",
    "working": "holds working papers",
}
_DATED_OR_VERSIONED = re.compile(r"\bv?\d+\b")


class Tree(NamedTuple):
    kind: Kind
    top: str

    @property
    def reason(self) -> str:
        return f"It lies under {self.top}, which {_DESCRIPTIONS[self.kind]}."


class Trees:
    def __init__(self, tracked: Iterable[str], words: Vocabulary) -> None:
        self.words = words
        self._packages = set()
        self._skills = set()
        manifests = set(words.lists["manifests"])
        for path in tracked:
            folder, _, name = path.rpartition("/")
            if name in manifests:
                self._packages.add(folder)
            elif name == bystanders.SKILL and folder:
                self._skills.add(folder)
        self.above = cache(self._above)

    def find(self, folder: str, *kinds: Kind) -> Tree | None:
        """The outermost tree of one of these kinds that a folder lies in."""
        return next((tree for tree in self.above(folder) if tree.kind in kinds), None)

    def is_package(self, folder: str) -> bool:
        return folder in self._packages or self._is_in("packages", posixpath.dirname(folder))

    def _above(self, folder: str) -> tuple[Tree, ...]:
        if not folder:
            return ()
        parent = posixpath.dirname(folder)
        trees = self.above(parent)
        if self._is_in("documentation", folder) and self._is_only_a_name(parent):
            trees = self.above(posixpath.dirname(parent))
        if kind := self._kind(folder):
            return (*trees, Tree(kind, folder))
        return trees

    def _is_only_a_name(self, folder: str) -> bool:
        """What has docs/ of its own is a part of the product, as packages/templates or prompts/ may be."""
        if self._is_in("packages", posixpath.dirname(folder)):
            return True
        return not self._is_in("foreign", folder) and not self._is_archive(folder) and folder not in self._skills

    def _kind(self, folder: str) -> Kind | None:
        if self._is_foreign(folder):
            return "foreign"
        if folder in self._skills:
            return "teaching"
        if self._is_archive(folder) and not self._is_in("packages", posixpath.dirname(folder)):
            return "frozen"
        if self.is_package(folder):
            return None
        if self._is_in("aged", folder):
            return "frozen"
        if self._is_in("teaching", folder):
            return "teaching"
        if self._is_in("working", folder):
            return "working"
        return None

    def _is_foreign(self, folder: str) -> bool:
        parent, name = posixpath.split(folder)
        if self._is_in("translations", parent) and names.is_language(name, self.words):
            return True
        if parent in self._skills and self._is_in("skill_material", folder):
            return True
        return self._is_in("foreign", folder)

    def is_archived(self, path: str) -> bool:
        """Whether it is or lies in an archive, even one whose decisions still hold."""
        folders = [folder for folder in ancestors(path) if not self._is_in("packages", posixpath.dirname(folder))]
        return any(self._is_archive(folder) or folder.endswith("changes/archive") for folder in folders)

    def _is_archive(self, folder: str) -> bool:
        if folder.endswith("changes/archive"):  # OpenSpec moves a change there once it is carried out
            return False
        name = _DATED_OR_VERSIONED.sub("", fold_name(posixpath.basename(folder)))
        return name.strip() in self.words.words("frozen")

    def _is_in(self, list_name: str, folder: str) -> bool:
        return fold_name(posixpath.basename(folder)) in self.words.words(list_name)
