"""A source's records, and the reason for whatever else is in it."""

import posixpath
from dataclasses import dataclass

from briefing.base.text import count
from briefing.decisions.find import discover, names, verdict
from briefing.decisions.find.places import Places
from briefing.decisions.find.source import Source
from briefing.decisions.find.trees import Trees
from briefing.decisions.find.verdict import Verdict
from briefing.decisions.link.node import Node
from briefing.decisions.model import Finding
from briefing.decisions.read.left_out import LeftOut
from briefing.decisions.read.reader import Reader
from briefing.git.config import Settings


@dataclass
class Survey:
    nodes: list[Node]  # linked, and with their ids
    findings: list[Finding]
    places: Places
    doubtful: list[str]
    verdicts: dict[str, Verdict]
    parts_left_out: dict[str, list[LeftOut]]  # of each file that was read
    source: Source
    settings: Settings
    trees: Trees
    reader: Reader

    def verdict(self, path: str) -> Verdict:
        """Answers for any path, given from the top of the repository."""
        try:
            real = self.source.resolve(path)
        except OSError as error:
            return verdict.left_out(f"It is {error}.", "Make it a file inside the repository.")
        if real is None:
            return verdict.left_out("Nothing is at this path.", "")
        if real in self.verdicts:
            return self.verdicts[real]
        if discover.is_excluded(path, self.settings):
            return verdict.left_out("It matches `exclude` in .briefing.toml.", "Take the pattern out of `exclude`.")
        if names.is_document(real):
            return self._on_unread_document(real)
        if any(self.source.walk(real, 0)) or any(other.startswith(real + "/") for other in self.source.tracked):
            return self._on_folder(real)
        remedy = "If it is code, `briefing list --for PATH` gives the decisions that bear on it."
        return verdict.left_out("It is not Markdown, reStructuredText or AsciiDoc.", f"{remedy} {verdict.NAME_LOG}")

    def _on_folder(self, folder: str) -> Verdict:
        inside = [node for node in self.nodes if not folder or node.path.startswith(folder + "/")]
        if inside:
            return verdict.left_out(f"It is a folder, which holds {count(len(inside), 'record')}.", "")
        return verdict.left_out("It is a folder in which no record was found.", "Name it under `adr_dirs`.")

    def _on_unread_document(self, path: str) -> Verdict:
        is_log = names.is_log(path, self.trees.words)
        remedy = verdict.NAME_LOG if is_log else verdict.NAME_FOLDER
        if is_log and self.settings.decisions_files is not None:
            return verdict.left_out("`decisions_files` names the logs, and not this one.", remedy)
        if not is_log and self.settings.adr_dirs is not None:
            return verdict.left_out("`adr_dirs` names the folders of records, and not this one.", remedy)
        if tree := self.trees.find(posixpath.dirname(path), "foreign", "teaching"):
            return verdict.left_out(tree.reason, remedy)
        if path not in self.source.tracked:
            return verdict.left_out("Git does not track it, and it lies in no folder of records.", remedy)
        reason = "It is not named as a log, and its folder is neither named for records nor full of them."
        return verdict.left_out(reason, verdict.NAME_EITHER)
