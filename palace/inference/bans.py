"""Read bans on commands, code and paths. A ban counts only if every word of its clause is accounted for."""

import re

from palace.checks.shell import tools
from palace.checks.shell.commands import Command, commands_in
from palace.checks.subjects import Block
from palace.english.words import listed
from palace.inference import demands, lexicon, mentions
from palace.inference.clauses import CONDITION, NEGATION, Clause, leftover, mentions_any
from palace.inference.limits import Limits
from palace.inference.paths import protected_paths
from palace.inference.sentences import MARK, RUN, Marked, Mention
from palace.inference.vocabulary import EDITING, FILE_WORDS, GRAMMAR, PURPOSES, REMOVING, USING

_PRONOUN = re.compile(
    r"\b(?:it|them|they|those|these|that|this|there|any|one|either|both)\b|^(?:you )?(?:do not|never)$"
    r"|^(?:must|may|will|are|is)\b"
)
_MEANS = re.compile(
    r"\b(?:with|using|via|through|behind|by (?:using|running|passing|adding)|like|such as"
    rf"|including) (?=(?:the |a )?{MARK})"
)
_RUNS = re.compile(r"\b(?:run|running|execute\w*|launch|commands?|binary|cli)\b")


def _has_one_use(check: Block, mention: Mention) -> bool:
    """A flag or a directive does one thing; a program or a function does many."""
    if check["check"] == "command":
        return " " in check["forbid"][0]
    return mention.text.endswith(".only") or not (
        {"calls", "imports"} & check.keys() or re.fullmatch(r"\w+", mention.text)
    )


