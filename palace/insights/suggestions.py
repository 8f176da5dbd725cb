"""Gather what to change, on the journal's evidence."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from palace.english.words import tokens
from palace.insights import figures
from palace.insights.figures import ENOUGH, StandardFigures, Workflow
from palace.insights.judge import mostly_dismissed
from palace.insights.rule_advice import about_standard
from palace.insights.suggestion import OFTEN, Priority, Suggestion
from palace.insights.usage import HABITUAL
from palace.journal import slots, totals
from palace.journal.database import Journal
from palace.journal.totals import Filter
from palace.standards import clashes, editing, rewriting
from palace.standards.clashes import Owned
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.scope import Scope

_SLOW_SECONDS = 2
_MAX_PAIRS = 50


def _about_standards(
    library: Library, scope: Scope, measured: list[StandardFigures], used: dict[str, int]
) -> Iterator[Suggestion]:
    for row in measured:
        if standard := scope.rulebook.find(f"{row['vault']}:{row['standard']}"):
            for found in about_standard(library, scope, standard, row, used):
                yield found._replace(standard=standard.key)


def _reaches_as_far(library: Library, kept: Standard, other: Standard) -> bool:
    """Whether `kept` binds wherever the other does, and at least as firmly."""
    groups = ((kept.languages, other.languages), (kept.contexts, other.contexts), (kept.paths, other.paths))
    is_narrower = any(own and not (theirs and {*theirs} <= {*own}) for own, theirs in groups)
    is_joined = kept.vault != other.vault and library.config.vault(kept.vault).only_joined
    return not (is_narrower or is_joined) and (kept.required or not other.required)


def _removal(library: Library, kind: str, priority: Priority, kept: Owned, needless: Owned) -> Suggestion:
    (strong, kept_rule), (weak, rule) = kept, needless
    evidence = {"count": 2, "rule": rule.text[:200], "other_rule": kept_rule.text[:200], "other_standard": strong.key}
    plan = partial(rewriting.without_rule, library, weak, rule, f"a {kind} of a rule in {strong.key}")
    change = f"Remove “{rule.text[:200]}” from {weak.path}."
    return Suggestion(kind, priority, f"{weak.key} {rule.id} {kept_rule.id}", evidence, change, plan, weak.key)


def _about_pairs(library: Library, scope: Scope) -> Iterator[Suggestion]:
    """A rule is never removed from a place where the other one does not bind."""
    order = {standard.key: at for at, standard in enumerate(scope.standards)}

    def strongest_first(pairs: list[clashes.Pair]) -> list[list[Owned]]:
        return [sorted(pair, key=lambda owned: order[owned.standard.key]) for pair in pairs[:_MAX_PAIRS]]

    for strong, weak in strongest_first(clashes.contradictions(scope.standards)):
        removal = _removal(library, "contradiction", "high", strong, weak)
        if _reaches_as_far(library, strong.standard, weak.standard) and not weak.standard.follows:
            yield removal
        else:
            overriding = f"name {weak.standard.path} in `overrides` of {strong.standard.path}"
            yield removal._replace(change=f"Reword “{weak.rule.text[:200]}”, or {overriding}.", plan=None)
    for pair in strongest_first(clashes.duplicates(scope.standards)):
        for kept, needless in (pair, pair[::-1]):
            loses_a_check = needless.rule.checks and not kept.rule.checks
            is_safe = _reaches_as_far(library, kept.standard, needless.standard) and not loses_a_check
            if is_safe and not needless.standard.follows:
                yield _removal(library, "duplicate", "low", kept, needless)
                break


def _about_gaps(library: Library, scope: Scope, used: dict[str, int]) -> Iterator[Suggestion]:
    covered: set[str] = set()
    for standard in scope.rulebook.standards:
        covered.update(
            tokens(" ".join([standard.title, *standard.domain, *standard.languages, standard.content[:3000]]))
        )
    for name, conversations in used.items():
        if conversations >= ENOUGH and name not in covered:
            values = {"ai_binding": "recommended", "status": "draft", "applies_to": [name], "domain": [name]}
            plan = partial(rewriting.new_standard, library, scope, name.capitalize(), values, "## Requirements\n")
            change = f"Start a draft standard for {name}."
            yield Suggestion("missing standard", "low", name, {"conversations": conversations}, change, plan)


def _about_health(journal: Journal, only: Filter) -> Iterator[Suggestion]:
    starts = totals.start_ups(journal, only, _SLOW_SECONDS)
    often = max(OFTEN, starts.number / 4)
    if starts.slow >= often:
        change = "Run `palace doctor`; ignore large folders of the vault that hold no standards."
        yield Suggestion(
            "slow start-up", "medium", "start-up", {"start_ups": starts.number, "slow": int(starts.slow)}, change
        )
    if starts.failed >= often:
        evidence = {"start_ups": starts.number, "failing": int(starts.failed)}
        yield Suggestion("failing start-up", "high", "start-up", evidence, "Run `palace doctor`.")
    for name, turns, unmet in totals.gate_turns(journal, only):
        if turns >= ENOUGH and unmet * 2 > turns:
            change = "Let Palace run it (`palace trust`), or narrow it with `when`."
            yield Suggestion("failing gate", "high", name, {"turns": turns, "unmet": int(unmet)}, change)


def _as_gate(library: Library, scope: Scope, workflow: Workflow) -> Suggestion:
    (command,) = workflow.commands
    rule = f"Run `{command}` before you finish."
    body = f"- {rule}\n{editing.block({'check': 'ran', 'command': [command]})}"
    applies_to = f"project:{workflow.project}" if workflow.project else "all"
    values = {"ai_binding": "recommended", "applies_to": [applies_to], "domain": ["workflow"]}
    plan = partial(rewriting.new_standard, library, scope, rule, values, body)
    subject = f"`{command}` in {workflow.project}"
    return Suggestion("gate", "medium", subject, {"times": workflow.times}, f"Add the rule: {rule}", plan)


def _about_habits(library: Library, scope: Scope, only: Filter) -> Iterator[Suggestion]:
    active = [standard for standard in scope.rulebook.standards if standard.active]
    known = " ".join(rule.text + str(rule.checks) for standard in active for rule in standard.rules)
    for workflow in figures.workflows(library.journal, only):
        is_new = any(command not in known for command in workflow.commands)
        if is_new and workflow.times >= HABITUAL and workflow.kind == "after edits":
            yield _as_gate(library, scope, workflow)


def _can_be_acted_on(library: Library, suggestion: Suggestion) -> bool:
    """A note in a read-only vault is somebody else's to change."""
    vault = library.vaults.get(suggestion.standard.partition(":")[0])
    return not vault or vault.writable or suggestion.kind in ("prevent", "stop judging")


def suggestions(
    library: Library, scope: Scope, only: Filter, measured: list[StandardFigures] | None = None
) -> list[Suggestion]:
    journal = library.journal
    used = totals.tools_used(journal, only)
    found = [
        *_about_standards(library, scope, measured or figures.effectiveness(journal, scope, only), used),
        *mostly_dismissed(journal, scope, only),
        *_about_pairs(library, scope),
        *_about_gaps(library, scope, used),
        *_about_health(journal, only),
        *_about_habits(library, scope, only),
    ]
    by_id = {suggestion.id: suggestion for suggestion in found if only.standard in ("", suggestion.standard)}
    answered = slots.SUGGESTIONS.keys(journal)
    unanswered = [one for name, one in by_id.items() if name not in answered and _can_be_acted_on(library, one)]
    return sorted(unanswered, key=lambda suggestion: get_args(Priority).index(suggestion.priority))
