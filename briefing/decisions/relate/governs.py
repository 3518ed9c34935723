"""Which paths each decision governs."""

import posixpath
import re
from collections.abc import Collection

from briefing.base import patterns
from briefing.decisions.link.node import Node
from briefing.decisions.model import Finding, is_own
from briefing.decisions.read.vocabulary import Vocabulary, fold_name
from briefing.decisions.relate.tracked import Tracked
from briefing.git.repo import ancestors

_MOST_CHOICES = 200
_ANY_FILE = patterns.literal("")


class Tree(Tracked):
    """The tracked files, against which names in records are tested."""

    def __init__(self, files: Collection[str], records: Collection[str], words: Vocabulary) -> None:
        super().__init__(files, records)
        self.words = words

    def package(self, folder: str) -> str:
        """The package whose documentation holds a folder of records, or nothing at the top level."""
        upwards = ancestors(folder)[:-1]
        for path in reversed(upwards):
            if fold_name(posixpath.basename(path)) in self.words.words("documentation"):
                return posixpath.dirname(path)
        for path in upwards[1:]:
            if self._has_manifest(path):
                return path
        return ""

    def _has_manifest(self, folder: str) -> bool:
        return any(self.has(f"{folder}/{name}") for name in self.words.lists["manifests"])

    def named(self, name: str, package: str) -> str | None:
        """The one real file or folder that a name in a decision means."""
        name = re.sub(r"/\*.*", "", name.removeprefix("./")).strip("/")
        for path in (posixpath.join(package, name), name):
            if self.has(path):
                return path
        return self.only_one_ending_in(name)


def governed(node: Node, tree: Tree) -> tuple[dict[str, patterns.Pattern], list[str], list[Finding]]:
    """A record's patterns, each under the text to show for it, and the texts of those that it declares."""
    found, findings = _declared(node, tree)
    declared = list(found)
    for path in _inferred(node, tree):
        found[path] = patterns.literal(path)
    return found, declared, findings


def _declared(node: Node, tree: Tree) -> tuple[dict[str, patterns.Pattern], list[Finding]]:
    """The patterns in a record's front matter, and a warning for each that matches nothing."""
    found: dict[str, patterns.Pattern] = {}
    findings = []
    for key, written in node.record.patterns:
        parsed = _parse(written)
        found |= parsed
        if any(map(tree.has_match, parsed.values())):
            continue
        is_prose = key in ("scope", "affects") and not re.search(r"[/*]", written)  # as in "scope: backend team"
        if is_prose:
            found.pop(written, None)
        elif tree.has_match(_ANY_FILE):
            message = f"{node.id}: the pattern {written} matches no tracked file."
            fix = f"Correct or remove it under `{key}`."
            findings.append(Finding("pattern", "warning", node.path, 1, message, fix))
    return found, findings


def _inferred(node: Node, tree: Tree) -> list[str]:
    """The files and folders that a record names, and the package that it documents."""
    if not is_own(node.path):
        return []  # the files that it names may well be its own repository's
    package = tree.package(posixpath.dirname(node.path))
    named = [tree.named(name, package) for name in node.record.named_paths]
    return [path for path in (*named, package) if path and tree.is_narrow(path)]


def _parse(written: str) -> dict[str, patterns.Pattern]:
    parsed = {}
    try:
        choices = expand(written)
    except ValueError:
        return {}
    for pattern in choices:
        try:
            parsed[pattern] = patterns.parse(pattern)
        except ValueError:
            continue
    return parsed


def expand(pattern: str) -> list[str]:
    """Editors' rule files write `*.{ts,tsx}`, which git's patterns lack. Raises ValueError for too many choices."""
    done = []
    waiting = [pattern]
    while waiting:
        current = waiting.pop(0)
        if braces := re.search(r"\{([^{}]*)\}", current):
            before, after = current[: braces.start()], current[braces.end() :]
            waiting += [before + choice.strip() + after for choice in braces[1].split(",")]
        else:
            done.append(current)
        if len(done) + len(waiting) > _MOST_CHOICES:
            raise ValueError(f"the braces in {pattern} give more than {_MOST_CHOICES} patterns")
    return list(dict.fromkeys(done))
