"""Say beforehand that a run such as `make test | tail` cannot meet a gate."""

from palace.actions.action import Action
from palace.checks.shell.commands import Command, trigger_for_runs_of
from palace.conversation.state import Conversation

_SAID = "hidden status"


def _is_told_by_palace(command: Command) -> bool:
    return any(outer.is_palace("run") for outer in command.chain())


def warn_of_hidden_status(conversation: Conversation, action: Action, client_tells_status: bool) -> None:
    """Once in a conversation."""
    untold = [command for command in action.commands if not _is_told_by_palace(command)]
    hidden = [command for command in untold if not (command.decisive and client_tells_status)]
    names = set(map(trigger_for_runs_of, hidden))
    gating = [standard for standard in conversation.scope.standards if not standard.triggers.isdisjoint(names)]
    if not gating or conversation.has_said(_SAID):
        return
    from palace.checks.kinds.ran import gates_met_by

    checks = (check for standard in gating for _, check in standard.checks_triggered_by(names))
    wanted = next(gates_met_by(hidden, checks), None)
    if wanted and conversation.first_time(_SAID):
        plainly = f"`{wanted}` by itself, put `set -o pipefail;` before a pipe, or use " if client_tells_status else ""
        conversation.tell_agent(
            f"Palace: the exit status of `{wanted}` is hidden here, so this call cannot meet its gate. "
            f"For that, run {plainly}`palace run -- {wanted}`, whose output may be piped."
        )
