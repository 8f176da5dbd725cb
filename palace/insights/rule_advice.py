"""Suggestions about one standard: its rules' checks, its level and its scope."""

import re
from collections.abc import Iterator
from functools import partial

from palace import languages
from palace.completion.trust import Trust, in_words, runnable_in
from palace.english.words import tokens
from palace.inference.infer import checks_of
from palace.inference.statement import Statement
from palace.insights.figures import ENOUGH, RuleFigures, StandardFigures
from palace.insights.suggestion import OFTEN, Suggestion
from palace.journal import events, sightings
from palace.journal.database import Journal
from palace.standards import changes, rewriting
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.standards.rewriting import Blocks
from palace.standards.scope import Scope

_COSTLY_TOKENS = 300


def about_standard(
    library: Library, scope: Scope, standard: Standard, row: StandardFigures, used: dict[str, int]
) -> Iterator[Suggestion]:
    """`used` says in how many conversations each language and tool was used."""
    rules = {rule.id: rule for rule in standard.rules}
    for counts in row["rules"]:
        yield from _about_rule(library, scope, standard, rules[counts["rule_id"]], counts)
    if row["deliveries"] and standard.required and standard.is_long and standard.outline and not standard.is_outlined:
        plan = partial(changes.with_properties, library, standard, {"delivery": "outline"}, "outlined, as it is long")
        change = "Set `delivery: outline`: agents get its headings, and read what they need."
        yield Suggestion("outline", "medium", standard.key, {"tokens_a_conversation": standard.tokens}, change, plan)
    costly = row["deliveries"] >= 2 * ENOUGH and row["tokens"] >= _COSTLY_TOKENS * row["deliveries"]
    scoped = standard.languages or standard.contexts or standard.paths
    if costly and not (scoped or row["caught"] or row["corrections"]):
        yield from _about_cost(library, standard, row, used)


def _about_rule(
    library: Library, scope: Scope, standard: Standard, rule: Rule, counts: RuleFigures
) -> Iterator[Suggestion]:
    evidence = {
        key: value for key, value in counts.items() if key in ("rule_id", "caught", "fixed", "waivers", "corrections")
    }

    def with_checks(checks: Blocks) -> NoteChange:
        return rewriting.with_checks(
            library, standard, {rule.id: checks}, f"a suggestion changed the check of rule {rule.id}"
        )

    if counts["waivers"] >= OFTEN and counts["waivers"] * 2 >= counts["caught"] and rule.checks:
        checks, change = _narrowed(library.journal, rule)
        yield Suggestion("narrow", "high", rule.text, evidence, change, partial(with_checks, checks))
    elif counts["warned"] >= ENOUGH and not standard.required and not counts["waivers"]:
        plan = partial(
            changes.with_properties, library, standard, {"ai_binding": "required"}, "raised, as it was often broken"
        )
        yield Suggestion("raise", "medium", rule.text, evidence, f"Make {standard.path} required.", plan)
    if counts["corrections"] >= OFTEN and not rule.checks and (checks := _checks_from_quotes(library.journal, rule)):
        change = "Add the check that your own corrections spell out."
        yield Suggestion("add check", "high", rule.text, evidence, change, partial(with_checks, checks))
    elif counts["corrections"] and (change := prevention_for(library.journal, scope, standard, rule)):
        yield Suggestion("prevent", "high", rule.text, evidence, change)


def prevention_for(journal: Journal, scope: Scope, standard: Standard, rule: Rule) -> str:
    """What would have kept the user from correcting something that this rule says; empty if all is in place."""
    if not (scope.root and standard in scope.standards):
        return ""
    trust = Trust(journal, scope.root)
    untrusted = [own for own in runnable_in(scope, standard, rule) if not trust.covers(own["command"], own["folder"])]
    if untrusted:
        return f"Let Palace run {in_words(untrusted[0])} after each turn: `palace trust {rule.id}`."
    if rule.needs_judgement and not scope.is_judged:
        return "No program checks this. Have each turn judged by it: `palace enforce --judge`."
    return "" if standard.required else f"It only warns. Set `ai_binding: required` in {standard.key}."


def _narrowed(journal: Journal, rule: Rule) -> tuple[Blocks, str]:
    waived = {
        event["refusal"] for event in events.read(journal, "waived", rule=rule.id, limit=200) if "refusal" in event
    }
    blocks = events.read(journal, "blocked", rule=rule.id, limit=1000)
    folders = {event["file"].rpartition("/")[0] for event in blocks if event.get("refusal") in waived}
    if len(folders) != 1 or not all(folders):
        return [{"check": "none"}], "Leave this rule to judgement, or reword it with its exception."
    glob = f"{min(folders)}/**"
    return [
        {**check, "except": [*check.get("except", ()), glob]} for check in rule.checks
    ], f"Exempt {glob} from its check."


def _checks_from_quotes(journal: Journal, rule: Rule) -> Blocks:
    lessons = {event.get("lesson", "") for event in events.read(journal, "corrected", rule=rule.id, limit=50)}
    said = [sighting.rule for lesson in lessons for sighting in sightings.of_lesson(journal, lesson)]
    return next(filter(None, (checks_of(Statement(text)) for text in said)), [])


def _about_cost(
    library: Library, standard: Standard, row: StandardFigures, used: dict[str, int]
) -> Iterator[Suggestion]:
    about = re.findall(r"[\w+#]+", " ".join([standard.title, *standard.domain, *standard.applies_to]).lower())
    named = [languages.NAMES[word] for word in about if word in languages.NAMES]
    mentioned = {*tokens(standard.content), *about, *named}
    # That its checks never fired shows nothing. What counts is that no work touched its subject.
    if sum(used.values()) < ENOUGH or mentioned & used.keys():
        return
    evidence = {"deliveries": row["deliveries"], "tokens": row["tokens"], "caught": 0, "in_use": sorted(used)}
    if named:
        plan = partial(
            changes.with_properties, library, standard, {"applies_to": named}, "scoped, as it was never relevant"
        )
        yield Suggestion("scope", "medium", standard.key, evidence, f"Set applies_to to {', '.join(named)}.", plan)
    elif not standard.triggers:
        yield Suggestion("scope", "medium", standard.key, evidence, "Limit it with applies_to or paths.")
