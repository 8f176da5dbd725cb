"""Observations: what an agent found out while working, kept as notes until someone reflects on them."""

import re
import time
from typing import Any, NamedTuple

from palace import files
from palace.learning import notes
from palace.learning.capture import one_line, require_learning
from palace.learning.wording import as_markdown, as_said
from palace.redact import excerpt, redact
from palace.standards import likeness
from palace.standards.library import Library
from palace.standards.rulebook import Scope
from palace.vault import write
from palace.vault.folder import OWN_FOLDER
from palace.vault.note import Note
from palace.vault.properties import as_list, as_text, compose_note

FOLDER = f"{OWN_FOLDER}/Observations"
CONTEXT_KEYS = ("tool", "error", "before", "after")

# The first that fits: (artifact, the words that suggest it, what to do).
_ARTIFACTS = (
    (
        "hook",
        r"automatic|\bhook|\b(?:after|before|on) (?:every|each)\b|\bblock(?:ed)?\b|\bprevent|\bon save",
        "Enforce it with a check or a hook.",
    ),
    (
        "agent",
        r"sub-?agent|\bdelegat|\bspecialist|\bin parallel|\binvestigat|\baudit|\bresearch",
        "Hand this kind of work to a subagent.",
    ),
    (
        "skill",
        r"\bsteps?\b|\bworkflow|\bprocedure|\bchecklist|\bhow to\b|\bfirst\b.*\bthen\b|\bthen\b.*\bthen\b",
        "Write the steps down as a skill.",
    ),
    ("rule", "", "If the user agrees that it should last, store it with palace_capture."),
)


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

    def shown(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "path": self.note.path,
            "summary": self.summary[:300],
            "artifact_type": as_text(self.note.get("artifact_type")) or "rule",
            "tags": as_list(self.note.get("tags"))[:8],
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
    backlog = sum(each.pending for each in stored(library, scope))
    library.journal.marks.put("backlog", {scope.lessons_vault: backlog})
    return backlog


def observe(library: Library, scope: Scope, summary: str, tags: list[str], context: dict[str, str]) -> dict[str, Any]:
    require_learning(library)
    summary, vault = one_line(summary), library.vault(scope.lessons_vault)
    write.require_writable(vault)
    _, artifact, advice = next(
        (words, name, advice) for name, words, advice in _ARTIFACTS if re.search(words, summary, re.I)
    )
    with write.locked(vault.root):
        library.refresh()
        own = likeness.stance(summary)
        twin = next(
            (
                each
                for each in stored(library, scope)
                if likeness.stance(each.summary).topic == own.topic and likeness.same(summary, each.summary)
            ),
            None,
        )
        name = twin.id if twin else files.fingerprint(scope.name, summary)[:8]
        if not twin:
            values = {
                "type": "observation",
                "id": name,
                "status": "unprocessed",
                "artifact_type": artifact,
                "tags": [
                    re.sub(r"[^\w/-]+", "-", redact(tag).lower()).strip("-")[:40] for tag in tags[:8] if tag.strip()
                ],
                "applies_to": notes.scope_value(scope.name),
                "created": time.strftime("%Y-%m-%d"),
            }
            details = [
                f"- {key}: {as_markdown(excerpt(context[key], 300))}" for key in CONTEXT_KEYS if context.get(key)
            ]
            path = write.free_path(vault, FOLDER, f"{values['created']} {summary}")
            write.write_note(vault, path, compose_note(values, "\n".join([as_markdown(summary), "", *details])), None)
    return {
        "id": name,
        "duplicate": bool(twin),
        "artifact_type": artifact,
        "recommendation": advice,
        "backlog": count_backlog(library, scope),
    }
