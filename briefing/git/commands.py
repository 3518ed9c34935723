"""Starts git, and parses what it lists."""

from __future__ import annotations

import io
import os

from briefing.base import disk, processes
from briefing.base.errors import BriefingError
from briefing.base.value import Value
from briefing.git.repo import Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

# Set when we run inside one of git's own hooks, where they describe some other repository or index.
_MISLEADING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
# These change what a file's name means to git.
_PATHSPEC_MODES = ("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
# The second stops a git too old to know the first, by allowing it no transport.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# core.fsmonitor names a program to run, and the repository may be one that an agent has merely looked into.
_NO_MONITOR = ("-c", "core.fsmonitor=")
_LINK = "120000"
_SUBMODULE = "160000"
_TIMEOUT = 30
NOT_FETCHED = "outside the sparse checkout, and not fetched by this partial clone"

Variables = dict[str, str] | None  # to add to git's environment


class GitError(BriefingError):
    pass


class Entry(Value):
    """A path in the index or in a commit."""

    path: str
    mode: str
    blob: str
    tag: str  # in the index, the letter that `ls-files -v` gives it; a small one marks assume-unchanged
    size: int | None = None  # in a commit, if it was asked for and git knows it

    def __init__(self, path: str, mode: str, blob: str, tag: str = "") -> None:
        """Written out, since there is one for each tracked file, and the inherited one takes four times as long."""
        self.path = path
        self.mode = mode
        self.blob = blob
        self.tag = tag

    @property
    def is_link(self) -> bool:
        return self.mode == _LINK

    @property
    def is_submodule(self) -> bool:
        return self.mode == _SUBMODULE

    @property
    def is_skipped(self) -> bool:
        """Whether git does not keep it on disk, as outside a sparse checkout."""
        return self.tag in ("S", "s")

    @property
    def is_compared_with_disk(self) -> bool:
        """Whether it is neither skip-worktree nor assume-unchanged."""
        return self.tag in ("H", "M")


class Question(Value):
    args: tuple[str, ...]
    stdin: bytes = b""
    ok: tuple[int, ...] = (0,)  # the exit codes that are answers


def run(
    repo: Repo,
    *args: str,
    stdin: bytes = b"",
    timeout: float = _TIMEOUT,
    ok: tuple[int, ...] = (0,),
    offline: bool = False,
    monitor: bool = True,
    variables: Variables = None,
) -> bytes:
    """With `offline`, git fails rather than fetch an object that a partial clone lacks."""
    variables = variables or {}
    if offline:
        variables = variables | _OFFLINE
    [output] = ask(repo, [Question(args, stdin, ok)], timeout, monitor, variables)
    return output


def ask(
    repo: Repo, questions: list[Question], timeout: float, monitor: bool = False, variables: Variables = None
) -> list[bytes]:
    env = {name: value for name, value in os.environ.items() if name not in _MISLEADING + _PATHSPEC_MODES}
    env |= variables or {}
    programs = [processes.Program([*_git(repo, monitor), *question.args], question.stdin) for question in questions]
    try:
        answers = processes.run(programs, env, timeout)
    except processes.TooSlow:
        raise GitError(f"git {questions[0].args[0]} took more than {timeout:g} s.") from None
    except OSError as error:
        raise GitError(f"git could not be started ({error.strerror}). Put it on PATH.") from None
    for question, done in zip(questions, answers, strict=True):
        if done.code not in question.ok:
            raise GitError(f"git {question.args[0]} failed: {done.errors.decode(errors='replace').strip()}")
    return [done.output for done in answers]


def _git(repo: Repo, monitor: bool) -> list[str]:
    command = ["git", "-C", repo.root, "--no-optional-locks"]
    if not monitor:
        command += _NO_MONITOR
    if repo.root == repo.git_dir:  # a submodule's git folder, whose core.worktree may name a folder that is gone
        command += ["--git-dir=.", "--work-tree=."]
    return command


def line(repo: Repo, *args: str) -> str:
    """The answer to a question that git answers with exit 1 when there is none."""
    return os.fsdecode(run(repo, *args, ok=(0, 1))).strip()


def fields(
    repo: Repo,
    *args: str,
    timeout: float = _TIMEOUT,
    ok: tuple[int, ...] = (0,),
    offline: bool = False,
    monitor: bool = False,
) -> list[str]:
    """The answer of a command that is given -z."""
    output = run(repo, *args, timeout=timeout, ok=ok, offline=offline, monitor=monitor)
    return fields_in(output)


def fields_in(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def ended(items: Iterable[str], end: str) -> bytes:
    return os.fsencode("".join(item + end for item in items))


def literal(*paths: str) -> list[str]:
    """Pathspecs in which * and a leading colon are part of the name."""
    return [f":(literal){path}" for path in paths]


def _object_id(repo: Repo, name: str) -> str:
    return line(repo, "rev-parse", "--verify", "--quiet", "--end-of-options", name)


def commit(repo: Repo, ref: str) -> str:
    return _object_id(repo, ref + "^{commit}")


def _columns(rows: list[str]) -> Iterator[tuple[list[str], str]]:
    """`ls-files` and `ls-tree` both give some words, a tab and a path."""
    for row in rows:
        words, _, path = row.partition("\t")
        yield words.split(), path


def entries(repo: Repo, *paths: str) -> list[Entry]:
    """The index, or its part at some paths."""
    return entries_in(run(repo, *index_question(paths).args, offline=True, monitor=False))


def index_question(paths: Iterable[str]) -> Question:
    return Question(("ls-files", "--stage", "-v", "-z", "--", *literal(*paths)))


def entries_in(output: bytes) -> list[Entry]:
    return [Entry(path, mode, blob, tag) for (tag, mode, blob, _), path in _columns(fields_in(output))]


def tree_entries(
    repo: Repo, revision: str, *paths: str, sizes: bool = False, timeout: float = _TIMEOUT, offline: bool = False
) -> list[Entry]:
    """A commit, or its part at some paths. For `sizes`, a partial clone has to fetch the blobs."""
    flags = ["-r", "-z", "--full-tree"]
    if sizes:
        flags.append("--long")
    rows = fields(repo, "ls-tree", *flags, revision, "--", *literal(*paths), timeout=timeout, offline=offline)
    found = []
    for (mode, _, blob, *size), path in _columns(rows):
        entry = Entry(path, mode, blob)
        if size and size[0].isdigit():
            entry.size = int(size[0])
        found.append(entry)
    return found


def blob_ids(listed: list[Entry]) -> dict[str, str]:
    """Each path with its blob id. A link has none."""
    return {entry.path: "" if entry.is_link else entry.blob for entry in listed if not entry.is_submodule}


def blobs(repo: Repo, names: list[str], limit: int = disk.MAX_BYTES) -> dict[str, bytes | int]:
    """The content of each named blob that exists, or only its size if that is past `limit`."""
    found: dict[str, bytes | int] = {}
    wanted = {}
    for name, (blob, size) in _ids_and_sizes(repo, names).items():
        found[name] = size
        if size <= limit:
            wanted[name] = blob
    found.update(zip(wanted, _contents(repo, list(wanted.values())), strict=True))
    return found


def _ids_and_sizes(repo: Repo, names: list[str]) -> dict[str, tuple[str, int]]:
    requests = {name: request for name in names if (request := _as_one_line(repo, name))}
    if not requests:
        return {}
    answers = run(repo, "cat-file", "--batch-check", stdin=ended(requests.values(), "\n")).split(b"\n")[:-1]
    found = {}
    for name, answer in zip(requests, answers, strict=True):
        if head := _blob_head(answer):
            found[name] = head
    return found


def _blob_head(answer: bytes) -> tuple[str, int] | None:
    """The id and size that `cat-file` gives a blob. For what it cannot find it repeats the name, and ends in a word."""
    match answer.split():
        case [blob, b"blob", size] if size.isdigit():
            return blob.decode(), int(size)
    return None


def _as_one_line(repo: Repo, name: str) -> str:
    """A name that `cat-file` can take, or nothing if there is no such object. It reads lines before git 2.38."""
    if "\n" in name or "\r" in name:
        return _object_id(repo, name)
    return name


def _contents(repo: Repo, ids: list[str]) -> list[bytes]:
    if not ids:
        return []
    output = io.BytesIO(run(repo, "cat-file", "--batch", stdin=ended(ids, "\n")))
    found = []
    for _ in ids:
        head = _blob_head(output.readline())
        if not head:
            raise GitError("git cat-file failed: an object was removed while it was being read.")
        found.append(output.read(head[1]))
        output.readline()  # git ends each blob with a line end of its own
    return found


def local_blobs(repo: Repo, ids: list[str], limit: int = disk.MAX_BYTES) -> dict[str, bytes | int]:
    """As `blobs`, for those of some blob ids that need no fetch."""
    if not ids:
        return {}
    flags = ("--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
    present = run(repo, "rev-list", *flags, stdin=ended(ids, "\n"), offline=True).decode().split()
    return blobs(repo, present, limit)


def packs(repo: Repo) -> str:
    """The folder that changes when a partial clone fetches objects."""
    return os.path.join(repo.common_dir, "objects", "pack")


def content(blob: bytes | int | None) -> bytes:
    """One answer of `blobs` as a file's bytes. Raises Unreadable as a file on disk would."""
    if blob is None:
        raise disk.Unreadable(NOT_FETCHED)
    if isinstance(blob, int):
        raise disk.Unreadable(f"larger than {disk.MAX_BYTES // 1_000_000} MB")
    return blob


def left_out(repo: Repo, path: str) -> bytes | None:
    """The content of a file that a sparse checkout leaves out, or None if it is not one."""
    for entry in entries(repo, path):
        if entry.path == path and entry.is_skipped:
            if entry.is_link:
                raise disk.Unreadable("a link outside the sparse checkout")
            return content(local_blobs(repo, [entry.blob]).get(entry.blob))
    return None


def dirty(repo: Repo, timeout: float) -> dict[str, str]:
    """Paths that differ from HEAD, untracked ones included, each with its two-letter status."""
    flags = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
    rows = fields(repo, "status", *flags, timeout=timeout, monitor=True)  # the monitor spares it a scan of the tree
    return {row[3:]: row[:2] for row in rows if not row.endswith("/")}  # a folder is a nested repository


def changed_between(repo: Repo, old: str, new: str, offline: bool = False) -> list[str]:
    return fields(repo, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new, "--", offline=offline)


def config(repo: Repo) -> list[tuple[str, str, str]]:
    """Each setting as (file, key, value), the strongest last."""
    parts = fields(repo, "config", "--list", "--show-origin", "-z", monitor=True)  # or our override would be listed
    found = []
    for origin, setting in zip(parts[::2], parts[1::2], strict=True):
        key, _, value = setting.partition("\n")
        found.append((origin.removeprefix("file:"), key, value))
    return found


def renamed_to(repo: Repo, path: str) -> str:
    """The new name of a file, if the index or the last commit that touched it renamed it."""
    if not commit(repo, "HEAD"):
        return ""
    flags = ("-M", "--diff-filter=R", "--name-status", "-z")
    parts = fields(repo, "diff-index", "--cached", *flags, "HEAD", "--", timeout=1)
    last = run(repo, "rev-list", "-1", "HEAD", "--", *literal(path), timeout=1).decode().strip()
    if last:
        parts += fields(repo, "diff-tree", "-r", "--no-commit-id", *flags, last, "--", timeout=1)
    for old, new in zip(parts[1::3], parts[2::3], strict=True):
        if old == path:
            return new
    return ""
