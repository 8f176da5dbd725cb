"""A path or a command means the same in every spelling that its system accepts."""

import base64
import os
import time
import unicodedata

import pytest
from box import block, write

from palace import files, spelling

on_windows = pytest.mark.skipif(os.name != "nt", reason="drives are Windows' own")
ENCODED = base64.b64encode("npm publish".encode("utf-16-le")).decode()


@pytest.fixture
def shop(open_box):
    open_box.standard(
        "A", "- Never run `npm publish`.\n- Leave these." + block(check="path", forbid=["db/", "café.md"])
    )
    open_box.file("db/1.sql", "a\n")
    open_box.file("src/a.py", "x = 1\n")
    return open_box


@pytest.mark.parametrize(
    "line",
    [
        *("noglob npm publish", "nocorrect npm publish", "arch -arm64 npm publish", "arch -arch x86_64 npm publish"),
        *("gsed -i s/a/b/ db/1.sql", "echo b >! db/1.sql", "echo b >>! db/1.sql", "rm db/*.sql(N)", "rm db/*(.)"),
        *('cmd //c "npm publish"', "cmd.exe /C npm publish", 'cmd //c "echo a & call npm publish 2>nul"'),
        *(r"cmd //c 'del /q /f db\1.sql'", 'cmd //c "cd /d src && rd /s /q ../db"'),
        *('powershell -NoProfile -ExecutionPolicy Bypass -Command "npm publish"', "pwsh -c npm publish"),
        *("powershell.exe 'Remove-Item db/1.sql'", f"pwsh -enc {ENCODED}"),
        *('cmd //c "if exist db rd /s /q db"', r"cmd //c 'copy src\a.py db\b.sql /Y'", "cmd //c rd/s/q db"),
        *("cmd //c @npm publish", 'pwsh -wd db -o text -Command "rm 1.sql"', "pwsh -Command - <<E\nnpm publish\nE"),
    ],
)
def test_a_ban_holds_in_other_shells_spellings(shop, line):
    assert "Palace blocked" in shop.bash(line).refusal


@pytest.mark.parametrize(
    "line",
    [
        *("arch", "gsed s/a/b/ db/1.sql", "ls db/*(N)", 'cmd //c "echo npm publish"', "cmd //c type db/1.sql"),
        *("pwsh -c \"Write-Host 'npm publish'\"", "pwsh -File build.ps1", "pwsh --version"),
    ],
)
def test_their_harmless_forms_pass_in_silence(shop, line):
    assert shop.bash(line) == {}


@pytest.mark.parametrize(
    "line", ["pwsh -c 'iex $x'", "pwsh -enc nonsense!", "cmd //c 'echo (a'", "cmd //c $x", "pwsh -Odd 1 -c ls"]
)
def test_what_another_shell_hides_is_said_to_be_unchecked(shop, line):
    answer = shop.bash(line)
    assert not answer.refusal
    assert "not checked" in str(answer)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        *(("/c/a/b", "C:/a/b"), ("/d", "D:/"), ("/cygdrive/e/x", "E:/x"), ("/c:/a", "C:/a"), ("c:\\a", "C:\\a")),
        *(("/code/a", "/code/a"), ("c/a", "c/a"), ("ab", "ab"), ("", "")),
    ],
)
def test_drives(given, meant):
    assert spelling.with_drive(given) == meant


@on_windows
def test_git_bashs_paths_name_the_projects_files(shop):
    drive = shop.project.as_posix()
    bash = f"/{drive[0].lower()}{drive[2:]}"
    for line in (f'cd "{bash}" && npm publish', f'rm "{bash}/db/1.sql"', f'cd src && rm "{drive.lower()}/db/1.sql"'):
        assert shop.bash(line).refusal, line
    assert shop.bash("cd Q:/elsewhere && rm db/1.sql") == {}


@pytest.mark.parametrize("other", ["DB/1.SQL", unicodedata.normalize("NFD", "café.md")])
def test_another_spelling_is_the_same_file_only_where_the_disk_says_so(shop, other):
    shop.file("café.md", "x")
    is_the_same = (shop.project / other).exists()
    assert bool(shop.before("Write", file_path=str(shop.project / other), content="y").refusal) == is_the_same


@on_windows
def test_palace_run_starts_a_batch_file(box, monkeypatch):
    monkeypatch.setenv("PATH", str(write(box.root / "bin/tool.cmd", "@exit /b 7\n").parent), prepend=os.pathsep)
    box.cli("run", "--", "tool", code=7)


def test_a_files_change_time_is_the_later_of_its_two_unless_that_is_in_the_future():
    now = time.time_ns()
    earlier, tomorrow = now - 10**12, now + 10**14
    for stamp in ((now, earlier, 0), (earlier, now, 0), (tomorrow, now, 0)):
        assert files.changed_at(stamp) == now / 1e9


@pytest.mark.parametrize(("name", "counts"), [(".DS_Store", False), ("src/Thumbs.db", False), ("b.py", True)])
def test_a_file_managers_own_files_leave_a_run_valid(open_box, name, counts):
    open_box.standard("A", "- Run `make test` before you finish.")
    open_box.file("Makefile", "test:\n\t@true\n")
    open_box.commit()
    open_box.write("src/a.py", "x = 1\n")
    open_box.run("make test", session="another")
    open_box.file(name, "x")
    assert ("make test" in open_box.stop().get("reason", "")) == counts


def test_a_crlf_checkout_reads_the_same(open_box):
    open_box.standard("A", "- Never use `print()`.")
    path = open_box.file("a.py", "x = 1\r\ny = 2\r\n")
    edit = open_box.before("Edit", file_path=str(path), old_string="x = 1\ny = 2", new_string="x = 1\nprint(2)")
    assert "a.py:2" in edit.refusal
