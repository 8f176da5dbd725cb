"""Tools that serve standards, take their acknowledgment, and validate work against them."""

from typing import Annotated, Literal, NotRequired, TypedDict

from mcp.types import CallToolResult
from pydantic import Field

from palace import files, languages, project
from palace.checks import diffs
from palace.checks.subjects import Subject
from palace.conversation.receipts import SUMMARY, Piece, hint_for, pieces_of, record_delivery, short_ones_first
from palace.decision.asking import action_in, latest_actor, note_subject, only_named, root_of
from palace.decision.deciding import decide
from palace.decision.report import report_of
from palace.errors import PalaceError, Problem
from palace.journal import events, slots
from palace.server import paging
from palace.server.request import ThisRequest, ToolRequest
from palace.standards.model import Standard

Binding = Literal["required", "recommended", "optional", "all"]
_CATCH_UP_BYTES = 28_500
_MAX_VALUES = 50  # Of one property.
_MAX_TOKENS = 500
_MAX_PATHS = 150
_TOKEN_CHARACTERS = 40


def _is_for(standard: Standard, wanted: str) -> bool:
    own = {languages.NAMES.get(value.lower(), value.lower()) for value in standard.applies_to}
    return wanted == "all" or not own.isdisjoint(("all", languages.NAMES.get(wanted, wanted)))


class _ServedStandard(TypedDict):
    path: str
    vault: str
    title: str
    binding: str
    applies_to: list[str]
    domain: list[str]
    content: str
    summary: str
    paths: NotRequired[list[str]]
    hint: NotRequired[str]


class Page(TypedDict):
    standards: list[_ServedStandard]
    acknowledgment_required: bool
    acknowledgment_message: str
    acknowledgment_token: str | None
    next_cursor: str | None


def _entry(standard: Standard, content: str, with_summary: bool) -> _ServedStandard:
    entry = _ServedStandard(
        path=standard.path,
        vault=standard.vault,
        title=standard.title,
        binding=standard.binding,
        applies_to=list(standard.applies_to[:_MAX_VALUES]),
        domain=list(standard.domain[:_MAX_VALUES]),
        content=content,
        summary=standard.summary if with_summary else "",
    )
    if standard.paths:
        entry["paths"] = list(standard.paths[:_MAX_VALUES])
    return entry


def _fill_page(pieces: list[Piece], room: int, with_summaries: bool) -> tuple[list[_ServedStandard], int]:
    """The entries, and how many pieces they hold."""
    entries: dict[str, _ServedStandard] = {}
    for taken, piece in enumerate(pieces):
        standard = piece.standard
        text = "" if piece.number == SUMMARY else piece.text
        hint = hint_for(piece)
        room -= paging.size(text if standard.key in entries else _entry(standard, text, with_summaries)) + len(hint)
        if room < 0 and entries:
            return list(entries.values()), taken
        entries.setdefault(standard.key, _entry(standard, "", with_summaries))["content"] += text
        if hint:
            entries[standard.key]["hint"] = hint
    return list(entries.values()), len(pieces)


def deliver(request: ToolRequest, standards: list[Standard], whole: bool, cursor: str | None) -> Page:
    """One page of standards, with the token for the required text on it."""
    pieces: list[Piece] = []
    for standard in short_ones_first(standards):
        pieces += pieces_of(standard) if whole or standard.required else [Piece(standard, SUMMARY)]
    version = files.fingerprint(whole, *(standard.digest for standard in standards))
    return _page(request, pieces, paging.read_cursor(cursor, version), version, catching_up=False)


def _catch_up(request: ToolRequest, cursor: str) -> Page | None:
    """What did not fit in the hook's message, if the cursor is from there. These pages hold nothing else."""
    token = cursor.partition(".")[2]
    if not (receipt := slots.RECEIPTS.get(request.journal, token)):
        return None
    by_digest = {standard.digest: standard for standard in request.scope.rulebook.standards}
    pieces = [Piece(by_digest[digest], number) for digest, number in receipt.get("rest", ()) if digest in by_digest]
    return _page(request, pieces, paging.read_cursor(cursor, token), token, catching_up=True)


def _page(request: ToolRequest, pieces: list[Piece], start: int, version: str, *, catching_up: bool) -> Page:
    room = _CATCH_UP_BYTES if catching_up else paging.PAGE_BYTES
    entries, taken = _fill_page(pieces[start:], room, with_summaries=not catching_up)
    end = start + taken
    required = [piece for piece in pieces[start:end] if piece.standard.required]
    receipts = request.receipts()
    token = receipts.issue(required, owned=False) if required else None
    due = bool(receipts.outstanding([standard for standard, _ in required]))
    message = f"Follow the required standards, and call palace_acknowledge with the token {token}." if due else ""
    if end < len(pieces):
        message += " More follow: call again with `cursor` set to next_cursor, then pass all tokens in one call."
    record_delivery(request.journal, pieces[start:end], request.columns())
    return {
        "standards": entries,
        "acknowledgment_required": due,
        "acknowledgment_message": message.strip(),
        "acknowledgment_token": token,
        "next_cursor": f"{end}.{version}" if end < len(pieces) else None,
    }


