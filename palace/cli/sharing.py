"""`palace sync`, `share`, `import`, `export`, `backup` and `restore`."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from palace.cli.clients import ScopeOption
from palace.cli.output import Json, count, here, say, show_json, table, warn
from palace.errors import PalaceError, Problem, one_of
from palace.globs import split_list
from palace.sharing import backups, exporting, importing, offering
from palace.sharing.syncing import Sync
from palace.sharing.targets import TARGETS


def sync(alias: Annotated[str | None, typer.Argument()] = None, as_json: Json = False) -> None:
    """Commit your note changes, bring in the team's, and push. A read-only vault only pulls.

    Example: palace sync team
    """
    library, scope = here()
    aliases = (
        [library.vault(alias).alias] if alias else [name for name, vault in library.config.vaults.items() if vault.sync]
    )
    if not aliases:
        raise PalaceError("No vault has `sync: true`. Add one with `palace vault add URL --alias team`.")

    def listing(paths: list[str]) -> None:
        say("\n".join(f"Pushing the new file {path}" for path in paths), error=as_json)

    results: list[dict[str, Any]] = []
    for name in aliases:
        try:
            results.append(Sync(library, name).run(push=True, on_new_files=listing).as_json())
        except PalaceError as error:
            results.append({"vault": name, "state": "failed", "error": str(error), "conflicts": []})
    notices = exporting.keep_current(library, scope.project)
    if as_json:
        show_json({"vaults": results})
    for result in [] if as_json else results:
        _tell_of_sync(result)
    for notice in notices:
        say(notice, error=as_json)
    raise typer.Exit(
        2 if any("error" in each for each in results) else 1 if any(each["conflicts"] for each in results) else 0
    )


def _tell_of_sync(result: dict[str, Any]) -> None:
    if "error" in result:
        return say(f"palace: {result['vault']}: {result['error']}", "red", error=True)
    for conflict in result["conflicts"]:
        own = f"yours is kept as {conflict['copy']}" if conflict["copy"] else "you had deleted it"
        say(f"Conflict in {conflict['path']}: the team's version stands, and {own}.", "yellow")
    for path in result["held_back"]:
        say(f"{path} was not pushed, since it quotes you. Remove its Evidence section to share it.", "yellow")
    for notice in result["notices"]:
        say(notice)
    if result["state"] == "pinned":
        return say(f"{result['vault']}: pinned to a tag or commit, so nothing was synced.")
    return say(
        f"{result['vault']}: pulled {count(len(result['pulled']), 'file')}, pushed "
        f"{count(len(result['pushed']), 'file')}."
    )


def share(
    note: Annotated[str, typer.Argument(help="A path or a name; alias:path for a vault other than the default.")],
    to: Annotated[str, typer.Option("--to", metavar="ALIAS", help="The team's vault.")],
    direct: Annotated[bool, typer.Option("--direct", help="Push to the team's branch, not to a new one.")] = False,
    as_json: Json = False,
) -> None:
    """Offer one of your notes to the team, without your quotes.

    Example: palace share "Use uv, not pip" --to team
    """
    library, _ = here()
    alias, colon, name = note.partition(":")
    named = colon and alias in library.vaults
    for vault in (
        [library.vault(alias)]
        if named
        else sorted(library.vaults.values(), key=lambda each: each.alias != library.config.default)
    ):
        path = vault.alias != to and vault.resolve(vault.inside((name if named else note).strip("[] ")))
        if path and not vault.ignores(found := vault.read(path)):
            result = offering.share(library, vault, found, to, direct)
            next_step = "" if direct else " Open a pull request from it."
            return (
                show_json(result)
                if as_json
                else say(f"Pushed {result['path']} to the branch {result['branch']} of {to}.{next_step}")
            )
    raise PalaceError(f"There is no note {note!r} in your other vaults. Find its path with `palace search`.")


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
    result = importing.import_rules(
        here()[0], str(path), activate=activate, alias=vault, follow=follow_imports, exported=include_exported
    )
    notes = result["notes"]
    if as_json:
        return show_json(result)
    if notes:
        table(
            ["Source", "Note", "Outcome", "Rules", "Checks"],
            [[row[key] for key in ("source", "path", "outcome", "rules", "checks")] for row in notes],
        )
    for kind in ("contradictions", "duplicates"):
        for each in result[kind][:10]:
            say(
                f"{kind[:-1].capitalize()}: “{each['rule']}” in {each['note']} and “{each['other_rule']}” in "
                f"{each['other_note']}",
                "yellow",
            )
    warn(Problem(**each) for each in result["problems"])
    checks, rules = (sum(row[key] for row in notes) for key in ("checks", "rules"))
    found = f"{count(len(result['duplicates']), 'duplicate')}, {count(len(result['contradictions']), 'contradiction')}"
    say(
        f"{count(len(notes), 'note')} in {result['vault']}; {checks} of {count(rules, 'rule')} became checks; {found}."
        if notes
        else f"No rule files were found at {path}."
    )
    if any(row["outcome"] == "created" for row in notes):
        say(
            "They warn. To make one block, set its `ai_binding` to required."
            if activate
            else "They are proposals, and bind once you accept them in `palace review`."
        )
    return None


def export(
    target: Annotated[list[str], typer.Option("--target", metavar="NAME", help=", ".join(TARGETS))],
    check: Annotated[bool, typer.Option("--check", help="Change nothing; exit 1 if a file is out of date.")] = False,
    scope: ScopeOption = "project",
    min_confidence: Annotated[float, typer.Option(help="Leave out learned rules below this.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Overwrite a block that was edited by hand.")] = False,
    as_json: Json = False,
) -> None:
    """Write the standards into other tools' rule files.

    Example: palace export --target agents --target cursor
    """
    if scope not in ("project", "user"):
        raise one_of("scope", scope, ("project", "user"))
    names = [name for each in target for name in split_list(each)]
    plan = exporting.Export(*here(), names, user=scope == "user", min_confidence=min_confidence, force=force)
    diff, written = plan.diff(), [] if check else plan.write()
    if as_json:
        show_json(
            {"diff": diff, "written": written, "problems": [each._asdict() for each in plan.problems + plan.notes]}
        )
    else:
        say(
            (diff if check else "\n".join(f"Wrote {path}" for path in written))
            or ("Nothing was written." if plan.problems else "Everything is up to date.")
        )
        for each in plan.problems + plan.notes:
            say(each, "yellow")
    raise typer.Exit(1 if plan.problems or (check and plan.planned) else 0)


def backup(
    file: Annotated[Path | None, typer.Argument(help="By default, palace-backup-DATE.zip here.")] = None,
    as_json: Json = False,
) -> None:
    """Archive the config, the journal and the notes that Palace wrote.

    Example: palace backup ~/palace.zip
    """
    target = (file or Path(time.strftime("palace-backup-%Y%m%d-%H%M%S.zip"))).absolute()
    names = backups.back_up(here()[0], str(target))
    return (
        show_json({"archive": str(target), "files": names})
        if as_json
        else say(f"Wrote and verified {target}: {count(len(names), 'file')}.")
    )


def restore(
    file: Path,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files that differ; each is backed up first.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Bring back what a backup holds. Exits 1 if it kept a file that differs.

    Example: palace restore ~/palace.zip
    """
    result = backups.restore(str(file), overwrite)
    if as_json:
        show_json(result)
    else:
        say(
            "\n".join(
                [
                    f"Restored {count(len(result['restored']), 'file')}.",
                    *(f"Kept your {name}; --overwrite replaces it." for name in result["kept"]),
                ]
            )
        )
    raise typer.Exit(1 if result["kept"] else 0)
