import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.postgres import Postgres, programs
from tests.support import Project

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))

_FOREIGN = ("GIT_", "XDG_", "BRIEFING_", "CLAUDE", "CODEX_", "COPILOT_", "GEMINI_", "CURSOR_", "PG")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Makes the real home folder, and any agent session that runs the tests, unreachable."""
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(_FOREIGN) or name == "PYTHONDONTWRITEBYTECODE"]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    (folder / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    return folder


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "shop")


@pytest.fixture
def code(project):
    """A project with one committed source file."""
    return project.add_code()


@pytest.fixture(scope="session")
def postgres():
    if os.name != "posix" or not programs():
        (pytest.fail if os.environ.get("REQUIRE_POSTGRES") else pytest.skip)("the team tests need PostgreSQL's server")
    with Postgres() as server:
        yield server
