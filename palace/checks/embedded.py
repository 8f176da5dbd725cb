"""The code inside a component's or a notebook's file, each line at its place in the file."""

import json
import re
from typing import Any

_UP_TO_A_SCRIPTS_END = re.compile(
    r"(?s)(?P<skipped>(?:<!--.*?(?:-->|\Z)|(?!<script\b).)*+(?:<script\b[^>]*>?)?)(?P<code>.*?)(?:</script>|\Z)"
)
_ASTRO_FENCE = re.compile(r"(?s)\A(\s*---\n)(.*?\n)---")
_PYTHON_CELLS = ("%%time", "%%capture", "%%prun")  # Other magics, and `!` lines, are not Python.
_SOURCE_LINE = re.compile(r'"\\u0000(\d+)"')


def code_in(path: str, text: str) -> str:
    if path.endswith(".ipynb"):
        return _cells_in(text)
    if path.endswith(".astro") and (fenced := _ASTRO_FENCE.match(text)):
        return "\n" * fenced[1].count("\n") + fenced[2] + _scripts_in(text[fenced.end() :])
    return _scripts_in(text) if path.endswith((".vue", ".svelte", ".astro")) else text


def _scripts_in(markup: str) -> str:
    def code_of(part: re.Match[str]) -> str:
        return "\n" * part["skipped"].count("\n") + part["code"]

    return _UP_TO_A_SCRIPTS_END.sub(code_of, markup)


def read_notebook(text: str | None) -> dict[str, Any] | None:
    try:
        notebook = json.loads(text or "")
    except (ValueError, RecursionError):
        return None
    has_cells = isinstance(notebook, dict) and isinstance(notebook.get("cells"), list)
    return notebook if has_cells and all(isinstance(cell, dict) for cell in notebook["cells"]) else None


def as_saved(notebook: dict[str, Any]) -> str:
    """As Jupyter lays it out, with one line of a cell on each line of the file."""
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _cells_in(text: str) -> str:
    if not (notebook := read_notebook(text)) or re.search(
        r'"language": "(?!python)', json.dumps(notebook.get("metadata"))
    ):
        return ""
    lines: list[str] = []
    for cell in (cell for cell in notebook["cells"] if cell.get("cell_type") == "code"):
        source = cell.get("source") or ""
        own = ("".join(map(str, source)) if isinstance(source, list) else str(source)).splitlines()
        cell["source"] = [f"\0{len(lines) + number}" for number in range(len(own))]
        is_foreign = bool(own) and own[0].startswith("%%") and not own[0].startswith(_PYTHON_CELLS)
        lines += ["" if is_foreign or line.lstrip().startswith(("%", "!")) else line for line in own]
    places = map(_SOURCE_LINE.search, as_saved(notebook).split("\n"))
    return "\n".join(lines[int(place[1])] if place else "" for place in places)
