"""Scripts that stand in the command itself, as in `python -c`."""

from palace.checks.shell.commands import Command

_INTERPRETERS = ("python", "node", "ruby", "perl", "php", "deno", "bun")
_SIGNS_OF_WRITING = ("write", "append", "'w", "'a'", "unlink", "remove", "put_contents")
_MAX_SCRIPT_CHARACTERS = 20_000
_MAX_PATH_CHARACTERS = 500


def inline_script(command: Command) -> str:
    if command.family in _INTERPRETERS and (command.source.stdin or command.has_option("-c", "-e", "-r")):
        return " ".join([*command.words[1:], command.source.stdin or ""])
    return ""


def names_written_by(commands: list[Command]) -> list[str]:
    """The strings in the commands' scripts that look like file names, if those write at all."""
    return list(filter(_looks_like_a_file, dict.fromkeys(_writing_scripts(commands).replace('"', "'").split("'"))))


def _looks_like_a_file(text: str) -> bool:
    return "." in text.strip(".") and "\n" not in text and len(text) < _MAX_PATH_CHARACTERS


def _writing_scripts(commands: list[Command]) -> str:
    """The text of the commands' scripts, if those write at all."""
    scripts = " ".join(map(inline_script, commands))[:_MAX_SCRIPT_CHARACTERS]
    return scripts if any(sign in scripts.lower().replace('"', "'") for sign in _SIGNS_OF_WRITING) else ""
