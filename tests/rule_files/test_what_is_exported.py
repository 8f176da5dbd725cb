from box import write

LONG = "How we build.\n\n" + "".join(
    f"## Part {number}\n{'- Keep it small and plain. ' * 40}\n" for number in range(12)
)


def with_a_team(box):
    team = box.root / "team"
    box.standard("Team", "- Be kind.", vault=team)
    box.standard("Mine", "- Answer in Welsh.")
    box.configure({"path": str(team), "alias": "team", "mode": "ro"})
    return team


def exported(box, *options):
    told = box.cli("export", "--target", "agents", *options).out
    return (box.project / "AGENTS.md").read_text(), told


def test_personal_rules_stay_out_of_git_unless_asked_for(box):
    with_a_team(box)
    text, told = exported(box)
    assert ("Be kind" in text, "Welsh" in text, "--personal" in told) == (True, False, True)
    assert "Welsh" in exported(box, "--personal")[0]
    box.cli("export", "--target", "agents", "--check")
    assert "Welsh" not in exported(box, "--vault", "team")[0]
    box.file(".gitignore", "AGENTS.md\n")
    assert "Welsh" in exported(box)[0]


def test_links_are_resolved(box):
    team = with_a_team(box)
    write(team / "Ops/Runbook.md", "## Roll back\nSteps.")
    box.standard("Team", "- Follow [[Runbook#Roll back|the steps]], not [[Unwritten]] or `[[ -f x ]]`.", vault=team)
    resolved = (
        "the steps (the note `Ops/Runbook.md` in the standards vault, under “Roll back”), not Unwritten or `[[ -f"
    )
    assert resolved in exported(box)[0]


def test_a_long_recommended_note_is_never_always_on(box):
    box.standard("Handbook", LONG, "recommended", vault=with_a_team(box))
    text, told = exported(box, "--target", "cursor")
    assert ("Part 11" in text, "Keep it small" in text, "tokens" in told) == (True, False, True)
    for_cursor = (box.project / ".cursor/rules/palace-handbook.mdc").read_text()
    assert "alwaysApply: false" in for_cursor
    assert "Keep it small" in for_cursor
