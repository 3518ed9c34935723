import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.postgres import Postgres, programs
from tests.background import wait_for_jobs
from tests.support import Project, Team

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


@pytest.fixture(autouse=True)
def no_stray_jobs(tmp_path):
    yield
    wait_for_jobs(tmp_path)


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


@pytest.fixture
def team(postgres):
    return Team(postgres)


def _has_reftable(git):
    version = subprocess.run([git, "--version"], capture_output=True, text=True, check=True).stdout
    major, minor = re.findall(r"\d+", version)[:2]
    return (int(major), int(minor)) >= (2, 45)


@pytest.fixture
def recent_git(home, monkeypatch):
    """Puts a git that can make reftable repositories first on PATH."""
    ours = shutil.which("git", path=Path(__file__).parent.parent / ".tools/git/bin")
    for git in filter(None, [ours, shutil.which("git")]):
        if _has_reftable(git):
            monkeypatch.setenv("PATH", os.path.dirname(git) + os.pathsep + os.environ["PATH"])
            return
    (pytest.fail if os.environ.get("REQUIRE_REFTABLE") else pytest.skip)("reftable needs git 2.45 or later")
