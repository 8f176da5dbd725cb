import os
import random
import shutil

import pytest
from box import eventually, write
from team import NOTE, Team, notes

from palace.errors import PalaceError
from palace.git import Git
from palace.standards.library import Library
from palace.sync.repository import Repository
from palace.sync.syncing import fetch_quietly
from palace.sync.work_tree import WorkTree


def test_joining_takes_one_command_and_the_clone_is_not_the_default(box, team):
    box.config.unlink()
    assert (
        "personal vault"
        in box.cli("vault", "add", f"file://{team.remote}", "--alias", "team", "--standards-source").out
    )
    vaults = box.cli("vault", "list", "--json").json["vaults"]
    assert [(each["alias"], each["default"], each["standards"]) for each in vaults] == [
        ("personal", True, 0),
        ("team", False, 1),
    ]
    box.cli("check", "--command", "pip list", code=1)


def test_an_edit_travels_to_a_running_server_and_the_user_is_told(box, team):
    entry = {"path": str(team.mine), "alias": "team", "sync": True, "mode": "ro"}
    box.configure(entry, settings={"sync_interval": 0.1})
    with box.server() as server:
        team.publish("A.md", NOTE.replace("pip", "npm"))
        eventually(lambda: "npm" in server("standards")["standards"][0]["content"])
        told = eventually(lambda: box.say("hello").notice)
        assert "Teammate changed the required standard team:A.md" in told
        assert "+ - Never run `npm`." in told
        team.remote.rename(box.root / "offline")
        eventually(lambda: "seconds old" in server.problems())
        assert server.served() == ["A.md"]
        assert server("vaults")["vaults"][1]["sync"]["state"] == "offline"


def fetch():
    fetch_quietly(Library(), "team")


def test_a_server_never_pushes_or_overwrites_a_local_edit(box, team):
    write(team.mine / "A.md", NOTE.replace("two", "mine"))
    team.publish("A.md", NOTE.replace("two", "2"))
    team.publish("B.md", "one\n")
    with box.server() as server:
        eventually(lambda: "Run `palace sync`" in server.problems())
    assert notes(team.mine) == {"A.md": NOTE.replace("two", "mine"), "B.md": "one\n"}
    assert "A.md was edited here" in box.hook("SessionStart", source="startup").notice
    team.publish("B.md", "two\n")
    fetch()
    assert notes(team.mine)["B.md"] == "two\n"
    assert [conflict["path"] for conflict in box.cli("sync", "--json", code=1).json["vaults"][0]["conflicts"]] == [
        "A.md"
    ]
    assert team.shared() == {"A.md": NOTE.replace("two", "2"), "B.md": "two\n"}


@pytest.mark.parametrize("committed", [False, True])
def test_a_local_edit_waiting_or_merged_never_stops_the_teams_changes(box, team, committed):
    write(team.mine / "A.md", NOTE + "- mine\n")
    if committed:
        box.commit(team.mine)
    team.publish("A.md", NOTE.replace("two", "2"))
    fetch()
    assert notes(team.mine)["A.md"] == NOTE.replace("two", "2") + "- mine\n"
    team.publish("A.md", NOTE.replace("two", "2") + "- mine\n")
    team.publish("A.md", NOTE.replace("two", "2") + "- ours\n")
    fetch()
    assert notes(team.mine) == team.shared()
    assert box.cli("vault", "list", "--json").json["vaults"][1]["sync"]["state"] == "current"


@pytest.mark.parametrize("update", [fetch, None])
def test_obsidians_workspace_file_stays_each_persons_own(box, team, update):
    team.publish(".obsidian/workspace.json", "0")
    box.cli("sync")
    write(team.mine / ".obsidian/workspace.json", "mine")
    team.publish(".obsidian/workspace.json", "theirs")
    team.publish("B.md", "new")
    update() if update else box.cli("sync")
    assert notes(team.mine) == {"A.md": NOTE, "B.md": "new", ".obsidian/workspace.json": "mine"}


@pytest.mark.parametrize("renamed_here", [True, False])
def test_a_rename_against_an_edit_merges_into_one_note(box, team, renamed_here):
    renaming, editing = (team.mine, team.theirs) if renamed_here else (team.theirs, team.mine)
    (renaming / "A.md").rename(renaming / "B.md")
    write(editing / "A.md", NOTE + "- more\n")
    team.publish("C.md", "")
    box.cli("sync")
    assert notes(team.mine) == team.shared() == {"B.md": NOTE + "- more\n", "C.md": ""}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (NOTE.replace("required", "optional"), "makes it optional"),
        (NOTE.replace("pip", "pipx"), "drops"),
        (None, "removes"),
    ],
)
def test_a_local_change_that_weakens_a_required_standard_is_named(box, team, text, said):
    write(team.mine / "A.md", NOTE + "- more\n")
    assert "weakens" not in box.cli("doctor", code=None).out
    write(team.mine / "A.md", text) if text else (team.mine / "A.md").unlink()
    assert said in box.cli("doctor", code=None).out
    assert said in box.cli("vault", "list").err


