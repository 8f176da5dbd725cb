"""`palace learn`."""

from collections import defaultdict
from contextlib import suppress
from functools import partial
from typing import Annotated

import typer
from filelock import FileLock

from palace import folders
from palace.agent.asking import AgentUnavailable, UsersAgent, tokens_in
from palace.authoring import proposing
from palace.authoring.guide import guide
from palace.authoring.questions import facts_of
from palace.checks.kinds.base import Check
from palace.cli.auditing import tell_of_the_skipped
from palace.cli.config_edit import set_for_project
from palace.cli.output import Json, Yes, count, echo, here, on_terminal, progress_bar, show_json
from palace.cli.reporting import Since
from palace.dashboard import notes as dashboard
from palace.decision import trials
from palace.decision.rule_trials import try_rules
from palace.errors import PalaceError
from palace.insights.figures import moment_of
from palace.insights.rule_advice import prevention_for
from palace.journal import slots
from palace.journal.records import TriedCheck
from palace.learning import history
from palace.learning.drawing import Credit, Drawing
from palace.learning.history import LessonCandidate
from palace.learning.past_messages import messages_in
from palace.standards import batches
from palace.standards.judgement import Unchecked, naming
from palace.standards.library import Library
from palace.standards.model import Rule, Standard, pack
from palace.standards.scope import Scope
from palace.standards.trial_results import lines_about
from palace.transcripts.reading import Transcripts

_QUOTES = 3
_RULE_CHARACTERS = 150
_WHAT_IS_SENT = (
    "what you typed, each message with a few lines on what the agent had just done, and your rules. "
    "Pastes and tool output stay out, and secrets are masked"
)


class CorrectedRule(Unchecked):
    conversations: int
    quotes: list[str]
    remedy: str


def _tried(scope: Scope, rule: str, check: Check) -> TriedCheck:
    unwritten = Standard(scope.lessons_vault, "", "", "recommended", pack([], []), b"")
    (trial,) = try_rules(
        scope.root, [(unwritten, Rule("", rule, checks=[check]))], partial(trials.try_checks_aside, scope)
    )
    return trial.checks[0]


def _drawn_by_the_agent(library: Library, scope: Scope, transcripts: Transcripts, is_wanted: bool) -> Drawing | None:
    """Say what would be sent, and to whom. Unless it `is_wanted` already, ask."""
    try:
        agent = UsersAgent(library.journal, library.config.settings, scope.name)
    except AgentUnavailable:
        if is_wanted:
            raise
        return None
    with FileLock(folders.state("learning.lock")):
        messages = (message for steps in transcripts for message in messages_in(steps))
        drawing = Drawing(library.journal, scope, messages, f"{guide()}\n\n{facts_of(scope.root)}")
        if drawing.questions:
            tokens = sum(map(tokens_in, drawing.questions))
            size = f"{count(len(drawing.new_messages), 'new message')}, in about {tokens:,} tokens"
            echo(
                f"{agent.title} can draw lessons{agent.terms}. It is sent {_WHAT_IS_SENT}. That is {size}.", error=True
            )
        if not (is_wanted or (drawing.questions and typer.confirm("Have it read them?", default=True))):
            return None
        with progress_bar(f"{agent.title} is reading") as progress:
            drawing.draw(agent, partial(_tried, scope), progress)
    echo(f"{agent.title}: {agent.spent.in_words()}.", error=True)
    return drawing


def _offer_of_a_check(library: Library, scope: Scope, credits: list[Credit]) -> str:
    """Leave the first check that is proved for the user's review."""
    for (standard, rule), _, check in credits:
        with suppress(PalaceError):
            if (
                check
                and not rule.checks
                and (items := proposing.propose(library, scope, standard, [(rule.id, check)]).items)
            ):
                batches.add(library.journal, standard, "corrections", items)
                return "A check for it waits in `palace review`."
    return ""


def _corrected(library: Library, scope: Scope, credits: list[Credit]) -> list[CorrectedRule]:
    by_rule: dict[tuple[str, str], list[Credit]] = defaultdict(list)
    for credit in credits:
        by_rule[credit.owned.standard.key, credit.owned.rule.id].append(credit)
    rows = [
        CorrectedRule(
            **naming(*own[0].owned),
            conversations=len({message.session for credit in own for message, _ in credit.quoted}),
            quotes=list(dict.fromkeys(quote for credit in own for _, quote in credit.quoted))[:_QUOTES],
            remedy=_offer_of_a_check(library, scope, own) or prevention_for(library.journal, scope, *own[0].owned),
        )
        for own in by_rule.values()
    ]
    return sorted(rows, key=lambda row: -row["conversations"])


