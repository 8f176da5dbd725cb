"""What the user said in a past conversation, each time with a few lines on what the agent had just done."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from palace import files
from palace.checks.shell.commands import commands_in
from palace.checks.shell.simple import Unparsable
from palace.learning.shapes import shapes_of_work
from palace.learning.typed import typed_text
from palace.redact import excerpt, is_sensitive, redact
from palace.transcripts.steps import Step

_MESSAGE_CHARACTERS = 1200
_REPLY_CHARACTERS = 200
_MOST_NAMED = 5


class PastMessage(NamedTuple):
    id: str  # The same in a forked conversation.
    session: str
    at: float
    text: str
    occasion: list[str]


def _named(what: str, names: list[str]) -> list[str]:
    return [f"{what} {', '.join(list(dict.fromkeys(names))[-_MOST_NAMED:])}"] if names else []


def _occasion(done: list[Step]) -> list[str]:
    """Files and programs by name only. No tool's output is among it."""
    changed = [os.path.basename(edit.path) for step in done for edit in step.edits if not is_sensitive(edit.path)]
    ran = []
    for step in [step for step in done if step.line][-_MOST_NAMED:]:
        with suppress(Unparsable):
            ran += [
                name + (" (failed)" if step.status == "failed" else "")
                for name in shapes_of_work(commands_in(step.line))
            ]
    lines = [*_named("changed", changed), *_named("ran", ran)]
    if done and done[-1].kind == "reply":
        lines.append(f"said: {' '.join(redact(done[-1].text).split())[-_REPLY_CHARACTERS:]}")
    elif done:
        lines.append("was still working")
    return lines


def messages_in(steps: Iterator[Step]) -> Iterator[PastMessage]:
    done: list[Step] = []
    for step in steps:
        if step.kind in ("call", "reply"):
            done.append(step._replace(output="", text=step.text.replace(step.cwd, ".")))
        elif step.kind == "prompt":
            if text := excerpt(typed_text(step.text).replace(step.cwd, "."), _MESSAGE_CHARACTERS):
                name = files.fingerprint(step.at or step.session, text)
                yield PastMessage(name, step.session, step.at, text, _occasion(done))
            done = []
