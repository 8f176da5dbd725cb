import json

import jsonschema
import pytest
from box import ROOT, block, cases, write

from palace import globs, project


@cases("kinds")
def test_each_kind_catches_and_passes(box, server, case):
    check, bad, good = case["check"], case["bad"], case["good"]
    box.standard("A", "- The rule." + block(**check, fix="Mend it."))
    report = server("standards_validate", **bad)
    (violation,) = report["violations"]
    assert (violation["standard"], violation["requirement"], violation["fix"]) == ("A.md", "The rule.", "Mend it.")
    assert violation["actual"]
    assert report["complete"]
    assert not report["compliant"]
    assert server("standards_validate", **good)["violations"] == []
    jsonschema.validate(report, json.loads((ROOT / "schemas/report.schema.json").read_text()))
    jsonschema.validate(check, json.loads((ROOT / "schemas/check.schema.json").read_text()))
    assert "checked (explicit)" in box.cli("lint", "--all", code=None).out


@pytest.mark.parametrize(
    ("name", "call", "template"),
    [
        ("a.py", "print", "# {0}\né = '{0}'\n{0}"),
        ("a.js", "console.log", "// {0}\nconst a = `{0}`;\n{0}"),
        ("a.tsx", "console.log", "/* {0} */\nconst a = <b>{0}</b>;\n{0}"),
        ("a.go", "fmt.Println", 'package a // {0}\nvar a = "{0}"\nfunc f() {{ {0} }}'),
        ("a.rs", "std::process::exit", '// {0}\nconst A: &str = "{0}";\nfn f() {{ {0}; }}'),
        ("A.java", "System.out.println", '// {0}\nclass A {{ String a = "{0}";\nvoid f() {{ {0}; }} }}'),
    ],
)
@pytest.mark.parametrize("key", ["forbid", "calls"])
def test_code_is_parsed_so_comments_and_strings_pass(box, server, name, call, template, key):
    box.standard("A", "- Rule." + block(check="syntax", **{key: call + "($$$)" * (key == "forbid")}))
    report = server("standards_validate", file=name, content=template.format(f"{call}(1)"))
    assert [(each["file"], each["line"]) for each in report["violations"]] == [(name, 3)]


def test_note_checks_and_must_have(box, server):
    rules = (
        "- Must have a `status` property\n- Must have the tag #project\n- Should have a Summary section\n- Must "
        "have tests"
    )
    box.standard("A", rules + "\n- No drafts." + block(check="note", forbid="DRAFT"), applies_to="path:Projects/")
    box.note("Projects/bad.md", "---\nstatus:\n---\n%%\nDRAFT\n%%\nDRAFT")
    box.note("Projects/good.md", "---\nStatus: on\n---\n## Summary\n#project/x")
    box.note("elsewhere.md", "")
    report = server("standards_validate", path="Projects/bad.md")
    assert [(each["severity"], each["line"]) for each in report["violations"]] == [
        ("error", None),
        ("error", None),
        ("error", 7),
        ("warning", None),
    ]
    assert len(report["warnings"]) == 1
    assert [each["requirement"] for each in report["unchecked"]] == ["Must have tests"]
    assert server("standards_validate", path="Projects/good.md")["violations"] == []
    assert server("standards_validate", path="elsewhere.md")["checked_against"] == []
    assert "no property 'status'" in box.cli("check", box.vault / "Projects/bad.md", code=1).out


def test_only_what_a_change_adds_counts(box, server):
    box.standard("A", "- Never use `print()`.")
    box.file("a.py", "print(1)\nx = 1\n" + "y = 2\n" * 9)
    box.commit()
    moved = "\n\nif x:\n    print(1)\nx = 1\n" + "y = 2\n" * 9
    assert server("standards_validate", file="a.py", content=moved)["compliant"]
    assert [
        each["line"] for each in server("standards_validate", file="a.py", content=moved + "print(1)\n")["violations"]
    ] == [15]
    box.git("mv", "a.py", "b.py")
    box.file("b.py", moved)
    box.git("add", "-A")
    box.cli("check", "--staged")
    box.file("new.py", "print(2)\n")
    box.cli("check", "--staged")
    assert box.cli("check", "--diff", "HEAD", code=1).out.startswith("new.py:1: error: Never use `print()`.")
    assert [each["file"] for each in server("standards_validate", diff="HEAD")["violations"]] == ["new.py"]
    assert box.cli("check", ".", "--json", code=1).json["violations"][0]["file"] in ("b.py", "new.py")


