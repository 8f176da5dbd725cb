"""`palace review`."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

import typer

from palace.cli.output import Json, count, echo, here, on_terminal, show_json
from palace.errors import PalaceError
from palace.insights.report import counts_in_words
from palace.insights.suggestion import SuggestionRow
from palace.insights.suggestions import suggestions
from palace.journal import sightings
from palace.journal.totals import Filter
from palace.learning import lessons
from palace.learning import review as reviews
from palace.rule_files.exporting import keep_current
from palace.search.meaning import Meaning
from palace.standards.library import Library
from palace.standards.rulebook import Scope

Answer = Literal["accept", "require", "reject"]


class _Queue(TypedDict):
    proposals: list[reviews.Proposal]
    approvals: list[reviews.Approval]
    suggestions: list[SuggestionRow]


class _Item(NamedTuple):
    id: str
    text: str
    is_rule: bool = False  # A rule can be reworded, or made required.


def _id_option(help: str) -> Any:
    return typer.Option(metavar="ID", help=help)


def _answer(library: Library, scope: Scope, name: str, answer: Answer, wording: str | None = None) -> None:
    if suggested := next((found for found in suggestions(library, scope, Filter()) if found.id == name), None):
        echo(suggested.answer(library, answer != "reject"))
    elif answer == "reject":
        echo(reviews.reject(library, name))
    else:
        echo(reviews.accept(library, name, required=answer == "require", wording=wording))
    for notice in keep_current(library, scope.project):
        echo(notice)


def _queue(library: Library, scope: Scope) -> _Queue:
    if meaning := Meaning.if_ready(library.config):
        with meaning:
            lessons.regroup(library.journal, meaning.similarities)
    suggested = [suggestion.row() for suggestion in suggestions(library, scope, Filter())]
    return {"proposals": reviews.proposals(library), "approvals": reviews.approvals(library), "suggestions": suggested}


def _waiting(queue: _Queue) -> Iterator[_Item]:
    for approval in queue["approvals"]:
        yield _Item(approval["id"], f"An agent's change {approval['reason']}:\n{approval['change']}")
    for proposal in queue["proposals"]:
        if proposal["status"] == "proposed":
            quotes = "".join(f"\n  > {seen['quote']}" for seen in proposal["sightings"][-3:])
            yield _Item(proposal["id"], f"Proposed: {proposal['rule']} ({proposal['note']}){quotes}", is_rule=True)
    for row in queue["suggestions"]:
        heading = f"Suggestion ({row['priority']}), {row['kind']}: {row['subject']}"
        yield _Item(row["id"], f"{heading}\n  {counts_in_words(row['evidence'])}. {row['change']}")


def _ask(library: Library, scope: Scope, item: _Item) -> bool:
    """False to quit."""
    answers: dict[str, Answer] = {"a": "accept", "r": "reject"}
    choices = "[a]ccept, [r]eject for good, [s]kip, [q]uit"
    if item.is_rule:
        answers |= {"e": "accept", "m": "require"}
        choices = "[a]ccept, [e]dit, [m]ake required, [r]eject for good, [s]kip, [q]uit"
    key: str = typer.prompt(choices, default="s").strip().lower()[:1]
    try:
        if key in answers:
            _answer(library, scope, item.id, answers[key], typer.prompt("The rule") if key == "e" else None)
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
    accept: Annotated[str | None, _id_option("Accept a proposal, a waiting change or a suggestion.")] = None,
    require: Annotated[str | None, _id_option("Accept a proposal as a required rule.")] = None,
    reject: Annotated[str | None, _id_option("Reject it for good.")] = None,
    edit: Annotated[
        str | None, typer.Option(metavar="TEXT", help="With --accept or --require: the rule's wording.")
    ] = None,
    erase_sightings: Annotated[
        bool, typer.Option("--erase-sightings", help="Erase everything that learning has noticed.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Go through proposals, agents' waiting changes and suggestions.

    Example: palace review --accept 5be1c07d --edit "Use uv, never pip."
    """
    library, scope = here()
    given: dict[Answer, str | None] = {"accept": accept, "require": require, "reject": reject}
    answers = [(name, answer) for answer, name in given.items() if name]
    if erase_sightings:
        echo(f"Erased {count(sightings.erase(library.journal), 'sighting')}. Notes and your decisions stay.")
    elif len(answers) > 1 or (edit is not None and not (accept or require)):
        raise PalaceError("Give one of --accept, --require and --reject; --edit goes with the first two.")
    elif answers:
        _answer(library, scope, *answers[0], edit)
    elif as_json:
        show_json(_queue(library, scope))
    else:
        _go_through(library, scope, _queue(library, scope))
