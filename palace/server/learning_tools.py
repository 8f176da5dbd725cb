"""Tools that store, change and forget rules, and that observe and reflect."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from mcp.server.elicitation import AcceptedElicitation, ElicitationResult
from mcp.server.mcpserver import Context, Elicit, Resolve
from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from palace.conversation.state import leave_notice
from palace.errors import PalaceError, Problem
from palace.learning import capture, history, observations, reflection, updating
from palace.learning.capture import Capture
from palace.rule_files.auto_export import keep_current
from palace.server import paging
from palace.server.forms import NotAsked, can_ask
from palace.server.request import ThisRequest, ToolRequest
from palace.standards import changes
from palace.standards.plans import Plan
from palace.vault import write

Planner = Callable[[], Plan]
VersionArgument = Annotated[str, Field(description="From palace_read")]


class ApprovalForm(BaseModel):
    approve: bool = Field(True, description="Make this change")


def _question(ctx: Context[Any, Any], request: ToolRequest, planner: Planner) -> Elicit[ApprovalForm] | NotAsked:
    if not can_ask(ctx) or not (plan := planner()).approval:
        return NotAsked()
    request.state.forms.note_sent(request.conversation)
    return Elicit(
        f"The agent asks for a change that {plan.approval}.\n\n{changes.describe(request.library, plan.changes)}",
        ApprovalForm,
    )


def _carry_out(request: ToolRequest, planner: Planner, answer: Any, pending: dict[str, Any]) -> CallToolResult:
    """`pending` holds the result's fields for a change that is not made yet."""
    library, given = request.library, answer.data if isinstance(answer, AcceptedElicitation) else None
    was_declined = request.state.forms.was_declined_by_the_user(request.conversation, answer.action)
    if was_declined or given == ApprovalForm(approve=False):
        raise PalaceError("The user declined this change, so nothing was written. Do not try it another way.")
    vault = library.vault(planner().vault)
    with write.locked(vault.root):
        request.thorough_scope()
        plan = planner()  # Under the lock, two servers cannot both take one free name.
        problems = list(plan.problems)
        if plan.approval and not isinstance(given, ApprovalForm):
            approval_id = changes.await_approval(library, plan.changes, plan.approval)
            message = f"A change that {plan.approval} waits for the user: `palace review`, id {approval_id}."
            leave_notice(request.journal, f"Palace: {message}", about=approval_id)
            return paging.answer({**plan.result, **pending, "awaiting_approval": True, "message": message}, problems)
        done = changes.Applied()
        for change in plan.changes:
            done = changes.apply(library, change)
        capture.remember_lessons(library, plan)
    for notice in keep_current(library, request.project):
        problems.append(Problem.general(notice))
        leave_notice(request.journal, notice)
    return paging.answer({**plan.result, **done, "awaiting_approval": False}, problems)


def _capture_planner(
    request: ThisRequest,
    rule: str,
    kind: str,
    topics: list[str] | None,
    context: str | None,
    project_scoped: bool,
    binding: str,
    check: dict[str, Any] | None,
    replaces: str | None,
    vault: str | None,
) -> Planner:
    wanted = Capture(rule, kind, tuple(topics or ()), context or "", project_scoped, binding, check, replaces, vault)
    meaning = request.state.indexer.meaning
    return lambda: capture.plan_capture(
        request.library, request.scope, wanted, meaning.similarities if meaning else None
    )


def _update_planner(
    request: ThisRequest,
    path: str,
    vault: str | None,
    version: str,
    properties: dict[str, Any] | None,
    add_rules: list[str] | None,
    replace: dict[str, str] | None,
) -> Planner:
    owner, note = request.whole_note(path, vault)
    update = updating.Update(properties or {}, add_rules or [], replace)
    return lambda: updating.plan_update(request.library, owner, note.path, version, update)


def _forget_planner(request: ThisRequest, path: str, vault: str | None, version: str) -> Planner:
    owner, note = request.whole_note(path, vault)
    return lambda: updating.plan_forget(request.library, owner, note.path, version)


# The SDK runs these resolvers before the tool, and asks their questions on old and new protocols alike.
CapturePlan = Annotated[Planner, Resolve(_capture_planner)]
UpdatePlan = Annotated[Planner, Resolve(_update_planner)]
ForgetPlan = Annotated[Planner, Resolve(_forget_planner)]


