"""What a sync must not send, and must not take away from the team."""

import pytest
from box import write
from team import NOTE, Team

WAYS_TO_IGNORE = {
    "marker": ("Meetings/.palace-ignore", ""),
    "evicted marker": ("Meetings/..palace-ignore.icloud", ""),
    "pattern": (".palace.yaml", "ignore: {patterns: [meetings/]}\n"),
    "excluded in Obsidian": (".obsidian/app.json", '{"userIgnoreFilters": ["Meetings/"]}'),
}


def history(box, team):
    return box.git("log", "-p", "--all", "-m", cwd=team.remote)


@pytest.mark.parametrize("name", ["Meetings/2026/Weekly.md", "Meetings/Board.canvas", "Meetings/Templates/T.md"])
@pytest.mark.parametrize("way", WAYS_TO_IGNORE)
def test_new_text_in_a_file_that_has_since_been_ignored_stays_here(box, team, way, name):
    team.publish(name, "Agenda.\n")
    box.cli("sync")
    setting, text = WAYS_TO_IGNORE[way]
    write(team.mine / setting, text)
    write(team.mine / name, "Agenda.\nMy salary.\n")
    write(team.mine / "B.md", "b")
    box.cli("sync")
    assert "B.md" in team.shared()
    box.git("commit", "-qam", "Backup", cwd=team.mine)
    assert name in box.cli("sync", code=2).err
    assert "salary" not in history(box, team)


def test_a_quote_added_to_a_shared_lesson_stays_here(box, team):
    lesson = "---\nai_binding: recommended\nsource: learned\n---\n- Use uv.\n"
    team.publish("L.md", lesson)
    box.cli("sync")
    write(team.mine / "L.md", lesson + "## Evidence\n> my words\n")
    assert "quotes you" in box.cli("sync").out
    assert team.shared()["L.md"] == lesson


def evict(file):
    file.unlink()
    return write(file.with_name(f".{file.name}.icloud"), b"bplist00")


def test_a_note_that_icloud_evicted_binds_and_stays_with_the_team_until_it_is_deleted(box, team):
    box.cli("check", "--command", "pip list", code=1)
    placeholder = evict(team.mine / "A.md")
    team.publish("B.md", "b")
    box.cli("sync")
    assert team.shared()["A.md"] == NOTE
    assert "Never run `pip`" in box.bash("pip list").refusal
    assert "iCloud" in box.cli("doctor", code=1).out
    placeholder.unlink()
    assert box.bash("pip list") == {}
    box.cli("sync")
    assert "A.md" not in team.shared()


def test_nothing_is_pushed_while_icloud_has_the_settings_that_say_what_is_private(box, team):
    evict(write(team.mine / ".palace.yaml", "ignore: {patterns: [diary/]}"))
    write(team.mine / "diary/Salary.md", "private")
    assert "iCloud" in box.cli("sync", code=2).err
    assert team.shared().keys() == {"A.md"}


def test_a_standard_keeps_the_rules_that_it_embeds_from_an_evicted_note(open_box):
    open_box.standard("A", "![[Part]]")
    part = open_box.note("Parts/Part.md", "- Never run `pip`.\n")
    assert open_box.bash("pip list").refusal
    evict(part)
    assert open_box.bash("pip list").refusal


def test_a_tag_with_the_branchs_name_changes_nothing(box, team):
    box.git("tag", "main", cwd=team.mine)
    team.publish("B.md", "b")
    write(team.mine / "C.md", "c")
    box.cli("sync")
    assert (team.mine / "B.md").exists()
    assert box.git("for-each-ref", "--format=%(refname)", cwd=team.remote) == "refs/heads/main"


def test_the_users_settings_for_git_neither_send_more_nor_hide_a_secret(box, team):
    for key, value in {"push.followTags": "true", "status.showUntrackedFiles": "no", "log.follow": "true"}.items():
        box.git("config", "--global", key, value)
    box.git("tag", "-am", "My private remark", "mine", cwd=team.mine)
    write(team.mine / "B.md", "b")
    box.cli("sync")
    assert "B.md" in team.shared()
    assert box.git("tag", cwd=team.remote) == ""


def test_a_secret_that_came_in_with_a_merge_is_found(box, team):
    team.publish("B.md", "b")
    box.commit(team.mine)
    box.git("pull", "-q", "--no-rebase", "--no-commit", cwd=team.mine)
    write(team.mine / "B.md", "ghp_" + "a1B2" * 9)
    box.commit(team.mine)
    assert "B.md:1" in box.cli("sync", code=2).err


