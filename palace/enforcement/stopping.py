"""Stop a tool call, by a refusal or a question to the user, and keep it for `palace allow`."""

from palace.actions.action import Action
from palace.conversation.reply import Reply
from palace.conversation.state import Conversation
from palace.decision.allowances import Allowances
from palace.decision.verdict import Violation
from palace.enforcement import open_violations
from palace.enforcement.explaining import explain
from palace.enforcement.listening import note_refusal
from palace.redact import excerpt

_MAX_RULES_IN_A_QUESTION = 3
_QUESTION_RULE_CHARACTERS = 300
_QUESTION_FOUND_CHARACTERS = 200
_WHAT_CHARACTERS = 120
_REFUSAL_BYTES = 1800


def _what(action: Action) -> str:
    return excerpt(action.what, _WHAT_CHARACTERS)


def uses_an_allowance(conversation: Conversation, action: Action, stopping: list[Violation]) -> bool:
    return Allowances(conversation.journal, conversation.scope).use(action, stopping, conversation.session)


def _register(conversation: Conversation, action: Action, violations: list[Violation]) -> str:
    """Keep the refusal for `palace allow`, and return its id."""
    conversation.claim_project()
    return Allowances(conversation.journal, conversation.scope).register(action, _what(action), violations)


def refuse(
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


def ask(conversation: Conversation, action: Action, questions: list[Violation], can_ask: bool) -> Reply:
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
