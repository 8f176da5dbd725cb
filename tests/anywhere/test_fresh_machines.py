"""Committed rules hold where Palace has never been set up."""

import json
import os
import subprocess

import pytest
import yaml
from box import BIN, ROOT, needs_sh, write


@pytest.fixture
def fresh(box):
    box.standard("A", "- Never use `print()`.", vault=box.project / "rules")
    box.file(".palace/project.yaml", "vaults:\n- {alias: team, path: rules}\n")
    box.file("old.py", "print(1)\n")
    box.commit()
    box.git("checkout", "-qb", "feature")
    box.file("new.py", "print(2)\n")
    box.commit()
    box.config.unlink()
    return box


@pytest.fixture
def shallow(fresh, monkeypatch):
    fresh.git("checkout", "-q", "main")
    fresh.file("old.py", "log(1)\n")
    fresh.commit()
    clone = fresh.root / "ci"
    fresh.git("clone", "-q", "--depth=1", "--no-single-branch", "-b", "feature", fresh.project.as_uri(), clone)
    monkeypatch.chdir(clone)
    return fresh


def test_check_reads_the_projects_folder_vault_and_leaves_no_config(fresh):
    found = fresh.cli("check", "--diff", "main", "--json", code=1).json["violations"]
    assert [(each["vault"], each["file"]) for each in found] == [("team", "new.py")]
    assert not fresh.config.exists()


def test_it_names_a_vault_that_it_did_not_fetch(fresh):
    fresh.file(".palace/project.yaml", "vaults:\n- {alias: team, path: rules}\n- {alias: far, url: 'file:///none'}\n")
    assert "Not read: far" in fresh.cli("check", "old.py", code=1).err


@needs_sh
@pytest.mark.parametrize("revision", ["origin/main", "origin/main...HEAD"])
def test_a_shallow_checkout_is_named_and_blames_nobody(shallow, revision):
    said = shallow.cli("check", "--diff", revision, code=2)
    assert "shallow" in said.err
    assert said.out == ""


@needs_sh
def test_the_actions_steps_check_a_shallow_checkout(shallow):
    fetching, _installing, checking = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    variables = os.environ | {"BASE": "main", "VAULT": "", "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-ec", fetching["run"] + checking["run"]], env=variables, capture_output=True)
    assert done.returncode == 1, done.stderr
    assert b"::error file=new.py" in done.stdout
    assert b"old.py" not in done.stdout


def test_the_set_up_line_makes_a_fresh_container_enforce_them(fresh):
    fresh.cli("join", "--yes")
    fresh.cli("install", "claude-code", "--command-hooks")
    assert "palace-hook" in json.dumps(json.loads((fresh.home / ".claude/settings.json").read_text("utf-8"))["hooks"])
    assert (
        "Never use `print()`"
        in fresh.before("Write", file_path=str(write(fresh.project / "c.py", "")), content="print(3)").refusal
    )
