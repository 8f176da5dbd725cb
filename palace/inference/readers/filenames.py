"""Read rules about the names of files."""

import re

from palace.checks.subjects import Block
from palace.inference.directive import Directive
from palace.inference.idioms import take_idioms
from palace.inference.limits import Reach, languages_in
from palace.inference.phrase import Phrase
from palace.inference.things import as_glob
from palace.inference.tokens import looks_like_path
from palace.inference.wordings import table


def _banned_name(text: str, is_suffix: bool) -> str | None:
    if is_suffix and re.fullmatch(r"[_-]\w+", text):
        return rf"{re.escape(text)}(?:\.|$)"
    if not looks_like_path(text) or text.startswith(".env") or not re.fullmatch(r"[\w.*-]+", text):
        return None
    pattern = re.escape(text.lstrip("*")).replace(r"\*", ".*") + "$"
    return pattern if text.startswith((".", "*")) else f"^{pattern}"


def _bans(directive: Directive) -> list[Block]:
    subject = directive.subject
    is_suffix = bool(subject.take("@ends-with"))
    listed = (subject.take("@list") or (directive.clause.examples if subject.has("(copy|named)") else Phrase())).named
    patterns = [_banned_name(token.text, is_suffix) for token in listed]
    are_endings = all(token.text.startswith((".", "*")) and as_glob(token) for token in listed)
    is_about_names = is_suffix or subject.has("@making-files") or (are_endings and not subject.has("commit"))
    return [{"forbid": patterns}] if patterns and all(patterns) and is_about_names else []


def _kinds_in_examples(directive: Directive) -> list[str]:
    """Other kinds of file have conventions of their own."""
    examples = (token.text for token in directive.clause.examples.named if looks_like_path(token.text))
    return list(dict.fromkeys(f"*.{name.rpartition('.')[2]}" for name in examples if "." in name))


def read(directive: Directive) -> list[Block]:
    subject, said = directive.subject, directive.scope
    kinds = [
        glob for noun, globs in table("names")["files by kind"].items() if subject.take(noun) for glob in globs.split()
    ]
    subject.take("@in-names")
    is_about_names = subject.has("@file-name") or directive.setting.topic == "file-name" or bool(kinds)
    demands = list(take_idioms(directive, "cases")) if is_about_names else []
    if is_about_names and not demands and directive.bans:
        demands = list(take_idioms(directive, "names"))
    languages = said.languages or languages_in(Phrase(directive.setting.label)) or list(directive.setting.languages)
    places = said.places if said.places or said.languages else list(directive.setting.places)
    scope = Reach(languages, places, said.exceptions)
    if demands:
        if directive.setting.narrowed_by and not (kinds or said.places or said.languages):
            return []
        kinds = kinds or scope.language_globs() or _kinds_in_examples(directive)
        if not kinds:
            scope.exceptions = [*scope.exceptions, "*.md"]  # Documents go by conventions of their own.
        return [scope.on({"check": "filename", **demand}, kinds) for demand in demands]
    named = _bans(directive) if directive.bans else []
    # In "names end in `.a`, not `.b`", the first ending is no place.
    scope = Reach([], [place for place in said.places if not place.startswith("*.")], said.exceptions)
    return [scope.on({"check": "filename", **demand}) for demand in named]