def test_windows_paths_match_globs():
    path = project.relative("C:\\repo", "c:\\repo\\src\\a.py")
    assert path == "src/a.py"
    assert globs.matches(path, ["src/**"])
    assert project.relative("C:\\repo", "D:\\repo\\a.py") is project.relative("/repo", "/repository/a") is None


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("*.py", "a/b.py", True),
        ("a/*.py", "a/b/c.py", False),
        ("a/**/*.{ts,tsx}", "a/b.tsx", True),
        ("/a", "b/a", False),
        ("a/", "a", False),
        ("app/[id]/*", "app/[id]/x", True),
        ("t?st_*", "test_a", True),
    ],
)
def test_globs_read_like_gitignore(glob, path, expected):
    assert globs.matches(path, [glob]) is expected
    assert globs.matches(path, ["*", f"!{glob}"]) is not expected


def test_judgement_rules_are_listed_only_where_they_are_in_scope(box, server):
    box.standard("Py", "- Be pythonic.", applies_to="python")
    box.standard("Docs", "- Write plainly.", paths="docs/**")
    assert [each["requirement"] for each in server("standards_validate", file="a.py", content="")["unchecked"]] == [
        "Be pythonic."
    ]


def test_a_standard_for_one_folder_is_about_commands_there(box, server):
    box.standard("Web", "- Never run `npm`.", paths="web/**")
    verdicts = [
        server("standards_validate", command=line)["compliant"]
        for line in ("npm ci", "cd web && npm ci", "npm --prefix web ci")
    ]
    assert verdicts == [True, False, False]


@cases("broken")
def test_a_broken_check_is_named_never_passes_and_stops_no_other(box, server, case):
    keys, cause = case["check"], case["title"]
    box.standard("A", "- Broken." + block(**keys))
    box.standard("B", "- Never use `print()`.", "recommended")
    box.file("a.py", "print('x')")
    report = box.cli("check", "a.py", "--json", code=1).json
    assert not report["complete"]
    assert not report["compliant"]
    assert [each["standard"] for each in report["violations"]] == ["B.md"]
    assert any(cause in each["message"] and (each["path"], each["line"]) == ("A.md", 6) for each in report["problems"])
    assert cause in box.cli("lint", "--all", code=1).out


@cases("examples")
def test_examples_are_run_for_every_kind(box, case):
    keys = case["check"]
    box.standard("A", "- Rule." + block(**keys))
    box.cli("lint")
    box.standard("A", "- Rule." + block(**keys | {"bad": keys["good"]}))
    assert "is not caught" in box.cli("lint", "--all", code=1).out


def test_what_cannot_be_checked_is_never_reported_as_passed(box, server):
    box.standard(
        "A", "- Slow." + block(check="text", forbid="(a|aa)+$") + "\n- Never run `pip`.\n- Use Conventional Commits."
    )
    box.file("big.txt", "x" * 2_100_000)
    subjects = {
        "took over": {"file": "a.txt", "content": "a" * 60 + "!"},
        "limit": {"file": "big.txt"},
        "closing '": {"command": "pip install 'x"},
        "only known once": {"command": 'git commit -m "$(date)"'},
    }
    for cause, subject in subjects.items():
        report = server("standards_validate", **subject)
        assert not report["complete"]
        assert not report["compliant"]
        assert cause in report["problems"][0]["message"]


def test_bad_subjects_are_errors(box, server):
    box.commit()
    for cause, subject in [
        ("exactly one", {}), ("exactly one", {"command": "a", "branch": "b"}), ("outside the project",
        {"file": "../x"}),
        ("no file", {"file": "nope"}), ("revision 'nope'", {"diff": "nope"}), ("not a revision",
        {"diff": "--output=x"}),
        ("Unknown standard", {"command": "a", "standards": ["Nope.md"]}),
    ]:  # fmt: skip
        assert cause in server.error("standards_validate", **subject)
    assert "Name what to check" in box.cli("check", code=2).err


def test_an_empty_block_or_a_property_keeps_a_rule_for_judgement(box, server):
    box.standard("A", "- Never run `pip`.\n  ```palace-check\n  ```\n- Never run `npm`." + block(check="none"))
    box.standard("B", "- Never run `yarn`.", infer_checks=False)
    report = server("standards_validate", command="pip x; npm x; yarn x")
    assert report["violations"] == []
    assert len(report["unchecked"]) == 3


def test_a_block_with_no_rule_is_served_in_words(box, server):
    box.standard("A", "```palace-check\ncheck: command\nforbid: pip\n```")
    assert "forbids running `pip`" in server("standards")["standards"][0]["content"]


def test_check_suits_ci_with_no_config(box):
    box.standard("A", "- Never use `print()`, 100%.\n- Never use `eval()`.")
    box.config.unlink()
    box.file("a,b.py", "\neval(x)")
    out = box.cli("check", "a,b.py", "--vault", box.vault, "--format", "github", code=1).out
    assert out.startswith("::error file=a%2Cb.py,line=2::Never use `eval()`.")
    assert not box.journal.exists()
    assert "--vault PATH" in box.cli("check", "a,b.py", code=2).err


