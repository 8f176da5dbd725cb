"""Observations: what an agent found out while working, kept as notes until someone reflects on them."""

import re
import time
from typing import NamedTuple, TypedDict

from palace import files
from palace.journal import slots
from palace.learning import notes
from palace.learning.capture import require_learning
from palace.learning.wording import as_markdown, as_said, one_line
from palace.redact import excerpt, redact
from palace.standards import likeness
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.vault import write
from palace.vault.folder import OWN_FOLDER, Vault
from palace.vault.note import Note
from palace.vault.properties import as_list, as_text, compose_note

FOLDER = f"{OWN_FOLDER}/Observations"
CONTEXT_KEYS = ("tool", "error", "before", "after")


# By the kind of artifact: the words that ask for one, and the advice. The first that fits is taken.
_ARTIFACTS = {
    "hook": (r"^automatically\b|\b(?:add|write|needs?) a hook", "Enforce it with a check or a hook."),
    "agent": (r"sub-?agent", "Hand this kind of work to a subagent."),
    "skill": (r"\b(?:steps|procedure|checklist)\b", "Write the steps down as a skill."),
    "rule": ("", "If the user agrees that it should last, store it with palace_capture."),
}


class Observed(TypedDict):
    id: str
    duplicate: bool
    artifact_type: str
    recommendation: str
    backlog: int


class Observation(NamedTuple):
    vault: str
    note: Note

    @property
    def id(self) -> str:
        return as_text(self.note.get("id")) or files.fingerprint(self.note.path)[:8]

    @property
    def summary(self) -> str:
        return as_said(self.note.body.partition("\n")[0])

    @property
    def pending(self) -> bool:
        return as_text(self.note.get("status")).lower() != "processed"

    @property
    def artifact_type(self) -> str:
        return as_text(self.note.get("artifact_type")) or "rule"

    @property
    def tags(self) -> list[str]:
        return as_list(self.note.get("tags"))[:8]

    def says(self, summary: str) -> bool:
        same_topic = likeness.stance(self.summary).topic == likeness.stance(summary).topic
        return same_topic and likeness.same(summary, self.summary)

    def shown(self) -> dict[str, object]:
        return {
            "id": self.id,
            "path": self.note.path,
            "summary": self.summary[:300],
            "artifact_type": self.artifact_type,
            "tags": self.tags,
            "processed": not self.pending,
        }


def stored(library: Library, scope: Scope) -> list[Observation]:
    """This project's observations, oldest first."""
    access, alias = library.access(), scope.lessons_vault
    paths = sorted(path for path in library.vault(alias).notes if path.startswith(FOLDER + "/"))
    return [Observation(alias, note) for path in paths if (note := access.peek(f"{alias}:{path}", scope))]


def count_backlog(library: Library, scope: Scope) -> int:
    """The hook cannot afford to read the notes, so the count is left for it in the journal."""
    library.refresh()
    backlog = sum(observation.pending for observation in stored(library, scope))
    slots.BACKLOG.put(library.journal, scope.lessons_vault, backlog)
    return backlog


def _write(vault: Vault, project: str, summary: str, artifact: str, tags: list[str], context: dict[str, str]) -> str:
    """Returns the new observation's id."""
    name, today = files.fingerprint(project, summary)[:8], time.strftime("%Y-%m-%d")
    values = {
        "type": "observation",
        "id": name,
        "status": "unprocessed",
        "artifact_type": artifact,
        "tags": [re.sub(r"[^\w/-]+", "-", redact(tag).lower()).strip("-")[:40] for tag in tags[:8] if tag.strip()],
        "applies_to": notes.scope_value(project),
        "created": today,
    }
    details = [f"- {key}: {as_markdown(excerpt(context[key], 300))}" for key in CONTEXT_KEYS if context.get(key)]
    path = write.free_path(vault, FOLDER, f"{today} {summary}")
    write.write_note(vault, path, compose_note(values, "\n".join([as_markdown(summary), "", *details])), None)
    return name


def observe(library: Library, scope: Scope, summary: str, tags: list[str], context: dict[str, str]) -> Observed:
    require_learning(library)
    summary, vault = one_line(summary), library.vault(scope.lessons_vault)
    write.require_writable(vault)
    artifact = next(kind for kind, (words, _) in _ARTIFACTS.items() if re.search(words, summary, re.I))
    with write.locked(vault.root):
        library.refresh()
        twin = next((known for known in stored(library, scope) if known.says(summary)), None)
        name = twin.id if twin else _write(vault, scope.name, summary, artifact, tags, context)
    return {
        "id": name,
        "duplicate": bool(twin),
        "artifact_type": artifact,
        "recommendation": _ARTIFACTS[artifact][1],
        "backlog": count_backlog(library, scope),
    }
