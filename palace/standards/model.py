"""A compiled standard, as plain data that loads fast."""

import marshal
import zlib
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

if TYPE_CHECKING:
    from palace.checks.kinds.base import Check, Outcome

LEVELS = ("required", "recommended", "optional")
INERT_STATUSES = ("draft", "proposed", "deprecated", "archived", "superseded", "rejected")
LONG_TOKENS = 2000  # A standard of this size is better sent by the part.
ASLEEP = "asleep"  # The status of a rule file's standard in a checkout that does not have the file.
BROKEN_BLOCK = "fault"  # The trigger of a standard with a block that cannot run.

OldCopy = Literal["", "untouched", "edited"]
Triggers = dict[str, list[tuple[int, "Check"]]]  # Under each name: a rule's number, and a check that runs for it.


class Rule(NamedTuple):
    id: str
    text: str = ""
    line: int = 0
    soft: bool = False  # Worded with "should": it only warns.
    checks: list["Check"] = []
    explicit: bool = False
    fault: str = ""  # Why its block cannot run.
    fault_line: int = 0
    fault_trigger: str = ""  # What the broken block would have looked at, if that is known.
    context: str = ""  # The titles above it, and the code that it introduces.
    unread: list[str] = []  # The words that kept Palace from inferring a check.
    unconfirmed: bool = False  # It stands in a rule file, and the user has not said yes to its checks: they only warn.

    @property
    def needs_judgement(self) -> bool:
        only_reminds = all(check.get("outcome") == "remind" for check in self.checks)
        return only_reminds or any(check.get("partial") for check in self.checks)


class Detail(NamedTuple):
    parts: list[str]  # The served text, in pieces that each fit any client's limit.
    rules: list[Rule]


class Standard(NamedTuple):
    vault: str
    path: str
    title: str
    binding: str
    packed: bytes  # The text and the rules. Most hook runs never unpack them.
    filed: bytes  # The checks, each with its rule, by trigger.
    triggers: frozenset[str] = frozenset()
    summary: str = ""
    digest: str = ""  # Of the served text and the checks; an acknowledgment is for one digest.
    status: str = "active"
    priority: float = 0
    applies_to: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    contexts: tuple[str, ...] = ()  # The `project:` and `client:` values.
    paths: tuple[str, ...] = ()
    domain: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()  # Links as written; in a rulebook, the keys of the standards that yield.
    overridable: bool = False
    infers_checks: bool = True
    kind: str = ""
    source: str = ""
    lesson: str = ""  # The id of the sightings that a learned note came from.
    follows: str = ""  # The project's rule file whose checks the note holds. In a scope, the standard is that file.
    root: str = ""  # The checkout that such a file was read in.
    folder: str = ""  # The folder that such a file is about.
    stands_alone: bool = False  # The user enforced this file, and not the project's others.
    old_copy: OldCopy = ""  # Whether the note still holds a copy of the file's text, as Palace 1.1 made it.
    tokens: int = 0  # What its whole text costs.
    is_outlined: bool = False  # A conversation starts with its headings, in place of its text.
    outline: str = ""  # Of one that is outlined, or long.
    successor: str = ""
    names: frozenset[str] = frozenset()  # The files, folders and commands that its judgement rules name.

    @property
    def key(self) -> str:
        return f"{self.vault}:{self.path}"

    @property
    def required(self) -> bool:
        return self.binding == "required"

    @property
    def active(self) -> bool:
        return self.status not in INERT_STATUSES and self.status != ASLEEP

    @property
    def is_long(self) -> bool:
        return self.tokens > LONG_TOKENS

    @property
    def is_lesson(self) -> bool:
        """Whether Palace wrote it down from what the user said."""
        return self.source in ("captured", "learned")

    @property
    def detail(self) -> Detail:
        return _unpack(self.packed)

    @property
    def content(self) -> str:
        return "".join(self.detail.parts)

    @property
    def rules(self) -> list[Rule]:
        return self.detail.rules

    def checks_triggered_by(self, names: set[str]) -> list[tuple[Rule, "Check"]]:
        """In the order of their rules."""
        return _checks_filed_under(self.filed, self.triggers & names)

    def values_of(self, prefix: str) -> list[str]:
        return [value[len(prefix) :] for value in self.applies_to if value.lower().startswith(prefix)]


def token_cost(text: str) -> int:
    """A rough count of model tokens: four bytes each."""
    return (len(text.encode("utf-8", "replace")) + 3) // 4


def outcome_of(standard: Standard, rule: Rule, check: "Check") -> "Outcome":
    """What happens when a check finds something. Only a required standard can stop the agent."""
    wanted = check.get("outcome", "warn" if rule.soft else "block")
    may_stop = standard.required and not rule.unconfirmed
    return wanted if may_stop or wanted == "remind" else "warn"


def narrowest_first(standard: Standard) -> tuple[object, ...]:
    """More limits first; of as many, a project or client before paths, and paths before a language."""
    unlimited = [not limit for limit in (standard.contexts, standard.paths, standard.languages)]
    return sum(unlimited), unlimited, standard.path


@lru_cache(maxsize=4096)
def _unpack(packed: bytes) -> Detail:
    parts, rows = marshal.loads(zlib.decompress(packed))
    return Detail(parts, [Rule(*row) for row in rows])


@lru_cache(maxsize=4096)
def _unpack_triggers(filed: bytes) -> dict[str, list[tuple[tuple[Any, ...], "Check"]]]:
    return cast(dict[str, list[tuple[tuple[Any, ...], "Check"]]], marshal.loads(filed))


@lru_cache(maxsize=4096)
def _checks_filed_under(filed: bytes, names: frozenset[str]) -> list[tuple[Rule, "Check"]]:
    triggers = _unpack_triggers(filed)
    found = {id(check): (row, check) for name in names for row, check in triggers[name]}
    return sorted(((Rule(*row), check) for row, check in found.values()), key=lambda pair: pair[0].line)


def pack(parts: list[str], rules: list[Rule]) -> bytes:
    return zlib.compress(marshal.dumps((parts, [tuple(rule) for rule in rules])))


def file_checks(rules: list[Rule], triggers: Triggers) -> bytes:
    """A verdict needs neither a rule's surroundings nor its other checks."""
    rows = [tuple(rule._replace(checks=[], context="", unread=[])) for rule in rules]
    return marshal.dumps({name: [(rows[at], check) for at, check in filed] for name, filed in triggers.items()})
