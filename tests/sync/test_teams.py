"""A team's way through Palace: pinning, joining, pull requests, CI and git's hooks."""

import json
import os
import subprocess

import pytest
from box import BIN, ROOT, block, snapshot, write

from palace.insights import topics
from palace.journal import events
from palace.journal.totals import Filter
from palace.project import Project
from palace.standards.library import Library
from palace.standards.scope import Scope

PROTECTION = '#!/bin/sh\ngrep -q refs/heads/main && echo "main is protected" >&2 && exit 1\nexit 0\n'


def become(box, monkeypatch, name, project):
    """Another person, with a home of their own and no Palace config."""
    home = write(box.root / name / ".gitconfig", (box.home / ".gitconfig").read_text()).parent
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(project)
    box.project = project


def test_a_team_from_a_leads_rule_file_to_ci(box, monkeypatch):
    standards, code = box.root / "standards.git", box.root / "acme/shop.git"
    for remote in (standards, code):
        box.git("init", "-q", "--bare", remote)
    box.file("AGENTS.md", "- Never run `npm publish`.\n- Never use `print()`.\n")
    box.commit()
    box.git("remote", "add", "origin", code)
    box.cli("vault", "add", f"file://{standards}", "--alias", "team")
    box.cli("enforce", "--vault", "team", "--yes")
    box.cli("sync")
    box.cli("vault", "pin", "team")
    box.commit()
    box.git("push", "-q", "origin", "HEAD")
    write(standards / "hooks/pre-receive", PROTECTION).chmod(0o755)

    box.git("clone", "-q", code, box.root / "clone")
    become(box, monkeypatch, "newcomer", box.root / "clone")
    assert "palace join" in box.hook("SessionStart", source="startup").notice
    assert "palace join" in box.cli("doctor", code=1).out
    assert str(standards) in box.cli("join", code=1).out
    assert not (box.root / "newcomer/.local/share/palace/vaults").exists()
    box.cli("join", "--yes")
    assert "palace join" not in box.hook("SessionStart", "s2", source="startup").notice
    assert "npm publish" in box.bash("npm publish", "s2").refusal
    assert "user's decision" in box.bash("palace join --yes", "s2").refusal

    vault = next((box.root / "newcomer/.local/share/palace/vaults").iterdir())
    box.standard("Helm", "- Never run `helm uninstall`.", vault=vault)
    assert "main is protected" in box.cli("sync", code=2).err
    branch = box.cli("sync", "--branch", "--json").json["vaults"][0]["branch"]
    box.git("update-ref", "refs/heads/main", branch, cwd=standards)
    box.cli("sync")
    assert box.git("status", "--porcelain", cwd=vault) == ""

    box.git("clone", "-q", standards, box.root / "checked out")
    become(box, monkeypatch, "ci", box.project)
    box.file("a.py", "print(1)\n")
    box.commit()
    assert "a.py:1" in box.cli("check", "--vault", box.root / "checked out", "--diff", "origin/main", code=1).out


