"""`palace standards` and `search`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from palace.authoring.lint import topics_of
from palace.cli.output import Json, as_rows, echo, here, progress_bar, show_json, table, tell_of_a_pause, warn
from palace.errors import one_of
from palace.standards.library import Library
from palace.standards.model import INERT_STATUSES, LEVELS, Standard
from palace.standards.scope import Scope

if TYPE_CHECKING:
    from palace.search.finder import Hit
    from palace.search.index import Index


def _reason(scope: Scope, standard: Standard) -> str:
    if why_not := scope.why_not(standard):
        return why_not
    met = []
    if standard.contexts:
        met.append(f"this project is {' or '.join(standard.contexts)}")
    if standard.languages:
        met.append(f"the project has {', '.join(sorted(scope.languages() & {*standard.languages}))}")
    if standard.paths:
        met.append(f"limited to {', '.join(standard.paths)}")
    topics = [f"`{word}` is a topic, and topics do not narrow" for word in topics_of(standard)]
    return "; ".join((met or ["it is for every project"]) + topics)


def _as_json(scope: Scope, standard: Standard, explain: bool) -> dict[str, object]:
    applies = not scope.why_not(standard)
    fields = ["path", "vault", "title", "binding", "applies_to", "domain", "paths"]
    row = {name: getattr(standard, name) for name in ([*fields, "summary", "content"] if applies else fields)}
    return row | {"applies": applies, "reason": _reason(scope, standard)} if explain else row


def standards(
    explain: Annotated[bool, typer.Option("--explain", help="Say why each one applies here or does not.")] = False,
    as_json: Json = False,
) -> None:
    """List the standards that apply in this folder, strongest first.

    Example: palace standards --explain
    """
    library, scope = here()
    tell_of_a_pause(library, scope)
    listed = scope.standards + (list(filter(scope.why_not, scope.rulebook.standards)) if explain else [])
    if as_json:
        rows = [_as_json(scope, standard, explain) for standard in listed]
        show_json(
            {"success": True, "project": scope.name or None, "standards": rows, "problems": as_rows(scope.problems())}
        )
        return
    if explain:
        echo(f"Project: {scope.name or 'none'}. Vaults that bind, strongest first: {', '.join(scope.vaults)}.")
        reasons = [
            ("no" if scope.why_not(standard) else "yes", standard.binding, standard.key, _reason(scope, standard))
            for standard in listed
        ]
        table(["Applies", "Level", "Note", "Why"], reasons)
    elif listed:
        table(["Level", "Standard", "Note"], [(standard.binding, standard.title, standard.key) for standard in listed])
    else:
        echo("No standards apply here. Give a note the property `ai_binding: required`, or try --explain.")
    warn(scope.problems())


def updated_index(library: Library) -> "Index":
    from palace.search.index import Index

    index = Index()
    with progress_bar("Indexing") as progress:
        index.update(library.access(), 2, progress)
    return index


def _title_of(hit: "Hit") -> str:
    successor = f"; see {hit['superseded_by']}" if hit["superseded_by"] else ""
    mark = f"({hit['status']}{successor}) " if hit["status"] in INERT_STATUSES else ""
    return mark + " > ".join(filter(None, [hit["title"], hit["section"]]))


def search(
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY", help="The words to look for.")] = None,
    vault: Annotated[str | None, typer.Option(help="Only this vault.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Only notes with this tag.")] = None,
    domain: Annotated[list[str] | None, typer.Option(help="Only notes with one of these topics.")] = None,
    kind: Annotated[str | None, typer.Option(help="Only notes of this kind.")] = None,
    binding: Annotated[str | None, typer.Option(help="Only standards of this level.")] = None,
    all_projects: Annotated[bool, typer.Option("--all-projects", help="Also other projects' standards.")] = False,
    limit: Annotated[int, typer.Option(help="How many results.")] = 10,
    as_json: Json = False,
) -> None:
    """Search the notes that agents can see.

    Example: palace search package manager --binding required
    """
    from palace.search.finder import Finder, Query
    from palace.search.index import Damaged
    from palace.search.meaning import Meaning

    if binding and binding not in (*LEVELS, "all"):
        raise one_of("binding", binding, (*LEVELS, "all"))
    library, scope = here()
    query = Query(" ".join(words or ()), vault, tuple(tag or ()), tuple(domain or ()), kind, binding, limit)
    with Meaning.if_ready(library.config) or nullcontext() as meaning:
        index = updated_index(library)
        finder = Finder(index, meaning, library.access(), None if all_projects else scope)
        try:
            results = finder.search(query)
        except Damaged:
            index.update(library.access(), 2)
            results = finder.search(query)
    complete = not index.pending(library.access())
    if as_json:
        show_json(
            {"success": True, "results": results, "index_complete": complete, "problems": as_rows(scope.problems())}
        )
        return
    if results:
        rows = [(f"{hit['vault']}:{hit['path']}", _title_of(hit), hit["snippet"]) for hit in results]
        table(["Note", "Title", "Snippet"], rows)
    else:
        echo("No note matches.")
    if not complete:
        echo("A server is still building the index, so some notes are missing.", "yellow", error=True)
    warn(scope.problems())
