"""Plan the note behind palace_capture. Planning writes nothing."""

from typing import Literal, NamedTuple, TypedDict

from palace.checks.blocks import read_block
from palace.checks.kinds.base import Check
from palace.checks.subjects import Block
from palace.errors import PalaceError, Problem, one_of
from palace.journal.records import Lesson
from palace.learning import lessons, notes
from palace.learning.lessons import Similarities
from palace.learning.wording import as_said, one_line, scope_in_words
from palace.redact import redact, secret_line
from palace.standards import changes, likeness, rewriting
from palace.standards.library import Library
from palace.standards.model import LEVELS, Rule, Standard
from palace.standards.plans import Plan, planned
from palace.standards.scope import Scope
from palace.vault import write
from palace.vault.folder import Vault

_SIMILAR_MEANING = 0.5
_MAX_COMPARED = 3000


class Capture(NamedTuple):
    rule: str
    kind: str = "other"
    topics: tuple[str, ...] = ()
    context: str = ""
    project_scoped: bool = False
    binding: str = "recommended"
    check: Block | None = None
    replaces: str | None = None
    vault: str | None = None


class Similar(TypedDict):
    path: str
    vault: str
    rule: str
    relation: Literal["contradicts", "similar"]


class Captured(TypedDict):
    path: str
    vault: str
    stored: str
    scope: str
    enforced: bool
    similar: list[Similar]
    duplicate: bool


def require_learning(library: Library) -> None:
    if not library.config.learns:
        raise PalaceError("PALACE_LEARN=0 has turned learning off, so nothing was stored. Tell the user.")


def proven(block: Block) -> Check | None:
    if not (block.get("bad") and block.get("good")):
        raise PalaceError("It needs `bad` and `good` examples.")
    if secret_line(str(block)):
        raise PalaceError("It seems to hold a real secret.")
    return read_block(block)


def similar_rules(scope: Scope, rule: str, similarities: Similarities | None) -> list[Similar]:
    known = [(standard, own.text) for standard in scope.standards for own in standard.rules][:_MAX_COMPARED]
    meanings = similarities(rule, [text for _, text in known]) if similarities and known else [0.0] * len(known)
    ranked = []
    for (standard, text), meaning in zip(known, meanings, strict=True):
        contradicts, shared = likeness.opposite(rule, text), likeness.overlap(rule, text)
        if contradicts or likeness.same(rule, text) or shared > 0.6 or meaning >= _SIMILAR_MEANING:
            similar = Similar(
                path=standard.path,
                vault=standard.vault,
                rule=text[:300],
                relation="contradicts" if contradicts else "similar",
            )
            ranked.append(((contradicts, shared + meaning), similar))
    return [similar for _, similar in sorted(ranked, key=lambda pair: pair[0], reverse=True)[:5]]


def _replaced(library: Library, scope: Scope, name: str) -> Standard:
    vaults, target = library.vaults_for(name)
    for vault in vaults:
        old = scope.rulebook.find(f"{vault.alias}:{vault.resolve(vault.inside(target))}")
        if old and not scope.is_foreign(old):
            if len(old.rules) > 1:
                raise PalaceError(
                    f"{old.path} holds other rules too. Change just the one with palace_update's `replace`."
                )
            return old
    raise PalaceError(
        f"`replaces`: there is no standard {name!r} here. Give a path from `similar` or palace_standards."
    )


def _cleaned(wanted: Capture, scope: Scope) -> Capture:
    rule = one_line(wanted.rule)
    for what, value, known in (("kind", wanted.kind, notes.KINDS), ("binding", wanted.binding, LEVELS)):
        if value not in known:
            raise one_of(what, value, known)
    topics = tuple(
        dict.fromkeys(" ".join(redact(topic).lower().split())[:40] for topic in wanted.topics if topic.strip())
    )
    if len(topics) > 3:
        raise PalaceError("Give one to three topics.")
    if wanted.project_scoped and not scope.project:
        raise PalaceError("No project is known here, so a project-scoped rule is refused. Ask if it should be global.")
    return wanted._replace(rule=rule, topics=topics)


