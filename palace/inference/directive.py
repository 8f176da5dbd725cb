"""Turn a rule's clauses into directives: what is banned or demanded, where, when, and with which exceptions."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from palace.inference import clauses
from palace.inference.clauses import Clause
from palace.inference.limits import Reach, Timing, globs_in
from palace.inference.phrase import Phrase
from palace.inference.setting import Setting, setting_of, topic_of
from palace.inference.statement import Statement, whole_text
from palace.inference.things import as_command
from palace.inference.tokens import Token
from palace.inference.wordings import vocabulary


@dataclass
class Directive:
    polarity: Literal["ban", "demand"]
    subject: Phrase
    scope: Reach
    moment: Timing
    setting: Setting
    clause: Clause
    earlier: list[Clause]
    rule: list[Clause] = field(default_factory=list)  # All its clauses.
    needs_consent: bool = False  # "Unless asked".
    advice: list[Token] = field(default_factory=list)  # The things that the rule names as right.
    conditions: list[str] = field(default_factory=list)  # Words that limit it, in a way that Palace cannot check.
    code: str = ""  # The fenced block that it introduces.
    whole_text: str = ""  # Of its paragraph.
    earlier_words: str = ""  # The sentences of its paragraph that stand before its own.

    @property
    def bans(self) -> bool:
        return self.polarity == "ban"

    @property
    def is_contrast(self) -> bool:
        return self.clause.role == "contrast"

    def about(self, subject: Phrase) -> "Directive":
        return replace(self, subject=subject.copy())


def _antecedent(earlier: list[Clause]) -> Phrase:
    """What "it" stands for: the thing that labels the rule, or else the last that a clause was about."""
    if earlier and earlier[0].phrase.has("^ @list $"):
        return earlier[0].phrase.copy()
    naming = next((clause.phrase for clause in reversed(earlier) if clause.phrase.named), Phrase())
    return naming.find("@talked-about").find("@list")


def _qualifiers_of(advice: Clause) -> Phrase:
    """In "Use X for Y, not Z", the ban holds only for Y. A contrast also borrows the verb, as in "Edit X, not Y"."""
    phrase = advice.phrase
    unclear = Phrase() if phrase.has("@advises") else Phrase.of("description")
    qualifier = phrase.find("@qualifier")
    qualifier.take("(with|via|use) …")  # That is the advice itself.
    return unclear + phrase.find("@lent-verb") + Phrase(phrase.find("@done-through").tokens[1:]) + qualifier


def _subject_of(clause: Clause, earlier: list[Clause], setting: Setting) -> Phrase:
    subject = clause.phrase.copy()
    if clause.role == "contrast":
        subject.take("@contrast")
        advice = next((other for other in reversed(earlier) if other.role == "main"), None)
        if advice and not advice.phrase.named and advice.sentence != clause.sentence and clause.phrase.has("^ never"):
            advice = None  # "It is only for reading. Never `X`."
        return Phrase.of("never") + subject + (_qualifiers_of(advice) if advice else Phrase.of("this"))
    if setting.bans and not earlier and subject.has("^ @list $"):
        return Phrase.of(setting.bans) + subject
    if subject.named and (place := subject.span("@in-that-place")):
        subject.tokens[place] = Phrase.of("in").tokens + (_antecedent(earlier) or Phrase.of("that place")).tokens
    elif subject.has("@negation") and subject.has("@refers-back") and not subject.has("@has-its-object"):
        pronoun = subject.span("(it|them)") or slice(len(subject.tokens), None)
        subject.tokens[pronoun] = _antecedent(earlier).tokens or subject.tokens[pronoun]
    return subject


def _loose_pronouns(subject: Phrase, clause: Clause, earlier: list[Clause]) -> list[str]:
    """A ban on "it", on nothing, or on what "they" do, is about some one thing, and Palace could not tell which."""
    if subject.named:
        return []
    sentence = [other.phrase for other in (*earlier, clause) if other.sentence == clause.sentence]
    actors = [phrase.find("@somebody-elses-ban") for phrase in sentence]
    objects = subject.find("(it|them|^ commit|^ push) $") if any(other.phrase.named for other in earlier) else Phrase()
    return [phrase.tokens[0].text for phrase in (*actors, objects) if phrase]


def _directive(clause: Clause, earlier: list[Clause], setting: Setting) -> Directive:
    frames = [other.phrase for other in earlier if other.role == "frame" and other.sentence == clause.sentence]
    frame = sum((phrase for phrase in frames if not phrase.has("@motive")), Phrase(setting.frame))
    subject = _subject_of(clause, earlier, setting)
    conditions = frame.find("@negation").unread() if earlier else []
    subject = frame + subject
    subject.take_all("@idle-in-orders")
    needs_consent = bool(subject.take("@consent"))
    asks_first = bool(subject.take("@ask-first"))
    purpose = "@purpose-of-a-ban" if subject.has("@negation") and not subject.has("@deadline") else "@purpose"
    subject.take(f"{purpose} … > @time-word")
    if not subject.has(f"{purpose} … @time-word"):
        subject.take(f"{purpose} …")
    moment = Timing.taken_from(subject)
    confined_to = globs_in(subject.take("@only-in"))
    is_ban = bool(subject.take("@negation")) or asks_first or bool(confined_to)
    scope = Reach.taken_from(subject)
    if not scope.places:
        # "In tests, never do A. Never do B either."
        scope.places = globs_in(
            sum((other.phrase.find("@place") for other in earlier if other.role == "frame"), Phrase())
        )
    if is_ban and earlier and earlier[-1].sentence == clause.sentence and clause.role == "main":
        # "Use X inside loops; never use Y."
        conditions += earlier[-1].phrase.find("@advice-for-a-place").strange_words()
    if is_ban:
        conditions += _loose_pronouns(subject, clause, earlier)
    if needs_consent and not is_ban:
        conditions.append("asked")
    scope.exceptions += confined_to
    topic = next(filter(None, (topic_of(other.phrase) for other in reversed(earlier))), setting.topic)
    return Directive(
        "ban" if is_ban else "demand",
        subject,
        scope,
        moment,
        setting._replace(topic=topic),
        clause,
        earlier,
        needs_consent=needs_consent or asks_first,
        conditions=conditions,
    )


def _except(directive: Directive, exception: Clause) -> None:
    rest = exception.phrase.copy()
    if rest.take("@consent"):
        directive.needs_consent = True
        return
    places = globs_in(rest.take_all("@excepted-place"))
    commands = rest.take_all("@list").named
    directive.scope.exceptions += places
    are_commands = all(" " in token.text and as_command(token) for token in commands)
    if rest.unread("excepting") or not are_commands or not (places or commands):
        directive.conditions += exception.phrase.unread()


def _permit(directive: Directive, permission: Clause) -> None:
    """A permission limits a ban only if it speaks of the banned thing."""
    phrase = permission.phrase.copy()
    banned = {token.word for token in directive.subject.tokens} - vocabulary("code commands paths")
    same = [token for token in phrase.tokens if token.word in banned]
    if phrase.has("@reading-is-fine") or not (same or phrase.has("@permits-it")):
        return
    places = globs_in(phrase.take_all("@place"))
    directive.scope.exceptions += places
    if not places and not (directive.is_contrast and phrase.named):
        directive.conditions += phrase.unread()


def _share_a_word(first: Directive, second: Directive) -> bool:
    return bool(first.subject.words & second.subject.words - vocabulary("") - {"in", "to", "of", "for", "with"})


def _qualify(directives: list[Directive], clause: Clause) -> None:
    if clause.role == "permission":
        for directive in directives:
            _permit(directive, clause)
    elif clause.role == "exception":
        own = [directive for directive in directives if directive.clause.group == clause.group]
        for directive in own or directives:
            _except(directive, clause)
        # "Put imports first; none in functions unless you must": the first half says the same as the second.
        for ban in (directive for directive in own if directive.bans):
            for demand in (other for other in directives if not other.bans and _share_a_word(other, ban)):
                demand.conditions += [] if demand in own else ban.conditions


def _share_deadlines(directives: list[Directive]) -> None:
    """In "Run X and fix what it finds before you commit", both are due then."""
    for directive, following in reversed(list(pairwise(directives))):
        is_one_order = directive.clause.group == following.clause.group and not (directive.bans or following.bans)
        if is_one_order and not directive.moment:
            directive.moment = following.moment


def directives_in(statement: Statement) -> list[Directive]:
    label, parts = clauses.split(whole_text(statement))
    setting = setting_of(statement.headings, statement.lead_ins)
    directives: list[Directive] = []
    for at, clause in enumerate(parts):
        if clause.role in ("main", "contrast"):
            directives.append(_directive(clause, parts[:at], setting))
        if at == 0 and label and not label.has("@negation"):
            setting = setting.framed(clause.phrase.copy()) if clause.role == "frame" else setting.under(label)
    for clause in parts:
        is_about_all = clause.role == "permission" or all(other.clause.group > clause.group for other in directives)
        _qualify([other for other in directives if is_about_all or other.clause.group <= clause.group], clause)
    banning = [directive.clause for directive in directives if directive.bans]
    advice = [token for clause in parts if clause not in banning for token in (clause.phrase + clause.examples).named]
    for directive in directives:
        directive.advice += [token for token in advice if token not in directive.subject.tokens]
        directive.rule = parts
        directive.whole_text = statement.paragraph or statement.text
        directive.code = statement.code
        earlier = (other.phrase for other in parts if other.sentence < directive.clause.sentence)
        own_words = " ".join(token.text for phrase in earlier for token in phrase.tokens)
        directive.earlier_words = f"{statement.paragraph.partition(statement.text)[0]} {own_words}".strip()
    _share_deadlines(directives)
    return directives
