"""Tell whether a command is the one that a gate asks for, however the project spells it."""

import shlex
from functools import lru_cache

from palace.checks.shell import tools
from palace.checks.shell.commands import Command, commands_in, parse_pattern
from palace.checks.shell.launchers import in_container

_WRAPPERS = {"mvnw": ["mvn"], "gradlew": ["gradle"], "py.test": ["pytest"], "docker-compose": ["docker", "compose"]}
_INTERPRETERS = ("php", "ruby", "python", "node", "perl")
_ONLY_SHOW_MORE = ("-v", "--verbose", "-q", "--quiet", "-s", "--silent", "--color", "--no-color", "--")


def cores_of(command: Command) -> list[Command]:
    """What it comes to without the project's wrapper, interpreter or container. A gate goes by these; no ban does."""
    if command.program in _WRAPPERS:
        return cores_of(Command([*_WRAPPERS[command.program], *command.words[1:]], command.source))
    if inside := in_container(command.family, command.words):
        return [core for inner in commands_in(shlex.join(inside)) for core in cores_of(inner)]
    if command.family in _INTERPRETERS and "/" in "".join(command.words[1:2]):
        return [Command(command.words[1:], command.source)]
    return [command]


@lru_cache(maxsize=256)
def _core_of_pattern(pattern: str) -> str:
    """Launchers count for nothing either."""
    wanted = parse_pattern(pattern)
    core = cores_of(commands_in(pattern)[-1] if any(wanted.launched()) else wanted)[-1]
    return pattern if core is wanted else shlex.join(core.words)


def triggers_for_runs_of(command: Command) -> set[str]:
    """Those of the gates that ask for its program."""
    families = (core.family for core in cores_of(command))
    return {f"runs {'a script' if family in tools.OWN_SUBCOMMANDS else family}" for family in families}


def _proves_nothing(command: Command, wanted: Command) -> bool:
    """Whether it only lists the work, or leaves out the tests or what is wanted."""
    added = {name: values for name, values in command.options.items() if name not in wanted.options}
    switched_on = {name for name, values in added.items() if values != ["false"]} | set(command.words[1:])
    signs = tools.PROVES_NOTHING.get(command.family, "").split()
    if not (switched_on - set(wanted.words)).isdisjoint(signs):
        return True
    excluded = {task.rpartition(":")[2] for task in added.get("--exclude-task", ())}
    return not excluded.isdisjoint({"test", "check", *wanted.operands})


def _adds_to(command: Command, wanted: Command) -> bool:
    operands = [operand for operand in command.operands if operand not in ("run", *wanted.operands)]
    return bool(operands or command.options.keys() - wanted.options.keys() - set(_ONLY_SHOW_MORE))


def really_runs(command: Command, pattern: str, exactly: bool = False) -> bool:
    """`exactly` if it may have no further argument, such as one that picks some of the tests."""
    core_pattern = _core_of_pattern(pattern)
    wanted = parse_pattern(core_pattern)
    wants_a_look = wanted.only_asks(core_pattern)  # As `git config user.email` does.
    for core in cores_of(command):
        if core.fits(core_pattern, any_manager=True) and (wants_a_look or not core.only_asks(core_pattern)):
            return not _proves_nothing(core, wanted) and not (exactly and _adds_to(core, wanted))
    return False