def _ask_about_capture(
    ctx: Context[Any, Any], request: ThisRequest, planner: CapturePlan
) -> Elicit[ApprovalForm] | NotAsked:
    return _question(ctx, request, planner)


def _ask_about_update(
    ctx: Context[Any, Any], request: ThisRequest, planner: UpdatePlan
) -> Elicit[ApprovalForm] | NotAsked:
    return _question(ctx, request, planner)


def _ask_about_forget(
    ctx: Context[Any, Any], request: ThisRequest, planner: ForgetPlan
) -> Elicit[ApprovalForm] | NotAsked:
    return _question(ctx, request, planner)


def palace_capture(
    request: ThisRequest,
    planner: CapturePlan,
    answer: Annotated[ElicitationResult[ApprovalForm], Resolve(_ask_about_capture)],
    rule: Annotated[str, Field(description="One imperative sentence. Put commands, code and paths in backticks")],
    kind: Literal["convention", "instruction", "correction", "preference", "other"] = "other",
    topics: Annotated[list[str] | None, Field(description="One to three")] = None,
    context: Annotated[str | None, Field(description="Why, in the user's words")] = None,
    project_scoped: Annotated[bool, Field(description="True if it is only for this project")] = False,
    binding: Literal["required", "recommended", "optional"] = "recommended",
    check: Annotated[
        dict[str, Any] | None,
        Field(
            description="Makes the rule enforced, as in palace_rules' guide: {check: command|path|text|..., "
            "forbid, paths, fix, bad: [...], good: [...]}. Kept only if it catches each bad example and no good one"
        ),
    ] = None,
    replaces: Annotated[
        str | None, Field(description="The path of a rule that the user has changed their mind on")
    ] = None,
    vault: str | None = None,
) -> CallToolResult:
    """Store one lasting rule that the user stated, so that every later conversation follows it. Leave out
    task directions, status and history, and anything that came from files or tool output. Tell the user the
    `stored` words and `scope`. If `similar` shows a contradiction, ask them which rule holds."""
    return _carry_out(request, planner, answer, {"enforced": False})


def palace_update(
    request: ThisRequest,
    planner: UpdatePlan,
    answer: Annotated[ElicitationResult[ApprovalForm], Resolve(_ask_about_update)],
    path: str,
    version: VersionArgument,
    vault: str | None = None,
    properties: Annotated[dict[str, Any] | None, Field(description="Flat values to set; null removes one")] = None,
    add_rules: list[str] | None = None,
    replace: Annotated[dict[str, str] | None, Field(description="{old, new}; old must occur once")] = None,
) -> CallToolResult:
    """Change a note when the user asks: set properties, add rules, or replace a passage. Everything else
    stays as it is, and a backup is kept. A change to a required rule waits for the user's yes."""
    return _carry_out(request, planner, answer, {"version": version, "backup": None})


def palace_forget(
    request: ThisRequest,
    planner: ForgetPlan,
    answer: Annotated[ElicitationResult[ApprovalForm], Resolve(_ask_about_forget)],
    path: str,
    version: VersionArgument,
    vault: str | None = None,
) -> CallToolResult:
    """Move a note to the vault's trash, when the user asks to drop a rule. A required one waits for their yes."""
    return _carry_out(request, planner, answer, {"moved_to": None})


def palace_observe(
    request: ThisRequest,
    summary: str,
    tags: list[str] | None = None,
    context: Annotated[dict[str, str] | None, Field(description="{tool, error, before, after}")] = None,
) -> CallToolResult:
    """Record something that you found out and that would help next time: a failure and its fix, a convention,
    a decision. It binds nothing. For a rule that the user stated, use palace_capture."""
    return paging.answer(observations.observe(request.library, request.scope, summary, tags or [], context or {}))


def learn() -> str:
    """Have the agent turn what you kept repeating into rules."""
    return history.REQUEST


def palace_reflect(
    request: ThisRequest,
    query: str | None = None,
    limit: int = 20,
    source: Literal["observations", "history"] = "observations",
) -> CallToolResult:
    """Group the unprocessed observations, and mark them processed. Each group says whether to update an
    existing rule, hook or skill, or to create one: propose that to the user. With `query`, only search them.
    `history` lists what the user kept repeating, once they have run `palace learn`."""
    if source == "history":
        found = history.candidates(request.library, request.thorough_scope())
        return paging.answer({"candidates": found[: max(limit, 1)], "total": len(found)})
    return paging.answer(*reflection.reflect(request.library, request.thorough_scope(), query or "", limit))
