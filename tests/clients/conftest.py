import pytest
from real_agent import Agent


@pytest.fixture(params=["claude-code", "codex", "copilot", "gemini"])
def agent(box, request):
    box.commit()
    return Agent(box, request.param)
