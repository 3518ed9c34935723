"""What `install`, `uninstall` and `doctor` tell the user."""

from dataclasses import dataclass, field
from typing import Literal

from briefing.base.text import one_line

Check = tuple[Literal["ok", "note", "FAIL"], str]  # a verdict, and what was found


@dataclass
class Report:
    lines: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def say(self, client_title: str, what: str) -> None:
        self.lines.append(f"{client_title}: {what}")

    def left_untouched(self, file: str, error: Exception, advice: str) -> None:
        cause = one_line(str(error)).rstrip(".")
        self.failures.append(f"{file} is left untouched: {cause}. {advice}")
