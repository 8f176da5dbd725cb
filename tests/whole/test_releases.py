"""What an earlier release stored still opens whole, and what it offered is still offered."""

import json
import shutil
import sqlite3
from contextlib import closing

import generate
import pytest
from box import ROOT, snapshot, write

RELEASES = sorted((ROOT / "tests/releases").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


def offered():
    return {
        "tools": {tool.name: tool.input_schema for tool in generate.tools()},
        "commands": {
            name: sorted(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))
            for name, command in generate.commands().items()
        },
        "schemas": generate.schemas(),
    }


def facts(value, path=""):
    """Each name, type, default and choice as one line, without the wording around them."""
    if isinstance(value, dict):
        kept = {
            key: each for key, each in value.items() if not (key in ("description", "title") and isinstance(each, str))
        }
        return {path, *(fact for key, each in kept.items() for fact in facts(each, f"{path}/{key}"))}
    if isinstance(value, list):
        return {path, *(fact for each in value for fact in facts(each, path))}
    return {f"{path} = {value!r}"}


def test_every_tool_argument_command_flag_and_key_is_still_offered(release):
    then, now = json.loads((release / "interface.json").read_text("utf-8")), offered()
    assert sorted(facts(then) - facts(now)) == []
    for name, schema in then["tools"].items():
        assert {*now["tools"][name].get("required", ())} <= {*schema.get("required", ())}


def test_its_config_vault_and_journal_open_whole(box, release):
    shutil.copytree(release / "vault", box.home / "vault")
    shutil.copy(release / "config.yaml", box.config)
    with closing(sqlite3.connect(write(box.journal, b""))) as db:
        db.executescript((release / "journal.sql").read_text("utf-8"))
    box.file("a.py", "")
    before = snapshot(box.home / "vault")
    for command, answer in json.loads((release / "answers.json").read_text("utf-8")).items():
        assert sorted(facts(answer) - facts(box.cli(*command.split(), "--json", code=None).json)) == [], command
    box.cli("check", "--command", "git push -f", code=1)
    box.cli("check", "--command", "git commit --no-verify")  # Muted.
    assert snapshot(box.home / "vault") == before
