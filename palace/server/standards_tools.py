"""Tools that serve standards, take their acknowledgment, and validate work against them."""

from typing import Annotated, Any, Literal

from mcp.types import CallToolResult
from pydantic import Field

from palace import files, languages, project
from palace.errors import PalaceError, Problem
from palace.server import paging
from palace.server.state import Call, ThisCall
from palace.standards import gather
from palace.standards.model import Standard
from palace.standards.receipts import Piece, record_delivery
from palace.standards.report import Validation, note_subject
from palace.standards.rulebook import Scope

Binding = Literal["required", "recommended", "optional", "all"]


def _is_for(standard: Standard, wanted: str) -> bool:
    own = {languages.NAMES.get(value.lower(), value.lower()) for value in standard.applies_to}
    return wanted == "all" or not own.isdisjoint(("all", languages.NAMES.get(wanted, wanted)))


def _entry(standard: Standard, content: str) -> dict[str, Any]:
    return {
        "path": standard.path,
        "vault": standard.vault,
        "title": standard.title,
        "binding": standard.binding,
        "applies_to": list(standard.applies_to[:50]),
        "domain": list(standard.domain[:50]),
        **({"paths": list(standard.paths[:50])} if standard.paths else {}),
        "content": content,
        "summary": standard.summary,
    }


def deliver(call: Call, standards: list[Standard], whole: bool, cursor: str | None) -> dict[str, Any]:
    """One page of standards, with the token for the required text on it."""
    pieces: list[Piece] = [
        (each, number)
        for each in standards
        for number in (range(len(each.detail.parts)) if whole or each.required else [-1])
    ]
    version = files.fingerprint(whole, *(each.digest for each in standards))
    start = end = paging.read_cursor(cursor, version)
    entries: dict[str, dict[str, Any]] = {}
    room = paging.PAGE_BYTES
    for standard, number in pieces[start:]:
        text = standard.detail.parts[number] if number >= 0 else ""
        room -= paging.size(text if standard.key in entries else _entry(standard, text))
        if room < 0 and entries:
            break
        entries.setdefault(standard.key, _entry(standard, ""))["content"] += text
        end += 1
    required = [piece for piece in pieces[start:end] if piece[0].required]
    receipts = call.receipts()
    token = receipts.issue(required, owned=False) if required else None
    due = bool(receipts.outstanding([standard for standard, _ in required]))
    message = f"Follow the required standards, and call palace_acknowledge with the token {token}." if due else ""
    if end < len(pieces):
        message += " More follow: call again with `cursor` set to next_cursor. Each page has its own token."
    shown = [standard for standard, number in pieces[start:end] if number <= 0]
    record_delivery(call.journal, shown, whole=whole, session=call.conversation, project=call.scope.name)
    return {
        "standards": list(entries.values()),
        "acknowledgment_required": due,
        "acknowledgment_message": message.strip(),
        "acknowledgment_token": token,
        "next_cursor": f"{end}.{version}" if end < len(pieces) else None,
    }


def palace_standards(
    call: ThisCall,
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
    scope: Scope = call.thorough_scope()
    root, wanted = (call.project.root if call.project else "/"), (applies_to or "all").strip().lower()
    paths = [project.relative(root, path.replace("\\", "/")) or path for path in files or ()]
    scope = scope.about(paths, languages.NAMES.get(wanted))
    alias, topics = vault and scope.rulebook.config.vault(vault).alias, {topic.lower() for topic in domain or ()}
    chosen = [
        each
        for each in scope.standards
        if binding in ("all", each.binding)
        and (not alias or each.vault == alias)
        and _is_for(each, wanted)
        and (not topics or not topics.isdisjoint(map(str.lower, each.domain)))
        and (not paths or any(scope.covers(each, path) for path in paths))
    ]
    return paging.answer(deliver(call, chosen, include_content, cursor), call.problems())


def palace_acknowledge(call: ThisCall, tokens: list[str]) -> CallToolResult:
    """Confirm that you have read the required standards and will follow them. Pass each token that came
    with their text. `outstanding` lists the ones that you still have to read."""
    receipts, standards = call.receipts(), call.scope.standards
    refused = [token for token in tokens[:500] if not receipts.accept(token, any_owner=True)]
    if len(refused) == len(tokens):
        raise PalaceError("No such token was issued. Call palace_standards and pass its acknowledgment_token.")
    outstanding = receipts.outstanding(standards)
    known = [each for each in call.scope.rulebook.standards if each.required and each.digest in receipts.covered]
    done = [each.path for each in known if not call.scope.is_foreign(each)]
    if receipts.from_hook:  # The hook records it, and brings the limited standards when they are needed.
        outstanding = [each for each in outstanding if not each.paths and not each.languages]
    else:
        call.journal.record("acknowledged", session=call.conversation, project=call.scope.name, standards=len(done))
    result = {"acknowledged": done[:150], "outstanding": [each.path for each in outstanding][:150]}
    unknown = [Problem("", "", None, f"No token {token[:40]!r} was issued.") for token in refused]
    return paging.answer(result, unknown + call.problems())


def palace_standards_validate(
    call: ThisCall,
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
    given = [each for each in (path, file, command, commit_message, branch, diff) if each is not None]
    if len(given) != 1 or (content is not None and file is None):
        raise PalaceError(
            "Give exactly one of path, file (with optional content), command, commit_message, branch, diff."
        )
    validation = Validation(call.scope, call.project.root if call.project else "/")
    if path is not None:
        validation.subjects.append(note_subject(call.state.keeper.finder(call.scope).locate(path, vault)[1]))
    elif file is not None:
        validation.subjects.append(gather.project_file(validation.root, file, content))
    elif diff is not None:
        validation.subjects += gather.from_git(validation.root, diff)
    elif command is not None:
        validation.add_command(command)
    elif commit_message is not None:
        validation.add_commit_message(commit_message)
    elif branch is not None:
        validation.add_branch(branch)
    report = validation.report(standards, None if path else vault)
    return paging.answer(paging.paged(report, ("violations", "warnings", "checked_against", "unchecked"), cursor))
