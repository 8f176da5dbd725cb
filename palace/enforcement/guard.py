"""Keep an agent from waiving or rewriting the rules that bind it. It guards against forgetting, not attack."""

import os
import re

from palace import folders
from palace.enforcement.action import Action
from palace.standards.rulebook import Rulebook

_USERS_COMMANDS = ("allow", "mute", "pause", "uninstall", "restore")
_USERS_OPTIONS = {
    "review": ("--accept", "--reject", "--require", "--edit", "--erase-sightings"),
    "import": ("--activate",),
    "init": ("--yes", "-y"),
}
_VAULT_SETTINGS = (".palace.yaml", ".palace-ignore", ".obsidian/app.json", ".obsidian/templates.json")
_PROPER_WAY = "Use palace_update, palace_capture or palace_forget, which ask the user; or ask them to edit it."


def against_commands(action: Action) -> str:
    for command in (each for each in action.commands if each.program == "palace" and "--help" not in each.options):
        name = command.subcommand
        decides = any(option in command.options for option in _USERS_OPTIONS.get(name, ()))
        if name in _USERS_COMMANDS or decides or command.operands[:2] in (["vault", "add"], ["vault", "remove"]):
            return f"`palace {name}` is the user's decision, not an agent's. Ask them to run it in their own terminal."
    return ""


def _within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def against_writes(action: Action, rulebook: Rulebook, started_in: str) -> str:
    for given, how in action.touched + [(path, "write") for path in action.scripted_files()]:
        path = os.path.realpath(given)
        own = (os.path.realpath(each) for each in (folders.config_file(), folders.state()))
        if how != "stage" and any(_within(path, each) or (how == "delete" and _within(each, path)) for each in own):
            return f"{given} holds Palace's configuration or the user's decisions. Ask the user to change it."
        for vault in rulebook.config.vaults.values():
            reaches = _within(path, vault.path) or (how == "delete" and _within(vault.path, path))
            if how == "stage" or not reaches or _within(os.path.realpath(started_in), vault.path):
                continue
            if cause := _binds(action, rulebook, vault.alias, given, how):
                return f"{given} {cause}, so only the user may change it. {_PROPER_WAY}"
    return ""


def _binds(action: Action, rulebook: Rulebook, alias: str, given: str, how: str) -> str:
    import unicodedata

    path = unicodedata.normalize("NFC", os.path.realpath(given))
    required = {each.key for each in rulebook.standards if each.required and each.active}
    embedded = {key for key, embedders in rulebook.embedded.items() if not required.isdisjoint(embedders)}
    for key in (each for each in required | embedded if each.startswith(f"{alias}:")):
        file = os.path.join(rulebook.config.vaults[alias].path, *key.partition(":")[2].split("/"))
        if file == path or (how == "delete" and _within(file, path)):
            return ("is" if file == path else "holds") + (
                " a required standard" if key in required else " text that a required standard embeds"
            )
    if path.replace(os.sep, "/").endswith(_VAULT_SETTINGS):
        return "decides which standards bind"
    change = next((each for each in action.changes if each.path == given), None)
    new_text = (change.after or "") if change else action.line
    if path.lower().endswith(".md") and re.search(
        r"(?im)\bai_binding\s*:\s*\W?required|(?:^|\\n)overrides\s*:", new_text
    ):
        return "would add a required standard or override one"
    return ""
