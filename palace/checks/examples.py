"""Prove a check against its own `bad` and `good` examples."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from palace.checks import engine
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import CannotCheck, File, Subject


class Example(NamedTuple):
    is_bad: bool
    text: str = ""
    path: str = ""
    steps: tuple[dict[str, str], ...] = ()  # Each has `write`, `run`, `read` or `users`.
    before: str | None = None

    @classmethod
    def read(cls, written: Any, is_bad: bool) -> "Example":
        if isinstance(written, str):
            return cls(is_bad, written)
        steps = tuple(written.get("steps", ()))
        return cls(is_bad, written.get("text", ""), written.get("path", ""), steps, written.get("before"))

    def as_file(self) -> File:
        return File(self.path, "create" if self.before is None else "modify", self.text, self.before)

    def __str__(self) -> str:
        steps = ", ".join(f"{verb} {what}" for step in self.steps for verb, what in step.items())
        shown = repr((steps or self.text or self.path)[:200])
        where = f" in {self.path}" if self.path and self.text else ""
        return f"{'bad' if self.is_bad else 'good'} example {shown}{where}"


def _subjects(check: Check, example: Example, default_languages: Sequence[str]) -> Sequence[Subject]:
    kind = kind_of(check)
    if (example.path and not kind.takes_paths) or (example.steps and not kind.takes_steps):
        raise CannotCheck(f"a {check['check']} check takes no example with `{'path' if example.path else 'steps'}`")
    return kind.examples(check, example, default_languages)


def _is_for(part: Check, example: Example) -> bool:
    """A recipe may stand for checks of several kinds, of which only some take a file."""
    return kind_of(part).takes_paths == bool(example.path)


def _fault(check: Check, example: Example, default_languages: Sequence[str]) -> str:
    try:
        parts = kind_of(check).expand(check)
        tried = [
            (part, subject)
            for part in [part for part in parts if _is_for(part, example)] or parts
            for subject in _subjects(part, example, default_languages)
        ]
        # Bare text stands for any file that the check covers.
        caught = any(
            engine.run(part, subject) if example.path else kind_of(part).find(part, subject) for part, subject in tried
        )
    except (CannotCheck, Unparsable) as error:
        return f"its {example} cannot be tried: {error}"
    if caught == example.is_bad:
        return ""
    readings = "; ".join(dict.fromkeys(filter(None, (subject.as_read() for _, subject in tried))))
    verdict = f"its {example} is {'caught' if caught else 'not caught'}"
    return f"{verdict} (read as {readings})" if readings else verdict


def faults(check: Check, default_languages: Sequence[str]) -> list[str]:
    examples = [Example.read(written, is_bad=True) for written in check.get("bad", ())]
    examples += [Example.read(written, is_bad=False) for written in check.get("good", ())]
    return list(filter(None, (_fault(check, example, default_languages) for example in examples)))
