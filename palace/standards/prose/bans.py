"""Read bans on commands, code and paths. A ban counts only if every word of its clause is accounted for."""

import re

from palace.checks.shell import tools
from palace.checks.shell.commands import Command, commands_in, parse_pattern
from palace.checks.subjects import Check
from palace.standards.prose import formats, lexicon, things
from palace.standards.prose.clauses import CONDITION, NEGATION, Clause, leftover, mentions_any
from palace.standards.prose.lexicon import words
from palace.standards.prose.limits import Limits
from palace.standards.prose.sentences import MARK, RUN, Marked, Mention

GRAMMAR = words("""
a an the any all every of or and nor neither either both to be been is are it its they them that this these those
we you i your our my yourself own agent ai assistant claude contributor developer one anyone do does must may
shall should can will would please just ever never not no avoid avoided refrain from under circumstance stop
forbid forbidden ban banned prohibited disallowed allowed permitted accepted acceptable authorised authorized
tolerated welcome off limits off-limits no-go verboten outlawed rejected strictly absolutely completely entirely
totally also therefore again anymore anywhere everywhere here there at in on for by as rather than instead
place have has answer option idea good repo repository project codebase code source new whatsoever reason period
review under case manually directly hand plain bare raw old legacy deprecated global globally installed system
e like such etc important rule note critical warning means mean nothing anything everything nobody still
away clear steer stay keep out with up want way into too either get gets now today simply basically seriously
honestly generally-speaking we'd team folks so-called called named known so these-days both itself themselves
""")
_USING = words("""
use usage call invoke run ran execute launch start type pass add put write written leave left reach rely depend
contain include introduce declare commit ship appear go through touch issue attempt end land show sneak slip
extend subclass inherit pull bring resort fall back define set specify supply employ open reference
command binary tool cli flag option function method statement keyword operator annotation decorator macro block
comment directive api library package module dependency built-in builtin import expression chain prop line
debug stray leftover behind human me us user subcommand syntax attribute variant loose editor inline cast class
check tag base image system-wide globally-installed old-style archived unmaintained obsolete unsafe dangerous destructive interactive standalone crate gem lib utility helper
argument parameter switch hint style suppression pragma file anywhere family path invocation construct
""")
_PURPOSES = words("""
install installation package dependency dependencie manage management manager format formatter lint linter test
search build script container log output one-off http request date
""")
_EDITING = words("""
edit modify modified modifying modification change touch alter patch write written overwrite update hand-edit
rewrite reformat hands read-only readonly frozen immutable untouched untouchable alone mess tamper tweak
""")
_REMOVING = words("delete remove rename move")
_CREATING = words("create add put place")
_STAGING = words("commit check stage push")
_FILE_WORDS = words("""
file folder directory directorie dir tree content inside within below generated auto-generated vendored treat
leave yours make read only version control git existing matching ending named whole entire consider stuff
thing subdirectory subfolder subtree live lives
""")
_PRONOUN = re.compile(
    r"\b(?:it|them|they|those|these|that|this|there|any|one|either|both)\b|^(?:you )?(?:do not|never)$|^(?:must|may|will|are|is)\b"
)
_MEANS = re.compile(
    rf"\b(?:with|using|via|through|behind|by (?:using|running|passing|adding)|like|such as|including) (?=(?:the |a )?{MARK})"
)
_RUNS = re.compile(r"\b(?:run|running|execute\w*|launch|commands?|binary|cli)\b")


