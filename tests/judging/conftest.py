import pytest
from stand_in import Judge

RULES = "- Never hide an error behind a fallback.\n- A helper has one home.\n- Names should be plain."


@pytest.fixture
def judge(box):
    box.standard("Style", RULES)
    box.file("app.py", "def load():\n    return read()\n")
    box.commit()
    return Judge(box)
