"""git's pre-commit and commit-msg hooks, beside any that are there."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator

from palace import files
from palace.clients.base import Client, Diagnosis
from palace.clients.install.edits import Edits
from palace.clients.install.launch import Launch
from palace.errors import PalaceError
from palace.git import Git, GitFailed
from palace.standards.library import Library

_CHECKS = {"pre-commit": "--staged", "commit-msg": '--commit-message-file "$1"'}
_BLOCK = re.compile(rb"# palace:begin\n.*?# palace:end\n", re.S)
_SHEBANG = b"#!/bin/sh\n"
_CHAIN = b'exec "$0.before-palace" "$@"\n'


def _hooks_folder(root: str) -> str:
    try:
        return os.path.normpath(os.path.join(root, Git(root)("rev-parse", "--git-path", "hooks")))
    except GitFailed as error:
        raise PalaceError(f"{root} is not in a git repository. Run this inside one.") from error


def _take_out(edits: Edits, path: str) -> None:
    aside, script = f"{path}.before-palace", _BLOCK.sub(b"", edits.read(path) or b"")
    if script == _SHEBANG + _CHAIN:
        edits.set_bytes(path, edits.read(aside))
        edits.set_bytes(aside, None)
    elif script:
        edits.set_bytes(path, None if script == _SHEBANG else script)


def _put_in(edits: Edits, path: str, launch: Launch, arguments: str) -> None:
    script = _BLOCK.sub(b"", edits.read(path) or b"")
    if os.path.islink(path):
        raise PalaceError(f"{path} is a link. Add `palace check --hook {arguments}` to what it points at.")
    if script and not os.access(path, os.X_OK):
        raise PalaceError(f"{path} is switched off, and Palace would switch it on. Rename it or make it executable.")
    # A shell hook takes the block itself, since managers such as husky go by their file's name.
    if script and not re.match(rb"#!.*\b(?:ba|da|z)?sh\b.*\n", script):
        edits.set_bytes(f"{path}.before-palace", script)
        script = _SHEBANG + _CHAIN
    pins = "".join(f"{name}={shlex.quote(value)} " for name, value in launch.variables.items())
    # Only a broken rule (exit code 1) stops the commit; a missing Palace does not.
    command = f"{pins}{shlex.quote(launch.program('palace'))} check --hook {arguments} || [ $? -ne 1 ] || exit 1"
    first, _, rest = (script or _SHEBANG).partition(b"\n")
    edits.set_bytes(path, first + os.fsencode(f"\n# palace:begin\n{command}\n# palace:end\n") + rest)


class GitHooks(Client):
    name = "git"
    scopes = ("project",)
    afterwards = "Commits in this repository are now checked. Hooks that were there still run."

    def fits(self, project: str) -> bool:
        return os.path.exists(os.path.join(project, ".git"))

    def plan(self, edits: Edits, project: str | None, *, skill: bool) -> None:
        folder = _hooks_folder(project or os.getcwd())
        # With core.hooksPath the hooks may be tracked, and so shared with other machines.
        launch = Launch(portable=".git" not in folder.split(os.sep))
        for name, arguments in _CHECKS.items():
            if edits.installing:
                _put_in(edits, os.path.join(folder, name), launch, arguments)
            else:
                _take_out(edits, os.path.join(folder, name))
        edits.programs |= {path for path in edits.planned if os.path.dirname(path) == folder}

    def diagnose(self, library: Library, project: str | None) -> Iterator[Diagnosis]:
        script = files.utf8_or_none(os.path.join(_hooks_folder(project or "."), "pre-commit")) or ""
        if not (block := _BLOCK.search(script.encode())):
            return
        words = shlex.split(block[0].decode(), comments=True)
        program = words[words.index("check") - 1]
        if shutil.which(program):
            yield Diagnosis("ok", f"git in {project}: the hooks are in place.")
        else:
            fault = f"{program} does not exist; Palace has moved. Run `palace install git` again."
            yield Diagnosis("fault", f"git in {project}: {fault}")


CLIENT = GitHooks()
