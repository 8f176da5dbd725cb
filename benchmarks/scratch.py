"""Palace in this process, in a scratch home with one vault and one git project."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from rig import write

from palace.checks.diffs import project_file
from palace.decision.asking import action_in, only_named
from palace.decision.deciding import decide
from palace.decision.report import Broken, report_of
from palace.hooks.invocation import Invocation
from palace.project import find_project
from palace.standards.library import Library
from palace.standards.scope import Scope


class Scratch:
    def __init__(self, home: Path) -> None:
        self.vault, self.project = home / "vault", home / "shop"
        self.vault.mkdir()
        self.project.mkdir()
        config = {"vaults": [{"path": str(self.vault), "alias": "personal"}], "settings": {"gate": "off"}}
        write(home / ".config/palace/config.yaml", json.dumps(config))
        write(home / ".gitconfig", "[user]\nname=Scorer\nemail=scorer@example.com\n[init]\ndefaultBranch=main\n")
        self.git("init -q")

    def git(self, *lines: str) -> None:
        for line in lines:
            subprocess.run(["git", *line.split()], cwd=self.project, check=True)

    def scope(self) -> Scope:
        return Scope(Library().rulebook, find_project(str(self.project)))

    def violations(self, scope: Scope, subject: Mapping[str, str], standards: list[str] | None = None) -> list[Broken]:
        """What palace_standards_validate finds in a case's file, command, commit message or branch."""
        root = str(self.project)
        shown = [project_file(root, subject["path"], subject.get("content"))] if "path" in subject else []
        texts = (subject.get(name) for name in ("command", "commit_message", "branch"))
        action = action_in(scope, root, shown, *texts)
        return report_of(decide(action, only_named(scope, standards or [], None)))["violations"]

    def hook(self, event: str, session: str, **fields: Any) -> dict[str, Any]:
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.project), **fields}
        return json.loads(Invocation(["claude-code"]).output_for(json.dumps(payload).encode()) or "{}")


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="palace-accuracy-") as home:
        variables = {"HOME": home, "USERPROFILE": home, "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        with patch.dict(os.environ, variables, clear=True):
            yield Scratch(Path(home).resolve())
