"""`palace learn`."""

from palace.cli.auditing import tell_of_the_skipped
from palace.cli.output import Json, count, echo, here, show_json
from palace.cli.reporting import Since
from palace.errors import PalaceError
from palace.insights.figures import moment_of
from palace.learning import history
from palace.transcripts.reading import Transcripts


def learn(since: Since = None, as_json: Json = False) -> None:
    """List what you kept repeating in this project's past Claude Code and Codex conversations.

    Example: palace learn --since 90d
    """
    library, scope = here()
    if not library.config.learns:
        raise PalaceError("PALACE_LEARN=0 has turned learning off, so nothing was read. Unset it, and try again.")
    if not scope.project:
        raise PalaceError("There is no project here. Run this in the project whose conversations you mean.")
    transcripts = Transcripts(scope.project, moment_of(since) if since else 0)
    history.learn(library, scope, (step for steps in transcripts for step in steps if step.kind == "prompt"))
    found = history.candidates(library, scope)
    tell_of_the_skipped(transcripts)
    if as_json:
        show_json({"candidates": found, "conversations": len(transcripts.sessions), "skipped": transcripts.skipped})
        return
    echo(f"Read {count(len(transcripts.sessions), 'conversation')} of {scope.name}.")
    for candidate in found:
        echo(f"\n[{candidate['id']}] {candidate['text']} ({count(candidate['conversations'], 'conversation')})")
        for quote in candidate["quotes"]:
            echo(f"  > {quote}")
    if found:
        echo("\nNothing binds yet. Run `palace review`, or ask your agent: Turn what palace learn found into rules.")
    else:
        echo("Nothing that your standards lack came up in three or more of them.")