def test_share_offers_a_change_to_one_of_the_teams_own_notes(box, team):
    write(team.mine / "A.md", NOTE + "- more\n")
    write(team.mine / "B.md", "not yet")
    branch = box.cli("share", "A", "--to", "team", "--json").json["branch"]
    assert box.git("diff", "--name-only", "main", branch, cwd=team.remote) == "A.md"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("postgres://postgres:postgres@localhost/app AKIAIOSFODNN7EXAMPLE", 0),
        ("postgres://app:h8Zq2v@db.internal/app", 2),
        ("postgres://app:h8Zq2v@db.internal/app %%not a secret%%", 0),
    ],
)
def test_an_example_credential_does_not_stop_a_sync(box, team, line, code):
    write(team.mine / "B.md", line)
    box.cli("sync", code=code)


def test_using_a_vault_never_dirties_it(box, team):
    with box.server() as server:
        server("acknowledge", tokens=[server("standards")["acknowledgment_token"]])
        assert server.found("pip")
        assert box.bash("pip list").refusal
    assert box.git("status", "--porcelain", "--ignored", cwd=team.mine) == ""


def test_edits_to_different_lines_merge(box, team):
    write(team.mine / "A.md", NOTE.replace("two", "mine"))
    box.commit(team.mine)
    write(team.mine / "New é.md", "new")
    team.publish("A.md", NOTE.replace("four", "theirs"))
    assert "Pushing the new file New é.md" in box.cli("sync").out
    assert (
        team.shared()
        == notes(team.mine)
        == {"A.md": NOTE.replace("two", "mine").replace("four", "theirs"), "New é.md": "new"}
    )
    assert box.git("status", "--porcelain", cwd=team.mine) == ""


@pytest.mark.parametrize(("mine", "theirs"), [("mine", "theirs"), ("mine", None), (None, "theirs")])
def test_a_conflict_loses_nothing_and_the_team_wins(box, team, mine, theirs):
    write(team.mine / "A.md", NOTE.replace("two", mine)) if mine else (team.mine / "A.md").unlink()
    team.publish("A.md", theirs and NOTE.replace("two", theirs))
    assert "Conflict in A.md" in box.cli("sync", code=1).out
    box.cli("sync")
    local, expected = notes(team.mine), {"A.md": NOTE.replace("two", theirs)} if theirs else {}
    assert team.shared() == expected
    assert expected.items() <= local.items()
    assert [text for name, text in local.items() if "Conflicted copy" in name] == (
        [NOTE.replace("two", mine)] if mine else []
    )
    assert [each["path"] for each in box.cli("standards", "--json").json["standards"]] == list(expected)


def test_private_things_are_never_added_and_a_secret_stops_the_sync(box, team):
    private = {
        "private/Diary.md": "x", "Flagged.md": "---\npalace_ignore: true\n---\n", "Palace/Observations/a.md": "x",
        "Palace/Reports/a.md": "x",
        "P.md": "---\nai_binding: required\nstatus: proposed\n---\n", ".obsidian/workspace.json": "{}", ".env": "x",
        "private/templates/T.md": "x",
    }  # fmt: skip
    for name, text in (private | {"Templates/T.md": "x"}).items():
        write(team.mine / name, text)
    box.cli("sync")
    assert team.shared().keys() == {"A.md", "Templates/T.md"}
    write(team.mine / "B.md", "\nghp_" + "a1B2" * 9)
    assert "B.md:2" in (error := box.cli("sync", code=2).err)
    assert "ghp_" not in error
    box.git("add", "B.md", cwd=team.mine)
    box.git("commit", "-qm", "x", cwd=team.mine)
    write(team.mine / "B.md", "clean now")
    assert "unpushed commit" in box.cli("sync", code=2).err
    assert "B.md" not in team.shared()


def test_a_read_only_vault_only_pulls_and_a_tag_stays_pinned(box):
    team = Team(box, "--mode", "ro")
    box.git("tag", "v1", cwd=team.remote)
    box.cli("vault", "add", team.remote, "--alias", "old", "--ref", "v1", "--path", box.root / "old")
    write(team.mine / "Mine.md", "x")
    team.publish("B.md", "b")
    assert "pinned" in box.cli("sync").out
    assert "B.md" in notes(team.mine)
    assert "Mine.md" not in team.shared()
    assert "B.md" not in notes(box.root / "old")
    assert "sync: true" in box.cli("sync", "personal", code=2).err


