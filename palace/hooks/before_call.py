"""What happens before a tool call."""

import os
import re

from palace import project
from palace.actions.action import Action
from palace.checks.subjects import EditAfterReading
from palace.clients.event import HookEvent
from palace.conversation.reply import GO_ON, Reply
from palace.conversation.state import Conversation
from palace.decision.deciding import Actor, decide
from palace.decision.waivers import is_on
from palace.enforcement.hidden_status import warn_of_hidden_status
from palace.enforcement.ruling import rule_on
from palace.hooks import tool_calls
from palace.hooks.faults import surviving
from palace.journal import clock, slots
from palace.project import client_folder
from palace.standards.scope import Scope
from palace.tracking.tracker import Tracker

_MAX_TOKEN_CHARACTERS = 5000


def before_call(event: HookEvent, conversation: Conversation) -> Reply:
    if event.tool == "palace":  # No rule can cut the agent off from the rules.
        conversation.claim_project()
        if event.tool_name.endswith("palace_acknowledge"):
            _acknowledge(conversation, _tokens_in(event.input.get("tokens")))
        return GO_ON
    action = tool_calls.action_of(event, conversation)
    acknowledging = [command for command in action.commands if command.is_palace("ack")]
    _acknowledge(conversation, [token for command in acknowledging for token in command.operands[1:]])
    verdict = decide(action, conversation.scope, _actor(event, conversation))
    reply, raised = rule_on(conversation, action, verdict, event.can_ask)
    with surviving(conversation.for_user):  # What has been decided stands.
        if raised and conversation.config.learns:
            from palace.learning.habits import notice_violations

            notice_violations(conversation.under(raised[0].scope), raised)
        if reply.refusal:
            return reply
        for scope in verdict.scopes:
            warn_of_hidden_status(conversation.under(scope), action, event.tells_status)
        if any(scope.wants(EditAfterReading.TRIGGER) for scope in verdict.scopes):
            _note_what_is_read(conversation, action)
        if action.may_write and (verdict.scopes or is_on(conversation.journal, conversation.scope)):
            _note_how_the_turn_began(conversation, action, [scope for scope in verdict.scopes if scope.is_judged])
            Tracker(conversation.tracked).before_call(event.call_key, action)
    return reply


def _note_how_the_turn_began(conversation: Conversation, action: Action, judged: list[Scope]) -> None:
    for root in {scope.root for scope in judged if scope.root}:
        from palace.tracking.turn_notes import TurnNotes

        named = filter(None, (project.relative(root, os.path.realpath(touch.path)) for touch in action.touched))
        git = conversation.places.budget.git(root)
        TurnNotes(conversation.session).note_start(git, clock.peek(conversation.journal), named)


def _note_what_is_read(conversation: Conversation, action: Action) -> None:
    paths = (os.path.realpath(touch.path) for touch in (*action.reads, *action.folder.read_by(action.commands)))
    slots.FILES_READ.of(conversation.session).put_all(conversation.journal, dict.fromkeys(paths, True))


def _actor(event: HookEvent, conversation: Conversation) -> Actor:
    started_in = client_folder() or slots.STARTED_IN.get(conversation.journal, conversation.session)
    return Actor(conversation.journal, conversation.session, started_in or event.cwd)


def _tokens_in(given: object) -> list[str]:
    """Models also send the list as one string."""
    return re.findall(r"[^\W_]+", str(given or "")[:_MAX_TOKEN_CHARACTERS])


def _acknowledge(conversation: Conversation, tokens: list[str]) -> None:
    if tokens:
        from palace.enforcement.briefing import Briefing

        Briefing(conversation).acknowledge(tokens)
