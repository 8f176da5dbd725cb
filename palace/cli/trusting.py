"""`palace trust`, and the offer of it."""

from collections.abc import Iterable
from typing import Annotated

import typer

from palace.authoring.proposing import standards_named
from palace.cli.output import Json, echo, here, on_terminal, printable, show_json, table
from palace.completion.trust import RUNNING_SECONDS, WHAT_IT_MEANS, Trust, in_words, runnable_in
from palace.decision.asking import root_of
from palace.errors import PalaceError
from palace.journal.database import Journal
from palace.journal.records import TrustedCommand
from palace.standards.model import Standard
from palace.standards.scope import Scope


def trust(
    rule_id: Annotated[str | None, typer.Argument(help="A gate's rule, from `palace lint --all`.")] = None,
    standard: Annotated[str | None, typer.Option(metavar="NOTE", help="Whose rule, if several have the id.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Leave the command to the agent again.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Show what is trusted here; so does giving no id.")] = False,
    as_json: Json = False,
) -> None:
    """Let Palace itself run a gate's command in this repository, when a turn has changed what the gate is about.

    Example: palace trust 9d2c41aa
    """
    library, scope = here()
    trusted = Trust(library.journal, root_of(scope))
    if listing or rule_id is None:
        _show(trusted.listed(), as_json)
        return
    standards = standards_named(scope.standards, standard) if standard else scope.standards
    commands = _commands_of(scope, standards, [rule_id])
    if undo:
        withdrawn = trusted.withdraw(rule_id, commands)
        echo(f"Palace no longer runs {_listed(withdrawn)}." if withdrawn else f"Rule {rule_id} was not trusted here.")
        return
    _require_one_owner(rule_id, commands)
    trusted.grant(commands)
    echo(f"Palace now runs {_listed(commands)} in {scope.name}, after each turn that changes what the gate is about.")
    echo(f"{WHAT_IT_MEANS} A turn's gates may take {RUNNING_SECONDS} s.")
    echo(f"Undo it with: palace trust {rule_id} --undo")


def _commands_of(scope: Scope, standards: list[Standard], rule_ids: Iterable[str]) -> list[TrustedCommand]:
    wanted = set(rule_ids)
    rules = ((standard, rule) for standard in standards for rule in standard.rules if rule.id in wanted)
    return [command for standard, rule in rules for command in runnable_in(scope, standard, rule)]


def _listed(commands: list[TrustedCommand]) -> str:
    return " and ".join(dict.fromkeys(map(in_words, commands)))


def _require_one_owner(rule_id: str, commands: list[TrustedCommand]) -> None:
    if not commands:
        raise PalaceError(f"No gate with a command has the id {rule_id!r} here. `palace lint --all` lists the ids.")
    if len({command["standard"] for command in commands}) > 1:
        owners = "".join(f"\n  {command['standard']}: {in_words(command)}" for command in commands)
        raise PalaceError(f"Rule {rule_id} stands in several standards. Choose one with --standard:{owners}")


def _show(commands: list[TrustedCommand], as_json: bool) -> None:
    rows = [
        {"rule_id": own["rule_id"], "standard": own["standard"], "folder": own["folder"], "command": own["command"]}
        for own in commands
    ]
    if as_json:
        show_json({"trusted": rows})
    elif rows:
        table(["Id", "Standard", "Folder", "Command"], [row.values() for row in rows])
    else:
        echo("Palace runs nothing in this repository.")


def offer(journal: Journal, scope: Scope, rule_ids: Iterable[str], may_ask: bool = True) -> None:
    """Offer to run the gates among these rules. Only an answer on a terminal grants that."""
    if not scope.root:
        return
    trusted = Trust(journal, scope.root)
    commands = {in_words(command): command for command in _commands_of(scope, scope.standards, rule_ids)}
    untrusted = [own for own in commands.values() if not trusted.covers(own["command"], own["folder"])]
    if untrusted:
        echo(f"\nPalace can run a gate's command itself, and send the agent back if it fails.\n{WHAT_IT_MEANS}")
    for command in untrusted:
        if not (may_ask and on_terminal()):
            echo(f"  For {in_words(command)}: palace trust {command['rule_id']}")
        elif typer.confirm(f"Let Palace run {printable(in_words(command))}?", default=False):
            trusted.grant([command])
