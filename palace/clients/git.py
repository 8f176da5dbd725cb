"""git's pre-commit and commit-msg hooks, beside any that are there."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator

import yaml

from palace import files
from palace.clients import git_hooks_folder
from palace.clients.base import Client, Diagnosis, InstallChoices
from palace.clients.git_hooks_folder import FORWARDER
from palace.clients.hook_managers import MANAGERS, Data, Manager
from palace.clients.install import installer
from palace.clients.install.edits import Edits
from palace.clients.install.launch import Launch
from palace.config_file import yaml_fault
from palace.errors import PalaceError, Unreadable
from palace.git import Git, GitFailed
from palace.standards.library import Library
from palace.yaml_edit.splicing import edited_yaml

_CHECKS = {"pre-commit": "--staged", "commit-msg": '--commit-message-file "$1"'}
_BLOCK = re.compile(rb"# palace:begin\n.*?# palace:end\n", re.S)
_SHEBANG = b"#!/bin/sh\n"
_CHAIN = b'exec "$0.before-palace" "$@"\n'


def _hooks_folder(root: str) -> str:
    try:
        return os.path.normpath(os.path.join(root, Git(root)("rev-parse", "--git-path", "hooks")))
    except GitFailed as error:
        raise PalaceError(f"{root} is not in a git repository. Run this inside one.") from error


def _is_huskys(folder: str) -> bool:
    """husky writes this folder anew at each install. Its scripts run those in the folder above."""
    return os.path.basename(folder) == "_"


def _script_folder(root: str) -> str:
    folder = _hooks_folder(root)
    return os.path.dirname(folder) if _is_huskys(folder) else folder


def _manager_of(root: str) -> Manager | None:
    return next((manager for manager in MANAGERS if manager.settings_in(root)), None)


def _is_run_by_its_manager(root: str, name: str) -> bool:
    script = files.utf8_or_none(os.path.join(_script_folder(root), name)) or ""
    return bool((manager := _manager_of(root)) and manager.name in script)


def _change_settings(edits: Edits, manager: Manager, path: str) -> None:
    def change(data: Data) -> None:
        manager.change(data, edits.installing)

    try:
        edits.set_bytes(path, edited_yaml(path, edits.read(path) or b"", change, is_own=False))
    except (yaml.YAMLError, AttributeError, TypeError, Unreadable) as error:
        raise PalaceError(f"Cannot read {path} ({yaml_fault(error)[1]}). Mend it; nothing was changed.") from error


def _take_out(edits: Edits, path: str) -> None:
    aside, script = f"{path}.before-palace", _BLOCK.sub(b"", edits.read(path) or b"")
    if script == _SHEBANG + _CHAIN:
        edits.set_bytes(path, edits.read(aside))
        edits.set_bytes(aside, None)
    elif script:
        edits.set_bytes(path, None if script == _SHEBANG else script)


def _put_in(edits: Edits, path: str, launch: Launch, arguments: str, run_by_sh: bool) -> None:
    script = _BLOCK.sub(b"", edits.read(path) or b"")
    if os.path.islink(path):
        raise PalaceError(f"{path} is a link. Add `palace check --hook {arguments}` to what it points at.")
    if script and not (run_by_sh or os.access(path, os.X_OK)):
        raise PalaceError(f"{path} is switched off, and Palace would switch it on. Rename it or make it executable.")
    # A shell hook takes the block itself, since managers such as husky go by their file's name.
    if script and not run_by_sh and not re.match(rb"#!.*\b(?:ba|da|z)?sh\b.*\n", script):
        edits.set_bytes(f"{path}.before-palace", script)
        script = _SHEBANG + _CHAIN
    edits.set_bytes(path, _with_block(script or _SHEBANG, launch, arguments))


def _with_block(script: bytes, launch: Launch, arguments: str) -> bytes:
    pins = "".join(f"{name}={shlex.quote(value)} " for name, value in launch.variables.items())
    # Only a broken rule (exit code 1) stops the commit; a missing Palace does not.
    command = f"{pins}{shlex.quote(launch.program('palace'))} check --hook {arguments} || [ $? -ne 1 ] || exit 1"
    start = script.find(b"\n") + 1 if script.startswith(b"#!") else 0
    return script[:start] + os.fsencode(f"# palace:begin\n{command}\n# palace:end\n") + script[start:]


def _put_in_front_of(shared: str, edits: Edits, root: str) -> None:
    """A hook that the user has put in place of a forwarder stays."""
    launch = Launch(portable=False)
    for name in git_hooks_folder.hooks_to_forward(shared):
        path = os.path.join(git_hooks_folder.own_folder(root), name)
        if not os.path.lexists(path):
            edits.set_bytes(path, _with_block(FORWARDER, launch, _CHECKS[name]) if name in _CHECKS else FORWARDER)
        elif name in _CHECKS:
            _put_in(edits, path, launch, _CHECKS[name], run_by_sh=False)
        edits.programs |= {path, f"{path}.before-palace"}
    for name in _CHECKS:
        _take_out(edits, os.path.join(shared, name))
    git_hooks_folder.point_git_there(edits, root)


def _take_the_forwarders_out(edits: Edits, root: str) -> None:
    folder = git_hooks_folder.own_folder(root)
    for path in (os.path.join(folder, name) for name in os.listdir(folder)):
        if _BLOCK.sub(b"", edits.read(path) or b"") == FORWARDER:
            edits.set_bytes(path, None)
        else:
            _take_out(edits, path)
    git_hooks_folder.point_git_back(edits, root)


def _fault_of(root: str, name: str) -> str:
    script = files.utf8_or_none(os.path.join(_script_folder(root), name)) or ""
    if block := _BLOCK.search(script.encode()):
        words = shlex.split(block[0].decode(), comments=True)
        program = words[words.index("check") - 1]
    elif (manager := _manager_of(root)) and _is_run_by_its_manager(root, name):
        program = "palace" if "palace" in (files.utf8_or_none(manager.settings_in(root)) or "") else ""
    else:
        program = ""
    if not program:
        return f"the {name} hook is gone"
    return "" if shutil.which(program) else f"{program} does not exist; Palace has moved"


class GitHooks(Client):
    name = "git"
    scopes = ("project",)
    afterwards = "Commits in this repository are now checked. Hooks that were there still run."

    def fits(self, project: str) -> bool:
        return os.path.exists(os.path.join(project, ".git"))

    def plan(self, edits: Edits, project: str | None, choices: InstallChoices) -> None:
        root = project or os.getcwd()
        folder = _script_folder(root)
        if edits.installing and (shared := git_hooks_folder.shared_folder(root)):
            _put_in_front_of(shared, edits, root)
            return
        if os.path.isdir(forwarders := git_hooks_folder.own_folder(root)):
            _take_the_forwarders_out(edits, root)
            if folder == forwarders:
                folder = os.path.join(os.path.dirname(folder), "hooks")
        by_husky = _is_huskys(_hooks_folder(root))
        # With core.hooksPath the hooks may be tracked, and so shared with other machines.
        launch = Launch(portable=".git" not in folder.split(os.sep))
        if manager := _manager_of(root):
            _change_settings(edits, manager, manager.settings_in(root))
        for name, arguments in _CHECKS.items():
            # Until a manager has put its own hook in place, Palace's does the work.
            if edits.installing and not _is_run_by_its_manager(root, name):
                _put_in(edits, os.path.join(folder, name), launch, arguments, by_husky)
            else:
                _take_out(edits, os.path.join(folder, name))
        edits.programs |= {path for path in edits.planned if os.path.dirname(path) == folder and not by_husky}

    def diagnose(self, library: Library, project: str | None) -> Iterator[Diagnosis]:
        faults = [_fault_of(project or ".", name) for name in _CHECKS]
        if all(fault.endswith("gone") for fault in faults) and (self.name, project) not in installer.record()["places"]:
            return
        if fault := next(filter(None, faults), ""):
            yield Diagnosis("fault", f"git in {project}: {fault}. Run `palace install git` again.")
        else:
            yield Diagnosis("ok", f"git in {project}: the hooks are in place.")


CLIENT = GitHooks()
