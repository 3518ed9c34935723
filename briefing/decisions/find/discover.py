"""Which folders and files may hold records."""

import posixpath
from collections import Counter
from collections.abc import Callable

from briefing.base import patterns
from briefing.decisions.find import declared, listing, names, translations, verdict
from briefing.decisions.find.bystanders import LARGE_FOLDER
from briefing.decisions.find.places import USUAL_FOLDERS, USUAL_LOG, Places, Trust
from briefing.decisions.find.source import Source
from briefing.decisions.find.trees import Trees
from briefing.decisions.read.vocabulary import Vocabulary, fold_name
from briefing.git import submodules
from briefing.git.config import Settings
from briefing.git.repo import ancestors

Sniff = Callable[[list[str]], list[str]]


def discover(source: Source, settings: Settings, trees: Trees, sniff: Sniff) -> Places:
    """`sniff` picks the tracked documents that read like records."""
    search = _Search(source, settings, trees)
    search.add_folders(sniff)
    search.add_files()
    search.add_logs()
    search.drop_translations()
    return search.places


def is_excluded(path: str, settings: Settings) -> bool:
    return any(patterns.matches(pattern, path) for pattern in settings.exclude)


class _Search:
    def __init__(self, source: Source, settings: Settings, trees: Trees) -> None:
        self.source = source
        self.settings = settings
        self.trees = trees
        self.words = trees.words
        self.places = Places()
        self.documents = [path for path in filter(names.is_document, source.tracked) if self._is_searched(path)]

    def add_folders(self, sniff: Sniff) -> None:
        found = self.places.folders
        for folder, trust in self._folders(sniff).items():
            real = self._resolve(folder)
            if real is not None:
                found[real] = max(trust, found.get(real, trust))

    def add_files(self) -> None:
        """Of two folders that hold a file, the inner one has the last word."""
        for folder, trust in sorted(self.places.folders.items()):
            with_subfolders = trust != Trust.GUESSED and folder != ""
            for path, objection in listing.documents(self.source, folder, self.words, with_subfolders).items():
                if objection:
                    self.places.left_out[path] = objection
                elif (real := self._resolve_wanted(path)) and names.is_document(real):
                    self.places.files[real] = folder

    def add_logs(self) -> None:
        """A file that is named as a log is never read as one record, even where the settings name other logs."""
        named = dict.fromkeys(self._log_paths())
        for path in named:
            real = self._resolve_wanted(path)
            # A link may lead to a file such as .env, which must not be read.
            if real and (real in named or names.is_document(real)):
                self.places.logs.setdefault(real, self._trust_in_log(path))
        for path in list(self.places.files):
            if path in self.places.logs or self._is_log(path):
                del self.places.files[path]

    def drop_translations(self) -> None:
        for path, original in translations.originals(self.places, self.words).items():
            self.places.files.pop(path, None)
            self.places.logs.pop(path, None)
            self.places.left_out[path] = verdict.left_out(f"It is a translation of {original}.", verdict.NAME_EITHER)

    def _folders(self, sniff: Sniff) -> dict[str, Trust]:
        if self.settings.adr_dirs is not None:
            return dict.fromkeys(self.settings.adr_dirs, Trust.CHOSEN)
        named = {folder: self._trust_by_name(folder) for folder in _folders_by_name(self.documents, self.words)}
        named |= dict.fromkeys(USUAL_FOLDERS, Trust.CONVENTIONAL)
        named |= dict.fromkeys(self._declared_folders(), Trust.DECLARED)
        others = [path for path in self._outside_guides(self.documents) if named.keys().isdisjoint(ancestors(path))]
        others = self._outside_large_archives(others)
        return _folders_by_content(others, sniff(others), self.words) | named

    def _outside_large_archives(self, documents: list[str]) -> list[str]:
        """Hundreds of archived notes take long to read, and none of them could be in force."""
        sizes = Counter(map(posixpath.dirname, documents))
        large = [folder for folder, size in sizes.items() if size > LARGE_FOLDER]
        archived = {folder for folder in large if self.trees.find(folder, "frozen")}
        return [path for path in documents if posixpath.dirname(path) not in archived]

    def _trust_by_name(self, folder: str) -> Trust:
        if self.trees.find(folder, "teaching", "working"):
            return Trust.GUESSED
        if names.is_only_for_records(folder):
            return Trust.CONVENTIONAL
        return Trust.NAMED

    def _declared_folders(self) -> list[str]:
        tracked = [path for path in self.source.tracked if path.endswith(declared.FILES)]
        own = [path for path in tracked if not self.trees.above(posixpath.dirname(path))]
        found = []
        for path in dict.fromkeys([*declared.FILES, *own]):
            folders, fault = declared.folders(self.source, path)
            found += folders
            if fault:
                self.places.skipped.append((path, fault))
        return found

    def _log_paths(self) -> list[str]:
        if self.settings.decisions_files is not None:
            return list(self.settings.decisions_files)
        paths = [*self._outside_guides(self.documents), *self.places.files]
        wanted = [path for path in paths if path in self.places.files or path not in self.places.left_out]
        return [USUAL_LOG, *filter(self._is_log, wanted)]

    def _is_log(self, path: str) -> bool:
        if path in self.places.files and self.places.trust_in(path) != Trust.GUESSED:
            return names.is_log_among_records(path, self.words)
        return names.is_log(path, self.words)

    def _trust_in_log(self, path: str) -> Trust:
        if self.settings.decisions_files is not None:
            return Trust.CHOSEN
        if self.places.trust_in(path).is_trusted:
            return self.places.trust_in(path)
        folder = posixpath.dirname(path)
        if self.trees.above(folder) or not names.is_plain_log(path, self.words):
            return Trust.GUESSED
        if names.is_in_capitals(path) or self._is_home_of_notes(folder):
            return Trust.CONVENTIONAL
        return Trust.GUESSED

    def _is_home_of_notes(self, folder: str) -> bool:
        """The top of the project, of a package, of their documentation or of a tool's own folder."""
        name = posixpath.basename(folder)
        if not folder or name.startswith(".") or self.trees.is_package(folder):
            return True
        return self.words.ends("documentation", fold_name(name)) or self.words.has("notes", name)

    def _outside_guides(self, paths: list[str]) -> list[str]:
        return [path for path in paths if not self.trees.find(posixpath.dirname(path), "teaching")]

    def _is_searched(self, path: str) -> bool:
        return not self.trees.find(posixpath.dirname(path), "foreign") and not is_excluded(path, self.settings)

    def _resolve_wanted(self, path: str) -> str | None:
        if is_excluded(path, self.settings):
            return None
        return self._resolve(path)

    def _resolve(self, path: str) -> str | None:
        try:
            return self.source.resolve(path)
        except OSError as error:
            if not self._is_only_a_guess(path, error):
                self.places.skipped.append((path, str(error)))
            return None

    def _is_only_a_guess(self, path: str, error: OSError) -> bool:
        """Nothing says that a missing submodule named docs has a docs/adr."""
        is_inside_missing = isinstance(error, submodules.Missing) and error.path != path
        return is_inside_missing and path in USUAL_FOLDERS and self.settings.adr_dirs is None