def name_vaults(box, *entries):
    box.file(".palace/project.yaml", json.dumps({"vaults": entries, "settings": {"gate": "off"}}))


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"url": "--upload-pack=touch x"}, "an option or a command"),
        ({"url": "ext::sh -c x"}, "an option or a command"),
        ({"url": "ssh://-oProxyCommand=x/a"}, "no https, ssh or file URL"),
        ({"url": "https://example.com/a", "ref": "--x"}, "an option or a command"),
        ({"path": "../home"}, "leaves the repository"),
        ({"path": "link"}, "leaves the repository"),
        ({"path": "."} | {"url": "https://example.com/a"}, "either"),
        ({"path": ".", "alias": "personal"}, "is taken"),
        ({"path": ".", "alias": "../a"}, "alias"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(box, entry, cause):
    (box.project / "link").symlink_to(box.home)
    name_vaults(box, {"alias": "team"} | entry)
    before = box.config.read_text()
    assert cause in box.cli("join", "--yes", code=2).err
    assert box.config.read_text() == before


def test_invalid_yaml_in_the_projects_file_is_named(box):
    box.file(".palace/project.yaml", "vaults: [\n")
    assert "invalid YAML" in box.cli("join", code=2).err
    assert "invalid YAML" in box.hook("SessionStart", source="startup").notice


def test_a_changed_or_removed_entry_needs_a_new_yes(box, monkeypatch):
    for folder, program in (("one", "npm"), ("two", "yarn")):
        box.standard("A", f"- Never run `{program}`.", vault=box.project / folder)

    def banned():
        return [program for program in ("npm", "yarn") if box.cli("check", "--command", program, code=None).code]

    name_vaults(box, {"alias": "team", "path": "one"})
    assert banned() == []
    box.cli("join", "--yes")
    name_vaults(box, {"alias": "team", "path": "two"})
    assert banned() == ["npm"]
    assert "has changed" in box.hook("SessionStart", source="startup").notice
    box.cli("join", "--yes")
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(box.home)
        assert banned() == []
    (box.project / ".palace/project.yaml").unlink()
    assert banned() == ["yarn"]
    box.cli("join", "--yes")
    assert banned() == []
    assert list(Library().config.vaults) == ["personal"]


@pytest.fixture
def ruled(box, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    box.standard("A", "- Use Conventional Commits.\n- No keys." + block(check="text", forbid=r"live_\w+"))
    box.file("old.txt", "live_old\n")
    box.commit()
    return box


def test_in_ci_binary_files_pass_and_messages_are_checked(ruled):
    ruled.file("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff")
    ruled.file("film.mp4", b"\0" * 2_100_000)
    ruled.commit()
    for revision in ("HEAD~1", "HEAD~1...HEAD"):
        ruled.cli("check", "--diff", revision)
        assert (
            ruled.git("rev-parse", "--short", "HEAD") in ruled.cli("check", "--diff", revision, "--commits", code=1).out
        )
    assert "--diff" in ruled.cli("check", "--staged", "--commits", code=2).err


def test_sarif_gives_each_result_a_rule_and_a_place(ruled):
    ruled.file("my notes.txt", "a\nlive_new\n")
    (run,) = ruled.cli("check", "--diff", "HEAD", "--format", "sarif", code=1).json["runs"]
    (result,) = run["results"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [result["ruleId"]]
    place = {"artifactLocation": {"uri": "my%20notes.txt"}, "region": {"startLine": 2}}
    assert result["locations"] == [{"physicalLocation": place}]


def succeeds(line):
    return subprocess.run(line, shell=True, capture_output=True).returncode == 0


def commits(text="a", message="fix: a"):
    return succeeds(f"echo {text} > new.txt && git add new.txt && git commit -m '{message}'")


def holds_commits():
    return [commits(text="live_a"), commits(message="stuff"), commits()] == [False, False, True]


def test_the_pre_commit_framework_keeps_palace_and_says_what_to_check(ruled, monkeypatch):
    original = ruled.file(
        ".pre-commit-config.yaml", "# Ours\nrepos:\n  - repo: meta\n    hooks:\n      - id: identity\n"
    ).read_text()
    ruled.cli("install", "git")
    ruled.git("add", "-A")
    assert succeeds("pre-commit install --overwrite -t pre-commit -t commit-msg")
    assert holds_commits()
    assert "hooks are in place" in ruled.cli("doctor", code=None).out
    assert not succeeds("pre-commit run --all-files")
    assert succeeds("pre-commit run --from-ref HEAD~1 --to-ref HEAD")
    assert succeeds("echo live_b >> new.txt && git commit -nam 'fix: b'")
    assert not succeeds("pre-commit run --from-ref HEAD~1 --to-ref HEAD")
    with monkeypatch.context() as without_config:
        without_config.setenv("XDG_CONFIG_HOME", str(ruled.root / "nothing"))
        assert commits(text="live_c")
    ruled.cli("uninstall", "git")
    assert (ruled.project / ".pre-commit-config.yaml").read_text() == original


@pytest.mark.clients
@pytest.mark.parametrize(
    ("install", "file", "text"),
    [("husky", ".husky/pre-commit", "true\n"), ("lefthook install --force", "lefthook.yml", "# Ours\ncolors: false\n")],
)
def test_a_managers_next_install_does_not_erase_palace(ruled, monkeypatch, install, file, text):
    monkeypatch.setenv("PATH", f"{ROOT}/.clients/node_modules/.bin{os.pathsep}{os.environ['PATH']}")
    ruled.file(file, text)
    assert succeeds(install)
    ruled.cli("install", "git")
    assert succeeds(install)
    assert holds_commits()
    assert "hooks are in place" in ruled.cli("doctor", code=None).out
    ruled.cli("uninstall", "git")
    assert (ruled.project / file).read_text() == text


def test_doctor_notices_a_git_hook_that_is_gone(ruled):
    ruled.cli("install", "git")
    for name in ("commit-msg", "pre-commit"):
        (ruled.project / ".git/hooks" / name).unlink()
        assert f"the {name} hook is gone" in ruled.cli("doctor", code=1).out


@pytest.mark.parametrize("setting", [";", "auto"])
def test_gits_comment_character_is_honoured(ruled, setting):
    ruled.git("config", "core.commentChar", setting)
    ruled.cli("check", "--commit-message-file", ruled.file("m", "; Write a message.\nfix: a\n; On branch main\n"))


def test_init_adds_nothing_to_a_vault_that_it_did_not_name(box):
    vault = write(box.root / "mine/Note.md", "x").parent
    said = box.cli("init", vault, "--yes").out
    assert [name for name in snapshot(vault) if name not in said] == ["Note.md"]


def test_the_same_rule_in_two_vaults_gives_one_violation(box):
    box.standard("A", "- Never run `npm`.", "recommended")
    box.standard("A", "- Never run `npm`.", vault=box.root / "team")
    box.configure({"path": str(box.root / "team"), "alias": "team"})
    assert [
        found["vault"] for found in box.cli("check", "--command", "npm ci", "--json", code=1).json["violations"]
    ] == ["team"]


@pytest.mark.parametrize("topic", topics.TOPICS)
def test_a_shared_servers_insights_name_no_other_project(box, topic):
    box.standard("Hidden", "- Be kind.", applies_to="project:hidden")
    library = Library()
    events.record(library.journal, "habit", *[{"project": "hidden", "command": "make test"}] * 9)
    scope = Scope(library.rulebook, Project(str(box.project), "shop"))
    assert "hidden" not in str(topics.insights(library, scope, topic, Filter(alone_in="shop"))).lower()
