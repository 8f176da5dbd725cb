"""From the verdict on a tool call to the reply, and to what the agent and the user hear beside it."""

from typing import NamedTuple

from palace import files
from palace.actions.action import Action
from palace.checks.subjects import Work
from palace.conversation.reply import GO_ON, Reply
from palace.conversation.state import Conversation
from palace.decision.verdict import Verdict, Violation
from palace.enforcement import open_violations
from palace.enforcement.explaining import explain, size, tell_of_misses
from palace.journal import slots
from palace.standards.model import Rule

_MAX_REMINDERS = 5
_REMINDER_CHARACTERS = 1000
_WARNING_BYTES = 1200
# What a demand for acknowledgment leaves free in its message.
_WAY_OUT_BYTES = 300
_VIOLATIONS_BYTES = 2200


class Ruling(NamedTuple):
    reply: Reply
    raised: list[Violation]  # Those that the agent was refused for, or warned of.


def rule_on(conversation: Conversation, action: Action, verdict: Verdict, can_ask: bool) -> Ruling:
    """Refuse the call, put it to the user, or let it go on. `can_ask` if the client can show the user a question."""
    _tell_of_the_unchecked(conversation, action, verdict)
    found = open_violations.unsilenced(conversation, verdict.violations)
    errors, spoken_for = _parted_by_the_users_word(conversation, [violation for violation in found if violation.blocks])
    questions = spoken_for + [violation for violation in found if violation.outcome == "ask"]
    demand = _demand_for_acknowledgment(conversation, action, verdict)
    is_refused = bool(verdict.objection or errors or demand)
    reply = GO_ON
    if is_refused or questions:
        from palace.enforcement import stopping  # A call that passes needs none of it.

        if stopping.uses_an_allowance(conversation, action, errors + questions):
            open_violations.allow(conversation, errors + questions)
        elif is_refused:
            return Ruling(stopping.refuse(conversation, action, verdict.objection, errors, questions, demand), errors)
        else:
            reply = stopping.ask(conversation, action, questions, can_ask)
    if reply.refusal:
        return Ruling(reply, [])
    _remind(conversation, action, verdict)
    warned = _warn(conversation, [violation for violation in found if violation.outcome == "warn"])
    return Ruling(reply, warned)


def _parted_by_the_users_word(
    conversation: Conversation, errors: list[Violation]
) -> tuple[list[Violation], list[Violation]]:
    """Those that are refused, and those that the user is asked about, since they have spoken for them."""
    spoken_for = [error for error in errors if _is_spoken_for(conversation, error)]
    return [error for error in errors if error not in spoken_for], spoken_for


def _is_spoken_for(conversation: Conversation, error: Violation) -> bool:
    from palace.enforcement.users_word import speaks_for, word_of  # A call that passes needs none of it.

    word = word_of(conversation)
    if isinstance(error.subject, Work) and error.rule.id not in word["answered"]:
        from palace.enforcement.declined_gates import DeclinedGates  # And a ban needs no git.

        return DeclinedGates(conversation.under(error.scope)).include(error.check)
    return speaks_for(word, error)


def _tell_of_the_unchecked(conversation: Conversation, action: Action, verdict: Verdict) -> None:
    tell_of_misses(conversation, verdict)
    for clash in verdict.clashes:
        if conversation.first_time(f"clash {files.fingerprint(clash)}"):
            conversation.tell_user(f"Palace: {clash}")
    if action.unreadable and verdict.parts:
        conversation.tell_agent(f"Palace: {action.unreadable}")
        conversation.tell_user(f"Palace: {action.unreadable}")


def _demand_for_acknowledgment(conversation: Conversation, action: Action, verdict: Verdict) -> str:
    """The required standards that the agent must read before this call, with their token; empty if there are none."""
    if action.only_reads:
        return ""
    acknowledged = slots.ACKNOWLEDGED.of(conversation.key).keys(conversation.journal)
    taken = _WAY_OUT_BYTES + (_VIOLATIONS_BYTES if verdict.violations else size(verdict.objection))
    for scope in verdict.scopes:
        if all(standard.digest in acknowledged for standard in scope.standards if standard.required):
            continue
        from palace.enforcement.briefing import ROOM, Briefing  # Most calls come after the acknowledgment.

        paths = action.within(scope.project).written_paths()
        as_it_stands = conversation.scope.elsewhere(scope.project)  # Without the languages that the call brings.
        if demand := Briefing(conversation.under(as_it_stands)).refusal(paths, ROOM - taken):
            return demand
    return ""


def _remind(conversation: Conversation, action: Action, verdict: Verdict) -> None:
    """Of the rules whose moment has come: by their own check, or by a name in their text."""
    due: list[Rule] = []
    for reminder in open_violations.unsilenced(conversation, verdict.reminders):
        if len(due) < _MAX_REMINDERS and conversation.first_time(f"reminder {reminder.rule.id}"):
            due.append(reminder.rule)
    for scope in verdict.scopes if action.may_write else ():
        if any(standard.names for standard in scope.standards):
            from palace.enforcement.recalling import recalled  # A call that passes pays for each import.

            due += recalled(conversation.under(scope), action)
    if due:
        lines = (f"- {rule.text[:_REMINDER_CHARACTERS]}" for rule in due)
        conversation.tell_agent("\n".join(["Palace: the user's rules for what you are doing now:", *lines]))


def _warn(conversation: Conversation, warnings: list[Violation]) -> list[Violation]:
    """Returns those that are new to the agent."""
    fresh = open_violations.unwarned(conversation, warnings)
    if fresh:
        open_violations.record(conversation, "warned", fresh, {})
        rule = "a rule that only warns" if fresh[0].standard.required else "a recommended rule"
        conversation.tell_agent(f"Palace: this goes against {rule}.\n\n{explain(fresh, _WARNING_BYTES)}")
    return fresh
