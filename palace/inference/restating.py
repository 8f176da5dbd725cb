"""Other ways to put a directive's subject, each of which says no more than the rule does."""

from collections.abc import Iterator

from palace.inference.directive import Directive
from palace.inference.phrase import Phrase
from palace.inference.things import as_command, as_comment, is_flag
from palace.inference.tokens import Token
from palace.inference.wordings import names

_MOST_ITEMS = 8


def _has_one_use(token: Token) -> bool:
    is_specific_command = " " in token.text and as_command(token)
    is_debug_code = token.text in names("debug output") or token.text == "debugger"
    return bool(
        is_specific_command or is_flag(token) or as_comment(token) or token.text.startswith("#[") or is_debug_code
    )


def _by_its_means(directive: Directive) -> Iterator[Phrase]:
    """ "Do not skip the tests with X", "No global installs (X)": the words only say what X is for."""
    subject = directive.subject.copy()
    means = subject.take("@by-means").named or directive.clause.examples.named
    owners = subject.take("@in-program")
    is_vague = subject.named or subject.has("@limiting-word") or directive.clause.phrase.has("avoid")
    if means and all(map(_has_one_use, means)) and not is_vague:
        listed = [token for thing in means for token in (thing, *Phrase.of("or").tokens)]
        yield Phrase(listed[:-1]) + owners


def _with_fewer_items(directive: Directive) -> Iterator[Phrase]:
    """Each item of "no A, B or C" or "do A, and B" holds by itself, unless a later one limits them all."""
    subject = directive.subject.copy()
    wording = "@last-item-of-a-ban" if directive.bans else "@last-item-of-a-demand"
    for _ in range(_MOST_ITEMS):
        item = subject.take(wording)
        limits_the_rest = item.has("@limits-earlier-bans" if directive.bans else "@limiting-item")
        if not item or limits_the_rest:
            return
        yield subject.copy()


def subjects_of(directive: Directive) -> Iterator[Phrase]:
    label = Phrase(directive.setting.label)
    yield directive.subject
    if label and not label.named:
        yield label + directive.subject
    if directive.bans:
        yield from _by_its_means(directive)
    if not directive.scope.exceptions:
        yield from _with_fewer_items(directive)
