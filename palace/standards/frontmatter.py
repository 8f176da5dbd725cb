"""A standard's properties: their schema, and the near misses that would silently switch a rule off."""

import difflib
import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from palace.errors import NoteFault
from palace.standards.model import INERT_STATUSES, LEVELS
from palace.standards.status import IN_FORCE, status_of
from palace.vault.note import Note
from palace.vault.properties import as_text

Values = list[str] | str


class Frontmatter(BaseModel):
    """The properties of a standard, in their usual spelling. Palace also reads them in any letter case."""

    model_config = ConfigDict(defer_build=True)

    ai_binding: Literal["required", "recommended", "optional"]
    title: str = ""
    applies_to: Values = Field("all", description="all, a language, a topic, project:NAME, client:NAME, path:PREFIX")
    paths: Values = Field([], description="Globs in the project that the standard is limited to.")
    domain: Values = Field([], description="Topics to filter by.")
    status: str = Field("active", description=f"These do not bind: {', '.join(INERT_STATUSES)}.")
    delivery: Literal["whole", "outline"] = Field("whole", description="What a conversation starts with.")
    superseded_by: str = Field("", description="A link to the note that holds in its place.")
    priority: float = Field(0, description="Higher comes first within a level.")
    overrides: Values = Field([], description="Links, or alias:path for another vault.")
    overridable: bool = False
    infer_checks: bool = True
    kind: Literal["convention", "instruction", "correction", "preference", "other"] | None = None
    source: str = ""
    follows: str = Field("", description="The project's rule file whose checks this note holds.")
    alone: bool = Field(False, description="With `follows`: the project's other rule files are not taken.")
    confidence: float | None = Field(None, ge=0, le=1)


def binding_of(note: Note) -> str | None:
    level = as_text(note.get("ai_binding")).lower()
    return level if level in LEVELS else None


def is_withdrawn(note: Note) -> bool:
    """Whether its binding says plainly, though in no word of Palace's, that it is not to bind."""
    return as_text(note.get("ai_binding")).lower() in ("none", "false", "no", "off")


def _misspelt_keys(note: Note, names: list[str]) -> list[NoteFault]:
    return [
        NoteFault(note.line_of(key), f"The property `{key}` is not read. Did you mean `{near[0]}`?")
        for key in note.properties
        if key.lower() not in Frontmatter.model_fields
        and (near := difflib.get_close_matches(re.sub(r"[\s-]", "_", key.lower()), names, 1, 0.82))
        and note.get(near[0]) is None
    ]


def why_not_a_standard(note: Note) -> list[NoteFault]:
    """Faults of a note that looks as if it was meant to bind."""
    if value := as_text(note.get("ai_binding")):
        near = difflib.get_close_matches(value.lower(), LEVELS, 1)
        fix = f"Did you mean `{near[0]}`?" if near else f"Use {', '.join(LEVELS)}."
        return [NoteFault(note.line_of("ai_binding"), f"`ai_binding: {value[:40]}` binds nothing. {fix}")]
    if misspelt := _misspelt_keys(note, ["ai_binding"]):
        return misspelt
    if re.search(rf"(?im)^ai_binding\s*::?\s*\W?(?:{'|'.join(LEVELS)})", note.prose):
        message = "`ai_binding` sits outside the frontmatter. Put it in one block between --- lines, from line 1."
        return [NoteFault(note.line_of("ai_binding"), message)]
    return [note.fault] if note.fault and "ai_binding" in note.text[: note.body_start].lower() else []


def faults_of_standard(note: Note) -> list[NoteFault]:
    faults = [note.fault] if note.fault else []
    faults += _misspelt_keys(note, ["applies_to", "paths", "overrides", "overridable", "infer_checks"])
    status = status_of(note)
    if status not in (*IN_FORCE, *INERT_STATUSES) and (
        near := difflib.get_close_matches(status, INERT_STATUSES, 1, 0.75)
    ):
        message = f"The status {status!r} is unknown, so the note binds. Did you mean `{near[0]}`?"
        faults.append(NoteFault(note.line_of("status"), message))
    if as_text(note.get("delivery")).lower() not in ("", "whole", "outline"):
        faults.append(NoteFault(note.line_of("delivery"), "`delivery` is neither whole nor outline, so it is whole."))
    if note.get("priority") is not None and priority_of(note) is None:
        faults.append(NoteFault(note.line_of("priority"), "`priority` is not a number, so it counts as 0."))
    if line := note.open_comment_line:
        faults.append(NoteFault(line, "This %% comment never closes, so it hides the rest of the note. Add %%."))
    return faults


def priority_of(note: Note) -> float | None:
    text = as_text(note.get("priority"))
    return float(text) if re.fullmatch(r"[+-]?\d{1,15}(?:\.\d+)?", text) else None