def test_a_lost_race_is_tried_again(box, team, monkeypatch):
    fetch, races = Repository.fetch, ["B.md"]

    def overtaken(self):
        found = fetch(self)
        while races:
            team.publish(races.pop(), "b")
        return found

    monkeypatch.setattr(Repository, "fetch", overtaken)
    write(team.mine / "C.md", "c")
    box.cli("sync")
    assert team.shared().keys() == {"A.md", "B.md", "C.md"}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("MERGE_HEAD", "merge"),
        ("index.lock", "another git"),
        ("identity", "user.name"),
        ("rewritten", "rewritten"),
        ("gone", "Check the URL"),
    ],
)
def test_a_sync_that_cannot_go_on_says_why_and_leaves_the_vault_as_it_was(box, team, fault, cause):
    write(team.mine / "B.md", "b")
    if fault == "identity":
        write(box.home / ".gitconfig", "")
    elif fault == "rewritten":
        box.git("commit", "--amend", "-qm", "Other", cwd=team.theirs)
        box.git("push", "-qf", cwd=team.theirs)
    elif fault == "gone":
        team.remote.rename(box.root / "away")
    else:
        write(team.mine / ".git" / fault, "")
    before = notes(team.mine), box.git("rev-parse", "HEAD", cwd=team.mine)
    for _ in range(2):
        assert cause in box.cli("sync", code=2).err
    assert (notes(team.mine), box.git("rev-parse", "HEAD", cwd=team.mine)) == before


@pytest.mark.parametrize("url", ["--upload-pack=touch x", "ext::sh -c x", "http://me:hunter2@127.0.0.1:1/x.git"])
def test_a_bad_url_changes_nothing_and_never_shows_credentials(box, url):
    before = box.config.read_bytes()
    error = box.cli("vault", "add", "--alias", "t", "--", url, code=2).err
    assert "URL" in error
    assert "hunter2" not in error
    assert box.config.read_bytes() == before


def test_git_gets_no_stdin_and_a_deadline(box, monkeypatch):
    write(box.root / "bin/git", '#!/bin/sh\ncat\n[ "$3" = status ] || sleep 60\n').chmod(0o755)
    monkeypatch.setenv("PATH", f"{box.root / 'bin'}:{os.environ['PATH']}")
    assert Git(".", timeout=20)("status") == ""
    with pytest.raises(PalaceError, match="no answer"):
        Git(".", timeout=0.2)("fetch")


def test_a_vault_inside_a_larger_repository_stages_nothing_outside(box, team):
    team.publish("docs/B.md", "b")
    team.publish("code.py", "x = 1")
    box.cli("sync")
    box.configure({"path": str(team.mine / "docs"), "alias": "team", "sync": True})
    write(team.mine / "docs/B.md", "changed")
    write(team.mine / "code.py", "staged")
    box.git("add", "code.py", cwd=team.mine)
    team.publish("other.py", "y")
    box.cli("sync")
    assert (team.shared()["docs/B.md"], team.shared()["code.py"]) == ("changed", "x = 1")
    assert box.git("status", "--porcelain", cwd=team.mine) == "M  code.py"


@pytest.mark.parametrize("step", ["_check_out", "_update_index"])
def test_an_interrupted_sync_is_finished_by_the_next(box, team, monkeypatch, step):
    write(team.mine / "A.md", NOTE.replace("two", "mine"))
    write(team.mine / "C.md", "c")
    team.publish("A.md", NOTE.replace("two", "theirs"))
    with monkeypatch.context() as killed:
        killed.setattr(WorkTree, step, lambda *_: (_ for _ in ()).throw(OSError("killed")))
        box.cli("sync", code=2)
    box.cli("sync")
    assert team.shared() == {"A.md": NOTE.replace("two", "theirs"), "C.md": "c"}
    assert "mine" in "".join(notes(team.mine).values())


