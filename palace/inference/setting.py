"""What the titles above a rule, and its own label, lend it."""

from functools import lru_cache
from typing import Literal, NamedTuple

from palace import languages
from palace.inference.limits import globs_in, languages_in
from palace.inference.phrase import Phrase
from palace.inference.statement import lent_ban
from palace.inference.tokens import Token
from palace.inference.wordings import names

Topic = Literal["commit", "pr-title", "pr", "branch", "file-name", "several", ""]
_TOPICS: tuple[Topic, ...] = ("commit", "pr-title", "branch", "file-name")
_LONGEST_TITLE = 400


class Setting(NamedTuple):
    frame: tuple[Token, ...] = ()  # Words that count as each rule's own, such as "Before you commit".
    label: tuple[Token, ...] = ()  # The nearest title.
    topic: Topic = ""
    languages: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    narrowed_by: str = ""  # A title that is about one named thing, so that a rule on code is not for all code.
    bans: str = ""  # The words of a ban on the things that are listed under it.
    is_a_list_of_paths: bool = False

    def under(self, title: Phrase, is_the_notes_own: bool = False) -> "Setting":
        places = globs_in(title.find("@title-of-place")) or (
            languages.TEST_FILES if title.has("@title-of-tests") else []
        )
        narrowing = [] if places else _things_named_in(title, is_the_notes_own)
        return self._replace(
            label=tuple(title.tokens),
            topic="pr-title" if self.topic == "pr" and title.has("^ title") else topic_of(title) or self.topic,
            languages=tuple(languages_in(title)) or self.languages,
            places=tuple(places) or self.places,
            narrowed_by=narrowing[-1] if narrowing else self.narrowed_by,
            bans="never" if title.has("@title-of-bans") else self.bans,
        )

    def framed(self, frame: Phrase) -> "Setting":
        frame.take_all("@idle")
        return self._replace(frame=(*self.frame, *frame.tokens), topic=topic_of(frame) or self.topic)


def _things_named_in(title: Phrase, is_the_notes_own: bool) -> list[str]:
    if is_the_notes_own:
        return [token.text for token in title.tokens if token.text.lower() in names("frameworks")]
    rest = title.copy()
    rest.take_all("(@language|#)")
    return [word for word in rest.unread("titles") if any(map(str.isalpha, word))]


def topic_of(phrase: Phrase) -> Topic:
    topics = [topic for topic in _TOPICS if phrase.has(f"@title-of-{topic}")]
    if "pr-title" not in topics and phrase.has("@pr"):
        topics.append("pr")
    return "several" if topics[1:] else next(iter(topics), "")


def _last_sentence(title: str) -> Phrase:
    phrase = Phrase.of(title[-_LONGEST_TITLE:])
    phrase.tokens = [token for token in phrase.tokens if token.style != "aside" or Phrase(token.inner).has("^ § $")]
    phrase.tokens = [token.inner[0] if token.inner else token for token in phrase.tokens]
    phrase.take("(:|.) $")
    phrase.take("^ … .")
    phrase.take("^ # [.]")
    return phrase


def _is_a_condition(title: Phrase) -> bool:
    """Also a situation, such as "Working on a contributor's branch"."""
    is_an_activity = bool(title) and title.tokens[0].text.endswith("ing") and title.has("^ ~ (on|in|with) (a|an)")
    return is_an_activity or title.has("@conditional-heading")


@lru_cache(maxsize=1024)
def setting_of(headings: tuple[str, ...], lead_ins: tuple[str, ...]) -> Setting:
    setting = Setting()
    for at, title in enumerate((*headings, *lead_ins)):
        phrase = _last_sentence(title)
        if Phrase.of(title[-_LONGEST_TITLE:].replace("(", " ")).has("@title-of-protected-files"):
            setting = setting._replace(bans="never edit", is_a_list_of_paths=True)
        elif lent_ban(title) or phrase.has("@motive"):
            continue
        elif _is_a_condition(phrase) or (at >= len(headings) and phrase.has("@conditional-lead-in")):
            setting = setting.framed(phrase)
        elif at == 0 and phrase.has("¶"):
            continue  # The file's own name.
        else:
            setting = setting.under(phrase, is_the_notes_own=at == 0 and bool(headings))
    return setting
