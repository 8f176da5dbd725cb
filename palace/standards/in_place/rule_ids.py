"""Which rules a rule file has, or would have with other texts."""

import os

from palace.errors import Unreadable
from palace.rule_formats.reading import RuleFileReader, TextSource
from palace.standards.in_place.compiling import IN_PLACE, lines_of
from palace.standards.model import Standard
from palace.standards.outline import Outline


def rule_ids(root: str, standard: Standard, source: TextSource) -> set[str]:
    """The ids of the rules in the file that a standard follows, if `source` gives that file and its imports."""
    try:
        found = RuleFileReader(root, IN_PLACE, source).read_or_raise(os.path.join(root, standard.follows))
    except Unreadable:
        return set()
    if not (found and found[0].always):
        return set()
    known = {rule.id for rule in standard.rules}
    return set(Outline(lines_of(found[0]), takes_every_sentence=True, whole_paragraphs=known).ids) - {""}