def _already_stored(scope: Scope, wanted: Capture) -> tuple[Standard, Rule] | None:
    """The same words, in a standard that is at least as wide and as strong."""

    def plain(rule: str) -> str:
        return as_said(rule).casefold().rstrip(".")

    for standard in scope.standards:
        as_wide = (wanted.project_scoped or not standard.contexts) and not standard.paths
        if as_wide and LEVELS.index(standard.binding) <= LEVELS.index(wanted.binding):
            for rule in standard.rules:
                if plain(rule.text) == plain(wanted.rule):
                    return standard, rule
    return None


def _plan_for_known(
    library: Library, standard: Standard, rule: Rule, check: Check | None, problems: list[Problem]
) -> Plan:
    """A new check for a rule that is stored goes under that rule."""
    result = Captured(
        path=standard.path,
        vault=standard.vault,
        stored=as_said(rule.text),
        scope=scope_in_words(standard),
        enforced=bool(rule.checks or check),
        similar=[],
        duplicate=True,
    )
    if not check or check in rule.checks:
        return Plan(standard.vault, [], result, problems=tuple(problems))
    change = rewriting.with_checks(library, standard, {rule.id: [check]}, "an agent gave a rule a new check")
    return planned(library, [change], result, *problems)


def plan_capture(library: Library, scope: Scope, wanted: Capture, similarities: Similarities | None = None) -> Plan:
    require_learning(library)
    wanted = _cleaned(wanted, scope)
    vault = library.vault(wanted.vault or scope.lessons_vault)
    write.require_writable(vault)
    problems, check = [], None
    try:
        check = proven(wanted.check) if wanted.check else None
    except PalaceError as error:
        problems.append(Problem.general(f"The check was not kept: {error} The rule is stored without it."))
    known = None if wanted.replaces else _already_stored(scope, wanted)
    if known and (not check or library.vault(known[0].vault).writable):
        return _plan_for_known(library, *known, check, problems)
    older = [_replaced(library, scope, wanted.replaces)] if wanted.replaces else []
    *deprecations, new = _note_changes(library, scope, vault, wanted, check, older)
    standard = changes.preview(library, new)
    if not (binds := vault.alias in scope.vaults):
        problems.append(
            Problem(vault.alias, new.path, None, "This vault does not bind here, so neither will the rule.")
        )
    gone = [old.path for old in older]
    result = Captured(
        path=new.path,
        vault=vault.alias,
        stored=wanted.rule,
        scope=scope_in_words(standard),
        enforced=bool(standard and standard.triggers and wanted.binding != "optional" and binds),
        similar=[similar for similar in similar_rules(scope, wanted.rule, similarities) if similar["path"] not in gone],
        duplicate=False,
    )
    return planned(library, [*deprecations, new], result, *problems)


def _note_changes(
    library: Library, scope: Scope, vault: Vault, wanted: Capture, check: Check | None, older: list[Standard]
) -> list[changes.NoteChange]:
    applies_to = notes.scope_value(scope.name if wanted.project_scoped else "")
    replaced = notes.replacement(library, older, vault.alias, applies_to)
    properties = {
        "ai_binding": wanted.binding,
        "applies_to": applies_to,
        "domain": list(wanted.topics),
        "kind": wanted.kind,
        "source": "captured",
        "lesson": lessons.lesson_for(library.journal, wanted.rule),
        **replaced.links,
    }
    context = [redact(wanted.context[:500])] if wanted.context.strip() and not vault.config.sync else None
    new = notes.new_note(vault, wanted.rule, properties, "captured from the user", check=check, evidence=context)
    return notes.with_deprecations(library, replaced.ended, new)


def remember_lessons(library: Library, plan: Plan) -> None:
    """After a capture: its rule is not learned again, even once its note is gone."""
    for standard in filter(None, (library.rulebook.find(change.key) for change in plan.changes)):
        if standard.lesson and standard.source == "captured":
            decided = Lesson(
                rule=standard.summary,
                captured=True,
                status="learned",
                superseded=not standard.active,
                vault=standard.vault,
                projects=standard.values_of("project:"),
            )
            lessons.decide(library.journal, standard.lesson, decided)