class Bans:
    def __init__(self, marked: Marked, clauses: list[Clause], context: str) -> None:
        self.marked, self.clauses, self.context = marked, clauses, context
        wanted = [each for each in clauses if each.role in ("plain", "permission", "exception")]
        self.advised = [
            mention for each in wanted for mention in marked.named(f"{each.text} {each.apposition}")
        ]

    def checks(self) -> list[Check]:
        found = []
        for at, clause in enumerate(self.clauses):
            if clause.role in ("ban", "contrast"):
                found += self._ban(clause, at)
            elif clause.role in ("plain", "permission"):
                found += self._only(clause) or self._needed_flag(clause.text)
        return [check | (self._fix() if check["check"] != "path" else {}) for check in found] or self._sole_tool() or self._line_length()

    def _fix(self) -> Check:
        """What the rule says to use instead, if it names one thing."""
        advising = (each.text for each in self.clauses if each.role == "plain" and re.match(rf"(?:\w+ )?(?:use|write) {MARK}", each.text))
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
                if leftover(limits.take_places(limits.take_languages(other.text)), GRAMMAR, _PURPOSES):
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
        limits.exceptions += (
            elsewhere.kinds + elsewhere.places + (limits.globs(f"{text} {clause.apposition}") or [])
        )
        excusing = words(
            "except exception excepted exempt only other apart save sole fine ok okay harmless safe is which"
        )
        unread = leftover(text, GRAMMAR, _USING, _FILE_WORDS, _EDITING, excusing)
        if clause.role == "exception":
            return not unread and bool(self.marked.named(clause.text) or elsewhere.places)
        # "It is fine in throwaway scripts" excuses the banned thing itself; "`plan` is fine" is about another.
        return not (
            unread
            and re.search(r"\b(?:in|inside|within|on|for|when|if|during|at|as)\b", text) and not self._names_another(clause)
        )

    def _names_another(self, clause: Clause) -> bool:
        banned = {
            each.text
            for other in self.clauses
            if other.role == "ban"
            for each in self.marked.named(other.text)
        }
        named = {each.text for each in self.marked.named(clause.text)}
        return bool(named and banned and not named & banned)

    def _antecedent(self, at: int, paths: bool) -> str:
        """What "it" or "them" stands for: the one list of things that the rule has named so far."""
        for clause in reversed(self.clauses[:at]):
            runs = re.findall(RUN, f"{clause.text} {clause.apposition}")
            runs = [run for run in runs if not paths or Limits(self.marked).globs(run)]
            if runs:
                runs = runs[:1] if re.match(rf"(?:a |an |the |stray |everything |in )*{MARK}", clause.text) and "," not in clause.text else runs
                hedged = re.search(r"\b(?:if|when|unless|while|production)\b", clause.text)
                advises = (
                    re.search(r"\b(?:use|run|prefer|always)\b", clause.text) or clause.role == "permission"
                )
                return str(runs[0]) if len(runs) == 1 and (paths or not advises) and not hedged else ""
        return ""

    def _ban(self, clause: Clause, at: int) -> list[Check]:
        text, limits = clause.text, self._limits(at)
        if limits is None or re.search(
            r"\bnot (?:forget|need|have to|hesitate|only|just)\b|\bno need\b", text
        ):
            return []
        if needed := self._needed_flag(text):
            return needed
        if clause.role == "contrast":
            text = self._with_verb(text, self.clauses[at - 1].text)
        text = text.replace("read only", "read-only")
        if re.search(rf"\b(?:pass|use|add) it (?:to|with) {MARK}", text):
            text = text.replace(" it ", f" {self._antecedent(at, False) or 'that-thing'} ", 1)
        elif re.match(r"(?:is|are|must|may|should|will)\b", text) and at and not self.marked.named(text):
            # "Rewriting §0 is cheating and is not allowed": the subject stands in the clause before.
            subject = re.match(rf"(.*?{RUN})", self.clauses[at - 1].text)
            text = f"{subject[1]} {text}" if subject and not leftover(subject[1], GRAMMAR, _USING, _EDITING, _FILE_WORDS) else text
        about_paths = mentions_any(text, _EDITING | _REMOVING) or bool(
            re.search(r"off.limits|(?:stay|keep) (?:out|away)", text)
        )
        if all(map(things.is_flag, self.marked.named(clause.apposition))) and clause.apposition and self.marked.named(text):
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
            limits.exceptions += [glob for mention in self.advised if (glob := things.as_glob(mention))]
            text = (
                re.sub(r"\b(?:other files|elsewhere|anywhere else|any other file)\b", "", text)
                if limits.exceptions
                else text
            )
        return self._paths(text, about_paths, limits) or self._uses(text, clause, at, limits)

    @staticmethod
    def _with_verb(text: str, advice: str) -> str:
        """ "Edit §0, not §1" bans editing §1."""
        verbs = [
            word
            for word in advice.split()
            if word.removesuffix("s") in _EDITING - {"write"} or word == "import"
        ]
        return f"{text} {' '.join(verbs)}"

    def _paths(self, text: str, about_paths: bool, limits: Limits) -> list[Check]:
        named = self.marked.named(text)
        globs: list[str] = []
        for mention in named:
            idiom = mention.idiom["forbid"] if mention.idiom and mention.idiom["check"] == "path" else []
            globs += idiom or [
                things.as_glob(mention, surely=mentions_any(text, words("file folder directory"))) or ""
            ]
        if not globs or not all(globs) or re.search(r"\b(?:to|in) (?:it|there)$", text):
            return []
        if re.search(r"\bending (?:in|with)", text):
            globs = ["*" + glob.lstrip("*") for glob in globs]
        if leftover(text, GRAMMAR, _EDITING, _REMOVING, _CREATING, _STAGING, _FILE_WORDS):
            # "Leave the CI workflows in §0 alone" names what the folder holds; "the tests in §0" might not.
            holds = re.sub(rf"\bthe (?:[\w-]+ ){{1,2}}(?=(?:in|under) {MARK})|^[\w]+'s ", "", text)
            if leftover(holds, GRAMMAR, _EDITING, _REMOVING, _FILE_WORDS) or not about_paths:
                return []
        elif inner := re.search(rf"({RUN}) (?:files? )?(?:in|under|inside) (?:the )?({RUN})", text):
            limits.take_places(f"in {inner[2]}")
            globs = limits.globs(inner[1]) or []
            if not globs or not about_paths:
                return []
        actions = ["delete"] * mentions_any(text, _REMOVING) + ["create"] * bool(
            mentions_any(text, _CREATING) and re.search(r"\b(?:in|under|to|into|inside)\b", text)
        )
        if mentions_any(text, _EDITING) or (about_paths and not actions):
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
        elif mentions_any(text, _STAGING) and not re.search(r"\b(?:in|to|into) (?:the )?§", text):
            actions = ["stage"]
        if not actions and all(each.idiom for each in named) and "allowed" in text:
            actions = ["create"]
        if not actions:
            return []
        check = {"check": "path", "forbid": globs} | ({"actions": actions} if len(actions) < 3 else {})
        return [limits.applied(check)]

    def _by_means(self, purpose: str, marks: str, limits: Limits, about_paths: bool) -> list[Check]:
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
        specific = all(
            check
            and (
                check["check"] == "command"
                and " " in check["forbid"][0]
                or "calls" not in check
                and "imports" not in check
                and not re.fullmatch(r"\w+", mention.text)
                or mention.text.endswith(".only")
            )
            for check, mention in zip(found, named, strict=True)
        )
        return self._finished([check for check in found if check], limits) if specific else []

    def _uses(self, text: str, clause: Clause, at: int, limits: Limits) -> list[Check]:
        # The last item of "§0, §1, or short tags" is not read, and takes nothing from the ban on the others.
        text = re.sub(rf"({MARK}, {RUN}),? (?:or|and) (?:[\w-]+ ){{0,2}}[\w-]+$", r"\1", limits.take_languages(limits.take_places(text))).strip()
        if CONDITION.search(text) or len(NEGATION.findall(text)) > 2:
            return []
        named = self.marked.named(text)
        if re.search(rf"\bboth {MARK} and", text) or re.match(rf"[^§]*\b(?:in|inside|within) {MARK}", text):
            return []  # A combination, or a place, is not a ban on the things named.
        means = _MEANS.search(text)
        # In "components under §0 never call §1", the place says which code is meant.
        subject = re.match(r"(?:[\w-]+ +){1,2}(?=never|must|may|do not|should)", text) if limits.places else None
        unread = leftover(text[subject.end() :] if subject else text, GRAMMAR, _USING)
        if (
            means
            and not (unread == [] and not self.marked.named(text[: means.start()]))
            and not any(map(things.is_flag, named))
        ):
            rest_is_read = not leftover(text[means.end() :], GRAMMAR, _USING)
            purposeful = not leftover(text, GRAMMAR, _USING, _PURPOSES)
            if not (purposeful and not self.marked.named(text[: means.start()])):
                joined = self.marked.named(text[: means.start()])
                return (
                    self._by_means(text[: means.start()], text[means.end() :], limits, False)
                    if rest_is_read and not joined
                    else []
                )
        if means and any(map(things.is_flag, self.marked.named(text[means.end() :]))):
            # "Do not skip the tests with §0": the flag says it all.
            head = text[: means.start()]
            unread = leftover(text[means.end() :], GRAMMAR, _USING) + re.findall(
                r"\b(?:for|on|against)\b", head
            )
        commands = [each for each in named if things.as_command(each, True) and not things.is_flag(each)]
        if unread and not (commands == named and not leftover(text, GRAMMAR, _USING, _PURPOSES)):
            if not (
                all(each.text in lexicon.SMELLS for each in named) and set(unread) <= {"logging", "output"}
            ):
                return []
        if "=" in "".join(each.text for each in named[:1]) and re.search(
            rf"{MARK} (?:to|in|with) {MARK}", text
        ):
            named = named[:1]  # An argument, and then what it is passed to.
        elif len(re.findall(RUN, text)) > 1 and not any(map(things.is_flag, named)):
            return []  # Two lists, as in "§0 on §1", say more than a ban on each.
        if clause.role == "contrast" and not all(map(things.is_flag, named)) and not self._plain_advice(self.clauses[at - 1].text, named, limits):
            return []
        flags = [each for each in named if things.is_flag(each)]
        advice = self.clauses[at - 1].text if clause.role == "contrast" else ""
        if flags:
            return self._finished(
                self._flag_bans(flags, [each for each in named if each not in flags], at), limits
            )
        found = [self._check_for(mention, f"{text} {advice}", named) for mention in named]
        if "flag" in text.split():
            return self._finished(
                [check for check in found if check and " -" in str(check.get("forbid"))], limits
            )
        return self._finished([check for check in found if check], limits)

    def _plain_advice(self, advice: str, banned: list[Mention], limits: Limits) -> bool:
        """Whether "use X" is unqualified, so that "not Y" holds everywhere."""
        advice = limits.take_languages(limits.take_places(advice))
        if CONDITION.search(advice):
            return False
        if all(each.text in lexicon.SMELLS for each in banned):
            return True
        qualifier = re.search(r"\b(?:for|in|on|to|inside|within|at|from|over)\b.*", advice)
        commands = all(things.as_command(each, True) for each in banned)
        purposes = _PURPOSES if commands else frozenset()
        if all(re.search(r"\w\.\w", each.text) or each.text in lexicon.CONSTRUCTS for each in banned) and not qualifier:
            return not re.search(r"\b(?:maps?|uses|returns?|expects?|means)\b", advice)
        # In "[we] use X", only a known thing is banned; anything else may be a remark about one case.
        subject = re.match(
            r"(?!(?:always|please|we|you|use|call|write|run|import|log|go|it is|type)\b|§)", advice
        )
        known = commands or all(each.text.lower() in lexicon.LIBRARIES or each.idiom for each in banned)
        return not (qualifier and leftover(qualifier[0], GRAMMAR, purposes, words("python node"))) and (
            known or not subject
        )

    def _check_for(self, mention: Mention, text: str, together: list[Mention]) -> Check | None:
        if mention.idiom:
            lease_is_fine = any("lease" in each.text for each in self.advised)
            if lease_is_fine and "git push --force" in mention.idiom.get("forbid", ()):
                return {"check": "command", "forbid": ["git push --force"]}
            return mention.idiom if mention.idiom["check"] != "path" else None
        if things.is_flag(mention):
            return next(iter(self._flag_bans([mention], [], 0)), None)
        if re.search(r"\b(?:import\w*|depend|librar\w+|module)\b", text) and not mention.text.endswith(")"):
            return things.as_code(mention) if " " in mention.text else things.as_import(mention)
        others = [each for each in [*together, *self.advised] if each is not mention]
        among_commands = any(things.as_command(each) for each in others) and not things.as_code(mention)
        # In "git push, fetch or pull", the later words borrow the program.
        first = things.as_command(together[0]) or ""
        if (
            " " in first
            and mention is not together[0]
            and (mention.text in lexicon.SUBCOMMANDS or mention.text.isupper())
        ):
            return {"check": "command", "forbid": [f"{first.rpartition(' ')[0]} {mention.text}"]}
        is_function = mention.text in lexicon.FUNCTIONS and not re.search(r"\b(?:run|command)\b", text.partition("§")[0])
        if not is_function and (
            pattern := things.as_command(mention, bool(_RUNS.search(text)) or among_commands)
        ):
            if re.search(r"\binstall", text) and pattern in lexicon.PACKAGE_INSTALLS:
                return {
                    "check": "command",
                    "forbid": [f"{pattern} {verb}" for verb in lexicon.PACKAGE_INSTALLS[pattern].split()],
                }
            return {"check": "command", "forbid": [pattern]}
        if mention.text.endswith("()") and any(each.text.startswith(mention.text[:-1]) and each.text != mention.text for each in others):
            return things.as_empty_call(mention)  # "Not `now()`; write `now(UTC)`."
        return things.as_code(mention, called=bool(re.search(r"\b(?:call\w*|function)\b", text)) and mention.style == "ticks"
        )

    def _flag_bans(self, flags: list[Mention], others: list[Mention], at: int) -> list[Check]:
        if not others and at and len(earlier := self.marked.named(self.clauses[at - 1].text)) == 1:
            others = [each for each in earlier if things.as_command(each)]  # "§0 is fine, but never with §1".
        owners = [things.as_command(each, True) for each in others if not each.idiom]
        if not all(owners):
            return []
        patterns = [f"{owner} {flag.text}" for owner in owners for flag in flags]
        # Alone, a common flag could belong to any program.
        common = ("--force", "--all", "--yes", "--global", "--hard", "--watch", "--verbose", "--delete")
        alone = [
            f"* {flag.text}"
            for flag in flags
            if len(flag.text) > 5 and flag.text not in common and flag.text[1] == "-"
        ]
        alone += [
            f"{tool} {flag.text}" for flag in flags if flag.text.startswith("-D") for tool in ("mvn", "mvnw")
        ]
        return [{"check": "command", "forbid": found}] if (found := patterns or alone) else []

    def _finished(self, checks: list[Check], limits: Limits) -> list[Check]:
        finished = []
        for check in checks:
            if check["check"] != "command":
                finished.append(limits.applied(check))
            elif (
                not limits.kinds
                and limits.places != lexicon.TEST_FILES
                and (allowing := self._allowing(check))
            ):
                finished.append(
                    allowing
                    | {
                        key: value
                        for key, value in limits.applied(check).items()
                        if key in ("paths", "except")
                    }
                )
        return finished

    def _allowing(self, check: Check) -> Check | None:
        """Let through what the rule itself advises. None if that cannot be told from what it bans."""
        allowed = []
        for mention in self.advised:
            banned = check["forbid"][0]
            extends = things.is_flag(mention) or (mention.text in lexicon.SUBCOMMANDS and " " not in banned)
            pattern = f"{banned} {mention.text}" if extends else things.as_command(mention, True)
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
        return any(each.role == "plain" and self.marked.named(each.text.partition(" ")[0]) == [mention] and " " in each.text for each in self.clauses)

    def _needed_flag(self, text: str) -> list[Check]:
        """ "Always pass §0 to §1", and "never run §1 without §0"."""
        negative = re.search(rf"\b(?:never|not)\b.*{MARK} without (?:the |passing )?{MARK}", text)
        positive = re.search(r"\b(?:always|must)\b", text) and not NEGATION.search(text)
        named = self.marked.named(text)
        flags = [each.text for each in named if things.is_flag(each)]
        wrappers = [each.text for each in named[1:] if each.text in tools.WRAPPERS]
        commands = [things.as_command(each, True) or "" for each in named if each.text not in flags + wrappers]
        if not (negative or positive) or len(flags + wrappers) != 1 or not commands or not all(commands):
            return []
        if leftover(text, GRAMMAR, _USING, words("always without when via prefix")):
            return []
        if any(each.role == "exception" for each in self.clauses):
            return []
        allowed = wrappers or [f"{command} {flags[0]}" for command in commands]
        return [{"check": "command", "forbid": commands, "allow": allowed}]

    def _only(self, clause: Clause) -> list[Check]:
        """ "Only §0 may import §1", and "§1 is used only in §0"."""
        found = re.search(
            rf"^only (?:code in |files in )?({RUN})(?= (?:may|can|is allowed|should))|\bonly (?:be )?(?:\w+ )?(?:in|inside|from|under|within) (?:the )?({RUN})",
            clause.text,
        )
        limits = Limits(self.marked)
        if not found or not (globs := limits.globs(found[1] or found[2])):
            return []
        rest = clause.text.replace(found[1] or found[2], "", 1)
        if leftover(rest, GRAMMAR, _USING, _FILE_WORDS, words("access accessed")):
            return []
        limits.exceptions = globs
        named = self.marked.named(rest)
        checks = [self._check_for(mention, rest, named) for mention in named]
        return [limits.applied(check) for check in checks if check and check["check"] == "syntax"]

    def _line_length(self) -> list[Check]:
        limits = Limits(self.marked)
        text = limits.take_places(limits.take_languages(self.marked.text))
        sizing = words("keep line length max maximum most under fewer less exceed limit longer character char column wrap")
        limit = formats.length_limit(text)
        if not limit or "line" not in text or not limits.languages or leftover(re.sub(r"\d+", "", text), GRAMMAR, sizing):
            return []
        too_long = rf"^(?!.*://).{{{limit + 1},}}"
        return [{"check": "text", "forbid": [too_long], "paths": limits.paths(with_languages=True)}]

    def _sole_tool(self) -> list[Check]:
        """ "Only ever use pnpm" rules out installing with its rivals."""
        text = " ".join(clause.text for clause in self.clauses)
        named = [each.text for each in self.marked.named(text)]
        rivals = next((group for group in lexicon.RIVALS if len(named) == 1 and named[0] in group), ())
        insists = re.search(r"\b(?:only|always|exclusively)\b", text) and not NEGATION.search(text)
        if (
            not rivals
            or not insists
            or leftover(text, GRAMMAR, _USING, _PURPOSES, words("only always exclusively python"))
        ):
            return []
        others = [tool for tool in rivals if tool != parse_pattern(named[0]).program]
        return [
            {
                "check": "command",
                "forbid": [
                    f"{tool} {verb}" for tool in others for verb in lexicon.PACKAGE_INSTALLS[tool].split()
                ],
            }
        ]