def test_a_repository_with_longer_hashes_takes_a_deletion(box, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    team = Team(box)
    (team.mine / "A.md").rename(team.mine / "B.md")
    box.cli("sync")
    assert team.shared() == {"B.md": NOTE}


@pytest.mark.parametrize("command", [("sync",), ("sync", "--branch"), ("share", "personal:Plan", "--to", "team")])
def test_what_the_vaults_pre_commit_hook_refuses_is_not_pushed(box, team, command):
    hook = "#!/bin/sh\n! git diff --cached -- '*.md' | grep CONFIDENTIAL\n"
    write(team.mine / ".git/hooks/pre-commit", hook).chmod(0o755)
    vault = box.vault if "share" in command else team.mine
    write(vault / "Plan.md", "CONFIDENTIAL prices\n")
    assert "pre-commit hook did not pass (+CONFIDENTIAL" in box.cli(*command, code=2).err
    assert "prices" not in history(box, team)
    write(vault / "Plan.md", "Public prices\n")
    box.cli(*command)
    assert "Public prices" in history(box, team)


def test_what_a_pre_commit_hook_formats_is_pushed_as_it_left_it(box, team):
    write(team.mine / ".git/hooks/pre-commit", "#!/bin/sh\necho tidy > B.md\ngit add B.md\n").chmod(0o755)
    write(team.mine / "B.md", "untidy")
    box.cli("sync")
    assert team.shared()["B.md"] == "tidy\n"
    assert box.git("status", "--porcelain", cwd=team.mine) == ""


@pytest.mark.parametrize("command", [("sync",), ("share", "personal:Plan", "--to", "team", "--direct")])
def test_a_commit_is_signed_if_the_user_signs_and_else_not_pushed(box, team, command):
    signature = "-----BEGIN PGP SIGNATURE-----\\nmine\\n-----END PGP SIGNATURE-----\\n"
    signs = f"#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\nprintf -- '{signature}'\n"
    signer = write(box.root / "signer", "#!/bin/sh\nexit 1\n")
    signer.chmod(0o755)
    box.git("config", "gpg.program", signer, cwd=team.mine)
    box.git("config", "commit.gpgsign", "yes", cwd=team.mine)
    write((box.vault if "share" in command else team.mine) / "Plan.md", "A plan.\n")
    assert "could not sign" in box.cli(*command, code=2).err
    assert "A plan" not in history(box, team)
    write(signer, signs)
    box.cli(*command)
    assert "gpgsig" in box.git("cat-file", "commit", "main", cwd=team.remote)


def test_a_lesson_is_offered_from_a_vault_that_is_pinned_to_a_tag(box, team):
    box.git("tag", "v1", cwd=team.remote)
    box.cli("vault", "add", team.remote, "--alias", "old", "--ref", "v1", "--path", box.root / "old")
    team.publish("B.md", "b")
    box.note("Plan.md", "A plan.\n")
    box.cli("share", "Plan", "--to", "old", "--direct")
    assert team.shared().keys() == {"A.md", "B.md", "Standards/Plan.md"}


def test_the_hook_sees_the_shared_note_and_cannot_swap_it_for_a_private_namesake(box, team):
    write(team.mine / ".git/hooks/pre-commit", "#!/bin/sh\necho Tidied. >> Standards/Plan.md\ngit add -A\n").chmod(
        0o755
    )
    private = write(team.mine / "Standards/Plan.md", "---\npalace_ignore: true\n---\nSalaries\n")
    write(box.vault / "Plan.md", "A plan.\n")
    box.cli("share", "personal:Plan", "--to", "team", "--direct")
    assert team.shared()["Standards/Plan.md"].endswith("A plan.\nTidied.\n")
    assert private.read_text().endswith("Salaries\n")


def test_the_teams_change_merges_into_a_private_note_which_stays_private(box, team):
    team.publish("Plan.md", "one\n\ntwo\n\nthree\n")
    box.cli("sync")
    note = write(team.mine / "Plan.md", "---\npalace_ignore: true\n---\nSalaries\none\n\ntwo\n\nthree\n")
    team.publish("Plan.md", "one\n\ntwo\n\nfour\n")
    box.cli("sync")
    assert note.read_text() == "---\npalace_ignore: true\n---\nSalaries\none\n\ntwo\n\nfour\n"
    box.cli("sync")
    assert "Salaries" not in history(box, team)


@pytest.mark.parametrize("flags", [[], ["--branch"]])
@pytest.mark.parametrize("change", ["edit", "move"])
def test_a_private_note_never_gives_way_to_the_teams(box, team, change, flags):
    text = "".join(f"line {number}\n" for number in range(20))
    team.publish("Meetings/Plan.md", text)
    box.cli("sync")
    write(team.mine / "Meetings/.palace-ignore", "")
    note = write(team.mine / "Meetings/Plan.md", f"Salaries\n{text}")
    if change == "move":
        (team.theirs / "Meetings/Plan.md").unlink()
    team.publish(*(("Plan.md", text) if change == "move" else ("Meetings/Plan.md", f"Agenda\n{text}")))
    assert "Meetings/Plan.md" in box.cli("sync", *flags, code=2).err
    assert note.read_text() == f"Salaries\n{text}"
    assert "Salaries" not in history(box, team)


def test_nothing_is_pushed_while_icloud_has_the_gitignore(box, team):
    write(team.mine / "..gitignore.icloud", "")
    write(team.mine / "Drafts/Diary.md", "Dear diary\n")
    assert "Download it" in box.cli("sync", code=2).err
    assert "diary" not in history(box, team)
