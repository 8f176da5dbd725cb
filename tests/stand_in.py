"""A command that stands in for the user's agent, and past conversations as the clients record them."""

import itertools
import json
import re
import sys
from datetime import UTC, datetime, timedelta

from box import write

_OPENING = """\
import json, os, re, sys, time, uuid
from pathlib import Path
question, job = sys.stdin.buffer.read().decode(), os.environ["PALACE_JOB"]
Path(__file__).with_name(f"{time.time_ns()}-{uuid.uuid4()}.question").write_bytes(question.encode())
rules = {text: rule_id for rule_id, text in re.findall(r"\\[(\\w{8})\\] (.*)", question)}
"""
_numbers = itertools.count()


class StandIn:
    """Its script has `question`, `job`, and `rules`, which gives each rule's id by its text."""

    def __init__(self, box, **settings):
        self.folder = box.root / "agent"
        self.settings = {"gate": "off", "agent": [sys.executable, str(self.folder / "agent.py")], **settings}
        box.configure(settings=self.settings)
        self.does("sys.exit('It has no script.')")

    def does(self, script):
        write(self.folder / "agent.py", _OPENING + script)

    @property
    def questions(self):
        return [path.read_text("utf-8") for path in sorted(self.folder.glob("*.question"))]


class ClaudeConversation:
    def __init__(self, box, name, days_ago=0, cwd=None):
        self.name, self.cwd = name, cwd or box.project
        self.began = datetime.now(UTC) - timedelta(days=days_ago, hours=1)
        self.path = box.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.cwd)) / f"{name}.jsonl"
        write(self.path, "")

    def add(self, kind, **fields):
        at = self.began + timedelta(milliseconds=next(_numbers))
        place = {"sessionId": self.name, "cwd": str(self.cwd), "gitBranch": "topic", "timestamp": at.isoformat()}
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"type": kind, **place, **fields}) + "\n")
        return self

    def user(self, text):
        return self.add("user", message={"content": text})

    def queued(self, text):
        return self.add("attachment", attachment={"type": "queued_command", "commandMode": "prompt", "prompt": text})

    def says(self, text):
        return self.add("assistant", message={"content": [{"type": "text", "text": text}]})

    def calls(self, tool, output="", failed=False, **given):
        number = f"call{next(_numbers)}"
        self.add("assistant", message={"content": [{"type": "tool_use", "id": number, "name": tool, "input": given}]})
        result = {"type": "tool_result", "tool_use_id": number, "content": output, "is_error": failed}
        return self.add("user", message={"content": [result]})

    def runs(self, command, output="", failed=False):
        return self.calls("Bash", output, failed, command=command)

    def writes(self, path, content):
        return self.calls("Write", file_path=str(self.cwd / path), content=content)


class Judge(StandIn):
    def __init__(self, box, **settings):
        super().__init__(box, **{"judge": True} | settings)
        self.finds()

    def finds(self, *findings, first=""):
        """Each finding is a part of a rule's text, a quote, and what else differs from a sure one in `app.py`."""
        self.does(
            f"{first}\n"
            "def finding(words, quote, more={}):\n"
            "    rule_id = next((rules[text] for text in rules if words in text), words)\n"
            "    return {'rule_id': rule_id, 'file': 'app.py', 'quote': quote, 'why': 'Zebra.', 'sure': True} | more\n"
            f"print(json.dumps({{'findings': [finding(*given) for given in {findings!r}]}}))\n"
        )
