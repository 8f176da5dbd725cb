"""lefthook and the pre-commit framework write git's hooks anew at each install, so Palace goes in their settings."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

Data = dict[str, Any]

# Only a broken rule (exit code 1) stops the commit; a missing Palace does not.
_TOLERANT = "palace check --hook {} || [ $? -ne 1 ]"
_PRE_COMMIT_HOOKS: list[Data] = [
    {
        "id": "palace",
        "name": "Palace standards",
        "entry": "sh -c 'palace check --hook --staged -- \"$@\" || [ $? -ne 1 ]' --",
        "language": "system",
        "always_run": True,
        "require_serial": True,
        "stages": ["pre-commit"],
    },
    {
        "id": "palace-commit-message",
        "name": "Palace commit message",
        "entry": "sh -c 'palace check --hook --commit-message-file \"$1\" || [ $? -ne 1 ]' --",
        "language": "system",
        "stages": ["commit-msg"],
    },
]
_LEFTHOOK_COMMANDS = {"pre-commit": "--staged", "commit-msg": "--commit-message-file {1}"}


def _change_pre_commit(data: Data, installing: bool) -> None:
    ours = {"repo": "local", "hooks": _PRE_COMMIT_HOOKS}
    repositories = data.get("repos") or []
    has_ours = any(hook.get("id") == "palace" for entry in repositories for hook in entry.get("hooks", ()))
    if installing and not has_ours:
        data["repos"] = [*repositories, ours]
    elif not installing and ours in repositories:
        data["repos"] = [entry for entry in repositories if entry != ours]


def _change_lefthook(data: Data, installing: bool) -> None:
    for name, arguments in _LEFTHOOK_COMMANDS.items():
        hook = data.get(name) or {}
        commands = {key: value for key, value in (hook.get("commands") or {}).items() if key != "palace"}
        if installing:
            data[name] = hook | {"commands": commands | {"palace": {"run": _TOLERANT.format(arguments)}}}
        elif "palace" in (hook.get("commands") or {}):
            data[name] = {key: value for key, value in (hook | {"commands": commands}).items() if value != {}}
            if not data[name]:
                del data[name]


class Manager(NamedTuple):
    name: str  # Its own git hooks hold this word.
    files: tuple[str, ...]
    change: Callable[[Data, bool], None]

    def settings_in(self, root: str) -> str:
        return next(filter(os.path.isfile, (os.path.join(root, name) for name in self.files)), "")


MANAGERS = (
    Manager("pre_commit", (".pre-commit-config.yaml",), _change_pre_commit),
    Manager("lefthook", ("lefthook.yml", ".lefthook.yml", "lefthook.yaml", ".lefthook.yaml"), _change_lefthook),
)
