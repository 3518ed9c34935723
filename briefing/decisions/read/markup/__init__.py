"""Each markup's text to an outline."""

from importlib import import_module

from briefing.decisions.model import MARKUPS
from briefing.decisions.read.outline import Outline


def outline(path: str, text: str) -> Outline:
    suffix = path[path.rfind(".") :].lower()
    name = MARKUPS.get(suffix, "markdown")
    # Imported on demand, since docutils is slow to load and few projects need it.
    markup = import_module(f"{__name__}.{name}")
    head, rest = Outline([]), text
    if _may_have_front_matter(text, name):
        from briefing.decisions.read.markup import front_matter  # as is YAML

        head, rest = front_matter.split(text)
    body: Outline = markup.outline(rest)
    matter = body.front_matter | head.front_matter
    return Outline(body.blocks, matter, head.faults, body.key_lines | head.key_lines, body.enforcement)


def _may_have_front_matter(text: str, markup: str) -> bool:
    """Site generators put it before any markup."""
    opening = text.lstrip()
    is_overline_or_listing = markup != "markdown" and opening.startswith(("----", "++++"))
    return opening.startswith(("---", "+++")) and not is_overline_or_listing
