import random
import shlex

import pytest

from palace.checks.shell.commands import commands_in
from palace.checks.shell.effects import only_reads, touched
from palace.checks.shell.git_effects import Checkouts, git_subjects
from palace.checks.shell.simple import Unparsable


def runs(line, pattern):
    return any(each.fits(pattern) and not each.only_asks(pattern) for each in commands_in(line))


@pytest.mark.parametrize(
    "line",
    [
        "cd x && pip install y", "a || pip install y", "a | pip install y &", "(cd x; pip install y)",
        "{ pip install y; }",
        "echo $(pip install y)", 'echo "`pip install y`"', "bash -lc 'pip install y'", "sudo -u root -E pip3 install y",
        "env A=1 B=2 pip install y", "A=1 pip install y", "echo y | xargs -n 1 pip install",
        "python3.12 -u -m pip install y",
        "/usr/bin/pip -q install y", "pip >log install y", "cat <<EOF; pip install y\ntext\nEOF",
        "sh <<'EOF'\npip install y\nEOF",
        "if true; then pip install y; fi", "for a in b c; do pip install $a; done",
        "case $a in b) pip install y;; esac",
        "f() { pip install y; }", "timeout 5 pip \\\n install y", "eval 'pip install y'",
        "find . -exec pip install {} \\;",
        "diff <(pip install y) b", "P=pip; $P install y", "p'i'p \"install\" y", "[[ -f a && b < c ]] && pip install y",
        "echo 'pip install y' | sh", "cat <<EOF\n$(pip install y)\nEOF", "palace run -- pip install y",
        "x=$((1<<2)); pip install y",
        "a=(1 2); pip install y", "function f { pip install y; }", "! pip install y", "pip install y\r\n",
    ],
)  # fmt: skip
def test_a_command_is_seen_through_its_wrapping(line):
    assert runs(line, "pip install")


@pytest.mark.parametrize(
    "line",
    [
        'git commit -m "drop pip install"', "echo pip install y", "cat <<EOF\npip install y\nEOF", "uv pip install y",
        "ls # pip install y", "grep 'a; pip install' b", "cat <<'EOF'\n$(pip install y)\nEOF", "command -v pip install",
        "pip show install", "pip install --help", "pipx install y", "for pip in install; do :; done",
        "echo $'a\\'; pip install y'",
        "cat <<'EOF'\nUse `pip install` here\nEOF", "git commit -m \"$(cat <<'EOF'\nIt's not\npip install y)\nEOF\n)\"",
    ],
)  # fmt: skip
def test_text_and_arguments_are_not_commands(line):
    assert not runs(line, "pip install")


@pytest.mark.parametrize(
    ("pattern", "line", "expected"),
    [
        ("git push --force", "git -C x -c a=b push -uf origin", True),
        ("git push -f", "git push origin +main", True),
        ("git push --force", "git push --force-with-lease", False),
        ("git push --force", "git push --force --dry-run", False),
        ("rm -rf", "rm --recursive -f x", True),
        ("rm -rf", "rm -r -- -f", False),
        ("git commit --no-verify", "git commit -anm x", True),
        ("git commit --no-verify", "git commit -m -n", False),
        ("npm install -g", "npm i --global x", True),
        ("npm run test", "npm test", True),
        ("chmod 777", "chmod -R 0777 x", True),
        ("kubectl -n prod", "kubectl --namespace=prod get pods", True),
        ("kubectl -n prod", "kubectl -n dev get prod", False),
        ("curl | sh", "curl -s x | sudo sh", True),
        ("curl | sh", "curl x; sh y", False),
        ("* --no-verify", "rg --no-verify", False),
    ],
)
def test_flags_match_in_any_spelling(pattern, line, expected):
    assert runs(line, pattern) is expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("git commit -am one -m two", ["main commit", "one\n\ntwo"]),
        ("git commit -m \"$(cat <<'EOF'\nfix: it's\n\nbody\nEOF\n)\"", ["main commit", "fix: it's\n\nbody"]),
        ("git commit -F - <<EOF\nfrom stdin\nEOF", ["main commit", "from stdin"]),
        ("echo fresh > m; git commit -F m", ["main commit", "fresh"]),
        ("git commit --file=m", ["main commit", "on disk"]),
        ('git commit -m "$(date)"', ["main commit", None]),
        ("git switch -c a && git push -u origin HEAD", ["a create", "a push"]),
        ("git push origin a:refs/heads/b c", ["b push", "c push"]),
        ("git branch -m old new; git branch -d x; git branch --list y; git push --tags", ["new create"]),
    ],
)
def test_git_subjects_are_derived(line, expected):
    on_main = Checkouts()
    on_main.branch_at = lambda _: "main"
    subjects = git_subjects(commands_in(line), lambda _: "on disk", on_main)
    assert [each.message if hasattr(each, "message") else f"{each.name} {each.action}" for each in subjects] == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cd a && echo x >> b 2>&1 2>/dev/null", ["a/b write"]),
        ("(cd a); sed -i.bak 's/x/y/' b c", ["b write", "c write"]),
        ("mv a b/; cp c d", ["b/a write", "a delete", "d write"]),
        ("git -C a rm b; git rm --cached c; git add d", ["a/b delete", "d stage"]),
        ("x | sudo tee a; dd of=b; curl -o c x; perl -pi -e x d", ["a write", "b write", "c write", "d write"]),
        ("cat a; sed -n p b; rm $UNKNOWN", []),
    ],
)
def test_touched_files_are_derived(line, expected):
    assert [" ".join(pair) for each in commands_in(line) for pair in touched(each, lambda _: False)] == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cd a && cat b | rg c | head 2>/dev/null; git diff; git branch -a; sed -n 1p x", True),
        *(
            (line, False)
            for line in (
                "cat a > b",
                "sed -i x a",
                "find . -delete",
                "ls $(make)",
                "git branch new",
                "find . -exec rm {} +",
            )
        ),
    ],
)
def test_reading_is_told_from_acting(line, expected):
    assert all(map(only_reads, commands_in(line))) is expected


@pytest.mark.parametrize(
    "line", ["echo 'a", 'echo "a', "echo $(a", "a )", "a >", "$(" * 100, "x" * 300_000, "sudo " * 100], ids=range(8)
)
def test_what_cannot_be_read_is_refused(line):
    with pytest.raises(Unparsable):
        commands_in(line)


def test_property_quoted_words_come_back_as_they_were():
    chance = random.Random(30)
    for _ in range(500):
        words = [
            "tool",
            *("".join(chance.choices("ab $`'\"\\;&|<>(){}#\n*é", k=chance.randint(0, 9))) for _ in range(4)),
        ]
        assert [each.words for each in commands_in(shlex.join(words))] == [words]


def test_property_wrapping_never_hides_a_command_and_quoting_always_does():
    chance = random.Random(31)
    wrappers = [
        lambda line: f"true && {line}", lambda line: f"( {line} )", lambda line: f"{line} | cat",
        lambda line: f"echo $( {line} )",
        lambda line: f"sudo bash -c {shlex.quote(line)}", lambda line: f"if x; then {line}; fi",
        lambda line: f"x\n{line}",
    ]  # fmt: skip
    for _ in range(300):
        line = "pip install x"
        for wrap in chance.choices(wrappers, k=4):
            line = wrap(line)
        assert runs(line, "pip install"), line
        assert not runs(f"git commit -m {shlex.quote(line)}", "pip install"), line
