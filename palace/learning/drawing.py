"""Have the user's agent draw lessons from past conversations. Palace proves their quotes and checks, and counts."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from palace import files
from palace.agent.asking import AgentFailed, UsersAgent
from palace.agent.together import ask_all, in_groups
from palace.checks.kinds.base import Check
from palace.errors import PalaceError
from palace.journal import events, sightings, slots
from palace.journal.database import Journal
from palace.journal.records import DrawnFrom, DrawnLesson, TriedCheck
from palace.journal.sightings import Sighting
from palace.learning import lesson_questions as questions
from palace.learning import lessons
from palace.learning.capture import proven
from palace.learning.lesson_questions import GivenLesson, LessonsAnswer
from palace.learning.past_messages import PastMessage
from palace.progress import Progress
from palace.redact import excerpt
from palace.standards import likeness
from palace.standards.clashes import Owned
from palace.standards.scope import Scope

_MESSAGES_CHARACTERS = 80_000  # In one question.
_RULE_CHARACTERS = 300
_TELLING_CHARACTERS = 10  # A shorter quote stands in too many messages, unless it is most of one.

CheckTrier = Callable[[str, Check], TriedCheck]  # It also gets the rule.


class Quoted(NamedTuple):
    message: PastMessage
    quote: str


class Credit(NamedTuple):
    """Corrections of something that a rule already says."""

    owned: Owned
    quoted: list[Quoted]
    check: object  # As the agent gave it.


def _proved_quotes(given: GivenLesson, messages: list[PastMessage]) -> list[Quoted]:
    """Each message that holds one of the quotes, whether or not the agent named it."""
    quotes = [" ".join(quote.split()) for quote in given.quotes]
    found = {
        message.id: Quoted(message, excerpt(quote, lessons.QUOTE_CHARACTERS))
        for quote in quotes
        for message in messages
        if quote in message.text and len(quote) >= min(_TELLING_CHARACTERS, len(message.text) / 2)
    }
    return list(found.values())


class Drawing:
    def __init__(self, journal: Journal, scope: Scope, messages: Iterable[PastMessage], guide: str) -> None:
        self._journal = journal
        self._scope = scope
        self._done = slots.DRAWN_FROM.get(journal, scope.name) or DrawnFrom(messages=[], is_merged=True)
        read = set(self._done["messages"])
        self.new_messages = list({message.id: message for message in messages if message.id not in read}.values())
        self._groups = list(in_groups(self.new_messages, lambda one: len(questions.shown(one)), _MESSAGES_CHARACTERS))
        opening = questions.opening(scope, guide, self._drawn())
        self.questions = [questions.for_drawing(opening, group) for group in self._groups]
        self.credits: list[Credit] = []
        self.failures: list[str] = []

    def _drawn(self) -> dict[str, str]:
        drawn = sorted(slots.DRAWN.all(self._journal).items())
        return {name: lesson["rule"] for name, lesson in drawn if lesson["project"] == self._scope.name}

    def draw(self, agent: UsersAgent, try_check: CheckTrier, progress: Progress) -> None:
        """Each answer is kept as it comes, so that none is paid twice."""
        for done, (number, answer) in enumerate(ask_all(agent, "lessons", self.questions, LessonsAnswer), 1):
            if isinstance(answer, AgentFailed):
                self.failures.append(str(answer))
                continue
            for given in answer.lessons:
                self._take(given, _proved_quotes(given, self.new_messages), try_check)
            self._done["messages"] += [message.id for message in self._groups[number]]
            self._done["is_merged"] &= len(self.questions) == 1
            slots.DRAWN_FROM.put(self._journal, self._scope.name, self._done)
            progress(done, len(self.questions))
        if not (self.failures or self._done["is_merged"]):
            self._merge(agent)
        self._journal.insist()

    def _take(self, given: GivenLesson, quoted: list[Quoted], try_check: CheckTrier) -> None:
        rule = excerpt(given.rule, _RULE_CHARACTERS)
        names = {*(given.ids or ()), rule}
        owned = (Owned(standard, own) for standard in self._scope.standards for own in standard.rules)
        if not (quoted and rule):
            return
        if known := next((one for one in owned if one.rule.id in names), None) or lessons.rule_that_says(
            self._scope, rule
        ):
            self._credit(Credit(known, quoted, given.check))
            return
        alike = (name for name, text in self._drawn().items() if name in names or likeness.same(text, rule))
        if not (lesson := next(alike, "")):
            lesson = lessons.lesson_for(self._journal, rule)
            if (
                slots.DRAWN.get(self._journal, lesson)
                or lessons.decision(self._journal, lesson).get("status") == "learned"
            ):
                lesson = files.fingerprint(lesson, self._scope.name)[:8]  # That one is another project's.
            drawn = DrawnLesson(rule=rule, project=self._scope.name, check=None, tried=None)
            with suppress(PalaceError):  # A lesson whose check fails is left to judgement.
                if isinstance(given.check, dict) and (check := proven(given.check)):
                    drawn |= {"check": dict(check), "tried": try_check(rule, check)}
            slots.DRAWN.put(self._journal, lesson, drawn)
        for message, quote in quoted:
            lessons.add(
                self._journal, Sighting(time.time(), lesson, "drawn", message.session, self._scope.name, rule, quote)
            )

    def _credit(self, credit: Credit) -> None:
        """Once a conversation, since the hook may have counted it already."""
        standard, rule = credit.owned
        counted = {event["session"] for event in events.read(self._journal, "corrected", rule=rule.id)}
        about = events.Details(project=self._scope.name, standard=standard.key, rule=rule.id, category="other")
        for session, at in {message.session: message.at for message, _ in credit.quoted}.items():
            if session not in counted:
                events.record(self._journal, "corrected", about | {"session": session}, at=at)
        self.credits.append(credit)

    def _merge(self, agent: UsersAgent) -> None:
        """No question showed the agent the lessons of another."""
        undecided = {name: text for name, text in self._drawn().items() if not lessons.decision(self._journal, name)}
        try:
            groups = agent.ask("lessons", questions.for_merging(undecided), LessonsAnswer).lessons if undecided else []
        except AgentFailed as error:
            self.failures.append(str(error))
            return
        for group in groups:
            names = [name for name in group.ids or () if undecided.pop(name, None)]
            for other in names[1:]:
                sightings.merge(self._journal, other, names[0])
                slots.DRAWN.take(self._journal, other)
        slots.DRAWN_FROM.put(self._journal, self._scope.name, self._done | {"is_merged": True})
