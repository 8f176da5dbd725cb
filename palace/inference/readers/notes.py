"""Read "Must have X" and "Should have X", where X is a note's property, tag or section."""

import re

from palace.checks.subjects import Block
from palace.english.words import listed

_USUAL = listed("title type tags aliases created modified date author status description summary source confidence")
_KINDS = {
    "properties": r"(?:frontmatter |yaml )?(?:property|properties|fields?|keys?)|in (?:the |its )?frontmatter",
    "tags": r"tags?",
    "sections": r"sections?|headings?",
}


def read(text: str) -> Block | None:
    found = re.fullmatch(
        r"(?i)(?:(?:every|each|all|a)? ?notes? )?(?:must|should) have (.+?)\.?", text.replace("**", "")
    )
    if not found:
        return None
    what = re.sub(r"(?i)^(?:an?|the|at least one) | in (?:the |its )?frontmatter$(?<=frontmatter)", "", found[1])
    if what.lower() in ("frontmatter", "yaml frontmatter", "properties"):
        return {"check": "note", "require": [r"\A---\n"]}
    kind = "properties" if found[1].lower().endswith("frontmatter") or what.lower() in ("tags", "tag") else "has"
    for key, noun in _KINDS.items():
        if named := re.fullmatch(rf"(?i)(?:(?:{noun}):? (?:named |called )?(.+)|(.+?) (?:{noun}))", what):
            kind, what = key, named[1] or named[2]
            break
    names = [re.sub(r"(?i)^(?:an?|the) ", "", name) for name in re.split(r",? and |, ", what)]
    bare = [name.strip("`\"'“”#: ") for name in names]
    if kind == "has" and "#" in what:
        kind = "sections" if "##" in what else "tags"
    # "Must have tests" is about code.
    if kind == "has" and not all(name[0] in '`"' or name[0].isupper() or name in _USUAL for name in names if name):
        return None
    longest = 4 if kind in ("sections", "has") else 1
    if not all(
        re.fullmatch(r"[\w/ -]+", name) and len(name.split()) <= longest and " or " not in name for name in bare
    ):
        return None
    return {"check": "note", kind: ["tags" if name.lower() == "tag" else name for name in bare]}
