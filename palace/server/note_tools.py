"""Tools that search and read notes, and describe the vaults."""

from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from palace import files
from palace.errors import PalaceError, Problem, one_of
from palace.server import paging
from palace.server.request import ThisRequest
from palace.server.standards_tools import Binding
from palace.standards.compile import fitting
from palace.standards.status import status_of, successor_of
from palace.sync.status import describe_vaults
from palace.vault.note import NOT_FOR_OBSIDIAN, join_lines
from palace.vault.write import version_of

_SIDE_LIST_BYTES = 3000
_MAX_HEADINGS = 40


def palace_search(
    request: ThisRequest,
    query: Annotated[str, Field(description="Plain words; empty lists notes")] = "",
    vault: str | None = None,
    tags: list[str] | None = None,
    domain: list[str] | None = None,
    kind: str | None = None,
    binding: Binding | None = None,
    all_projects: bool = False,
    limit: int = 10,
    cursor: str | None = None,
) -> CallToolResult:
    """Search the user's notes and standards, for past decisions, preferences and how-tos. A hit is a section,
    which palace_read opens. To learn which rules bind, use palace_standards instead."""
    from palace.search.finder import Query  # Late, so that the first standards need not wait for Whoosh.
    from palace.search.index import Damaged

    indexer, scope, problems = request.state.indexer, request.scope, []
    wanted = Query(query, vault, tuple(tags or ()), tuple(domain or ()), kind, binding, limit)
    try:
        results = indexer.finder(None if all_projects else scope).search(wanted)
    except Damaged as error:
        problems.append(Problem.general(str(error)))
        results = indexer.finder(None if all_projects else scope).search(wanted)
    result = {"results": results, "index_complete": not indexer.pending()}
    missing = [problem for problem in scope.problems() if not problem.path.lower().endswith(".md")]
    return paging.answer(paging.paged(result, ("results",), cursor), problems + indexer.problems() + missing)


def _first(items: list[Any]) -> list[Any]:
    fitting_items = items[: paging.page_end(items, 0, _SIDE_LIST_BYTES)]
    return [item for item in fitting_items if paging.size(item) < _SIDE_LIST_BYTES]


def palace_read(
    request: ThisRequest,
    path: Annotated[str, Field(description="A path, a title or a [[wikilink]]")],
    vault: str | None = None,
    section: Annotated[str | None, Field(description="A heading")] = None,
    all_projects: bool = False,
    cursor: str | None = None,
) -> CallToolResult:
    """Read one note, or one section of it, with its properties, links and backlinks. Its `version` is
    what palace_update and palace_forget need."""
    scope = request.scope
    finder = request.state.indexer.finder(None if all_projects else scope)
    owner, note, anchor = finder.locate(path, vault)
    anchor = (section or anchor).lstrip("# ")
    lines = note.part(anchor) if anchor else note.lines
    if lines is None:
        raise one_of("section", anchor, [heading.text for heading in note.headings[:_MAX_HEADINGS]])
    is_a_rule_file = f"{owner.alias}:{note.path}" in finder.rule_files  # Its note has another text, or is not there.
    data = files.bytes_or_none(owner.file(note.path)) or b""
    if note.properties and not is_a_rule_file and files.decode(data) != note.text:
        raise PalaceError(f"{note.path} changed while it was read. Call again.")
    content, version = join_lines(lines), version_of(data)
    start = paging.read_cursor(cursor, version)
    targets = (owner.resolve(link.target, note.path) for link in note.links if link.target)
    around = {
        "properties": dict(_first(list(note.properties.items()))),
        "links": _first(
            [linked for linked in dict.fromkeys(targets) if linked and finder.access.shows(owner, linked, finder.scope)]
        ),
        "backlinks": _first(finder.backlinks(owner, note)),
    }
    end = start + fitting(content[start:], paging.PAGE_BYTES - paging.size(around))
    result = {
        "path": note.path,
        "vault": owner.alias,
        "title": note.title,
        "status": status_of(note),
        "superseded_by": successor_of(note),
        "content": content[start:end],
        **around,
        "version": version,
        "obsidian_uri": scope.rulebook.link_to(owner.alias, note.path),
        "next_cursor": f"{end}.{version}" if end < len(content) else None,
    }
    problems = [Problem(owner.alias, note.path, *note.fault)] if note.fault else []
    if not files.is_utf8(data, files.decode(data)):
        problems.append(Problem(owner.alias, note.path, None, NOT_FOR_OBSIDIAN))
    return paging.answer(result, problems)


def palace_vaults(request: ThisRequest) -> CallToolResult:
    """List the vaults: alias, mode, counts of notes and standards, and the state of their index and sync."""
    scope = request.scope
    indexer = request.state.indexer
    indexer.catch_up()
    vaults = describe_vaults(request.library, scope, indexer.pending())
    return paging.answer(
        {"vaults": vaults, "project": request.scope.name or None}, request.problems() + indexer.problems()
    )
