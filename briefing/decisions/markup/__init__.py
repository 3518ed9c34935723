"""Each markup's text to an outline."""

from importlib import import_module

from briefing.decisions.outline import Outline

_MODULES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".rst": "rst",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
}
SUFFIXES = tuple(_MODULES)


def outline(path: str, text: str) -> Outline:
    name = _MODULES.get(path[path.rfind(".") :].lower(), "markdown")
    found: Outline = import_module(f"{__name__}.{name}").outline(text)
    return found