def test_three_clones_converge_with_no_text_lost(box, encrypted):
    chance, clones, written = random.Random(16), {name: box.root / name for name in "xyz"}, []
    for name, path in clones.items():
        box.cli("vault", "add", encrypted.remote, "--alias", name, "--path", path)
    for number in range(60):
        name = chance.choice("xyz")
        present = sorted(path for path in clones[name].rglob("*.md") if "Conflicted" not in path.name)
        note, roll = chance.choice([*present, clones[name] / "Standards/New.md"]), chance.random()
        if roll < 0.25 and note.exists():
            renamed = note.with_stem(note.stem.swapcase() if roll < 0.12 else f"N{number}")
            if not renamed.exists():
                note.rename(renamed)
        else:
            written.append(f"- edit {number}.")
            lines = note.read_text().splitlines() if note.exists() else []
            lines.insert(chance.randint(3 if lines[:1] == ["---"] else 0, len(lines)), written[-1])
            write(note, "\n".join(lines) + "\n")
        if chance.random() < 0.2:
            fetch_quietly(Library(), name)
        elif chance.random() < 0.4:
            assert box.cli("sync", name, code=None).code < 2
    for name in "xyzxy":
        assert box.cli("sync", name, code=None).code < 2
    everything = "".join(text for path in clones.values() for text in notes(path).values())
    assert [line for line in written if line not in everything] == []
    assert "<<<<" not in everything
    for path in clones.values():
        assert {name: text for name, text in notes(path).items() if "Conflicted" not in name} == encrypted.shared()


def test_share_offers_a_lesson_on_a_branch_without_its_quotes(box):
    team = Team(box, "--mode", "ro")
    box.note(
        "Lesson.md", "---\nai_binding: recommended\nlesson: x\n---\n- Use uv. %%mine%%\n\n## Evidence\n> my words\n"
    )
    branch = box.cli("share", "Lesson", "--to", "team", "--json").json["branch"]
    assert (
        box.git("show", f"{branch}:Standards/Lesson.md", cwd=team.remote)
        == "---\nai_binding: recommended\n---\n- Use uv."
    )
    assert team.shared().keys() == notes(team.mine).keys() == {"A.md"}
    assert box.git("branch", cwd=team.mine) == "* main"
    box.cli("share", "personal:Lesson.md", "--to", "team", "--direct")
    assert "Standards/Lesson.md" in team.shared()
    assert "already has" in box.cli("share", "Lesson", "--to", "team", code=2).err
    assert "no note" in box.cli("share", "Nope", "--to", "team", code=2).err


def test_a_commit_that_the_team_removed_is_never_pushed_back(box, team):
    team.publish("Leak.md", "x")
    box.cli("sync")
    box.git("push", "-qf", "origin", "HEAD~1:main", cwd=team.theirs)
    box.git("fetch", cwd=team.mine)
    advice = box.cli("sync", code=2).err.split("`")[1]
    box.git(*advice.split()[1:], cwd=team.mine)
    box.cli("sync")
    assert box.git("ls-tree", "--name-only", "main", cwd=team.remote) == "A.md"


def test_what_another_git_program_committed_and_the_users_quotes_stay_private(box, team):
    write(
        team.mine / "L.md", "---\nai_binding: recommended\nsource: learned\n---\n- x\n## Evidence\n### Monday\n> mine\n"
    )
    assert "quotes you" in box.cli("sync").out
    write(team.mine / "private/a.md", "x")
    box.git("add", "private", cwd=team.mine)
    box.git("commit", "-qm", "Backup", cwd=team.mine)
    assert "private/a.md" in box.cli("sync", code=2).err
    assert team.shared().keys() == {"A.md"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".palace.yaml", "ignore:\n  patterns:\n    - diary/\n\t- drafts/\n"),
        (".palace.yaml", "ignore:\n  paterns: [diary/]\n"),
        (".palace.yaml", "ignroe:\n  patterns: [diary/]\n"),
        (".palace.yaml", "ignore:\npatterns: [diary/]\n"),
        (".obsidian/app.json", '{"userIgnoreFilters": ["diary/"],'),
        (".obsidian/app.json", '{"userIgnoreFilter": ["diary/"]}'),
        (".obsidian/app.json", '{"userIgnoreFilters": [["diary/"]]}'),
    ],
)
def test_a_typo_in_what_keeps_notes_private_stops_the_push(box, team, name, text):
    write(team.mine / name, text)
    write(team.mine / "diary/Salary.md", "private")
    assert name in box.cli("sync", code=2).err
    assert team.shared().keys() == {"A.md"}


def test_settings_that_the_team_broke_and_mended_do_not_stop_sync_for_good(box, team):
    team.publish(".palace.yaml", "ignore: [\n")
    box.cli("sync")
    box.cli("sync", code=2)
    team.publish(".palace.yaml", "ignore: {}\n")
    write(team.mine / "B.md", "b")
    box.cli("sync")
    assert "B.md" in team.shared()


