"""An editor takes no lock, and may save at any step of Palace's own write."""

import os

import pytest
from box import snapshot, write

MINE = b"\n# My own line.\n"


@pytest.fixture(params=["fsync", "replace"])
def saves_meanwhile(request, monkeypatch):
    """Append to a file just before Palace flushes, or renames, its own version of it."""
    real = getattr(os, request.param)

    def arrange(file):
        def interrupted(*arguments):
            if any(file.parent.glob(".palace-*.tmp")) and MINE not in file.read_bytes():
                with open(file, "ab") as editor:
                    editor.write(MINE)
            return real(*arguments)

        monkeypatch.setattr(os, request.param, interrupted)
        return file.read_bytes() + MINE

    return arrange


def test_a_note_that_is_saved_during_an_update_stands(box, server, saves_meanwhile):
    note = box.standard("A", "- Be kind.", "recommended")
    version = server("read", path="A.md")["version"]
    saved = saves_meanwhile(note)
    assert "has changed since" in server.error("update", path="A.md", version=version, add_rules=["Be brief."])
    assert snapshot(box.vault) == {"A.md": saved}


@pytest.mark.parametrize("kind", ["config", "export", "install"])
def test_so_does_any_other_file_of_the_users(box, saves_meanwhile, kind):
    box.standard("A", "- Be kind.")
    file, command = {
        "config": (box.config, ("vault", "add", box.project, "--alias", "other")),
        "export": (box.file("CLAUDE.md", "Mine.\n"), ("export", "--personal", "--target", "claude")),
        "install": (write(box.home / ".codex/config.toml", "a = 1\n"), ("install", "codex")),
    }[kind]
    saved = saves_meanwhile(file)
    assert "changed meanwhile" in box.cli(*command, code=2).err
    assert file.read_bytes() == saved
