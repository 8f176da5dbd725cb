"""Have a turn judged when it ends. That sends the agent back once at most, and never refuses anything."""

import time
from functools import partial

from palace import files
from palace.agent.asking import UsersAgent
from palace.conversation.reply import GO_ON, Reply
from palace.conversation.state import Conversation
from palace.decision.waivers import Waivers, is_on
from palace.enforcement import findings
from palace.journal import slots
from palace.journal.records import RaisedFinding
from palace.judging.hearing import Hearing, Judgement
from palace.judging.turn import work_of
from palace.project import find_project
from palace.tracking.turn_notes import TurnNotes

_MOST_QUESTIONS = 4  # They are put at the same time.
_RULE_CHARACTERS = 400


def judge_the_turn(conversation: Conversation, client: str, last_message: str, most_seconds: float) -> Reply:
    """What the agent does after a finding has sent it back is not judged again."""
    journal = conversation.journal
    turn = slots.TURN.get(journal, conversation.session)
    notes = TurnNotes(conversation.session)
    try:
        was_sent_back = findings.settle(conversation, has_worked=bool(notes.starts()))
        hearings = [] if was_sent_back else _hearings(conversation, notes, last_message)
    finally:
        notes.drop()
    seconds = min(conversation.config.settings["judge_seconds"], most_seconds)
    deadline = time.monotonic() + seconds
    raised = []
    for there, hearing in hearings:
        judgement = _hold(there, hearing, client, deadline)
        if judgement.left_out:
            late = f"No answer came within {seconds:.0f} s (`settings.judge_seconds`)."
            _tell_of_a_miss(there, late if time.monotonic() > deadline else judgement.left_out[0])
        raised += _new_findings(there, judgement)
    has_moved_on = slots.TURN.get(journal, conversation.session) != turn
    return findings.raise_all(conversation, raised, may_send_back=not has_moved_on) if raised else GO_ON


def _hearings(conversation: Conversation, notes: TurnNotes, last_message: str) -> list[tuple[Conversation, Hearing]]:
    hearings = []
    for start in notes.starts():
        there = conversation.under(conversation.scope.elsewhere(find_project(start["root"])))
        if there.scope.is_judged and is_on(there.journal, there.scope):
            work = work_of(there.tracked, notes, start, last_message)
            hearings.append((there, Hearing(there.scope, Waivers(there.journal, there.scope), work, _MOST_QUESTIONS)))
    return hearings


def _hold(there: Conversation, hearing: Hearing, client: str, deadline: float) -> Judgement:
    find_agent = partial(UsersAgent, there.journal, there.config.settings, there.scope.name, client)
    judgement = hearing.hold(find_agent, lambda: time.monotonic() < deadline)
    questions, tokens, seconds = judgement.spent
    for key in {asked.standard.key for asked in judgement.heard}:
        there.record("heard", {"standard": key, "questions": questions, "tokens": tokens, "seconds": round(seconds, 1)})
    return judgement


def _tell_of_a_miss(there: Conversation, why: str) -> None:
    """Once for each cause. What a client printed stands in brackets, and differs each time."""
    if there.first_time(f"not judged {files.fingerprint(why.partition('(')[0])}"):
        there.tell_user(f"Palace did not judge this turn, or not all of it. {why}")


def _new_findings(there: Conversation, judgement: Judgement) -> list[RaisedFinding]:
    silenced = slots.SILENCED.of(there.session).keys(there.journal)
    return [
        RaisedFinding(
            root=there.root,
            project=there.scope.name,
            standard=found.standard.key,
            rule_id=found.rule.id,
            rule=found.rule.text[:_RULE_CHARACTERS],
            file=found.file,
            line=found.line,
            quote=found.quote,
            is_added=found.is_added,
            why=found.why,
            sends_back=found.sends_back,
        )
        for found in judgement.findings
        if found.rule.id not in silenced
        and there.first_time(f"judged {files.fingerprint(found.rule.id, found.file, found.quote)}")
    ]