class Bans:
    def __init__(self, marked: Marked, clauses: list[Clause], context: str) -> None:
        self.marked, self.clauses, self.context = marked, clauses, context
        wanted = [each for each in clauses if each.role in ("plain", "permission", "exception")]
        self.advised = [mention for each in wanted for mention in marked.named(f"{each.text} {each.apposition}")]

    def checks(self) -> list[Block]:
        found = []
        for at, clause in enumerate(self.clauses):
            if clause.role in ("ban", "contrast"):
                found += self._ban(clause, at)
            elif clause.role in ("plain", "permission"):
                found += self._only(clause) or demands.needed_flag(self.marked, self.clauses, clause.text)
        return (
            [check | (self._fix() if check["check"] != "path" else {}) for check in found]
            or demands.sole_tool(self.marked, self.clauses)
            or demands.line_length(self.marked)
        )

    def _fix(self) -> Block:
        """What the rule says to use instead, if it names one thing."""
        advising = (
            each.text
            for each in self.clauses
            if each.role == "plain" and re.match(rf"(?:\w+ )?(?:use|write) {MARK}", each.text)
        )
        named = [mention.text for text in advising for mention in self.marked.named(text) if not mention.idiom]
        return {"fix": f"Use `{named[0]}` instead."} if len(named) == 1 else {}

    def _limits(self, at: int) -> Limits | None:
        """What the other clauses say of where the ban holds; None if they say something unreadable."""
        limits = Limits(self.marked)
        sentence = self.clauses[at].sentence
        limits.take_languages(self.context)
        limits.take_places(self.context)
        for number, other in enumerate(self.clauses):
            if other.role == "scope" and other.sentence == sentence and number < at:
                if leftover(limits.take_places(limits.take_languages(other.text)), GRAMMAR, PURPOSES):
                    return None
            elif other.role == "plain" and number < at and other.sentence == sentence:
                if not leftover(Limits(self.marked).take_languages(other.text)):
                    limits.take_languages(other.text)  # A label, as in "Kotlin: never...".
            elif other.role in ("exception", "permission") and not self._exception(other, limits):
                return None
        return limits

    def _exception(self, clause: Clause, limits: Limits) -> bool:
        text = re.sub(r"\b(?:for|in|of) (?=tests|test )|(?<=except )(?=tests|test )", "in ", clause.text)
        elsewhere = Limits(self.marked)
        text = elsewhere.take_places(text)
        limits.exceptions += elsewhere.kinds + elsewhere.places + (limits.globs(f"{text} {clause.apposition}") or [])
        excusing = listed(
            "except exception excepted exempt only other apart save sole fine ok okay harmless safe is which"
        )
        unread = leftover(text, GRAMMAR, USING, FILE_WORDS, EDITING, excusing)
        if clause.role == "exception":
            return not unread and bool(self.marked.named(clause.text) or elsewhere.places)
        # "It is fine in throwaway scripts" excuses the banned thing itself; "`plan` is fine" is about another.
        return not (
            unread
            and re.search(r"\b(?:in|inside|within|on|for|when|if|during|at|as)\b", text)
            and not self._names_another(clause)
        )

    def _names_another(self, clause: Clause) -> bool:
        banned = {each.text for other in self.clauses if other.role == "ban" for each in self.marked.named(other.text)}
        named = {each.text for each in self.marked.named(clause.text)}
        return bool(named and banned and not named & banned)

    def _antecedent(self, at: int, paths: bool) -> str:
        """What "it" or "them" stands for: the one list of things that the rule has named so far."""
        for clause in reversed(self.clauses[:at]):
            runs = re.findall(RUN, f"{clause.text} {clause.apposition}")
            runs = [run for run in runs if not paths or Limits(self.marked).globs(run)]
            if runs:
                runs = (
                    runs[:1]
                    if re.match(rf"(?:a |an |the |stray |everything |in )*{MARK}", clause.text)
                    and "," not in clause.text
                    else runs
                )
                hedged = re.search(r"\b(?:if|when|unless|while|production)\b", clause.text)
                advises = re.search(r"\b(?:use|run|prefer|always)\b", clause.text) or clause.role == "permission"
                return str(runs[0]) if len(runs) == 1 and (paths or not advises) and not hedged else ""
        return ""

    def _ban(self, clause: Clause, at: int) -> list[Block]:
        text, limits = clause.text, self._limits(at)
        if limits is None or re.search(r"\bnot (?:forget|need|have to|hesitate|only|just)\b|\bno need\b", text):
            return []
        if needed := demands.needed_flag(self.marked, self.clauses, text):
            return needed
        if clause.role == "contrast":
            text = self._with_verb(text, self.clauses[at - 1].text)
        text = text.replace("read only", "read-only")
        if re.search(rf"\b(?:pass|use|add) it (?:to|with) {MARK}", text):
            text = text.replace(" it ", f" {self._antecedent(at, False) or 'that-thing'} ", 1)
        elif re.match(r"(?:is|are|must|may|should|will)\b", text) and at and not self.marked.named(text):
            # "Rewriting §0 is cheating and is not allowed": the subject stands in the clause before.
            subject = re.match(rf"(.*?{RUN})", self.clauses[at - 1].text)
            text = (
                f"{subject[1]} {text}"
                if subject and not leftover(subject[1], GRAMMAR, USING, EDITING, FILE_WORDS)
                else text
            )
        about_paths = mentions_any(text, EDITING | REMOVING) or bool(
            re.search(r"off.limits|(?:stay|keep) (?:out|away)", text)
        )
        if (
            all(map(mentions.is_flag, self.marked.named(clause.apposition)))
            and clause.apposition
            and self.marked.named(text)
        ):
            # "Do not turn off verification in curl (§0)": the flags say what is meant.
            flags, owners = self.marked.named(clause.apposition), self.marked.named(text)
            return [] if CONDITION.search(text) else self._finished(self._flag_bans(flags, owners, at), limits)
        if not self.marked.named(text):
            following = self.clauses[at + 1] if at + 1 < len(self.clauses) else None
            if clause.apposition and not CONDITION.search(text):
                return self._by_means(text, clause.apposition, limits, about_paths)
            if following and following.sentence == clause.sentence and re.fullmatch(RUN, following.text):
                text += " " + following.text  # "Never edit: §0, §1"
            elif _PRONOUN.search(text):
                text += " " + (self._antecedent(at, about_paths or "commit" in text) or self._antecedent(at, False))
        if re.search(r"\b(?:other files|elsewhere|anywhere else|any other file)\b", text):
            limits.exceptions += [glob for mention in self.advised if (glob := mentions.as_glob(mention))]
            text = (
                re.sub(r"\b(?:other files|elsewhere|anywhere else|any other file)\b", "", text)
                if limits.exceptions
                else text
            )
        return protected_paths(self.marked, text, about_paths, limits) or self._uses(text, clause, at, limits)

    @staticmethod
    def _with_verb(text: str, advice: str) -> str:
        """ "Edit §0, not §1" bans editing §1."""
        verbs = [word for word in advice.split() if word.removesuffix("s") in EDITING - {"write"} or word == "import"]
        return f"{text} {' '.join(verbs)}"

    def _by_means(self, purpose: str, marks: str, limits: Limits, about_paths: bool) -> list[Block]:
        """ "Do not skip hooks with §0": the purpose is not read, so only a thing with one use is banned."""
        if re.search(
            r"\b(?:in|on|for|to|inside|within|that|which|from|against)\b",
            limits.take_places(limits.take_languages(purpose)),
        ):
            return []
        if about_paths and (globs := limits.globs(marks)):
            return [limits.applied({"check": "path", "forbid": globs})]
        named = self.marked.named(marks)
        found = [self._check_for(mention, "", named) for mention in named]
        specific = all(check and _has_one_use(check, mention) for check, mention in zip(found, named, strict=True))
        return self._finished([check for check in found if check], limits) if specific else []

    def _uses(self, text: str, clause: Clause, at: int, limits: Limits) -> list[Block]:
        # The last item of "§0, §1, or short tags" is not read, and takes nothing from the ban on the others.
        text = re.sub(
            rf"({MARK}, {RUN}),? (?:or|and) (?:[\w-]+ ){{0,2}}[\w-]+$",
            r"\1",
            limits.take_languages(limits.take_places(text)),
        ).strip()
        if CONDITION.search(text) or len(NEGATION.findall(text)) > 2:
            return []
        named = self.marked.named(text)
        if re.search(rf"\bboth {MARK} and", text) or re.match(rf"[^§]*\b(?:in|inside|within) {MARK}", text):
            return []  # A combination, or a place, is not a ban on the things named.
        means = _MEANS.search(text)
        # In "components under §0 never call §1", the place says which code is meant.
        subject = re.match(r"(?:[\w-]+ +){1,2}(?=never|must|may|do not|should)", text) if limits.places else None
        unread = leftover(text[subject.end() :] if subject else text, GRAMMAR, USING)
        if (
            means
            and not (unread == [] and not self.marked.named(text[: means.start()]))
            and not any(map(mentions.is_flag, named))
        ):
            rest_is_read = not leftover(text[means.end() :], GRAMMAR, USING)
            purposeful = not leftover(text, GRAMMAR, USING, PURPOSES)
            if not (purposeful and not self.marked.named(text[: means.start()])):
                joined = self.marked.named(text[: means.start()])
                return (
                    self._by_means(text[: means.start()], text[means.end() :], limits, False)
                    if rest_is_read and not joined
                    else []
                )
        if means and any(map(mentions.is_flag, self.marked.named(text[means.end() :]))):
            # "Do not skip the tests with §0": the flag says it all.
            head = text[: means.start()]
            unread = leftover(text[means.end() :], GRAMMAR, USING) + re.findall(r"\b(?:for|on|against)\b", head)
        commands = [each for each in named if mentions.as_command(each, True) and not mentions.is_flag(each)]
        for_their_purpose = commands == named and not leftover(text, GRAMMAR, USING, PURPOSES)
        for_logging = all(each.text in lexicon.SMELLS for each in named) and set(unread) <= {"logging", "output"}
        if unread and not (for_their_purpose or for_logging):
            return []
        if "=" in "".join(each.text for each in named[:1]) and re.search(rf"{MARK} (?:to|in|with) {MARK}", text):
            named = named[:1]  # An argument, and then what it is passed to.
        elif len(re.findall(RUN, text)) > 1 and not any(map(mentions.is_flag, named)):
            return []  # Two lists, as in "§0 on §1", say more than a ban on each.
        if (
            clause.role == "contrast"
            and not all(map(mentions.is_flag, named))
            and not self._plain_advice(self.clauses[at - 1].text, named, limits)
        ):
            return []
        flags = [each for each in named if mentions.is_flag(each)]
        advice = self.clauses[at - 1].text if clause.role == "contrast" else ""
        if flags:
            return self._finished(self._flag_bans(flags, [each for each in named if each not in flags], at), limits)
        found = [self._check_for(mention, f"{text} {advice}", named) for mention in named]
        if "flag" in text.split():
            return self._finished([check for check in found if check and " -" in str(check.get("forbid"))], limits)
        return self._finished([check for check in found if check], limits)

    def _plain_advice(self, advice: str, banned: list[Mention], limits: Limits) -> bool:
        """Whether "use X" is unqualified, so that "not Y" holds everywhere."""
        advice = limits.take_languages(limits.take_places(advice))
        if CONDITION.search(advice):
            return False
        if all(each.text in lexicon.SMELLS for each in banned):
            return True
        qualifier = re.search(r"\b(?:for|in|on|to|inside|within|at|from|over)\b.*", advice)
        commands = all(mentions.as_command(each, True) for each in banned)
        purposes = PURPOSES if commands else frozenset()
        if all(re.search(r"\w\.\w", each.text) or each.text in lexicon.CONSTRUCTS for each in banned) and not qualifier:
            return not re.search(r"\b(?:maps?|uses|returns?|expects?|means)\b", advice)
        # In "[we] use X", only a known thing is banned; anything else may be a remark about one case.
        subject = re.match(r"(?!(?:always|please|we|you|use|call|write|run|import|log|go|it is|type)\b|§)", advice)
        known = commands or all(each.text.lower() in lexicon.LIBRARIES or each.idiom for each in banned)
        return not (qualifier and leftover(qualifier[0], GRAMMAR, purposes, listed("python node"))) and (
            known or not subject
        )

    def _check_for(self, mention: Mention, text: str, together: list[Mention]) -> Block | None:
        if mention.idiom:
            lease_is_fine = any("lease" in each.text for each in self.advised)
            if lease_is_fine and "git push --force" in mention.idiom.get("forbid", ()):
                return {"check": "command", "forbid": ["git push --force"]}
            return mention.idiom if mention.idiom["check"] != "path" else None
        if mentions.is_flag(mention):
            return next(iter(self._flag_bans([mention], [], 0)), None)
        if re.search(r"\b(?:import\w*|depend|librar\w+|module)\b", text) and not mention.text.endswith(")"):
            return mentions.as_code(mention) if " " in mention.text else mentions.as_import(mention)
        others = [each for each in [*together, *self.advised] if each is not mention]
        among_commands = any(mentions.as_command(each) for each in others) and not mentions.as_code(mention)
        # In "git push, fetch or pull", the later words borrow the program.
        first = mentions.as_command(together[0]) or ""
        if (
            " " in first
            and mention is not together[0]
            and (mention.text in lexicon.SUBCOMMANDS or mention.text.isupper())
        ):
            return {"check": "command", "forbid": [f"{first.rpartition(' ')[0]} {mention.text}"]}
        is_function = mention.text in lexicon.FUNCTIONS and not re.search(
            r"\b(?:run|command)\b", text.partition("§")[0]
        )
        if not is_function and (pattern := mentions.as_command(mention, bool(_RUNS.search(text)) or among_commands)):
            if re.search(r"\binstall", text) and pattern in lexicon.PACKAGE_INSTALLS:
                return {
                    "check": "command",
                    "forbid": [f"{pattern} {verb}" for verb in lexicon.PACKAGE_INSTALLS[pattern].split()],
                }
            return {"check": "command", "forbid": [pattern]}
        if mention.text.endswith("()") and any(
            each.text.startswith(mention.text[:-1]) and each.text != mention.text for each in others
        ):
            return mentions.as_empty_call(mention)  # "Not `now()`; write `now(UTC)`."
        return mentions.as_code(
            mention, called=bool(re.search(r"\b(?:call\w*|function)\b", text)) and mention.style == "ticks"
        )

    def _flag_bans(self, flags: list[Mention], others: list[Mention], at: int) -> list[Block]:
        if not others and at and len(earlier := self.marked.named(self.clauses[at - 1].text)) == 1:
            others = [each for each in earlier if mentions.as_command(each)]  # "§0 is fine, but never with §1".
        owners = [mentions.as_command(each, True) for each in others if not each.idiom]
        if not all(owners):
            return []
        patterns = [f"{owner} {flag.text}" for owner in owners for flag in flags]
        # Alone, a common flag could belong to any program.
        common = ("--force", "--all", "--yes", "--global", "--hard", "--watch", "--verbose", "--delete")
        alone = [
            f"* {flag.text}" for flag in flags if len(flag.text) > 5 and flag.text not in common and flag.text[1] == "-"
        ]
        alone += [f"{tool} {flag.text}" for flag in flags if flag.text.startswith("-D") for tool in ("mvn", "mvnw")]
        return [{"check": "command", "forbid": found}] if (found := patterns or alone) else []

    def _finished(self, checks: list[Block], limits: Limits) -> list[Block]:
        finished = []
        for check in checks:
            if check["check"] != "command":
                finished.append(limits.applied(check))
            elif not limits.kinds and limits.places != lexicon.TEST_FILES and (allowing := self._allowing(check)):
                finished.append(
                    allowing
                    | {key: value for key, value in limits.applied(check).items() if key in ("paths", "except")}
                )
        return finished

    def _allowing(self, check: Block) -> Block | None:
        """Let through what the rule itself advises. None if that cannot be told from what it bans."""
        allowed = []
        for mention in self.advised:
            banned = check["forbid"][0]
            extends = mentions.is_flag(mention) or (mention.text in lexicon.SUBCOMMANDS and " " not in banned)
            pattern = f"{banned} {mention.text}" if extends else mentions.as_command(mention, True)
            if not pattern or pattern in check["forbid"] or (extends and mention.text in banned.split()):
                continue
            caught = any(each.fits(ban) for each in commands_in(pattern) for ban in check["forbid"])
            swallows = any(Command(ban.split()).fits(pattern) for ban in check["forbid"] if "|" not in ban)
            if caught and swallows and not self._explains(mention):
                return None
            wraps = pattern in tools.WRAPPERS or f"{pattern} run" in tools.WRAPPERS
            if (caught or wraps) and not swallows:
                allowed.append(pattern)
        return check | ({"allow": allowed} if allowed else {})

    def _explains(self, mention: Mention) -> bool:
        """Whether the mention opens a clause that gives a reason, as in "§0 pollutes my machine"."""
        return any(
            each.role == "plain" and self.marked.named(each.text.partition(" ")[0]) == [mention] and " " in each.text
            for each in self.clauses
        )

    def _only(self, clause: Clause) -> list[Block]:
        """ "Only §0 may import §1", and "§1 is used only in §0"."""
        found = re.search(
            rf"^only (?:code in |files in )?({RUN})(?= (?:may|can|is allowed|should))"
            rf"|\bonly (?:be )?(?:\w+ )?(?:in|inside|from|under|within) (?:the )?({RUN})",
            clause.text,
        )
        limits = Limits(self.marked)
        if not found or not (globs := limits.globs(found[1] or found[2])):
            return []
        rest = clause.text.replace(found[1] or found[2], "", 1)
        if leftover(rest, GRAMMAR, USING, FILE_WORDS, listed("access accessed")):
            return []
        limits.exceptions = globs
        named = self.marked.named(rest)
        checks = [self._check_for(mention, rest, named) for mention in named]
        return [limits.applied(check) for check in checks if check and check["check"] == "syntax"]
