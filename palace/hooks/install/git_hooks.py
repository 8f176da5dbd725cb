"""git's pre-commit and commit-msg hooks, beside any that are there."""

import os
import re
import shlex

from palace.errors import PalaceError
from palace.git import Git, GitFailed
from palace.hooks.install.edits import Edits
from palace.hooks.install.launch import Launch

CHECKS = {"pre-commit": "--staged", "commit-msg": '--commit-message-file "$1"'}
BLOCK = re.compile(rb"# palace:begin\n.*?# palace:end\n", re.S)
_SHEBANG = b"#!/bin/sh\n"
_CHAIN = b'exec "$0.before-palace" "$@"\n'


def hooks_folder(root: str) -> str:
    try:
        return os.path.normpath(os.path.join(root, Git(root)("rev-parse", "--git-path", "hooks")))
    except GitFailed as error:
        raise PalaceError(f"{root} is not in a git repository. Run this inside one.") from error


def plan(edits: Edits, root: str, *, install: bool) -> None:
    folder = hooks_folder(root)
    # With core.hooksPath the hooks may be tracked, and so shared with other machines.
    launch = Launch(portable=".git" not in folder.split(os.sep))
    pins = "".join(f"{name}={shlex.quote(value)} " for name, value in launch.variables.items())
    for name, arguments in CHECKS.items():
        path = os.path.join(folder, name)
        aside, script = f"{path}.before-palace", BLOCK.sub(b"", edits.read(path) or b"")
        if not install:
            if script == _SHEBANG + _CHAIN:
                edits.set_bytes(path, edits.read(aside))
                edits.set_bytes(aside, None)
            elif script:
                edits.set_bytes(path, None if script == _SHEBANG else script)
            continue
        # Only a broken rule (exit code 1) stops the commit; a missing Palace does not.
        command = f"{pins}{shlex.quote(launch.program('palace'))} check --hook {arguments} || [ $? -ne 1 ] || exit 1"
        # A shell hook takes the block itself, since managers such as husky go by their file's name.
        if os.path.islink(path):
            raise PalaceError(f"{path} is a link. Add `palace check --hook {arguments}` to what it points at.")
        if script and not os.access(path, os.X_OK):
            raise PalaceError(
                f"{path} is switched off, and Palace would switch it on. Rename it or make it executable."
            )
        if script and not re.match(rb"#!.*\b(?:ba|da|z)?sh\b.*\n", script):
            edits.set_bytes(aside, script)
            script = _SHEBANG + _CHAIN
        first, _, rest = (script or _SHEBANG).partition(b"\n")
        edits.set_bytes(path, first + os.fsencode(f"\n# palace:begin\n{command}\n# palace:end\n") + rest)
    edits.programs |= {path for path in edits.planned if os.path.dirname(path) == folder}
