"""Which folder or log a new record belongs in."""

import posixpath
from collections import defaultdict

from briefing.decisions.find import names
from briefing.decisions.find.places import USUAL_FOLDERS, USUAL_LOG, Trust
from briefing.decisions.find.survey import Survey
from briefing.decisions.link.node import Node
from briefing.decisions.model import DEAD
from briefing.decisions.relate.governs import Tree
from briefing.decisions.write.draft import CannotWrite, Place


def choose(survey: Survey, folder: str, named: str | None) -> Place:
    """`folder` is the current one, and `named` a place or a record's file, both from the top of the repository."""
    places = [place for place in _with_records(survey) if not _is_archived(survey, place.path)]
    if named is not None:
        if _is_archived(survey, posixpath.normpath(named)):
            raise CannotWrite(f"{named} is archived, and takes no new records. Name another place with --in.")
        return _named(survey, places, posixpath.normpath(named))
    if not places:
        return _first_place(survey)
    living = [place for place in places if any(node.status not in DEAD for node in place.nodes)] or places
    nearest = _outermost(_nearest(survey, living, folder) or living)
    if len(nearest) > 1:
        raise _several([place.path for place in nearest])
    return nearest[0]


def _is_archived(survey: Survey, path: str) -> bool:
    """A place that the settings name is in use, whatever it is called."""
    declared = [*(survey.settings.adr_dirs or ()), *(survey.settings.decisions_files or ())]
    return path not in map(posixpath.normpath, declared) and survey.trees.is_archived(path)


def _with_records(survey: Survey) -> list[Place]:
    by_home = defaultdict(list)
    for node in survey.nodes:
        by_home[node.home].append(node)
    return [Place(home, home == nodes[0].path, _oldest_first(nodes)) for home, nodes in sorted(by_home.items())]


def _oldest_first(nodes: list[Node]) -> list[Node]:
    numbered = [node for node in nodes if node.record.number is not None]
    if 2 * len(numbered) >= len(nodes):
        return sorted(nodes, key=lambda node: (node.record.number or 0, node.record.date, node.path))
    return sorted(nodes, key=lambda node: (node.record.date, node.path, node.record.line))


def _is_inside(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _named(survey: Survey, places: list[Place], path: str) -> Place:
    if path == ".":
        path = ""
    for place in places:
        if path == place.path or any(node.path == path for node in place.nodes):
            return place
    if not names.is_document(path) and _would_be_read(survey, path):
        return Place(path, False, [])
    if path in _logs_that_are_read(survey):
        return Place(path, True, [])
    setting = "decisions_files" if names.is_document(path) else "adr_dirs"
    known = ", ".join(place.path or "." for place in places) or USUAL_FOLDERS[0]
    raise CannotWrite(
        f"A record in {path or '.'} would not be read. Name it under `{setting}` in .briefing.toml, or use: {known}."
    )


def _would_be_read(survey: Survey, path: str) -> bool:
    folders = survey.settings.adr_dirs
    if folders is None:
        folders = [*USUAL_FOLDERS, *(folder for folder, trust in survey.places.folders.items() if trust.is_trusted)]
    stays_in_repository = not path.startswith(("/", "../")) and path != ".."
    return stays_in_repository and any(_is_inside(path, folder.rstrip("/")) for folder in folders)


def _logs_that_are_read(survey: Survey) -> list[str]:
    if survey.settings.decisions_files is None:
        return [USUAL_LOG, *survey.places.logs]
    return list(survey.settings.decisions_files)


def _first_place(survey: Survey) -> Place:
    """A folder that was set up for records, or else the usual one."""
    if survey.settings.adr_dirs:
        return Place(posixpath.normpath(survey.settings.adr_dirs[0]), False, [])
    if survey.settings.decisions_files:
        return Place(posixpath.normpath(survey.settings.decisions_files[0]), True, [])
    folders = survey.places.folders
    declared = [folder for folder, trust in folders.items() if trust >= Trust.DECLARED]
    prepared = [folder for folder, trust in folders.items() if trust.is_trusted and any(survey.source.walk(folder, 0))]
    in_use = [folder for folder in (*declared, *prepared) if not _is_archived(survey, folder)]
    return _named(survey, [], [*in_use, USUAL_FOLDERS[0]][0])


def _nearest(survey: Survey, places: list[Place], folder: str) -> list[Place]:
    """The place that the folder lies in, or else those of the innermost package that holds it."""
    around = [place for place in places if place.path and _is_inside(folder, place.path)]
    if around:
        return [max(around, key=lambda place: len(place.path))]
    tree = Tree(survey.source.tracked, set(), survey.trees.words)
    by_package = defaultdict(list)
    for place in places:
        package = tree.package(place.path)
        if _is_inside(folder, package):
            by_package[package].append(place)
    return by_package[max(by_package, key=len, default="")]


def _outermost(places: list[Place]) -> list[Place]:
    """A folder of records stands for the categories inside it."""
    folders = [place.path for place in places if place.path and not place.is_log]
    return [place for place in places if not any(place.path.startswith(f"{folder}/") for folder in folders)]


def _several(paths: list[str]) -> CannotWrite:
    listed = "".join(f"\n  {path or '.'}" for path in paths)
    return CannotWrite(f"Decisions are kept in several places. Choose one with --in PLACE:{listed}")
