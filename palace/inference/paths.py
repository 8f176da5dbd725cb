"""Read a ban on changing files."""

import re

from palace.checks.subjects import Block
from palace.english.words import listed
from palace.inference import lexicon, mentions
from palace.inference.clauses import leftover, mentions_any
from palace.inference.limits import Limits
from palace.inference.sentences import MARK, RUN, Marked
from palace.inference.vocabulary import CREATING, EDITING, FILE_WORDS, GRAMMAR, REMOVING, STAGING


def protected_paths(marked: Marked, text: str, about_paths: bool, limits: Limits) -> list[Block]:
    named = marked.named(text)
    globs: list[str] = []
    for mention in named:
        idiom = mention.idiom["forbid"] if mention.idiom and mention.idiom["check"] == "path" else []
        globs += idiom or [mentions.as_glob(mention, surely=mentions_any(text, listed("file folder directory"))) or ""]
    if not globs or not all(globs) or re.search(r"\b(?:to|in) (?:it|there)$", text):
        return []
    if re.search(r"\bending (?:in|with)", text):
        globs = ["*" + glob.lstrip("*") for glob in globs]
    if leftover(text, GRAMMAR, EDITING, REMOVING, CREATING, STAGING, FILE_WORDS):
        # "Leave the CI workflows in §0 alone" names what the folder holds; "the tests in §0" might not.
        holds = re.sub(rf"\bthe (?:[\w-]+ ){{1,2}}(?=(?:in|under) {MARK})|^[\w]+'s ", "", text)
        if leftover(holds, GRAMMAR, EDITING, REMOVING, FILE_WORDS) or not about_paths:
            return []
    elif inner := re.search(rf"({RUN}) (?:files? )?(?:in|under|inside) (?:the )?({RUN})", text):
        limits.take_places(f"in {inner[2]}")
        globs = limits.globs(inner[1]) or []
        if not globs or not about_paths:
            return []
    actions = ["delete"] * mentions_any(text, REMOVING) + ["create"] * bool(
        mentions_any(text, CREATING) and re.search(r"\b(?:in|under|to|into|inside)\b", text)
    )
    if mentions_any(text, EDITING) or (about_paths and not actions):
        # Deleting a generated file, to make it again, is not editing it by hand.
        disposable = all(glob.strip("/*") in lexicon.BUILD_FOLDERS for glob in globs)
        by_hand = (disposable or re.search(r"by hand|hand-edit|manual", text)) and "delete" not in actions
        actions = (
            ["modify", "delete"]
            if "existing" in text
            else ["create", "modify"]
            if by_hand
            else ["create", "modify", "delete"]
        )
    elif mentions_any(text, STAGING) and not re.search(r"\b(?:in|to|into) (?:the )?§", text):
        actions = ["stage"]
    if not actions and all(each.idiom for each in named) and "allowed" in text:
        actions = ["create"]
    if not actions:
        return []
    check = {"check": "path", "forbid": globs} | ({"actions": actions} if len(actions) < 3 else {})
    return [limits.applied(check)]
