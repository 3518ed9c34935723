"""What looks like the name of a file or folder in a record."""

import re

_PATH = re.compile(r"(?<![\w/.:*-])(?:\./)?[\w.@-]{1,80}(?:(?:/[\w.@*-]{0,80}){1,12}|\.[a-z]{1,5}\b)")


def paths_in(text: str) -> list[str]:
    likely = {word for word in text.split() if "/" in word or "." in word[:-1]}
    paths = {path.rstrip(".") for path in _PATH.findall(" ".join(likely))}
    return sorted(paths - {""})