def _show(found: list[LessonCandidate], corrected: list[CorrectedRule]) -> None:
    for candidate in found:
        echo(f"\n[{candidate['id']}] {candidate['text']} ({count(candidate['conversations'], 'conversation')})")
        check = lines_about(candidate["check"], samples=1) if candidate["check"] else []
        for line in (*(f"> {quote}" for quote in candidate["quotes"]), *check):
            echo(f"  {line}")
    for row in corrected:
        times = count(row["conversations"], "conversation")
        echo(f"\nCorrected despite rule {row['rule_id']} ({times}): {row['requirement'][:_RULE_CHARACTERS]}", "yellow")
        for line in filter(None, (*(f"> {quote}" for quote in row["quotes"]), row["remedy"])):
            echo(f"  {line}")
    echo("\nNothing binds yet. Accept or reject each in `palace review`." if found else "\nNo lesson waits.")


def _learn_in_the_background(library: Library, scope: Scope, transcripts: Transcripts) -> None:
    """Leave one line for the project's next conversation, if there is anything to say."""
    known = {candidate["id"] for candidate in history.candidates(library, scope)}
    try:
        drawing = _drawn_by_the_agent(library, scope, transcripts, is_wanted=True)
        assert drawing
        failures = drawing.failures
        corrected = _corrected(library, scope, drawing.credits)
    except AgentUnavailable as error:
        failures, corrected = [str(error)], []
    new = [candidate for candidate in history.candidates(library, scope) if candidate["id"] not in known]
    found = {"new lesson": len(new), "corrected rule": len(corrected)}
    if told := " and ".join(count(number, what) for what, number in found.items() if number):
        slots.NEWS_OF_LEARNING.put(library.journal, scope.name, f"Palace found {told}. See `palace review`.")
    elif failures:
        slots.NEWS_OF_LEARNING.put(library.journal, scope.name, f"Palace could not draw lessons: {failures[0]}")
    dashboard.keep_current(library)


def _set_daily(library: Library, scope: Scope, is_on: bool) -> None:
    set_for_project(scope.name, "learn", is_on)
    if is_on:
        agent = UsersAgent(library.journal, library.config.settings, scope.name)
        echo(f"Once a day, {agent.title} is now sent {_WHAT_IS_SENT}. `palace learn --no-daily` ends that.", error=True)
    else:
        echo(f"Palace does not learn by itself in {scope.name}.", error=True)


def learn(
    since: Since = None,
    with_agent: Annotated[
        bool | None, typer.Option("--agent/--no-agent", help="Have your own agent draw the lessons.")
    ] = None,
    daily: Annotated[
        bool | None, typer.Option("--daily/--no-daily", help="Let that repeat by itself in this project, or end it.")
    ] = None,
    in_background: Annotated[
        bool, typer.Option("--in-background", hidden=True, help="Palace passes this to its daily run.")
    ] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Draw lessons from this project's past Claude Code and Codex conversations.

    On a terminal it offers to have your agent read them. Without one, it lists the plain rules that you kept stating.

    Example: palace learn --agent --since 90d
    """
    library, scope = here()
    if not scope.project:
        raise PalaceError("There is no project here. Run this in the project whose conversations you mean.")
    if daily is False:
        _set_daily(library, scope, False)
        return
    if not library.config.learns:
        raise PalaceError("PALACE_LEARN=0 has turned learning off, so nothing was read. Unset it, and try again.")
    transcripts = Transcripts(scope.project, moment_of(since) if since else 0)
    if in_background:
        if scope.learn_setting:
            _learn_in_the_background(library, scope, transcripts)
        return
    may_ask = on_terminal() and not (yes or as_json) and with_agent is None
    history.learn(library, scope, (step for steps in transcripts for step in steps if step.kind == "prompt"))
    tell_of_the_skipped(transcripts)
    drawing = _drawn_by_the_agent(library, scope, transcripts, bool(with_agent)) if with_agent or may_ask else None
    _tell(library, scope, transcripts, drawing, as_json)
    if daily or (may_ask and drawing and scope.learn_setting is None):
        _set_daily(library, scope, daily or typer.confirm("Repeat this by itself, at most daily?", default=False))
    if drawing and drawing.failures:
        raise typer.Exit(1)


def _tell(library: Library, scope: Scope, transcripts: Transcripts, drawing: Drawing | None, as_json: bool) -> None:
    found = history.candidates(library, scope)
    corrected = _corrected(library, scope, drawing.credits) if drawing else []
    conversations = len(transcripts.sessions)
    dashboard.keep_current(library)
    for failure in dict.fromkeys(drawing.failures if drawing else ()):
        echo(f"{failure} `palace learn --agent` goes on from here.", "red", error=True)
    if as_json:
        show_json(
            {
                "candidates": found,
                "corrected": corrected,
                "conversations": conversations,
                "skipped": transcripts.skipped,
            }
        )
        return
    echo(f"Read {count(conversations, 'conversation')} of {scope.name}.")
    _show(found, corrected)
    if not drawing:
        echo("Most corrections are no plain rules. `palace learn --agent` has your agent find those.")
