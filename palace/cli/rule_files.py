"""`palace import` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from palace.cli.clients import ScopeOption
from palace.cli.output import Json, as_rows, count, echo, here, show_json, table, warn
from palace.errors import Problem, one_of
from palace.globs import split_list
from palace.rule_files import exporting, importing
from palace.rule_files.targets import TARGETS
from palace.rule_formats.reading import ReadOptions


def import_rules(
    path: Annotated[Path, typer.Argument(help="A project's folder, or one rule file.")],
    activate: Annotated[bool, typer.Option("--activate", help="Make the notes bind at once.")] = False,
    vault: Annotated[str | None, typer.Option(help="Where the notes go.")] = None,
    follow_imports: Annotated[
        bool, typer.Option("--follow-imports", help="Read @ imports and links that lead outside.")
    ] = False,
    include_exported: Annotated[
        bool, typer.Option("--include-exported", help="Also read the blocks that Palace exported.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Turn CLAUDE.md, AGENTS.md, Cursor, Copilot, Windsurf, Cline, Gemini and EditorConfig rules into notes.

    Example: palace import . --activate
    """
    options = ReadOptions(follow_imports, include_exported)
    result = importing.import_rules(here()[0], str(path), options, activate=activate, alias=vault)
    if as_json:
        show_json(result._asdict() | {"problems": as_rows(result.problems)})
    elif result.notes:
        _tell_of_import(result, activate)
    else:
        warn(result.problems)
        echo(f"No rule files were found at {path}.")


def _tell_of_import(result: importing.Imported, activated: bool) -> None:
    notes = result.notes
    rows = [(row["source"], row["path"], row["outcome"], row["rules"], row["checks"]) for row in notes]
    table(["Source", "Note", "Outcome", "Rules", "Checks"], rows)
    for label, pairs in (("Contradiction", result.contradictions), ("Duplicate", result.duplicates)):
        for pair in pairs[:10]:
            echo(
                f"{label}: “{pair['rule']}” in {pair['note']} and “{pair['other_rule']}” in {pair['other_note']}",
                "yellow",
            )
    warn(result.problems)
    checked = (
        f"{sum(row['checks'] for row in notes)} of {count(sum(row['rules'] for row in notes), 'rule')} became checks"
    )
    clashes = f"{count(len(result.duplicates), 'duplicate')}, {count(len(result.contradictions), 'contradiction')}"
    echo(f"{count(len(notes), 'note')} in {result.vault}; {checked}; {clashes}.")
    if not any(row["outcome"] == "created" for row in notes):
        return
    if activated:
        echo("They warn. To make one block, set its `ai_binding` to required.")
    else:
        echo("They are proposals, and bind once you accept them in `palace review`.")


def export(
    target: Annotated[
        list[str], typer.Option("--target", metavar="NAME", help=f"At least one of: {', '.join(TARGETS)}.")
    ],
    check: Annotated[bool, typer.Option("--check", help="Change nothing; exit 1 if a file is out of date.")] = False,
    scope: ScopeOption = "project",
    min_confidence: Annotated[float, typer.Option(help="Leave out learned rules below this.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Overwrite a block that was edited by hand.")] = False,
    vault: Annotated[str | None, typer.Option(metavar="ALIAS", help="Only this vault's standards.")] = None,
    personal: Annotated[
        bool, typer.Option("--personal", help="Let your own rules into files that git shares.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write the standards into other tools' rule files.

    Example: palace export --target agents --target cursor
    """
    if scope not in ("project", "user"):
        raise one_of("scope", scope, ("project", "user"))
    names = [name for listed in target for name in split_list(listed)]
    plan = exporting.Export(
        *here(), names, user=scope == "user", min_confidence=min_confidence, force=force, vault=vault, personal=personal
    )
    diff, written = plan.diff(), [] if check else plan.write()
    remarks: list[Problem] = plan.problems + plan.notes
    if as_json:
        show_json({"diff": diff, "written": written, "problems": as_rows(remarks)})
    else:
        changes = diff if check else "\n".join(f"Wrote {path}" for path in written)
        echo(changes or ("Nothing was written." if remarks else "Everything is up to date."))
        for remark in remarks:
            echo(remark, "yellow")
    raise typer.Exit(1 if plan.problems or (check and plan.planned) else 0)
