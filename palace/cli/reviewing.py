"""`palace review`."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

import typer

from palace.authoring import coverage
from palace.cli import trusting
from palace.cli.output import Json, count, echo, here, on_terminal, show_json
from palace.dashboard import notes as dashboard
from palace.errors import PalaceError, one_of
from palace.insights.report import counts_in_words
from palace.insights.suggestion import SuggestionRow
from palace.insights.suggestions import suggestions
from palace.journal import sightings
from palace.journal.records import Batch
from palace.journal.totals import Filter
from palace.learning import lessons
from palace.learning import review as reviews
from palace.rule_files.auto_export import keep_current
from palace.rule_files.telling import offer_old_checks
from palace.search.meaning import Meaning
from palace.standards import batches
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.standards.trial_results import lines_about

Answer = Literal["accept", "require", "reject"]


class _Queue(TypedDict):
    proposals: list[reviews.ProposedLesson]
    approvals: list[reviews.Approval]
    suggestions: list[SuggestionRow]


class _Item(NamedTuple):
    id: str
    text: str
    is_rule: bool = False  # A rule can be reworded, or made required.
    checked_rules: Sequence[str] = ()  # In a batch of checks, each can be dropped, or made to warn.


def _id_option(help: str) -> Any:
    return typer.Option(metavar="ID", help=help)


class _Amendment(NamedTuple):
    wording: str | None = None
    drop: Sequence[str] = ()
    warn: Sequence[str] = ()


def _answer(library: Library, scope: Scope, name: str, answer: Answer, amendment: _Amendment) -> None:
    if batch := batches.waiting(library.journal).get(name):
        _answer_batch(library, batch, answer, amendment)
        accepted = [item["rule_id"] for item in batch["items"] if answer != "reject"]
        trusting.offer(library.journal, Scope(library.rulebook, scope.project), accepted)
    elif suggested := next((found for found in suggestions(library, scope, Filter()) if found.id == name), None):
        echo(suggested.answer(library, answer != "reject"))
    elif answer == "reject":
        echo(reviews.reject(library, name))
    else:
        echo(reviews.accept(library, name, required=answer == "require", wording=amendment.wording))
    for notice in keep_current(library, scope.project):
        echo(notice)
    dashboard.keep_current(library)


def _answer_batch(library: Library, batch: Batch, answer: Answer, amendment: _Amendment) -> None:
    if answer == "reject":
        batches.reject(library.journal, batch)
        echo("Rejected; the checks stay as they are.")
        return
    own = {item["rule_id"] for item in batch["items"]}
    echo(batches.accept(library, batch, own.intersection(amendment.drop), own.intersection(amendment.warn)))
    if standard := library.rulebook.find(batch["standard"]):
        coverage.note_as_known(library.journal, standard)


def _queue(library: Library, scope: Scope) -> _Queue:
    offer_old_checks(library.journal, scope)
    if meaning := Meaning.if_ready(library.config):
        with meaning:
            lessons.regroup(library.journal, meaning.similarities)
    suggested = [suggestion.row() for suggestion in suggestions(library, scope, Filter())]
    return {"proposals": reviews.proposals(library), "approvals": reviews.approvals(library), "suggestions": suggested}


def _waiting(queue: _Queue) -> Iterator[_Item]:
    for approval in queue["approvals"]:
        rules = [item["rule_id"] for item in approval.get("checks", ())]
        yield _Item(approval["id"], f"A change that {approval['reason']}:\n{approval['change']}", checked_rules=rules)
    for proposal in queue["proposals"]:
        if proposal["status"] == "proposed":
            quotes = "".join(f"\n  > {seen['quote']}" for seen in proposal["sightings"][-3:])
            source = proposal["note"] or "from past conversations"
            check = "".join(f"\n  {line}" for line in lines_about(proposal["check"], 3)) if proposal["check"] else ""
            yield _Item(proposal["id"], f"Proposed: {proposal['rule']} ({source}){quotes}{check}", is_rule=True)
    for row in queue["suggestions"]:
        heading = f"Suggestion ({row['priority']}), {row['kind']}: {row['subject']}"
        yield _Item(row["id"], f"{heading}\n  {counts_in_words(row['evidence'])}. {row['change']}")


def _amendment(key: str, item: _Item) -> _Amendment:
    if key != "c":
        return _Amendment(typer.prompt("The rule") if key == "e" else None)
    drop, warn = (
        re.findall(r"\w+", typer.prompt(f"The ids of those {what}", default="")) for what in ("to drop", "only to warn")
    )
    return _known(_Amendment(None, drop, warn), item.checked_rules)


def _known(amendment: _Amendment, rules: Sequence[str]) -> _Amendment:
    if unknown := {*amendment.drop, *amendment.warn} - {*rules}:
        raise one_of("rule id", min(unknown), rules)
    return amendment


def _ask(library: Library, scope: Scope, item: _Item) -> bool:
    """False to quit."""
    answers: dict[str, Answer] = {"a": "accept", "r": "reject"}
    choices = "[a]ccept, [r]eject for good, [s]kip, [q]uit"
    if item.is_rule:
        answers |= {"e": "accept", "m": "require"}
        choices = "[a]ccept, [e]dit, [m]ake required, [r]eject for good, [s]kip, [q]uit"
    elif item.checked_rules:
        answers |= {"c": "accept"}
        choices = "[a]ccept all, [c]hoose, [r]eject, [s]kip, [q]uit"
    key: str = typer.prompt(choices, default="s").strip().lower()[:1]
    try:
        if key in answers:
            _answer(library, scope, item.id, answers[key], _amendment(key, item))
    except PalaceError as error:
        echo(error, "red")
    return key != "q"


def _go_through(library: Library, scope: Scope, queue: _Queue) -> None:
    waiting, asks = list(_waiting(queue)), on_terminal()
    for item in waiting:
        echo(f"\n[{item.id}] {item.text}")
        if asks and not _ask(library, scope, item):
            return
    if not waiting:
        echo("Nothing waits for review.")
    elif not asks:
        echo("\nAnswer with --accept ID, --require ID or --reject ID.")
    if rare := sum(proposal["status"] == "seen" for proposal in queue["proposals"]):
        echo(f"{count(rare, 'lesson')} seen too rarely to propose; --json lists them.")


def review(
    accept: Annotated[list[str] | None, _id_option("Accept a proposal, a waiting change or a suggestion.")] = None,
    require: Annotated[list[str] | None, _id_option("Accept a proposal as a required rule.")] = None,
    reject: Annotated[list[str] | None, _id_option("Reject it for good.")] = None,
    edit: Annotated[
        str | None, typer.Option(metavar="TEXT", help="With --accept or --require: the rule's wording.")
    ] = None,
    drop: Annotated[list[str] | None, _id_option("With --accept: a rule whose check is left out.")] = None,
    warn: Annotated[list[str] | None, _id_option("With --accept: a rule whose check only warns.")] = None,
    erase_sightings: Annotated[
        bool, typer.Option("--erase-sightings", help="Erase everything that learning has noticed.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Go through proposals, agents' waiting changes and suggestions.

    Example: palace review --accept 5be1c07d --edit "Use uv, never pip."
    """
    library, scope = here()
    given: dict[Answer, list[str] | None] = {"accept": accept, "require": require, "reject": reject}
    answers = [(name, answer) for answer, names in given.items() for name in dict.fromkeys(names or ())]
    accepted = [batch for name, batch in batches.waiting(library.journal).items() if name in (accept or ())]
    amendment = _known(
        _Amendment(edit, drop or (), warn or ()), [item["rule_id"] for batch in accepted for item in batch["items"]]
    )
    if erase_sightings:
        echo(f"Erased {count(sightings.erase(library.journal), 'sighting')}. Notes and your decisions stay.")
    elif len(dict(answers)) < len(answers) or (edit is not None and (reject or len(answers) != 1)):
        raise PalaceError(
            "Give one of --accept, --require and --reject for each id; --edit goes with one of the first two."
        )
    elif answers:
        for name, answer in answers:
            _answer(library, scope, name, answer, amendment)
    elif as_json:
        show_json(_queue(library, scope))
    else:
        _go_through(library, scope, _queue(library, scope))
