"""`palace standards` and `search`."""

import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Any

import typer

from palace.cli.output import Json, here, say, show_json, table, warn
from palace.errors import one_of
from palace.standards.library import Library
from palace.standards.lint import topics_of
from palace.standards.model import LEVELS, Standard
from palace.standards.rulebook import Scope

if TYPE_CHECKING:
    from palace.search.index import Index


def _reason(scope: Scope, standard: Standard) -> str:
    if why_not := scope.why_not(standard):
        return why_not
    met = [f"this project is {' or '.join(standard.contexts)}"] * bool(standard.contexts)
    met += [f"the project has {', '.join(sorted(scope.languages() & {*standard.languages}))}"] * bool(
        standard.languages
    )
    met += [f"limited to {', '.join(standard.paths)}"] * bool(standard.paths)
    topics = [f"`{word}` is a topic, and topics do not narrow" for word in topics_of(standard)]
    return "; ".join((met or ["it is for every project"]) + topics)


def standards(
    explain: Annotated[bool, typer.Option("--explain", help="Say why each one applies here or does not.")] = False,
    as_json: Json = False,
) -> None:
    """List the standards that apply in this folder, strongest first.

    Example: palace standards --explain
    """
    _, scope = here()
    others = [each for each in scope.rulebook.standards if scope.why_not(each)] if explain else []
    rows: list[dict[str, Any]] = []
    for each in scope.standards + others:
        row = {
            name: getattr(each, name) for name in ("path", "vault", "title", "binding", "applies_to", "domain", "paths")
        }
        applies = len(rows) < len(scope.standards)
        row |= {"summary": each.summary, "content": each.content} if applies else {}
        rows.append(row | ({"applies": applies, "reason": _reason(scope, each)} if explain else {}))
    if as_json:
        return show_json(
            {
                "success": True,
                "project": scope.name or None,
                "standards": rows,
                "problems": [each._asdict() for each in scope.problems()],
            }
        )
    if explain:
        say(f"Project: {scope.name or 'none'}. Vaults that bind, strongest first: {', '.join(scope.vaults)}.")
        table(
            ["Applies", "Level", "Note", "Why"],
            [("yes" if r["applies"] else "no", r["binding"], f"{r['vault']}:{r['path']}", r["reason"]) for r in rows],
        )
    elif rows:
        table(["Level", "Standard", "Note"], [(r["binding"], r["title"], f"{r['vault']}:{r['path']}") for r in rows])
    else:
        say("No standards apply here. Give a note the property `ai_binding: required`, or try --explain.")
    return warn(scope.problems())


def updated_index(library: Library) -> "Index":
    from rich.console import Console
    from rich.progress import Progress

    from palace.search.index import Index

    index = Index()
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Indexing", total=None)
        index.update(library.access(), 2, lambda done, total: bar.update(task, completed=done, total=total))
    return index


def search(
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY")] = None,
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
        return show_json(
            {
                "success": True,
                "results": results,
                "index_complete": complete,
                "problems": [each._asdict() for each in scope.problems()],
            }
        )
    if results:
        table(["Note", "Title", "Snippet"], [(f"{r['vault']}:{r['path']}", r["title"], r["snippet"]) for r in results])
    else:
        say("No note matches.")
    if not complete:
        say("A server is still building the index, so some notes are missing.", "yellow", error=True)
    return warn(scope.problems())
