"""One tool call, and how it learns its project."""

import os
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

import anyio
from mcp import MCPError
from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.shared.message import ServerMessageMetadata
from mcp.types import ListRootsRequest, ListRootsResult
from pydantic import ValidationError

from palace.conversation.receipts import Receipts
from palace.errors import PalaceError, Problem
from palace.journal.events import Details
from palace.project import Project, find_project
from palace.server.state import SharedState
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.sync.status import sync_problems
from palace.vault.folder import Vault
from palace.vault.note import Note

PROJECT_HEADER = "x-palace-project"
_STATELESS_SINCE = "2026-07-28"
_ROOTS_SECONDS = 3


class ToolRequest:
    """One tool call."""

    def __init__(self, state: SharedState, project: Project | None, conversation: str) -> None:
        self.state = state
        self.project = project
        self.conversation = conversation
        self.journal = state.journal
        self._scope: Scope | None = None

    @property
    def library(self) -> Library:
        return self.state.library

    @property
    def scope(self) -> Scope:
        self._scope = self._scope or Scope(self.library.current(), self.project)
        return self._scope

    def thorough_scope(self) -> Scope:
        """Sure of every edit so far, where `scope` may be a moment late for a note that became a standard."""
        self._scope = Scope(self.state.keeper.thorough(), self.project)
        return self._scope

    def scope_of_texts(self) -> Scope:
        """As thorough, for a call that runs no check."""
        self._scope = Scope(self.state.keeper.texts(), self.project)
        return self._scope

    @property
    def root(self) -> str:
        return self.project.root if self.project else ""

    def whole_note(self, name: str, alias: str | None) -> tuple[Vault, Note]:
        """A note that the agent may change: one that it can read all of."""
        vault, note, _ = self.state.indexer.finder(self.thorough_scope()).locate(name, alias)
        if note.text != vault.read(note.path).text:
            raise PalaceError(f"Only a part of {note.path} is exposed, so only the user can change it.")
        return vault, note

    def columns(self) -> Details:
        return {"session": self.conversation, "project": self.scope.name}

    def receipts(self) -> Receipts:
        return Receipts(self.journal, self.conversation)

    def problems(self) -> list[Problem]:
        scope = self.scope
        return scope.problems() + sync_problems(self.journal, scope.rulebook.config) + self.journal.problems()


async def _roots(ctx: Context[Any, Any]) -> ListRoots | ListRootsResult:
    state: SharedState = ctx.request_context.lifespan_context
    offered = ctx.client_capabilities and ctx.client_capabilities.roots is not None
    if not offered or (ctx.headers or {}).get(PROJECT_HEADER) or state.roots_go_unanswered:
        return ListRootsResult(roots=[])
    if (ctx.protocol_version or "") >= _STATELESS_SINCE:
        return ListRoots()  # The client answers by calling again.
    within_this_call = ServerMessageMetadata(related_request_id=ctx.request_id)
    with anyio.move_on_after(_ROOTS_SECONDS) as wait, suppress(MCPError, ValidationError):
        roots: ListRootsResult = await ctx.session.send_request(
            ListRootsRequest(), ListRootsResult, metadata=within_this_call
        )
        return roots
    state.roots_go_unanswered = wait.cancelled_caught and not state.shared
    return ListRootsResult(roots=[])


def request_of(ctx: Context[Any, Any], roots: ListRootsResult | None = None) -> ToolRequest:
    state: SharedState = ctx.request_context.lifespan_context
    headers = ctx.headers or {}
    folders = [
        url2pathname(url.path)
        for root in (roots.roots if roots else ())
        if (url := urlparse(str(root.uri))).scheme == "file"
    ]
    if named := unquote(headers.get(PROJECT_HEADER, "")):
        if not (os.path.isabs(named) and os.path.isdir(named)):
            raise PalaceError(f"X-Palace-Project is {named!r}. Send the absolute path of the project's folder.")
        folders = [named]
    project = find_project(folders[0]) if folders else state.own_project()
    meta = (ctx.request_context.params or {}).get("_meta") or {}
    caller = meta.get("threadId") or headers.get("mcp-session-id") or (project.root if project else "")
    return ToolRequest(state, project, f"{state.name} {caller}")


def current_request(ctx: Context[Any, Any], roots: Annotated[ListRootsResult, Resolve(_roots)]) -> ToolRequest:
    return request_of(ctx, roots)


ThisRequest = Annotated[ToolRequest, Resolve(current_request)]
