"""Say beforehand that Palace may not learn how a gate's command ends."""

from palace.actions.action import Action
from palace.checks.shell.commands import Command
from palace.checks.shell.sameness import triggers_for_runs_of
from palace.conversation.state import Conversation
from palace.standards.scope import Scope

_SAID = "hidden status"


def may_run_a_gate(scope: Scope, commands: list[Command]) -> bool:
    """Going by their programs alone, which is quick."""
    names = {name for command in commands for name in triggers_for_runs_of(command)}
    return any(map(scope.wants, names))


def _hides_its_status(command: Command, client_tells_status: bool) -> bool:
    """A pipe does not count, since the output mostly tells, and the agent is not stopped if it does not."""
    if any(outer.is_palace("run") for outer in command.chain()):
        return False
    return not client_tells_status or (not command.decisive and command.source.then == "||")


def warn_of_hidden_status(conversation: Conversation, action: Action, client_tells_status: bool) -> None:
    """Once in a conversation."""
    hidden = [command for command in action.commands if _hides_its_status(command, client_tells_status)]
    if (
        not hidden
        or action.only_reads
        or not may_run_a_gate(conversation.scope, hidden)
        or conversation.has_said(_SAID)
    ):
        return
    from palace.completion.quality import gates_run_by  # Few calls run a gate's program.

    for wanted, _ in gates_run_by(conversation.scope, hidden)[:1]:
        if conversation.first_time(_SAID):
            conversation.tell_agent(
                f"Palace: the exit status of `{wanted}` is hidden here, so this call may not meet its gate. "
                f"For that, use `palace run -- {wanted}`, whose output may be piped."
            )
