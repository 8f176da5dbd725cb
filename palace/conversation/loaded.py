"""Which standards the client has already put in the agent's context by itself."""

from palace.redact import MASK
from palace.standards.evidence import without_evidence
from palace.standards.model import RETAINED_HEADING, Standard


def _lines(text: str) -> set[str]:
    """A note escapes what Obsidian would otherwise hide or embed."""
    return {" ".join(line.replace("\\", "").split()) for line in text.split("\n")} - {""}


def already_loaded(standards: list[Standard], texts: list[str]) -> list[Standard]:
    """Those whose every line stands in the texts, whether the text came from the note or the note from the text."""
    present = _lines("\n".join(texts))

    def is_there(standard: Standard) -> bool:
        words = without_evidence(standard.content.partition(f"\n{RETAINED_HEADING}\n")[0])
        own = {line for line in _lines(words.removeprefix(f"# {standard.title}\n")) if MASK not in line}
        return bool(own) and own <= present

    return list(filter(is_there, standards)) if present else []
