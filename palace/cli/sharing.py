"""`palace sync` and `share`."""

from typing import Annotated

import typer

from palace.cli.output import Json, count, echo, here, show_json
from palace.errors import PalaceError
from palace.rule_files.auto_export import keep_current
from palace.standards.library import Library
from palace.sync import offering
from palace.sync.syncing import Sync, SyncResult
from palace.vault.folder import Vault
from palace.vault.note import Note


def _to_sync(library: Library, alias: str | None) -> list[str]:
    if alias:
        return [library.vault(alias).alias]
    if aliases := [name for name, vault in library.config.vaults.items() if vault.sync]:
        return aliases
    raise PalaceError("No vault has `sync: true`. Add one with `palace vault add URL --alias team`.")


def sync(
    alias: Annotated[str | None, typer.Argument(help="One vault; by default all that are synced.")] = None,
    branch: Annotated[
        bool, typer.Option("--branch", help="Push your changes to a new branch, for a pull request.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Commit your note changes, bring in the team's, and push. A read-only vault only pulls.

    Example: palace sync team
    """
    library, scope = here()

    def list_new_files(paths: list[str]) -> None:
        echo("\n".join(f"Pushing the new file {path}" for path in paths), error=as_json)

    results, code = [], 0
    for name in _to_sync(library, alias):
        try:
            result = Sync(library, name).run(push=True, on_new_files=list_new_files, offer=bool if branch else None)
        except PalaceError as error:
            results.append({"vault": name, "state": "failed", "error": str(error), "conflicts": []})
            code = 2
            if not as_json:
                echo(f"palace: {name}: {error}", "red", error=True)
            continue
        results.append(result.as_json())
        code = max(code, 1 if result.conflicts else 0)
        if not as_json:
            _tell_of_sync(result)
    if as_json:
        show_json({"vaults": results})
    for notice in keep_current(library, scope.project):
        echo(notice, error=as_json)
    raise typer.Exit(code)


def _tell_of_sync(result: SyncResult) -> None:
    for conflict in result.conflicts:
        own = f"yours is kept as {conflict.copy}" if conflict.copy else "you had deleted it"
        echo(f"Conflict in {conflict.path}: the team's version stands, and {own}.", "yellow")
    for path in result.held_back:
        echo(f"{path} was not pushed, since it quotes you. Remove its Evidence section to share it.", "yellow")
    for notice in result.notices:
        echo(notice)
    if result.branch:
        echo(f"Pushed {', '.join(result.pushed)} to the branch {result.branch}. Open a pull request from it.")
    elif result.state == "pinned":
        echo(f"{result.vault}: pinned to a tag or commit, so nothing was synced.")
    else:
        echo(f"{result.vault}: pulled {count(len(result.pulled), 'file')}, pushed {count(len(result.pushed), 'file')}.")


def _own_note(library: Library, name: str, team: str) -> tuple[Vault, Note]:
    vaults, target = library.vaults_for(name)
    for vault in sorted(vaults, key=lambda vault: vault.alias == team):
        path = vault.resolve(vault.inside(target))
        if path and not vault.ignores(note := vault.read(path)):
            return vault, note
    raise PalaceError(f"There is no note {name!r} in your vaults. Find its path with `palace search`.")


def _offer_teams_own(library: Library, alias: str, path: str, direct: bool) -> offering.Shared:
    if direct:
        raise PalaceError(f"{path} is in {alias} already. `palace sync` pushes your changes to the team's branch.")
    if not (branch := Sync(library, alias).run(push=True, offer=lambda changed: changed == path).branch):
        raise PalaceError(f"{path} has no change that may go to {alias}: the team has this text, or it is private.")
    return {"vault": alias, "path": path, "branch": branch, "direct": False}


def share(
    note: Annotated[str, typer.Argument(help="A path or a name; alias:path for a vault other than the default.")],
    to: Annotated[str, typer.Option("--to", metavar="ALIAS", help="The team's vault.")],
    direct: Annotated[bool, typer.Option("--direct", help="Push to the team's branch, not to a new one.")] = False,
    as_json: Json = False,
) -> None:
    """Offer one of your notes to the team, without your quotes; or your change to one of the team's.

    Example: palace share "Use uv, not pip" --to team
    """
    library, _ = here()
    vault, found = _own_note(library, note, to)
    if vault.alias == to:
        shared = _offer_teams_own(library, to, found.path, direct)
    else:
        shared = offering.share(library, vault, found, to, direct)
    if as_json:
        show_json(shared)
    else:
        next_step = "" if direct else " Open a pull request from it."
        echo(f"Pushed {shared['path']} to the branch {shared['branch']} of {to}.{next_step}")
