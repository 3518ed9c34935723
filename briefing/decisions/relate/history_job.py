"""Reads history and writes a worktree's summary. Hooks run it as a process of its own."""

from __future__ import annotations

import marshal
import os
import sys

from briefing.base import disk, faults, jobs, memo
from briefing.base.text import count
from briefing.decisions.model import SUFFIXES
from briefing.decisions.relate import history_code, history_commits, history_files
from briefing.decisions.relate.citations import Names
from briefing.git import commands as git
from briefing.git import log
from briefing.git.repo import Repo, in_git


def run(repo: Repo, names: Names) -> None:
    """If git fails, the summary is left empty until a ref moves, or every hook would start another job."""
    inputs = history_files.inputs(repo, names, disk.settled_stamp)
    try:
        _summarize(repo, git.commit(repo, "HEAD"), names)
    except git.GitError:
        _summarize(repo, "", names)
    _save(repo, history_files.DONE, inputs)


def _summarize(repo: Repo, head: str, names: Names) -> None:
    if not head:
        for name in (history_files.BY_FILE, history_files.RECENT, history_files.COUNTS):
            _save(repo, name, None)
        return
    commits = history_commits.read(repo, head, names)
    _save(repo, history_files.BY_FILE, _shards(history_commits.by_file(commits)))
    _save(repo, history_files.RECENT, history_commits.recent(commits))
    _save(repo, history_files.COUNTS, history_code.counts(repo, head, names))


def _save(repo: Repo, name: str, value: object) -> None:
    if os.path.isdir(repo.git_dir):  # saving would make the folders of a deleted repository again
        memo.save(repo, name, repo.root, value)


def _shards(weights: dict[str, dict[str, float]]) -> list[bytes]:
    shards: list[dict[str, dict[str, float]]] = [{} for _ in range(history_files.SHARDS)]
    for path, of_path in weights.items():
        shards[history_files.shard_of(path)][path] = of_path
    return [marshal.dumps(shard) for shard in shards]


def files_of(repo: Repo, key: str, names: Names) -> list[tuple[str, str]]:
    if not repo.git_dir:
        return []
    try:
        citing = set(history_code.citing_files(repo, "HEAD", names).get(key, ()))
        commits = history_commits.read(repo, "HEAD", names)
        present = set(log.files(repo, "HEAD"))
    except git.GitError:
        return []  # there is no commit yet, or no git
    touching: dict[str, list[history_commits.Commit]] = {path: [] for path in citing}
    for commit in commits:
        if key in commit.keys:
            for path in present.intersection(commit.paths):
                touching.setdefault(path, []).append(commit)

    def rank(path: str) -> tuple[bool, float, str]:
        return path not in citing, -sum(map(history_commits.weight_for_files, touching[path])), path

    code = sorted((path for path in touching if not path.endswith(SUFFIXES)), key=rank)
    return [(path, _evidence(key, path in citing, touching[path])) for path in code]


def _evidence(key: str, is_citing: bool, commits: list[history_commits.Commit]) -> str:
    parts = []
    if is_citing:
        parts.append("cites it")
    if citing := [commit for commit in commits if key in commit.cited]:
        parts.append(f"changed in {count(len(citing), 'commit')} citing it")
    if changing := [commit for commit in commits if key in commit.changed]:
        parts.append(f"changed with it in {count(len(changing), 'commit')}")
    return "; ".join(parts)


def main(root: str) -> None:
    repo = in_git(root)
    if not repo:
        return
    try:
        if names := memo.load(repo, history_files.NAMES, repo.root):
            run(repo, names)
    except Exception as error:
        faults.log(repo.state, "history", faults.describe(error))
        return  # the lock stays, so that the next try is not at once
    jobs.unlock(history_files.lock(repo))


if __name__ == "__main__":
    main(sys.argv[1])
