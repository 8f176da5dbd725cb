"""Replace Palace's table in Codex's TOML as text. A TOML writer can move other keys into the wrong table."""

import re
import tomllib
from typing import Any

import tomlkit

from palace.files import with_blank_line

_HEADER = r"\[mcp_servers\.\"?palace\"?(?:\.[^\]\n]*)?\]"
# Its lines end at the last key: the comments after that belong to whatever follows.
_OUR_TABLE = re.compile(rf"(?m)(?:^\n)?^[ \t]*{_HEADER}.*\n?(?:(?:[ \t]*(?:#.*)?\n)*[ \t]*[^\s#\[].*\n?)*")


def dumps(text: str, wanted: dict[str, Any]) -> str:
    result = _OUR_TABLE.sub("", text)
    if entry := wanted.get("mcp_servers", {}).get("palace"):
        result = with_blank_line(result) + tomlkit.dumps({"mcp_servers": {"palace": entry}})
    read = tomllib.loads(result)
    if {"mcp_servers": {}} | read != {"mcp_servers": {}} | wanted:
        raise ValueError("mcp_servers is not written as [mcp_servers.NAME] tables")
    return result