def _folders_by_name(documents: list[str], words: Vocabulary) -> list[str]:
    folders: set[str] = set()
    for parent in set(map(posixpath.dirname, documents)):
        folders.update(ancestors(parent))
    named = {folder for folder in folders if names.is_record_folder(folder, words)}
    # Only the outermost counts, since a record's own folder may end in such a word too.
    return [folder for folder in named if named.isdisjoint(ancestors(folder)[1:])]


def _folders_by_content(documents: list[str], promising: list[str], words: Vocabulary) -> dict[str, Trust]:
    """Folders in which a third of the documents read like records, or one that does is named as an ADR."""
    if not promising:
        return {}
    hits = Counter(names.home(path, words) for path in promising)
    sizes = Counter(names.home(path, words) for path in documents)
    with_an_adr = {names.home(path, words) for path in promising if names.has_adr_number(path)}
    full = [folder for folder, count in hits.items() if folder != "" and 3 * count >= sizes[folder]]
    found = dict.fromkeys(full, Trust.GUESSED)
    most = max((hits[folder] for folder in full), default=0)
    for folder in sorted(with_an_adr):
        # Beside a fuller home of records, a few among many session notes are not worth reading them all for.
        is_a_haystack = sizes[folder] > LARGE_FOLDER and hits[folder] < most
        if not is_a_haystack:
            found[folder] = Trust.GUESSED
    return found
