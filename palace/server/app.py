"""Put the MCP server together."""

import logging
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import quote

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ToolError, UnexpectedToolError
from mcp.types import CallToolResult, InputRequiredResult, Resource, Tool, ToolAnnotations

import palace
from palace.clients import claude_plugin
from palace.clients.claude_code import HOOK_TOOL
from palace.errors import PalaceError
from palace.server import authoring_tools, finishing_tools, learning_tools, note_tools, standards_tools
from palace.server.hook_tool import answer_hook
from palace.server.request import request_of
from palace.server.state import SharedState
from palace.standards.scope import Scope

# Codex shows only the first line, so that one stands alone.
INSTRUCTIONS = """\
Before you change anything, call palace_standards, follow the required standards, and pass its token to \
palace_acknowledge, unless they are already in your context.
Check your work with palace_standards_validate (diff: "HEAD" checks all of it).
When the user states a lasting rule or corrects you, store it with palace_capture.
To make Palace enforce the project's rules, call palace_rules.
Before you say that you are done, call palace_quality_gates."""

_MAX_PROBLEMS_IN_A_PROMPT = 10
_MAX_PROBLEMS_LOGGED = 20
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_CHANGES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)
_TOOLS: dict[Callable[..., CallToolResult], ToolAnnotations] = {
    standards_tools.palace_standards: _READS,
    standards_tools.palace_acknowledge: _ADDS,
    standards_tools.palace_standards_validate: _READS,
    authoring_tools.palace_rules: _READS,
    authoring_tools.palace_set_checks: _ADDS,
    note_tools.palace_search: _READS,
    note_tools.palace_read: _READS,
    note_tools.palace_vaults: _READS,
    learning_tools.palace_capture: _ADDS,
    learning_tools.palace_update: _CHANGES,
    learning_tools.palace_forget: _CHANGES,
    learning_tools.palace_observe: _ADDS,
    learning_tools.palace_reflect: _ADDS,
    finishing_tools.palace_quality_gates: _READS,
    finishing_tools.palace_validate_spec: _ADDS,
    finishing_tools.palace_insights: _READS,
    finishing_tools.palace_export: _CHANGES,
}
_ALWAYS_LOADED = (standards_tools.palace_standards, standards_tools.palace_acknowledge)


def _lean(schema: Any) -> Any:
    """Drop what only costs tokens: titles, and `null` as an alternative and a default."""
    if not isinstance(schema, dict):
        return list(map(_lean, schema)) if isinstance(schema, list) else schema
    if len(options := schema.get("anyOf", ())) == 2 and options[1] == {"type": "null"}:
        schema = options[0] | {key: value for key, value in schema.items() if key != "anyOf"}
    kept = {key: value for key, value in schema.items() if value is not None}
    return {key: _lean(value) for key, value in kept.items() if not (key == "title" and isinstance(value, str))}


class Server(MCPServer[SharedState]):
    def __init__(self, state: SharedState) -> None:
        super().__init__(
            "palace", instructions=INSTRUCTIONS, version=palace.__version__, lifespan=self._running, log_level=None
        )
        self.state = state
        for tool, annotations in _TOOLS.items():
            self.add_tool(
                tool,
                description=" ".join((tool.__doc__ or "").split()),
                annotations=annotations,
                meta={"anthropic/alwaysLoad": True} if tool in _ALWAYS_LOADED else None,
            )
        self.resource("palace://standard/{vault}/{+path}", name="standard", mime_type="text/markdown")(standard)
        self.prompt()(standards)
        self.prompt()(authoring_tools.enforce)
        self.prompt()(learning_tools.learn)

    @asynccontextmanager
    async def _running(self, _: object) -> AsyncIterator[SharedState]:
        self.state.start()
        try:
            yield self.state
        finally:
            self.state.stop()

    async def list_tools(self) -> list[Tool]:
        if claude_plugin.stands_aside():
            return []
        return [
            tool.model_copy(update={"input_schema": _lean(tool.input_schema)}) for tool in await super().list_tools()
        ]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[SharedState, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if name == HOOK_TOOL and not self.state.shared:
            return await answer_hook(self.state, arguments)
        try:
            return await super().call_tool(name, arguments, context)
        except UnexpectedToolError as error:
            if isinstance(error.__cause__, PalaceError):
                raise ToolError(str(error.__cause__).encode("utf-8", "replace").decode()) from None
            raise

    async def list_resources(self) -> list[Resource]:
        return [
            Resource(
                uri=f"palace://standard/{quote(standard.vault)}/{quote(standard.path)}",
                name=standard.title,
                description=f"{standard.binding}: {standard.summary}",
                mime_type="text/markdown",
            )
            for standard in Scope(self.state.library.current(), self.state.own_project()).standards
        ]


def standard(vault: str, path: str, ctx: Context) -> str:
    """The text of one standard."""
    scope = request_of(ctx).scope
    found = scope.rulebook.find(f"{vault}:{path}")
    if not found or scope.is_foreign(found):
        raise ResourceError(f"There is no standard {vault}:{path} here. List the resources again.")
    return found.content


def standards(ctx: Context) -> str:
    """Load the standards that apply to this project."""
    request = request_of(ctx)
    page = standards_tools.deliver(request, request.scope_of_texts().standards, False, None)
    texts = [
        f"## {entry['title']} ({entry['binding']})\n{entry['content'] or entry['summary']}"
        for entry in page["standards"]
    ]
    more = f"Call palace_standards with cursor {page['next_cursor']} for the rest." if page["next_cursor"] else ""
    parts = [
        "Work to these standards." if texts else "No standards apply here.",
        *texts,
        *map(str, request.problems()[:_MAX_PROBLEMS_IN_A_PROMPT]),
    ]
    return "\n\n".join(filter(None, [*parts, page["acknowledgment_message"], more]))


def build(shared: bool = False) -> Server:
    state = SharedState(shared)
    library = state.keeper.sketch or state.library
    level = library.config.settings["log_level"].upper()
    logging.basicConfig(stream=sys.stderr, level=level, format="palace: %(levelname)s %(message)s")
    for chatty in ("watchfiles", "filelock", "markdown_it"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    for problem in library.rulebook.problems[:_MAX_PROBLEMS_LOGGED]:
        logging.getLogger(__name__).warning("%s", problem)
    return Server(state)
