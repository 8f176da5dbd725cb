"""Record the agent's runs of gates' commands: how each ended, on which files, and what failed."""

from palace.checks.shell.commands import Command, commands_in
from palace.completion import quality, runs
from palace.completion.contents import seen_by_a_run
from palace.completion.failures import GateHistory, failures_in, first_change_of
from palace.completion.results import results_of
from palace.conversation.state import Conversation
from palace.journal import slots
from palace.journal.records import BackgroundRun, Run, RunStatus
from palace.redact import redact
from palace.tracking.authorship import brings_work


def with_its_files(there: Conversation, run: Run, commands: list[Command], began: float) -> Run:
    """A run that has just ended, or gone into the background. `began` is by the clock."""
    if any(brings_work(command) or command.subcommand == "commit" for command in commands):
        return run  # The files that it saw may be gone.
    return run._replace(saw=seen_by_a_run(there.places.budget.git(there.root), there.session, began))


def record(there: Conversation, whole: Run, commands: list[Command], output: str, tells_status: bool) -> None:
    """Record a line that runs a gate's command."""
    met = quality.gates_run_by(there.scope, commands)
    untold = [command for _, command in met if not any(outer.is_palace("run") for outer in command.chain())]
    ran = [*runs.runs_in(whole, commands, output), *results_of(untold, commands, whole, output, tells_status)]
    runs.record(there.journal, there.session, there.root, ran)
    is_one_run = len({command.source for _, command in met}) == 1
    status = ran[-1].status if ran[-1] is not whole or all(command.decisive for _, command in met) else "unknown"
    if status == "passed" or (status == "failed" and is_one_run):
        failures = failures_in(output) if status == "failed" else []
        first_change = first_change_of(there.journal, there.session)
        for wanted, _ in met if is_one_run or ran[-1] is whole else ():
            GateHistory(there.journal, there.root, wanted).add(whole.at, failures, first_change)


def await_the_end(there: Conversation, task_id: str, run: Run) -> None:
    waiting = BackgroundRun(root=there.root, run=list(run._replace(line=redact(run.line))))
    slots.BACKGROUND_RUNS.of(there.session).put(there.journal, task_id, waiting)


def record_the_end(conversation: Conversation, task_id: str, status: RunStatus, output: str) -> None:
    """A task has ended in the background. If it ran a gate, that counts for the files that it began with."""
    if waiting := slots.BACKGROUND_RUNS.of(conversation.session).take(conversation.journal, task_id):
        whole = Run(*waiting["run"])._replace(status=status)
        there = conversation.under(conversation.scope.elsewhere(conversation.places.around(waiting["root"])))
        record(there, whole, commands_in(whole.line), output, tells_status=status != "unknown")
