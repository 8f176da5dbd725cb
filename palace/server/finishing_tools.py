"""Tools for the end of a task, for insights, and for rule files."""

from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from palace.budget import Budget
from palace.completion import quality, spec
from palace.decision.waivers import is_on
from palace.errors import Problem, one_of
from palace.insights import topics
from palace.insights.figures import read_filter
from palace.journal.records import Requirement
from palace.rule_files import exporting
from palace.rule_files import targets as target_formats
from palace.server import paging
from palace.server.request import ThisRequest
from palace.standards.compile import fitting

_TOLD_CHARACTERS = 500


def palace_quality_gates(request: ThisRequest, gates: list[str] | None = None) -> CallToolResult:
    """Show whether the checks that must pass before you finish (tests, lint, docs, the registered task) have
    passed since your last change. This runs nothing: do what each `fix` says."""
    session, changed = quality.current_work(request.journal, request.root)
    states = quality.evaluate(request.journal, request.scope, changed, session, Budget())
    known = list(dict.fromkeys([*(gate.name for gate in states), quality.TASK_GATE]))
    if unknown := [name for name in gates or () if name not in known]:
        raise one_of("gate", unknown[0], known)
    rows = [
        {
            "name": gate.name,
            "state": gate.state,
            "evidence": gate.standing.evidence[:_TOLD_CHARACTERS],
            "fix": gate.standing.fix[:_TOLD_CHARACTERS],
            "required": gate.required,
            "due": gate.concerns(changed),
            "before": gate.before,
        }
        for gate in states
        if not gates or gate.name in gates
    ]
    return paging.answer({"gates": rows[: paging.page_end(rows, 0)]}, request.problems())


def palace_validate_spec(
    request: ThisRequest,
    task_description: Annotated[
        str | None, Field(description="The user's task, verbatim; by default the last one given")
    ] = None,
    deliverable_summary: Annotated[str | None, Field(description="What you did, and what you did not")] = None,
    evidence: Annotated[
        list[dict[str, str]] | None,
        Field(
            description=(
                "Each {requirement, file, quote} for a file you changed, or {requirement, command} for one that passed"
            )
        ),
    ] = None,
    requirements: Annotated[
        list[str] | None, Field(description="Each thing that the user asked for; better than task_description")
    ] = None,
    cursor: str | None = None,
) -> CallToolResult:
    """Check that no requirement of a task was dropped. At the start of a task with several parts, give just
    requirements to register it. Before you finish, give your summary and evidence, then mend every gap."""
    problems: list[Problem] = []

    def judge(undecided: list[str], summary: str, registered: float) -> list[Requirement]:
        from palace.agent.asking import AgentFailed  # A server that never judges does not keep these in memory.
        from palace.judging.task import decide_requirements

        try:
            return decide_requirements(request.journal, request.scope, undecided, summary, registered)
        except AgentFailed as error:
            problems.append(Problem.general(f"Not judged: {error}"))
            return []

    given = spec.Delivery(task_description, requirements or [], deliverable_summary or "", evidence or [])
    is_judged = request.root and request.scope.is_judged and is_on(request.journal, request.scope)
    result = spec.validate_spec(request.journal, request.root, given, judge if is_judged else None)
    return paging.answer(paging.paged(result, ("requirements",), cursor), problems)


def palace_insights(
    request: ThisRequest,
    topic: Annotated[str, Field(json_schema_extra={"enum": list(topics.TOPICS)})] = "stats",
    standard: Annotated[str | None, Field(description="A standard's path")] = None,
    agent: str | None = None,
    category: Annotated[str | None, Field(description="A kind of task, such as fix or feature")] = None,
    since: Annotated[str | None, Field(description="A date, or a span such as 7d")] = None,
    cursor: str | None = None,
) -> CallToolResult:
    """Figures from Palace's history, each with its counts: which rules earn their place, what to change,
    how agents compare, and how a rule changed. For when the user asks about those."""
    only = read_filter(request.scope, since, standard, agent, category)
    alone_in = request.scope.name if request.state.shared else None
    result = topics.insights(request.library, request.scope, topic, only._replace(alone_in=alone_in))
    return paging.answer(paging.paged(result, ("rows",), cursor), request.problems())


def palace_export(
    request: ThisRequest,
    targets: Annotated[list[str], Field(description=", ".join(target_formats.TARGETS))],
    min_confidence: Annotated[float, Field(description="Leave out learned rules below this, from 0 to 1")] = 0,
    apply: bool = False,
    cursor: str | None = None,
    vault: str | None = None,
    personal: Annotated[
        bool, Field(description="Only if the user wants their own rules in files that git shares")
    ] = False,
) -> CallToolResult:
    """Write the standards into other tools' rule files in this project, such as CLAUDE.md or AGENTS.md.
    Shows only the diff unless `apply`."""
    export = exporting.Export(
        request.library,
        request.thorough_scope(),
        targets,
        min_confidence=min_confidence,
        vault=vault,
        personal=personal,
    )
    diff = export.diff()
    start = paging.read_cursor(cursor, str(len(diff)))
    end = start + fitting(diff[start:], paging.PAGE_BYTES - 6000)
    written = export.write() if apply else []
    more = f"{end}.{len(diff)}" if end < len(diff) and not apply else None
    result = {"diff": diff[start:end], "written": written[: paging.page_end(written, 0, 5000)], "next_cursor": more}
    return paging.answer(result, export.problems + export.notes)
