"""Which standards need not be sent: the client has loaded them itself, or they are another client's."""

from palace import globs
from palace.redact import MASK
from palace.rule_formats import names
from palace.standards.evidence import without_evidence
from palace.standards.model import Standard


def _lines(text: str) -> set[str]:
    """A note escapes what Obsidian would otherwise hide or embed."""
    return {" ".join(line.replace("\\", "").split()) for line in text.split("\n")} - {""}


def already_loaded(standards: list[Standard], texts: list[str]) -> list[Standard]:
    """Those whose every line stands in the texts, whether the text came from the note or the note from the text."""
    present = _lines("\n".join(texts))

    def is_there(standard: Standard) -> bool:
        words = without_evidence(standard.content)
        own = {line for line in _lines(words.removeprefix(f"# {standard.title}\n")) if MASK not in line}
        return bool(own) and own <= present

    return list(filter(is_there, standards)) if present else []


def for_other_clients(standards: list[Standard], client: str) -> list[Standard]:
    """The rule files that are not for this client. Where a folder has none that is, one of the others stands in."""
    by_folder: dict[str, list[Standard]] = {}
    for standard in standards:
        if standard.follows:
            by_folder.setdefault(standard.folder, []).append(standard)
    withheld = []
    for beside in by_folder.values():
        own = [standard for standard in beside if names.is_meant_for(client, standard.follows)]
        others = sorted((standard for standard in beside if standard not in own), key=_best_stand_in_first)
        needs_one = not any(map(_is_general, own)) and (not own or any(map(_is_general, others)))
        withheld += others[1:] if needs_one else others
    return withheld


def _is_general(standard: Standard) -> bool:
    """Whether it is about its whole folder, and for the whole team."""
    is_unlimited = standard.paths in ((), (globs.below(standard.folder, "/**"),))
    return is_unlimited and ".local." not in standard.follows


def _best_stand_in_first(standard: Standard) -> tuple[bool, ...]:
    name = standard.follows.rpartition("/")[2]
    return not _is_general(standard), name != "AGENTS.md", name != "CLAUDE.md"
