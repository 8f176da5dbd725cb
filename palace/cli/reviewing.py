"""`palace review`."""

from typing import Annotated, Any

import typer

from palace.cli.output import Json, count, here, on_terminal, say, show_json
from palace.errors import PalaceError
from palace.insights import suggestions
from palace.insights.figures import Filter
from palace.insights.report import counts_in_words
from palace.learning import review as reviews
from palace.learning import sightings
from palace.search.meaning import Meaning
from palace.sharing.exporting import keep_current
from palace.standards.library import Library
from palace.standards.rulebook import Scope


def _id_option(help: str) -> Any:
    return typer.Option(metavar="ID", help=help)


def _answer(library: Library, scope: Scope, name: str, verdict: str, wording: str | None = None) -> None:
    suggested = next((each for each in suggestions.suggestions(library, scope, Filter()) if each.id == name), None)
    if suggested:
        say(suggestions.answer(library, suggested, verdict != "reject"))
    elif verdict == "reject":
        say(reviews.reject(library, name))
    else:
        say(reviews.accept(library, name, required=verdict == "require", wording=wording))
    for notice in keep_current(library, scope.project):
        say(notice)


def _waiting(state: dict[str, Any]) -> list[tuple[str, str, bool]]:
    """Each item's id, its text, and whether it is a rule that can be reworded."""
    items = [
        (each["id"], f"An agent's change {each['reason']}:\n{each['change']}", False) for each in state["approvals"]
    ]
    for each in (row for row in state["proposals"] if row["status"] == "proposed"):
        quotes = "".join(f"\n  > {seen['quote']}" for seen in each["sightings"][-3:])
        items.append((each["id"], f"Proposed: {each['rule']} ({each['note']}){quotes}", True))
    return items + [
        (
            each["id"],
            f"Suggestion ({each['priority']}), {each['kind']}: {each['subject']}\n  "
            f"{counts_in_words(each['evidence'])}. {each['change']}",
            False,
        )
        for each in state["suggestions"]
    ]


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
    if erase_sightings:
        return say(f"Erased {count(sightings.erase(library.journal), 'sighting')}. Notes and your decisions stay.")
    answers = {
        verdict: name for verdict, name in (("accept", accept), ("require", require), ("reject", reject)) if name
    }
    if len(answers) > 1 or (edit is not None and not (accept or require)):
        raise PalaceError("Give one of --accept, --require and --reject; --edit goes with the first two.")
    for verdict, name in answers.items():
        return _answer(library, scope, name, verdict, edit)
    if meaning := Meaning.if_ready(library.config):
        with meaning:
            sightings.regroup(library.journal, meaning.similarities)
    suggested = [each.row() for each in suggestions.suggestions(library, scope, Filter())]
    state = {"proposals": reviews.proposals(library), "approvals": reviews.approvals(library), "suggestions": suggested}
    if as_json:
        return show_json(state)
    waiting, asks = _waiting(state), on_terminal()
    for name, text, is_rule in waiting:
        say(f"\n[{name}] {text}")
        if asks and not _ask(library, scope, name, is_rule):
            return None
    seen = sum(each["status"] == "seen" for each in state["proposals"])
    how = (
        "\nAnswer with --accept ID, --require ID or --reject ID." * (not asks)
        if waiting
        else "Nothing waits for review."
    )
    return say(how + f" {count(seen, 'lesson')} seen too rarely to propose; --json lists them." * bool(seen))


def _ask(library: Library, scope: Scope, name: str, is_rule: bool) -> bool:
    """False to quit."""
    choices = "[a]ccept, " + "[e]dit, [m]ake required, " * is_rule + "[r]eject for good, [s]kip, [q]uit"
    key = typer.prompt(choices, default="s").strip().lower()[:1]
    verdict = {"a": "accept", "r": "reject", **({"e": "accept", "m": "require"} if is_rule else {})}.get(key)
    try:
        if verdict:
            _answer(library, scope, name, verdict, typer.prompt("The rule") if key == "e" else None)
    except PalaceError as error:
        say(error, "red")
    return bool(key != "q")
