"""What the agent and the user hear about a call that does not simply pass."""

from palace.conversation.state import Conversation
from palace.enforcement import verdicts
from palace.enforcement.action import Action
from palace.enforcement.waivers import Waivers
from palace.redact import excerpt
from palace.standards.validation import Assessment, Violation

_MAX_REMINDERS = 5


class Ruling:
    def __init__(
        self, conversation: Conversation, action: Action, waivers: Waivers, assessment: Assessment | None
    ) -> None:
        assessment = assessment or Assessment()
        self._conversation, self._action, self._waivers = conversation, action, waivers
        self._what = excerpt(action.what, 120)
        verdicts.report_unchecked(conversation, assessment, action.unreadable)
        self._found = verdicts.unsilenced(conversation, waivers, assessment.violations + assessment.reminders)

    def _with_outcome(self, outcome: str) -> list[Violation]:
        return [violation for violation in self._found if violation.outcome == outcome]

    def give(self, guarded: str, unread: str) -> list[Violation]:
        """`guarded` is the guard's objection, and `unread` asks for an acknowledgment. Returns what was raised."""
        errors, questions = self._with_outcome("block"), self._with_outcome("ask")
        reply = self._conversation.reply
        if (guarded or unread or errors or questions) and (
            reply.allowed or self._waivers.use_allowance(self._action.identity)
        ):
            reply.allowed = True
            verdicts.silence(self._conversation, errors + questions)
        elif guarded:
            self._refuse(errors, f"Palace blocked this: {guarded}", unread)
            return errors
        elif errors:
            self._refuse(
                errors, f"Palace blocked this: it breaks a required standard.\n\n{self._explain(errors)}", unread
            )
            return errors
        elif unread:
            self._refuse([], "", unread)
            return []
        elif questions:
            self._ask(questions)
        if reply.refusal:
            return []
        self._remind()
        return self._warn()

    def _explain(self, violations: list[Violation], room: int = 1800) -> str:
        return verdicts.explain(self._conversation, violations, room)

    def _register(self, violations: list[Violation]) -> str:
        rules = list(dict.fromkeys((violation.standard.key, violation.rule.id) for violation in violations))
        return self._waivers.register_refusal(self._action.identity, self._what, rules)

    def _refuse(self, errors: list[Violation], objection: str, unread: str) -> None:
        conversation, refusal_id = self._conversation, self._register(errors)
        wider = f"`palace mute {errors[0].rule.id}` silences the rule" if errors else "`palace pause` stops Palace here"
        way_out = f"`palace allow {refusal_id}` lets it through once, and {wider}."
        closing = f"Refusal {refusal_id}. If it is wrong, tell the user: {way_out}"
        conversation.reply.refusal = "\n\n".join(filter(None, [objection, unread, closing]))
        if errors:
            verdicts.record(conversation, "blocked", errors, {"refusal": refusal_id, "what": self._what})
        else:
            conversation.record(
                "refused", {"refusal": refusal_id, "what": self._what, "by": "guard" if objection else "gate"}
            )
        if objection:
            conversation.reply.notices.append(f"Palace blocked: {self._what}. {way_out}")

    def _ask(self, questions: list[Violation]) -> None:
        conversation, reply, refusal_id = self._conversation, self._conversation.reply, self._register(questions)
        first = questions[0]
        conversation.record(
            "asked", {"standard": first.standard.key, "rule": first.rule.id, "refusal": refusal_id, "what": self._what}
        )
        if reply.can_ask:
            rules = " ".join(dict.fromkeys(f"“{question.rule.text[:300]}”" for question in questions[:3]))
            # Where nobody is there to ask, the client refuses, and the agent reads this.
            reply.question = (
                f"Palace: only with the user's yes: {first.finding.actual[:200]}. {rules} "
                f"(If no prompt came, ask the user to run `palace allow {refusal_id}`.)"
            )
            return
        reply.refusal = (
            f"Palace stopped this: ask the user first.\n\n{self._explain(questions)}\n\n"
            f"Refusal {refusal_id}. If they agree, they run `palace allow {refusal_id}`; then make the same call again."
        )
        reply.notices.append(
            f"Palace: the agent needs your yes for: {self._what}. `palace allow {refusal_id}` gives it once."
        )

    def _remind(self) -> None:
        rules = {reminder.rule.id: reminder.rule.text for reminder in self._with_outcome("remind")}
        fresh: list[str] = []
        for rule_id, text in rules.items():
            if len(fresh) < _MAX_REMINDERS and self._conversation.first_time(f"reminder {rule_id}"):
                fresh.append(f"- {text[:1000]}")
        if fresh:
            self._conversation.reply.context.append(
                "\n".join(["Palace: the user's rules for what you are doing now:", *fresh])
            )

    def _warn(self) -> list[Violation]:
        if fresh := verdicts.unwarned(self._conversation, self._with_outcome("warn")):
            verdicts.record(self._conversation, "warned", fresh, {})
            rule = "a rule that only warns" if fresh[0].standard.required else "a recommended rule"
            self._conversation.reply.context.append(
                f"Palace: this goes against {rule}.\n\n{self._explain(fresh, 1200)}"
            )
        return fresh