def test_lint_shows_its_reading_and_what_is_wrong(box):
    note = box.standard(
        "A", "- Use `uv`, not `pip`.\n- Be kind; see [[Gone]].", paths="nowhere/**", applies_to="django"
    )
    box.standard("B", "- Use `pip`, not `uv`.")
    out = box.cli("lint", "--all", code=1).out
    for words in (
        "forbids running `pip`",
        "left to judgement",
        "[[Gone]]",
        "matches nothing",
        "contradicts",
        "tokens",
        "`django` is a topic",
    ):
        assert words in out
    assert "::error file=" in box.cli("lint", "--format", "github", code=1).out
    suggested = box.cli("lint", "--suggest", code=1).out
    pasted = suggested[suggested.index("  ```palace-check") : suggested.index("  ```\n") + 6]
    inferred = box.cli("lint", "--json", code=1).json["standards"][0]["rules"][0]
    write(note, note.read_text().replace("- Be", pasted + "- Be"))
    assert box.cli("lint", "--json", code=1).json["standards"][0]["rules"][0] == inferred | {"how": "explicit"}


def test_a_violation_that_is_moved_reformatted_or_mended_on_main_is_not_new(box):
    box.standard("A", "- Never use `print()`.")
    for name in "abc":
        box.file(f"{name}.py", f"print('{name}')\n")
    box.commit()
    box.git("branch", "topic")
    box.file("c.py", "")
    box.commit()
    box.git("switch", "-q", "topic")
    (box.project / "a.py").rename(box.project / "moved.py")
    box.file("b.py", 'print(\n    "b",\n)\n')
    box.cli("check", "--diff", "main")


def test_lint_names_every_failing_example_and_how_a_command_was_read(box):
    box.standard(
        "A", "- Rule." + block(check="command", forbid="git push -f", bad=["git push", "git pull"], good="git push -f")
    )
    out = box.cli("lint", "--all", code=1).out
    assert "'git push' is not caught (read as the program `git` with the arguments ['push']" in out
    assert "'git pull' is not caught" in out
    assert "'git push -f' is caught" in out


@pytest.mark.parametrize(
    "keys",
    [
        {"check": "command", "forbid": "pnpm test", "except": "/test/**"},
        {"check": "command", "forbid": "git push", "allow": "git"},
        {"check": "text", "forbid": "x", "paths": "src/**/*.py", "except": "src/"},
        {"check": "text", "forbid": "x", "except": "*"},
        {"check": "path", "forbid": "dist/*.js", "except": "*.js"},
        {"check": "syntax", "calls": "f", "language": "python", "paths": "*.ts"},
        {"check": "tool", "forbid": "WebFetch", "allow": "Web*"},
    ],
)
def test_lint_names_a_check_that_is_switched_off(box, keys):
    box.standard("A", "- Rule." + block(**keys))
    assert "A.md:5: This check is switched off" in box.cli("lint", "--all", code=1).out


def test_a_data_file_that_does_not_parse_is_not_checked_and_never_blocked(open_box):
    open_box.standard("A", "- Rule." + block(check="data", key="a", forbid="x"))
    answer = open_box.before("Write", file_path="a.json", content='{"a": "x"')
    assert not answer.refusal
    assert "not checked: the file is not valid JSON" in answer.context


def test_a_costly_rule_object_is_stopped_in_time(box, server):
    far = {"kind": "class_definition", "stopBy": "end"}
    for _ in range(3):
        far = {"kind": "expression_statement", "follows": far, "stopBy": "end"}
    box.standard(
        "A", "- Rule." + block(check="syntax", language="python", rule={"kind": "expression_statement", "follows": far})
    )
    assert server("standards_validate", file="a.py", content="class A: pass\n" + "f()\n" * 60)["violations"]
    report = server("standards_validate", file="a.py", content="f()\n" * 3000)
    assert "took over 2 s" in report["problems"][0]["message"]


@pytest.mark.parametrize(
    ("keys", "subject", "words"),
    [
        (
            {"check": "syntax", "calls": "print", "good": "log(1)"},
            {"file": "a.py", "content": "print(1)"},
            "This passes: `log(1)`",
        ),
        (
            {"check": "commit", "match": r"^[A-Z]+-\d+"},
            {"commit_message": "x"},
            "Reword the commit message. The rule: Say why.",
        ),
        ({"check": "commit", "format": "conventional"}, {"commit_message": "x"}, "such as `fix(cart)"),
        ({"check": "command", "when": "git commit", "require": "-s"}, {"command": "git commit"}, "Add `-s`"),
    ],
)
def test_a_check_with_no_fix_says_what_to_write_in_words(box, server, keys, subject, words):
    box.standard("A", "- Say why." + block(**keys))
    assert words in server("standards_validate", **subject)["violations"][0]["fix"]


def test_two_notes_of_one_vault_that_hold_a_rule_are_both_named(box):
    for name in "AB":
        box.standard(name, "- Never force-push.")
    report = box.cli("check", "--command", "git push -f", "--json", code=1).json
    assert [found["standard"] for found in report["violations"]] == ["A.md", "B.md"]
