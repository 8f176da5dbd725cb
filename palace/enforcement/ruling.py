"""From the verdict on a tool call to the reply, and to what the agent and the user hear beside it."""

from typing import NamedTuple

from palace import files
from palace.actions.action import Action
from palace.checks.subjects import Work
from palace.conversation.reply import GO_ON, Reply
from palace.conversation.state import Conversation
from palace.decision.allowances import Allowances
from palace.decision.verdict import Verdict, Violation
from palace.enforcement import open_violations
from palace.enforcement.explaining import explain, size, tell_of_misses
from palace.enforcement.listening import note_refusal
from palace.journal import slots
from palace.redact import excerpt
from palace.standards.model import Rule

_MAX_REMINDERS = 5
_MAX_RULES_IN_A_QUESTION = 3
_REMINDER_CHARACTERS = 1000
_QUESTION_RULE_CHARACTERS = 300
_QUESTION_FOUND_CHARACTERS = 200
_WHAT_CHARACTERS = 120
_REFUSAL_BYTES = 1800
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
    if (is_refused or questions) and _uses_an_allowance(conversation, action, errors + questions):
        open_violations.allow(conversation, errors + questions)
    elif is_refused:
        return Ruling(_refuse(conversation, action, verdict.objection, errors, questions, demand), errors)
    elif questions:
        reply = _ask(conversation, action, questions, can_ask)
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


def _uses_an_allowance(conversation: Conversation, action: Action, stopping: list[Violation]) -> bool:
    return Allowances(conversation.journal, conversation.scope).use(action, stopping, conversation.session)


def _what(action: Action) -> str:
    return excerpt(action.what, _WHAT_CHARACTERS)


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


def _register(conversation: Conversation, action: Action, violations: list[Violation]) -> str:
    """Keep the refusal for `palace allow`, and return its id."""
    conversation.claim_project()
    return Allowances(conversation.journal, conversation.scope).register(action, _what(action), violations)


def _refuse(
    conversation: Conversation,
    action: Action,
    objection: str,
    errors: list[Violation],
    questions: list[Violation],
    demand: str,
) -> Reply:
    refusal_id = _register(conversation, action, errors + questions)
    if errors or objection:
        note_refusal(conversation, refusal_id, [error.rule.id for error in errors])
    what = _what(action)
    if errors:
        open_violations.record(conversation, "blocked", errors, {"refusal": refusal_id, "what": what})
        wider_way_out = f"`palace mute {errors[0].rule.id}` silences the rule"
    else:
        conversation.record("refused", {"refusal": refusal_id, "what": what, "by": "guard" if objection else "gate"})
        wider_way_out = "`palace pause` stops Palace here"
    in_the_chat = ", as does the message `palace allow`" if errors or objection else ""
    way_out = f"`palace allow {refusal_id}` lets it through once{in_the_chat}; {wider_way_out}."
    paragraphs = []
    if objection:
        paragraphs.append(f"Palace blocked this: {objection}")
    elif errors:
        paragraphs += ["Palace blocked this: it breaks a required standard.", explain(errors, _REFUSAL_BYTES)]
    if paragraphs:
        conversation.tell_user(f"Palace blocked: {what}. {way_out}")
    if demand:
        paragraphs.append(demand)
    paragraphs.append(f"Refusal {refusal_id}. If it is wrong, tell the user: {way_out}")
    return Reply(refusal="\n\n".join(paragraphs))


def _ask(conversation: Conversation, action: Action, questions: list[Violation], can_ask: bool) -> Reply:
    refusal_id = _register(conversation, action, questions)
    note_refusal(conversation, refusal_id, [])
    first = questions[0]
    conversation.under(first.scope).record(
        "asked", {"standard": first.standard.key, "rule": first.rule.id, "refusal": refusal_id, "what": _what(action)}
    )
    allowing = f"`palace allow {refusal_id}`"
    if not can_ask:
        conversation.tell_user(
            f"Palace: the agent needs your yes for: {_what(action)}. The message `palace allow` gives it once."
        )
        return Reply(
            refusal=f"Palace stopped this: ask the user first.\n\n{explain(questions, _REFUSAL_BYTES)}\n\n"
            f"Refusal {refusal_id}. If they agree, they send the message `palace allow`, or run {allowing}; "
            "then make the same call again."
        )
    texts = (question.rule.text[:_QUESTION_RULE_CHARACTERS] for question in questions[:_MAX_RULES_IN_A_QUESTION])
    rules = " ".join(dict.fromkeys(f"“{text}”" for text in texts))
    # Where nobody is there to ask, the client refuses, and the agent reads this.
    return Reply(
        question=f"Palace: only with the user's yes: {first.actual[:_QUESTION_FOUND_CHARACTERS]}. {rules} "
        f"(If no prompt came, ask the user to run {allowing}.)"
    )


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
