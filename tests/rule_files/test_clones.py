"""Three people's clones and worktrees, through edits, branches, pulls and syncs."""

import random
import subprocess

import pytest
from box import snapshot, write

TOOLS = ("alpha", "beta", "gamma", "delta")
STEPS = 30


def rule_file(tools):
    return "# Rules\n\n- Be kind.\n" + "".join(f"- Never run `{tool}`.\n" for tool in tools)


class Person:
    def __init__(self, box, monkeypatch, name):
        self.box, self.monkeypatch = box, monkeypatch
        self.home = box.root / name
        self.vault = self.home / "team"
        self.checkouts = [self.home / "shop"]
        write(self.home / ".gitconfig", (box.home / ".gitconfig").read_text())
        write(self.home / ".config/palace/config.yaml", "settings: {gate: 'off'}\n")
        box.git("clone", "-q", box.root / "acme/shop.git", self.checkouts[0])
        self.sit_in(self.checkouts[0])
        box.cli("vault", "add", box.root / "standards.git", "--alias", "team", "--path", self.vault)

    def sit_in(self, checkout):
        self.monkeypatch.setenv("HOME", str(self.home))
        self.monkeypatch.chdir(checkout)
        self.checkout = checkout

    def git(self, line):
        """It may fail, as a pull does over an edit."""
        subprocess.run(f"git {line}", shell=True, cwd=self.checkout, capture_output=True, check=False)

    def act(self, chance, step):
        self.sit_in(chance.choice(self.checkouts))
        deed = chance.choice(["edit", "edit", "publish", "branch", "back", "pull", "worktree", "sync"])
        if deed in ("edit", "publish"):
            write(self.checkout / "AGENTS.md", rule_file(chance.sample(TOOLS, chance.randrange(len(TOOLS) + 1))))
        if deed == "publish":
            self.git("commit -qam rules && git push -qf origin HEAD:main")
        elif deed == "branch":
            self.git(f"switch -qc topic{step} && git commit -qam rules")
        elif deed == "back":
            self.git("checkout -qf --detach HEAD~1")
        elif deed == "pull":
            self.git("fetch -q && git reset -q --hard origin/main")
        elif deed == "worktree":
            self.checkouts.append(self.home / f"tree{step}")
            self.git(f"worktree add -q --detach {self.checkouts[-1]} origin/main")
        elif deed == "sync":
            self.box.cli("sync")


@pytest.mark.parametrize("seed", range(2))
def test_each_is_held_to_its_own_file_and_no_conversation_changes_a_note(box, monkeypatch, seed):
    chance = random.Random(seed)
    for remote in ("acme/shop.git", "standards.git"):
        box.git("init", "-q", "--bare", box.root / remote)
    box.file("AGENTS.md", rule_file(TOOLS))
    box.commit()
    box.git("push", "-q", box.root / "acme/shop.git", "HEAD:main")
    people = [Person(box, monkeypatch, "lead")]
    box.cli("enforce", "--vault", "team", "--yes")
    box.cli("sync")
    people += [Person(box, monkeypatch, name) for name in ("second", "third")]
    notes = snapshot(people[0].vault / "Standards")
    for step in range(STEPS):
        person = chance.choice(people)
        person.act(chance, step)
        for checkout in person.checkouts:
            here = {"session": f"s{step}", "cwd": str(checkout)}
            if chance.random() < 0.3:
                box.hook("SessionStart", **here)
            text = (checkout / "AGENTS.md").read_text()
            assert [bool(box.bash(tool, **here).refusal) for tool in TOOLS] == [tool in text for tool in TOOLS]
        assert snapshot(person.vault / "Standards") == notes
    assert box.git("rev-list", "--count", "main", cwd=box.root / "standards.git").strip() == "1"
