"""The patch format of OpenAI's models, which Codex and Copilot both apply."""

from __future__ import annotations

from briefing.events import Edit


def edits(patch: str) -> list[Edit]:
    found = []
    for part in ("\n" + patch.replace("\r\n", "\n")).split("\n*** ")[1:]:
        header, *lines = part.rstrip("\n").split("\n")
        action, _, path = (field.strip() for field in header.partition(":"))
        if action == "Add File":
            found.append(Edit(path, content="".join(line[1:] + "\n" for line in lines)))
        elif action == "Delete File":
            found.append(Edit(path, deletes=True))
        elif action == "Update File":
            found.append(Edit(path, replacements=_replacements(lines)))
        elif action == "Move to" and found:
            source = found.pop()
            found.append(source.but(replacements=_replacements(lines), deletes=True, moved_to=path))
            found.append(Edit(path, content=""))  # whatever is there is replaced
    return found


def _replacements(lines: list[str]) -> list[tuple[str, str]]:
    chunks: list[list[str]] = [[]]
    for line in lines:
        chunks.append([]) if line.startswith("@@") else chunks[-1].append(line)
    return [(_side(chunk, "+"), _side(chunk, "-")) for chunk in chunks if chunk]


def _side(chunk: list[str], other_sign: str) -> str:
    return "\n".join(line[1:] for line in chunk if not line.startswith(other_sign))