def palace_standards(
    request: ThisRequest,
    domain: Annotated[list[str] | None, Field(description="Any of these topics")] = None,
    applies_to: Annotated[str | None, Field(description="A language or topic")] = None,
    binding: Binding = "all",
    vault: str | None = None,
    include_content: bool = False,
    files: Annotated[list[str] | None, Field(description="Only standards that cover these project files")] = None,
    cursor: str | None = None,
) -> CallToolResult:
    """Get the user's coding standards for this project. Call it before you change anything, and again
    after compaction. Required ones come whole and must be followed: pass the token to palace_acknowledge.
    The others come as summaries unless include_content."""
    if cursor and (page := _catch_up(request, cursor)):
        return paging.answer(page)
    scope = request.scope_of_texts()
    root, wanted = (request.project.root if request.project else "/"), (applies_to or "all").strip().lower()
    paths = [project.relative(root, path.replace("\\", "/")) or path for path in files or ()]
    scope = scope.about(paths, languages.NAMES.get(wanted))
    alias, topics = vault and scope.rulebook.config.vault(vault).alias, {topic.lower() for topic in domain or ()}
    chosen = [
        standard
        for standard in scope.standards
        if binding in ("all", standard.binding)
        and (not alias or standard.vault == alias)
        and _is_for(standard, wanted)
        and (not topics or not topics.isdisjoint(map(str.lower, standard.domain)))
        and (not paths or any(scope.covers(standard, path) for path in paths))
    ]
    return paging.answer(deliver(request, chosen, include_content, cursor), request.problems())


def palace_acknowledge(request: ThisRequest, tokens: list[str]) -> CallToolResult:
    """Confirm that you have read the required standards and will follow them. Pass each token that came
    with their text. `outstanding` lists the ones that you still have to read."""
    receipts, standards = request.receipts(), request.scope.standards
    refused = [token for token in tokens[:_MAX_TOKENS] if not receipts.accept(token, any_owner=True)]
    if len(refused) == len(tokens):
        raise PalaceError("No such token was issued. Call palace_standards and pass its acknowledgment_token.")
    outstanding = receipts.outstanding(standards)
    done = [
        standard.path for standard in request.scope.visible if standard.required and standard.digest in receipts.covered
    ]
    if receipts.from_hook:  # The hook records it, and brings the limited standards when they are needed.
        outstanding = [standard for standard in outstanding if not standard.paths and not standard.languages]
    else:
        events.record(request.journal, "acknowledged", request.columns() | {"standards": len(done)})
    result = {
        "acknowledged": done[:_MAX_PATHS],
        "outstanding": [standard.path for standard in outstanding][:_MAX_PATHS],
    }
    unknown = [Problem.general(f"No token {token[:_TOKEN_CHARACTERS]!r} was issued.") for token in refused]
    return paging.answer(result, unknown + request.problems())


def palace_standards_validate(
    request: ThisRequest,
    path: Annotated[str | None, Field(description="A note in a vault")] = None,
    file: Annotated[str | None, Field(description="A file in the project")] = None,
    content: Annotated[str | None, Field(description="The file's proposed text")] = None,
    command: str | None = None,
    commit_message: str | None = None,
    branch: str | None = None,
    diff: Annotated[str | None, Field(description="A git revision; HEAD checks all uncommitted work")] = None,
    vault: str | None = None,
    standards: Annotated[list[str] | None, Field(description="Paths, to check only those")] = None,
    cursor: str | None = None,
) -> CallToolResult:
    """Check one of path, file, command, commit_message, branch or diff against the standards. Nothing is
    run or written. Mend each violation by its `fix`, and review your work yourself against `unchecked`,
    the rules that need judgement."""
    given = [value for value in (path, file, command, commit_message, branch, diff) if value is not None]
    if len(given) != 1 or (content is not None and file is None):
        raise PalaceError(
            "Give exactly one of path, file (with optional content), command, commit_message, branch, diff."
        )
    scope = request.scope
    subjects: list[Subject] = []
    if path is not None:
        subjects.append(note_subject(request.state.indexer.finder(scope).locate(path, vault)[1]))
    elif file is not None:
        subjects.append(diffs.project_file(root_of(scope), file, content))
    elif diff is not None:
        subjects += diffs.changed_files(root_of(scope), diff)
    cwd = scope.root or "/"
    action = action_in(scope, cwd, subjects, command, commit_message, branch)
    chosen = only_named(scope, standards or [], None if path else vault)
    report = report_of(decide(action, chosen, latest_actor(request.journal, scope, cwd)))
    return paging.answer(
        paging.paged(report, ("violations", "warnings", "checked_against", "unchecked"), cursor, brief="unchecked")
    )
