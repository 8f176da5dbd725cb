"""Tools with which an agent gives rules their checks."""

import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

from mcp.server.elicitation import AcceptedElicitation, ElicitationResult
from mcp.server.mcpserver import Context, Elicit, Resolve
from mcp.types import CallToolResult
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from palace.authoring import proposing
from palace.authoring.guide import REQUEST, WITH_THE_TOOLS, guide
from palace.authoring.proposing import Proposal
from palace.conversation.state import leave_notice
from palace.dashboard import notes as dashboard
from palace.errors import PalaceError, Problem
from palace.journal.records import BatchItem
from palace.server import paging
from palace.server.forms import NotAsked, can_ask
from palace.server.request import ThisRequest, ToolRequest
from palace.standards import batches, changes
from palace.standards.model import Standard
from palace.standards.scope import Scope
from palace.vault import write

Proposer = Callable[[], Proposal]
_NO_RULES = (
    "No rules wait for a check here. If the project has an AGENTS.md or CLAUDE.md, the user runs `palace enforce`."
)


class BatchApproval(BaseModel):
    approve: bool = Field(True, description="Add these checks")
    drop: str = Field("", description="The ids of rules to leave as they are")
    warn: str = Field("", description="The ids of rules whose check is only to warn")


def enforce() -> str:
    """Have the agent write checks for this project's rules."""
    return REQUEST


def _the_projects_own(scope: Scope, standards: list[Standard]) -> list[Standard]:
    config = scope.rulebook.config
    return [standard for standard in standards if config.is_a_projects(standard.vault, standard.contexts)]


def palace_rules(
    request: ThisRequest,
    path: Annotated[str | None, Field(description="One standard, also a general one")] = None,
    vault: str | None = None,
    all: Annotated[bool, Field(description="Also the rules that have a check block")] = False,
    cursor: str | None = None,
) -> CallToolResult:
    """List this project's rules, with a guide to writing checks for them. Start here when the user asks you to
    make Palace enforce their rules."""
    scope = request.thorough_scope()
    alias = scope.rulebook.config.vault(vault).alias if vault else None
    standards = proposing.standards_named(scope.visible if path else scope.standards, path, alias)
    if not (path or vault) and (own := _the_projects_own(scope, standards)):
        standards = own
    # The project's own rule files lead, from its root down.
    in_order = sorted(standards, key=lambda standard: (not standard.follows, standard.follows.count("/")))
    rules = proposing.list_rules(request.journal, in_order, all)
    opening = {} if cursor else {"guide": WITH_THE_TOOLS + guide()}
    page = paging.paged({"rules": rules}, ("rules",), cursor, taken=paging.size(opening))
    return paging.answer(opening | page, request.problems() + ([] if rules else [Problem.general(_NO_RULES)]))


class Entry(TypedDict):
    rule_id: str
    check: Any


def _proposer(request: ThisRequest, path: str, vault: str | None, checks: list[Entry], apply: bool) -> Proposer:
    scope = request.thorough_scope()
    standard, *others = proposing.standards_named(
        scope.visible, path, vault and scope.rulebook.config.vault(vault).alias
    )
    if others:
        raise PalaceError(f"{path!r} names {standard.key} and {others[0].key}. Give the whole path, and the vault.")
    if apply:
        write.require_writable(request.library.vault(standard.vault))
    given = [(entry["rule_id"], entry["check"]) for entry in checks]
    return cache(lambda: proposing.propose(request.library, scope, standard, given))


def _needs_approval(request: ToolRequest, proposal: Proposal) -> bool:
    change = batches.change_for(request.library, proposal.standard, proposal.items, "")
    return bool(changes.needs_approval(request.library, change))


def _ask_about_checks(
    ctx: Context[Any, Any], request: ThisRequest, apply: bool, proposer: Annotated[Proposer, Resolve(_proposer)]
) -> Elicit[BatchApproval] | NotAsked:
    if not (apply and can_ask(ctx) and _needs_approval(request, proposal := proposer())):
        return NotAsked()
    request.state.forms.note_sent(request.conversation)
    return Elicit(
        f"The agent proposes these checks for {batches.describe(proposal.standard.key, proposal.items)}", BatchApproval
    )


def _write(request: ToolRequest, proposal: Proposal, items: list[BatchItem]) -> None:
    library, standard = request.library, proposal.standard
    with write.locked(library.vault(standard.vault).root):
        changes.apply(library, batches.change_for(library, standard, items, "an agent gave its rules checks"))
    settled = {item["rule_id"] for item in proposal.items}
    earlier = batches.items_of(request.journal, standard.key, "agent")
    batches.keep(request.journal, standard.key, "agent", [item for item in earlier if item["rule_id"] not in settled])


def _apply(request: ToolRequest, proposal: Proposal, answer: ElicitationResult[BatchApproval]) -> dict[str, object]:
    given = answer.data if isinstance(answer, AcceptedElicitation) else None
    was_declined = request.state.forms.was_declined_by_the_user(request.conversation, answer.action)
    if was_declined or (isinstance(given, BatchApproval) and not given.approve):
        raise PalaceError("The user declined these checks, so nothing was written. Do not try it another way.")
    if isinstance(given, BatchApproval):
        drop, warn = (re.findall(r"\w+", ids) for ids in (given.drop, given.warn))
        _write(request, proposal, batches.chosen(proposal.items, drop, warn))
        return {"awaiting_approval": False, "dropped": drop, "only_warning": warn}
    if not _needs_approval(request, proposal):
        _write(request, proposal, proposal.items)
        return {"awaiting_approval": False}
    key = proposal.standard.key
    batch_id = batches.add(request.journal, proposal.standard, "agent", proposal.items)
    leave_notice(
        request.journal, f"Palace: checks for {key} wait for your yes in `palace review`.", about=f"agent {key}"
    )
    return {"awaiting_approval": True, "message": f"Ask the user to run `palace review` (id {batch_id})."}


def palace_set_checks(
    request: ThisRequest,
    proposer: Annotated[Proposer, Resolve(_proposer)],
    answer: Annotated[ElicitationResult[BatchApproval], Resolve(_ask_about_checks)],
    path: Annotated[str, Field(description="The rules' `standard`")],
    checks: Annotated[list[Entry], Field(description="check is one, a list, or null for judgement")],
    vault: str | None = None,
    apply: bool = False,
) -> CallToolResult:
    """Prove checks against their examples, and try them on the project's files and history. palace_rules has the
    guide. With `apply`, the accepted ones go into the note; for a required one, after the user's yes."""
    proposal = proposer()
    outcome = _apply(request, proposal, answer) if apply and proposal.items else {"awaiting_approval": False}
    dashboard.keep_current(request.library)
    return paging.answer({"results": _within_a_page(proposal.results), **outcome})


def _within_a_page(results: list[proposing.Result]) -> list[proposing.Result]:
    """Every rule keeps its verdict and its counts; the words give way, from the last rule up."""
    shown = list(results)
    for at in reversed(range(len(shown))):
        if paging.size(shown) > paging.PAGE_BYTES:
            result = shown[at]
            trial = result["trial"] | {"samples": []} if result["trial"] else None
            shown[at] = result | {
                "reading": "(left out for length; send fewer checks to see it, and its samples)",
                "trial": trial,
                "errors": [error[:120] for error in result["errors"][:1]],
            }
    return shown
