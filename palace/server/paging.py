"""Keep every answer under the clients' limits, and continue it through a cursor."""

import json
from collections.abc import Mapping
from typing import Any

from mcp.types import CallToolResult, TextContent

from palace.errors import PalaceError, Problem

# The promise is 30,000 bytes. The rest is for the fields around the lists, and for problems.
PAGE_BYTES = 23_000
_PROBLEM_BYTES = 4000
_BRIEF_BYTES = 3000


def size(value: Any) -> int:
    return len(json.dumps(value)) + 2


def read_cursor(cursor: str | None, version: str) -> int:
    """`version` stands for the whole answer, so that pages of two different answers are never joined."""
    if not cursor:
        return 0
    position, _, given = cursor.partition(".")
    if given != version or not position.isdecimal() or len(position) > 12:
        raise PalaceError("That cursor is not for this answer, or the notes changed. Call again without it.")
    return int(position)


def page_end(items: list[Any], start: int, room: int = PAGE_BYTES) -> int:
    """Where a page that begins at `start` ends. It holds at least one item."""
    for at in range(start, len(items)):
        room -= size(items[at])
        if room < 0:
            return max(at, start + 1)
    return len(items)


def paged(
    result: Mapping[str, Any], lists: tuple[str, ...], cursor: str | None, taken: int = 0, brief: str = ""
) -> dict[str, Any]:
    """One page of a result, of which `taken` bytes are spent. Its lists are filled in the order given.

    On the first page, the list named `brief` gets only its first few items.
    """
    lists = tuple(name for name in lists if name in result)
    version = "x".join(str(len(result[name])) for name in lists)
    position, room, offset, stopped = read_cursor(cursor, version), PAGE_BYTES - taken, 0, False
    page = dict(result)
    for name in lists:
        items, start = result[name], max(position - offset, 0)
        own_room = min(room, _BRIEF_BYTES) if name == brief and not cursor else room
        end = start if stopped or room < 3000 else page_end(items, start, own_room)
        page[name] = items[start:end]
        room -= size(page[name])
        if end < len(items) and not stopped:
            stopped, page["next_cursor"] = True, f"{offset + end}.{version}"
        offset += len(items)
    return {"next_cursor": None} | page


def answer(result: Mapping[str, Any], problems: list[Problem] | None = None) -> CallToolResult:
    listed = [*result.get("problems", ()), *(problem._asdict() for problem in dict.fromkeys(problems or ()))]
    listed = [problem | {"message": problem["message"][:600]} for problem in listed]
    shown = listed[: page_end(listed, 0, _PROBLEM_BYTES)]
    if more := len(listed) - len(shown):
        shown.append(Problem.general(f"{more} more problems. `palace doctor` lists them all.")._asdict())
    whole = {"success": True, **result, "problems": shown}
    text = json.dumps(whole, ensure_ascii=False, separators=(",", ":"))
    if (clean := text.encode("utf-8", "replace").decode()) != text:  # Lone surrogates cannot be sent.
        text, whole = clean, json.loads(clean)
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=whole)
