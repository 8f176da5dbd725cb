import os

import pytest
from box import Box
from team import Team


@pytest.fixture
def box(tmp_path, monkeypatch):
    """A scratch home with one vault and one git project. No test sees this machine's own settings."""
    for name in list(os.environ):
        if name.startswith(("PALACE_", "XDG_", "CLAUDE_", "CODEX_", "COPILOT_", "GEMINI_", "GIT_", "PRE_COMMIT")):
            monkeypatch.delenv(name)
    made = Box(tmp_path.resolve())
    for name in ("HOME", "USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, str(made.home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(made.project)
    made.git("init", "-q")
    return made


@pytest.fixture
def server(box):
    with box.server() as client:
        yield client


@pytest.fixture
def open_box(box):
    """A box with the gate off, for tests about what comes after it."""
    box.configure(settings={"gate": "off"})
    return box


@pytest.fixture
def team(box):
    return Team(box)