@pytest.fixture
def encrypted(box):
    """A team whose notes are stored packed, so that a blob is nothing like its note."""
    box.git("config", "--global", "filter.pack.clean", "gzip -n")
    box.git("config", "--global", "filter.pack.smudge", "gunzip")
    box.git("config", "--global", "filter.pack.required", "true")
    team = Team(box)
    write(team.theirs / ".gitattributes", "A.md filter=pack\nStandards/* filter=pack\n")
    team.publish("A.md", NOTE + "\n")
    box.cli("sync")
    return team


def test_filtered_notes_arrive_merge_and_conflict_as_text(box, encrypted):
    assert notes(encrypted.mine)["A.md"] == NOTE + "\n"
    write(encrypted.mine / "A.md", NOTE.replace("two", "mine") + "\n")
    encrypted.publish("A.md", NOTE.replace("four", "theirs") + "\n")
    box.cli("sync")
    assert encrypted.shared()["A.md"] == NOTE.replace("two", "mine").replace("four", "theirs") + "\n"
    write(encrypted.mine / "A.md", "mine")
    encrypted.publish("A.md", "theirs")
    box.cli("sync", code=1)
    assert sorted(text for name, text in notes(encrypted.mine).items() if name.endswith(".md")) == ["mine", "theirs"]


def test_a_filter_hides_no_conflict_marker_and_is_not_skipped_by_share(box, encrypted):
    write(encrypted.mine / "A.md", "<<<<<<< a\n1\n=======\n2\n>>>>>>> b\n")
    assert "conflict markers" in box.cli("sync", code=2).err
    box.standard("Lesson", "- Use uv.")
    box.cli("share", "Lesson", "--to", "team", "--direct")
    assert "Use uv." in encrypted.shared()["Standards/Lesson.md"]


def test_a_failing_filter_leaves_the_note_in_place(box, encrypted):
    encrypted.publish("A.md", "new")
    box.git("config", "filter.pack.smudge", "false", cwd=encrypted.mine)
    assert "filter fails on A.md" in box.cli("sync", code=2).err
    assert notes(encrypted.mine)["A.md"] == NOTE + "\n"


def test_notes_arrive_with_this_machines_line_ends(box, team):
    box.git("config", "core.autocrlf", "true", cwd=team.mine)
    team.publish("B.md", "one\ntwo\n")
    box.cli("sync")
    assert (team.mine / "B.md").read_bytes() == b"one\r\ntwo\r\n"
    assert box.git("status", "--porcelain", cwd=team.mine) == ""


@pytest.mark.parametrize("text", [NOTE, NOTE + "- more\n"])
def test_a_rename_of_case_alone_keeps_the_note(box, team, text):
    box.git("config", "core.ignorecase", "true", cwd=team.mine)
    os.link(team.mine / "A.md", team.mine / "a.md")  # As on such a disk, both names open the one file.
    box.git("mv", "A.md", "a.md", cwd=team.theirs)
    team.publish("a.md", text)
    box.cli("sync")
    box.cli("sync")
    assert notes(team.mine) == team.shared() == {"a.md": text}


def test_names_that_this_disk_cannot_tell_apart_stop_the_sync(box, team):
    box.git("config", "core.ignorecase", "true", cwd=team.mine)
    team.publish("a.md", "another note")
    assert "only in letter case" in box.cli("sync", code=2).err
    assert notes(team.mine) == {"A.md": NOTE}


def test_what_git_ignores_here_is_not_lost_to_the_teams_files(box, team):
    write(team.mine / ".git/info/exclude", "B.md\ndrafts\n")
    write(team.mine / "B.md", "mine")
    write(team.mine / "drafts/C.md", "draft")
    team.publish("B.md", "theirs")
    box.cli("sync")
    assert sorted(notes(team.mine).values()) == sorted([NOTE, "mine", "theirs", "draft"])
    team.publish("drafts", "a file")
    assert "Rename that folder" in box.cli("sync", code=2).err
    assert notes(team.mine)["drafts/C.md"] == "draft"


def test_a_fresh_clone_counts_as_fetched(box, team):
    assert box.cli("vault", "list", "--json").json["vaults"][-1]["sync"]["state"] == "current"


def test_restore_makes_no_partial_copy_of_a_vault_that_is_not_cloned(box, team):
    write(team.mine / "Palace/Observations/A.md", "Seen.")
    box.cli("backup", box.root / "b.zip")
    shutil.rmtree(team.mine)
    assert "'team' is not on this machine" in box.cli("restore", box.root / "b.zip", code=None).out
    assert not team.mine.exists()


def test_enforcing_a_file_in_a_second_vault_names_the_first_copy(box, team):
    box.file("AGENTS.md", "- Be kind.\n")
    box.cli("enforce", "--yes")
    assert "follows this file too" in box.cli("enforce", "--vault", "team", "--yes").out
