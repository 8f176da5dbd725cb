"""Write the files that are made from the code: `make generated`. A test fails if they have drifted."""

import asyncio
import json
import os
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

import plugin
import typer
from pydantic import TypeAdapter

from palace.checks import recipes
from palace.checks.kinds import KINDS
from palace.checks.schema import JUDGEMENT, model_of
from palace.cli.main import build_app
from palace.config_file import ConfigFile, ProjectFile, VaultFile
from palace.decision.report import Report
from palace.server.app import Server
from palace.server.state import SharedState
from palace.standards.frontmatter import Frontmatter

ROOT = Path(__file__).parent.parent


def _check_schema() -> dict[str, Any]:
    kinds = [model_of(name).model_json_schema() for name in (*KINDS, JUDGEMENT)]
    shared = {name: definition for kind in kinds for name, definition in kind.pop("$defs").items()}
    return {"title": "A palace-check block", "oneOf": kinds, "$defs": shared}


def schemas() -> dict[str, dict[str, Any]]:
    return {
        "standard": Frontmatter.model_json_schema(),
        "check": _check_schema(),
        "config": ConfigFile.model_json_schema(),
        "project": ProjectFile.model_json_schema(),
        "vault": VaultFile.model_json_schema(),
        "report": TypeAdapter(Report).json_schema(),
    }


def tools() -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = {"HOME": folder, "USERPROFILE": folder, "PALACE_VAULTS": f"{folder}:empty"}
        with patch.dict(os.environ, scratch, clear=True):
            return asyncio.run(Server(SharedState(shared=False)).list_tools())


def commands(group: Any = None, prefix: str = "palace") -> dict[str, Any]:
    found = {}
    for name, command in (group or typer.main.get_command(build_app())).commands.items():
        found |= (
            commands(command, f"{prefix} {name}") if hasattr(command, "commands") else {f"{prefix} {name}": command}
        )
    return found


def _type(schema: dict[str, Any]) -> str:
    kind = " / ".join(schema.get("enum", ())) or schema["type"]
    return f"list of {schema['items'].get('type', 'object')}s" if kind == "array" else kind


def _default(schema: dict[str, Any]) -> str:
    return json.dumps(schema["default"]) if "default" in schema else ""


def _cell(text: str | None) -> str:
    return (text or "").replace("|", "\\|")


def tools_page() -> str:
    lines = [
        "# MCP tools",
        "",
        "Made from the code by `make generated`. Results and limits are in [reference.md](reference.md).",
    ]
    for tool in tools():
        lines += ["", f"## {tool.name}", "", tool.description]
        arguments, required = tool.input_schema.get("properties", {}), tool.input_schema.get("required", ())
        if arguments:
            lines += ["", "| Argument | Type | Default | Meaning |", "|---|---|---|---|"]
        for name, schema in arguments.items():
            default = "required" if name in required else _default(schema)
            lines.append(f"| `{name}` | {_type(schema)} | {default} | {_cell(schema.get('description'))} |")
    return "\n".join(lines) + "\n"


def commands_page() -> str:
    lines = [
        "# Commands",
        "",
        "Made from the code by `make generated`. Exit codes: 0 fine, 1 findings, 2 wrong use or configuration.",
    ]
    for name, command in commands().items():
        summary, _, example = command.help.partition("Example: ")
        lines += ["", f"## {name}", "", " ".join(summary.split()), "", f"    {example.strip()}"]
        if command.params:
            lines += ["", "| Argument or flag | Meaning |", "|---|---|"]
        for parameter in command.params:
            flags = (
                [*parameter.opts, *parameter.secondary_opts]
                if parameter.opts[0][0] == "-"
                else [parameter.metavar or parameter.name.upper()]
            )
            lines.append(f"| `{', '.join(flags)}` | {_cell(parameter.help)} |")
    return "\n".join(lines) + "\n"


def _code(example: str | dict[str, str]) -> str:
    text = example if isinstance(example, str) else example.get("text") or example["path"]
    return f"`{_cell(' '.join(text.split()))[:70].strip()}`"


def recipes_page() -> str:
    lines = [
        "# Recipes",
        "",
        "Made from the code by `make generated`. A [check block](checks.md) uses one by its name, as in",
        "`{check: recipe, use: line-length, max: 100}`. `language`, `paths` and `except` narrow it.",
        "",
        "| Recipe | What it does | Languages | Catches |",
        "|---|---|---|---|",
    ]
    for recipe in recipes.every():
        about = recipe.in_words({}) + "".join(f"; takes `{name}`" for name in recipe.parameters)
        if "$tests" in recipe.data.get("except", ()) and "tests" not in about:
            about += "; not in tests"
        first = recipe.data["bad"][0]
        needs_explaining = "tried with" in recipe.data or (isinstance(first, dict) and "steps" in first)
        caught = "" if needs_explaining else _code(first)
        lines.append(f"| `{recipe.name}` | {_cell(about)} | {', '.join(recipe.languages)} | {caught} |")
    return "\n".join(lines) + "\n"


def generated() -> dict[Path, str]:
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    made = {
        ROOT / f"schemas/{name}.schema.json": json.dumps(draft | schema, indent=2) + "\n"
        for name, schema in schemas().items()
    }
    pages = {"tools": tools_page(), "commands": commands_page(), "recipes": recipes_page()}
    made |= {ROOT / name: text for name, text in plugin.files().items()}
    return made | {ROOT / f"docs/{name}.md": text for name, text in pages.items()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
