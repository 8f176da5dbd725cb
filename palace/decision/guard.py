"""Keep an agent from waiving or rewriting the rules that bind it. It guards against forgetting, not attack."""

import os
import re
import unicodedata

from palace import folders, spelling
from palace.actions.action import Action
from palace.checks.shell.commands import Command
from palace.checks.shell.effects import Touch
from palace.config import Config, VaultConfig
from palace.files import is_within
from palace.standards.rulebook import Rulebook

_USERS_COMMANDS = (
    *("allow", "audit", "enforce", "join", "learn", "mute", "pause", "trust", "uninstall", "restore"),
    *("vault add", "vault pin", "vault remove"),
)
_USERS_OPTIONS = {
    "review": ("--accept", "--reject", "--require", "--edit", "--erase-sightings"),
    "check": ("--judge",),
    "import": ("--activate",),
    "init": ("--yes", "-y"),
}
_VAULT_SETTINGS = (".palace.yaml", ".palace-ignore", ".obsidian/app.json", ".obsidian/templates.json")
_BINDING_PROPERTY = r"(?im)\bai_binding\s*:\s*\W?required|(?:^|\\n)overrides\s*:"
_PROPER_WAY = "Use palace_update, palace_capture or palace_forget, which ask the user; or ask them to edit it."


def _is_the_users(command: Command) -> bool:
    if command.program != "palace" or "--help" in command.options:
        return False
    if command.operands in (["mute"], ["trust"]):
        return False  # With no id it only lists.
    named = command.subcommand in _USERS_COMMANDS or " ".join(command.operands[:2]) in _USERS_COMMANDS
    return named or command.has_option(*_USERS_OPTIONS.get(command.subcommand, ()))


def against_commands(action: Action) -> str:
    """Why an agent may not run one of the action's commands; empty if it may."""
    if command := next(filter(_is_the_users, action.commands), None):
        options = [option for option in _USERS_OPTIONS.get(command.subcommand, ()) if command.has_option(option)]
        return (
            f"`palace {' '.join([command.subcommand, *options])}` is the user's decision, not an agent's. "
            "Ask them to run it in their own terminal."
        )
    return ""


def _reaches(touch: Touch, target: str) -> bool:
    path = spelling.real(touch.path)
    return is_within(path, target) or (touch.how == "delete" and is_within(target, path))


def against_writes(action: Action, rulebook: Rulebook, started_in: str) -> str:
    """Why an agent may not change one of the action's files; empty if it may."""
    for touch in [*action.touched, *(Touch(path, "write") for path in action.scripted_files())]:
        if touch.how == "stage":
            continue
        if any(_reaches(touch, spelling.real(own)) for own in (folders.config_file(), folders.state())):
            return f"{touch.path} holds Palace's configuration or the user's decisions. Ask the user to change it."
        for vault in rulebook.config.vaults.values():
            # An agent that was started in a vault is there to work on its notes.
            guarded = _reaches(touch, vault.path) and not is_within(spelling.real(started_in), vault.path)
            if guarded and (cause := _is_required(rulebook, vault, touch) or _would_bind(action, touch)):
                return f"{touch.path} {cause}, so only the user may change it. {_PROPER_WAY}"
    return ""


def against_the_users_notes(action: Action, config: Config) -> str:
    """Why an agent may not write the review note, or read it. That holds also in a vault, and during a pause."""
    notes = [os.path.join(vault.path, "Palace", "Review.md") for vault in config.vaults.values() if vault.status_note]
    if not notes:
        return ""
    touches = [*action.touched, *action.reads, *action.folder.read_by(action.commands)]
    paths = [*(touch.path for touch in touches if touch.how != "stage"), *action.scripted_files()]
    named = (path for path in paths if path.lower().endswith("review.md"))
    if any(spelling.real(path).lower() == note.lower() for path in named for note in notes):
        return "Palace/Review.md is where the user approves things, so no agent reads or writes it."
    return ""


def _is_required(rulebook: Rulebook, vault: VaultConfig, touch: Touch) -> str:
    path = unicodedata.normalize("NFC", spelling.real(touch.path))
    required = rulebook.required_keys()
    embedded = {key for key, embedders in rulebook.embedded.items() if not required.isdisjoint(embedders)}
    for key in required | embedded:
        alias, _, note = key.partition(":")
        file = os.path.join(vault.path, *note.split("/"))
        if alias == vault.alias and (file == path or (touch.how == "delete" and is_within(file, path))):
            what = "a required standard" if key in required else "text that a required standard embeds"
            return f"is {what}" if file == path else f"holds {what}"
    return ""


def _would_bind(action: Action, touch: Touch) -> str:
    path = spelling.real(touch.path)
    if path.replace(os.sep, "/").endswith(_VAULT_SETTINGS):
        return "decides which standards bind"
    new_text = next((edit.after or "" for edit in action.edits if edit.path == touch.path), action.line)
    if path.lower().endswith(".md") and re.search(_BINDING_PROPERTY, new_text):
        return "would add a required standard or override one"
    return ""
