"""What to change, on the journal's evidence, and the change itself where it is mechanical."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from palace import files, languages
from palace.checks.subjects import Check
from palace.errors import PalaceError
from palace.insights import figures
from palace.insights.figures import ENOUGH, Filter, Row, field, tally
from palace.insights.usage import HABITUAL
from palace.standards import changes, lint, rewriting
from palace.standards.changes import Change
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.standards.prose.infer import checks_of
from palace.standards.prose.sentences import Statement
from palace.standards.rulebook import Scope
from palace.words import tokens

_OFTEN = 3
_COSTLY_TOKENS = 300
_SLOW_SECONDS = 2
_PRIORITIES = ("high", "medium", "low")


class Suggestion(NamedTuple):
    kind: str
    priority: str
    subject: str
    evidence: Row
    change: str
    plan: Callable[[], Change] | None = None  # None if a person has to make the change.
    standard: str = ""

    @property
    def id(self) -> str:
        return files.fingerprint(self.kind, self.subject)[:8]

    def row(self) -> Row:
        shown = {
            name: getattr(self, name)
            for name in ("id", "kind", "priority", "standard", "subject", "evidence", "change")
        }
        return shown | {"applicable": bool(self.plan)}


class _Adviser:
    def __init__(self, library: Library, scope: Scope, only: Filter, measured: list[Row]) -> None:
        self.library, self.journal, self.scope, self.only, self.measured = (
            library,
            library.journal,
            scope,
            only,
            measured,
        )
        self.used = dict(tally(self.journal, ("used",), (field("name"),), only._replace(standard="")))

    def about_rules(self) -> Iterator[Suggestion]:
        for row in self.measured:
            standard = self.scope.rulebook.find(f"{row['vault']}:{row['standard']}")
            if standard:
                rules = {rule.id: rule for rule in standard.rules}
                found = [
                    each
                    for counts in row["rules"]
                    for each in self._about_rule(standard, rules[counts["rule_id"]], counts)
                ]
                yield from (each._replace(standard=standard.key) for each in (*found, *self._about_cost(standard, row)))

    def _about_rule(self, standard: Standard, rule: Rule, counts: Row) -> Iterator[Suggestion]:
        evidence = {name: counts[name] for name in ("rule_id", "caught", "fixed", "waivers", "corrections")}
        if counts["waivers"] >= _OFTEN and counts["waivers"] * 2 >= counts["caught"] and rule.checks:
            checks, change = self._narrowed(rule)
            yield Suggestion(
                "narrow",
                "high",
                rule.text,
                evidence,
                change,
                partial(rewriting.with_checks, self.library, standard, rule, checks),
            )
        elif counts["warned"] >= ENOUGH and not standard.required and not counts["waivers"]:
            plan = partial(
                changes.with_properties,
                self.library,
                standard,
                {"ai_binding": "required"},
                "raised, as it was often broken",
            )
            yield Suggestion("raise", "medium", rule.text, evidence, f"Make {standard.path} required.", plan)
        if counts["corrections"] >= _OFTEN and not rule.checks:
            found = self._checks_from_quotes(rule)
            change = (
                "Add the check that your own corrections spell out."
                if found
                else "Add a palace-check block under this rule."
            )
            yield Suggestion(
                "add check",
                "high",
                rule.text,
                evidence,
                change,
                partial(rewriting.with_checks, self.library, standard, rule, found) if found else None,
            )

    def _narrowed(self, rule: Rule) -> tuple[list[Check], str]:
        waived = {each.get("refusal") for each in self.journal.events("waived", rule=rule.id, limit=200)}
        paths = [
            each["file"]
            for each in self.journal.events("blocked", rule=rule.id, limit=1000)
            if each.get("refusal") in waived - {None}
        ]
        folders = {path.rpartition("/")[0] for path in paths}
        if len(folders) == 1 and all(folders):
            glob = f"{min(folders)}/**"
            return [
                check | {"except": [*check.get("except", ()), glob]} for check in rule.checks
            ], f"Exempt {glob} from its check."
        return [{"check": "none"}], "Leave this rule to judgement, or reword it with its exception."

    def _checks_from_quotes(self, rule: Rule) -> list[Check]:
        lessons = {each.get("lesson") for each in self.journal.events("corrected", rule=rule.id, limit=50)}
        said = [
            row[0]
            for lesson in lessons
            for row in self.journal.run("SELECT rule FROM sightings WHERE lesson = ?", lesson)
        ]
        return next(filter(None, (checks_of(Statement(text)) for text in said)), [])

    def _about_cost(self, standard: Standard, row: Row) -> Iterator[Suggestion]:
        costly = row["deliveries"] >= 2 * ENOUGH and row["tokens"] >= _COSTLY_TOKENS * row["deliveries"]
        if (
            not costly
            or row["caught"]
            or row["corrections"]
            or standard.languages
            or standard.contexts
            or standard.paths
        ):
            return
        about = re.findall(r"[\w+#]+", " ".join([standard.title, *standard.domain, *standard.applies_to]).lower())
        named = [languages.NAMES[word] for word in about if word in languages.NAMES]
        mentioned = {*tokens(standard.content), *about, *named}
        # That its checks never fired shows nothing. What counts is that no work touched its subject.
        if sum(self.used.values()) < ENOUGH or mentioned & self.used.keys() or (standard.triggers and not named):
            return
        evidence = {"deliveries": row["deliveries"], "tokens": row["tokens"], "caught": 0, "in_use": sorted(self.used)}
        plan = partial(
            changes.with_properties, self.library, standard, {"applies_to": named}, "scoped, as it was never relevant"
        )
        change = f"Set applies_to to {', '.join(named)}." if named else "Limit it with applies_to or paths."
        yield Suggestion("scope", "medium", standard.key, evidence, change, plan if named else None)

    def about_pairs(self) -> Iterator[Suggestion]:
        order = {standard.key: at for at, standard in enumerate(self.scope.standards)}
        for kind, priority, pairs in zip(
            ("contradiction", "duplicate"), ("high", "low"), lint.clashes(self.scope.standards), strict=True
        ):
            for pair in pairs[:50]:
                (strong, kept), (weak, rule) = sorted(
                    [(pair[0], pair[1]), (pair[2], pair[3])], key=lambda each: order[each[0].key]
                )
                evidence = {
                    "count": 2,
                    "rule": rule.text[:200],
                    "other_rule": kept.text[:200],
                    "other_standard": strong.key,
                }
                plan = partial(rewriting.without_rule, self.library, weak, rule, f"a {kind} of a rule in {strong.key}")
                yield Suggestion(
                    kind,
                    priority,
                    f"{weak.key} {rule.id} {kept.id}",
                    evidence,
                    f"Remove “{rule.text[:200]}” from {weak.path}.",
                    plan,
                    weak.key,
                )

    def about_gaps(self) -> Iterator[Suggestion]:
        standards = self.scope.rulebook.standards
        covered = {
            word
            for each in standards
            for word in tokens(" ".join([each.title, *each.domain, *each.languages, each.content[:3000]]))
        }
        for name, count in self.used.items():
            if count >= ENOUGH and name not in covered:
                values = {"ai_binding": "recommended", "status": "draft", "applies_to": [name], "domain": [name]}
                plan = partial(
                    rewriting.new_standard, self.library, self.scope, name.capitalize(), values, "## Requirements\n"
                )
                yield Suggestion(
                    "missing standard",
                    "low",
                    name,
                    {"conversations": count},
                    f"Start a draft standard for {name}.",
                    plan,
                )

    def about_health(self) -> Iterator[Suggestion]:
        everyone = self.only._replace(standard="")
        for _, count, slow, failed in tally(
            self.journal, ("start",), ("kind",), everyone, f"{field('seconds')} > {_SLOW_SECONDS}", field("failed")
        ):
            for what, bad in (("slow", slow), ("failing", failed)):
                if bad >= _OFTEN and bad * 4 >= count:
                    change = (
                        "Run `palace doctor`; ignore large folders of the vault that hold no standards."
                        if what == "slow"
                        else "Run `palace doctor`."
                    )
                    yield Suggestion(
                        f"{what} start-up",
                        "high" if what == "failing" else "medium",
                        "start-up",
                        {"start_ups": count, what: int(bad)},
                        change,
                    )
        for name, count, unmet in tally(
            self.journal, ("gate",), (field("name"),), self.only, f"{field('state')} != 'passed'"
        ):
            if count >= ENOUGH and unmet * 2 > count:
                yield Suggestion(
                    "failing gate",
                    "high",
                    name,
                    {"turns": count, "unmet": int(unmet)},
                    "Mend its command, or narrow it with `when`.",
                )

    def about_habits(self) -> Iterator[Suggestion]:
        known = " ".join(
            rule.text + str(rule.checks) for each in self.scope.rulebook.standards if each.active for rule in each.rules
        )
        for row in figures.workflows(self.journal, self.only):
            commands, project = row["commands"], row["project"]
            if (
                row["count"] < HABITUAL
                or row["kind"] == "failure and fix"
                or all(command in known for command in commands)
            ):
                continue
            steps = ", then ".join(f"`{command}`" for command in commands)
            is_gate = row["kind"] == "after edits"
            rule = f"Run {steps} before you finish." if is_gate else f"The usual order of work is {steps}."
            body = f"- {rule}\n" + rewriting.block({"check": "ran", "command": commands}) * is_gate
            values = {
                "ai_binding": "recommended",
                "applies_to": [f"project:{project}" if project else "all"],
                "domain": ["workflow"],
            }
            plan = partial(rewriting.new_standard, self.library, self.scope, rule, values, body)
            yield Suggestion(
                "gate" if is_gate else "workflow",
                "medium" if is_gate else "low",
                f"{steps} in {project}",
                {"times": row["count"]},
                f"Add the rule: {rule}",
                plan,
            )


def suggestions(library: Library, scope: Scope, only: Filter, measured: list[Row] | None = None) -> list[Suggestion]:
    adviser = _Adviser(
        library, scope, only, figures.effectiveness(library.journal, scope, only) if measured is None else measured
    )
    sources = (adviser.about_rules, adviser.about_pairs, adviser.about_gaps, adviser.about_health, adviser.about_habits)
    answered = library.journal.decisions.names("suggestion")
    found = {each.id: each for source in sources for each in source() if only.standard in ("", each.standard)}
    return sorted(
        (each for name, each in found.items() if name not in answered),
        key=lambda each: _PRIORITIES.index(each.priority),
    )


def answer(library: Library, suggestion: Suggestion, accepted: bool) -> str:
    """Apply it or drop it. Either way it is not offered again."""
    done = "It will not be suggested again."
    if accepted:
        if not suggestion.plan:
            raise PalaceError(f"Palace cannot make this change for you. {suggestion.change}")
        change = suggestion.plan()
        backup = changes.apply(library, change).get("backup")
        done = f"Changed {change.key}; the old text is in {backup}." if backup else f"Created {change.key}."
    library.journal.decisions.put("suggestion", {suggestion.id: accepted})
    library.journal.insist()
    return done
