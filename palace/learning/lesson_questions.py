"""The questions that have the user's agent draw lessons and merge them, and the form of its answer."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from palace.learning.past_messages import PastMessage
from palace.standards.in_place.privacy import private_rule_ids
from palace.standards.marking import listed_under_titles
from palace.standards.scope import Scope

_RULES_CHARACTERS = 60_000
_MERGING = """\
These lessons for a coding agent were drawn from different conversations. Find those that ask for the same thing in \
other words. Reply with one JSON object and nothing else, with an entry only for each group of two or more, and the id \
of its best wording first: {"lessons": [{"rule": "that wording", "quotes": [], "ids": ["…", "…"]}]}"""


class GivenLesson(BaseModel):
    rule: str = ""
    quotes: list[str] = []
    ids: list[str] | None = None
    check: Any = None


class LessonsAnswer(BaseModel):
    lessons: list[GivenLesson]


def _listed(lessons: Mapping[str, str]) -> str:
    return "\n".join(f"[{name}] {text}" for name, text in lessons.items()) or "None."


def opening(scope: Scope, guide: str, earlier: Mapping[str, str]) -> str:
    """What is the same in each question of a run."""
    written = []
    for standard in scope.standards:
        private = private_rule_ids(standard) if standard.root else set()
        written.append(listed_under_titles(rule for rule in standard.rules if rule.id not in private))
    rules = "\n\n".join(written)[:_RULES_CHARACTERS]
    task = Path(__file__).with_name("lessons.md").read_text(encoding="utf-8")
    return (
        f"{task}\n# Guide to checks\n\n{guide}\n\n# Written rules\n\n{rules}\n\n# Earlier lessons\n\n{_listed(earlier)}"
    )


def shown(message: PastMessage) -> str:
    occasion = f"(The agent {'; '.join(message.occasion)})\n" if message.occasion else ""
    return f"{occasion}> {message.text}"


def for_drawing(opening: str, messages: Iterable[PastMessage]) -> str:
    conversations = groupby(messages, key=lambda message: message.session)
    parts = (f"## Conversation {at}\n" + "\n".join(map(shown, own)) for at, (_, own) in enumerate(conversations, 1))
    return "\n\n".join([opening, "# The messages, each after `>`", *parts, "# Your answer\n\nOnly the JSON object.\n"])


def for_merging(lessons: Mapping[str, str]) -> str:
    return f"{_MERGING}\n\n{_listed(lessons)}\n"
