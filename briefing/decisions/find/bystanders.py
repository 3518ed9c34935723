"""Which new documents cannot change what discovery finds, unless they read like records."""

import posixpath
from collections import Counter

from briefing.decisions.find import names
from briefing.decisions.read.vocabulary import Vocabulary

LARGE_FOLDER = 100  # documents, past which discovery may pass a folder over
SKILL = "SKILL.md"


def are_all(added: list[str], sniffed: dict[str, bool | None], words: Vocabulary) -> bool:
    """`sniffed` has the earlier documents that discovery looked into, each with whether it read like a record."""
    sizes = Counter(map(posixpath.dirname, sniffed))
    more = Counter(map(posixpath.dirname, added))
    homes_of_records = {names.home(path, words) for path, is_promising in sniffed.items() if is_promising}
    for folder, number in more.items():
        was_searched = sizes[folder] > 0
        if not was_searched or folder in homes_of_records or sizes[folder] + number > LARGE_FOLDER:
            return False
    return not any(_has_a_telling_name(path, words) for path in added)


def _has_a_telling_name(path: str, words: Vocabulary) -> bool:
    return names.is_log(path, words) or names.is_index(path, words) or posixpath.basename(path) == SKILL
