"""Answer Claude Code's hooks in the running server, which spares each call the start of a process.

The tool is not listed, so the model never sees it. Claude Code reads its text as a hook's output.
"""

import json
from functools import partial
from typing import Any

import anyio
from mcp.types import CallToolResult, TextContent

from palace.clients.claude_code import CLIENT
from palace.hooks import answering, deadline
from palace.server.state import SharedState


async def answer_hook(state: SharedState, arguments: dict[str, Any]) -> CallToolResult:
    event = CLIENT.read(CLIENT.payload_from(arguments))
    event.answerer = "server"
    if event.kind == "before":
        state.latest_calls.append(event.call_key)
    event.was_announced = event.call_key in state.latest_calls
    reply = answering.giving_up(f"Palace took over {deadline.SECONDS} s")
    source = partial(state.keeper.for_a_hook, is_thorough=event.kind == "before")
    replying = partial(answering.reply_to, event, source)
    with anyio.move_on_after(deadline.SECONDS):
        # With a limiter of its own, a hook never waits for a thread behind the tools.
        reply = await anyio.to_thread.run_sync(replying, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1))
    answer = CLIENT.answer(event, reply)
    return CallToolResult(content=[TextContent(type="text", text=json.dumps(answer) if answer else "")])
