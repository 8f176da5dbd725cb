"""What a client answers for. The hook imports this, so installing and probing are imported only when used."""

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from palace import files, folders, spelling
from palace.clients.event import HookEvent, HookKind, Payload
from palace.conversation.reply import Reply
from palace.journal.database import Journal

if TYPE_CHECKING:
    from palace.clients.install.edits import Edits
    from palace.standards.library import Library

_HOOK_SECONDS = 15
STOP_SECONDS = 330  # At a turn's end, Palace may run gates.
MAX_SETTINGS_BYTES = 100_000_000  # ~/.claude.json holds history too.
BESIDE_SERVER = "--beside-server"  # Tells `palace-hook` that the server answers this client's prompts and calls.
GATES_FOLLOW = "--gates-follow"  # That a second hook runs the trusted gates, so that the user need not wait.
ONLY_GATES = "--only-gates"  # That it is that second hook.

ClientSettings = dict[str, Any]  # A client's own file, or a part of it.
InstallScope = Literal["user", "project"]


class Diagnosis(NamedTuple):
    level: Literal["ok", "note", "fault"]
    message: str


class Files(NamedTuple):
    home: str  # The client's own folder; if it exists, the client is in use.
    servers: str
    hooks: str = ""
    skills: str = ""  # A folder.
    plugin: str = ""  # A program that calls the hook, for a client that takes no `hooks`.
    earlier_servers: str = ""  # Where an install put the server, before `servers` was there.


class HookSwitch(NamedTuple):
    """The setting that turns all of a client's hooks off."""

    keys: tuple[str, ...]
    off: bool


class InstallChoices(NamedTuple):
    skill: bool = False
    command_hooks: bool = False  # Every hook starts `palace-hook`, even where the server could answer.


class Client:
    name: str
    afterwards: str  # What the user should know once it is installed.
    scopes: tuple[InstallScope, ...] = ("user", "project")
    has_skills = False

    def in_use(self) -> bool:
        return False

    def fits(self, project: str) -> bool:
        """Whether it can be installed in this project."""
        return "project" in self.scopes

    def plan(self, edits: "Edits", project: str | None, choices: InstallChoices) -> None:
        """Put Palace's entries in, or take them out, as `edits.installing` says."""
        raise NotImplementedError

    def diagnose(self, library: "Library", project: str | None) -> Iterator[Diagnosis]:
        """Nothing, if it is not installed there."""
        raise NotImplementedError


class Agent(Client):
    """A client of the MCP server."""

    program = ""  # If this is on PATH, the client is in use.
    servers_key = "mcpServers"
    allows_comments = False

    def files(self, project: str | None) -> Files:
        raise NotImplementedError

    def server_entry(self, usual: ClientSettings, shared: bool) -> ClientSettings:
        """`shared` if the file goes to teammates, who may not have Palace."""
        return usual

    def server_launch(self, entry: ClientSettings) -> tuple[list[str], dict[str, str]]:
        """The command and the variables in an entry."""
        return [entry["command"], *entry.get("args", ())], entry.get("env", {})

    def in_use(self) -> bool:
        import shutil

        return os.path.isdir(self.files(None).home) or bool(self.program and shutil.which(self.program))

    def plan(self, edits: "Edits", project: str | None, choices: InstallChoices) -> None:
        from palace.clients.install import entries

        entries.plan(self, edits, project, choices)

    def diagnose(self, library: "Library", project: str | None) -> Iterator[Diagnosis]:
        from palace.clients.install import probes

        return probes.diagnose(self, library, project)


class HookedAgent(Agent):
    """One that also runs `palace-hook`."""

    events: Mapping[str, HookKind]  # By the client's own names.
    probe: Payload  # A harmless shell call, for `palace doctor`.
    can_wake = False  # Whether a hook that runs in the background can start another turn.
    needs_an_answer = False  # Whether it may take empty output for a refusal.
    hides_a_failed_hook = False  # Whether it refuses the call, or says nothing, when a hook cannot start.
    hook_switch: HookSwitch | None = None
    hooks_version: int | None = None  # If its file of hooks must name one.

    def read(self, payload: Payload) -> HookEvent:
        raise NotImplementedError

    def answer(self, event: HookEvent, reply: Reply) -> Payload:
        raise NotImplementedError

    def hook_entry(self, kind: HookKind, command: str) -> ClientSettings:
        raise NotImplementedError

    def seconds_of(self, handler: ClientSettings) -> float:
        """How long the client waits for an installed hook; 0 if that is not set."""
        return float(handler.get("timeout") or 0)

    def answer_without_palace(self, kind: HookKind, notice: str) -> Payload:
        """What a hook's line prints for the user when it cannot start Palace."""
        name = next(name for name in self.events if self.events[name] == kind)
        return self.answer(HookEvent(self.name, name, kind, {}), Reply(notices=[notice]))

    def loaded_texts(self, event: HookEvent, root: str) -> list[str]:
        """The rule files that the client surely puts in this agent's context by itself."""
        return []

    def server_hook_entry(self, kind: HookKind) -> ClientSettings | None:
        """The entry that has the running server answer such events; None if it cannot."""
        return None

    def has_server_switched_off(self, started_in: str) -> bool:
        """Whether the user's settings keep Palace's server from starting in a folder."""
        return False

    def change_other_settings(self, settings: ClientSettings, edits: "Edits", path: str) -> None:
        """In the file that has the hooks, before those are changed."""
        if edits.installing and self.hooks_version:
            settings.setdefault("version", self.hooks_version)

    def switch_files(self, folder: str) -> list[str]:
        """Those that may have the `hook_switch` for work in a folder. A later one wins."""
        return [self.files(None).servers, self.files(folder).servers]

    def hook_faults(self, journal: Journal) -> list[str]:
        """Why installed hooks that answer, and are switched on, would still not run."""
        return []

    def plugin_text(self, command: list[str]) -> str:
        """For a client whose `Files` have a `plugin`."""
        raise NotImplementedError


def seconds_for(kind: HookKind) -> int:
    """How long the client is to wait for a hook."""
    return STOP_SECONDS if kind == "stop" else _HOOK_SECONDS


def own_folder(project: str | None, name: str) -> str:
    """A client's folder in the project, or for the user."""
    return os.path.join(project, name) if project else folders.client_home(name)


def folders_down_to(cwd: str, root: str) -> list[str]:
    """From the project's root to the working folder."""
    if not (root and files.is_within(spelling.real(cwd), root)):
        return [cwd]
    below = spelling.from_folder(root, spelling.real(cwd)).split("/")
    return list(dict.fromkeys(os.path.normpath(os.path.join(root, *below[:depth])) for depth in range(len(below) + 1)))
