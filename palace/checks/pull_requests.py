"""The pull and merge requests that a shell line, or an MCP tool, would make or edit."""

import re
from collections.abc import Mapping

from palace.checks.shell.commands import Command
from palace.checks.shell.effects import pull_request_verb
from palace.checks.shell.git_effects import Lookup, text_of_file, unknown
from palace.checks.shell.simple import UNKNOWN
from palace.checks.subjects import PullRequest

# Each field's names, as flags and as arguments of a tool or of the API.
_NAMES = {
    "title": ("title",),
    "body": ("body", "description"),
    "base": ("base", "target-branch", "target_branch", "targetBranch", "base_branch"),
}
_FILLING = ("--fill", "--fill-first", "--fill-verbose", "--template", "--editor", "--web", "--related-issue")
_DRAFT_TITLE = re.compile(r"(?i)^(?:draft:|\[draft\]|\(draft\))\s*")  # GitLab's way to mark one.
_TOOL = r"(?:^|_)(?:(create|open|new|update|edit)_(?:a_)?{0}|{0}_(create|update|edit))$".format(
    "(?:pull_?request|merge_?request|pr|mr)"
)


def _request(given: Mapping[str, object], is_new: bool, default_base: str | None, filled: bool = False) -> PullRequest:
    """`filled` if the program itself fills in what is not given."""
    fields = {
        field: str(given[name]) for field, names in _NAMES.items() for name in names if given.get(name) is not None
    }
    is_draft = any(str(given.get(name)).lower() == "true" for name in ("draft", "wip", "isDraft"))
    if _DRAFT_TITLE.match(fields.get("title", "")):
        is_draft, fields["title"] = True, _DRAFT_TITLE.sub("", fields["title"])
    if is_new:
        fields = {"title": UNKNOWN, "body": UNKNOWN if filled else "", "base": default_base or UNKNOWN} | fields
    return PullRequest(fields, is_new, is_draft)


def _given(command: Command, line: list[Command], read: Lookup) -> dict[str, str]:
    def text_of(path: str) -> str:
        text = text_of_file(path, command, line, read)
        return UNKNOWN if text is None else text

    if command.subcommand == "api":
        pairs = (value.partition("=") for name in ("--field", "--raw-field") for value in command.options.get(name, ()))
        return {name: text_of(value[1:]) if value.startswith("@") else value for name, _, value in pairs}
    given = {name.lstrip("-"): values[-1] if values else "true" for name, values in command.options.items()}
    for name in ("body-file", "description-file"):
        if name in given:
            given["body"] = text_of(given[name])
    return given


def in_commands(
    commands: list[Command], read: Lookup = unknown, base: str | None = None, line: list[Command] | None = None
) -> list[PullRequest]:
    """`base` is the default one, and `line` the whole that the commands are a part of."""
    return [
        _request(
            _given(command, line or commands, read), verb == "create", base, command.has_option(*_FILLING, "--input")
        )
        for command in commands
        if (verb := pull_request_verb(command))
    ]


def in_tool_call(name: str, arguments: Mapping[str, object], default_base: str | None) -> list[PullRequest]:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).lower()
    if not (found := re.search(_TOOL, words)):
        return []
    return [_request(arguments, (found[1] or found[2]) not in ("update", "edit"), default_base)]
