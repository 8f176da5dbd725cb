"""Raise the judge's findings, and note what became of them."""

import os

from palace import files
from palace.conversation.reply import GO_ON, SEND_BACK, Reply
from palace.conversation.state import Conversation
from palace.decision.waivers import Waivers
from palace.journal import slots
from palace.journal.events import Details
from palace.journal.records import RaisedFinding
from palace.redact import redact

_MOST_TOLD = 5
_RULE_IN_A_LINE = 80


def _place_of(finding: RaisedFinding) -> str:
    return ":".join(str(part) for part in (finding["file"], finding["line"]) if part) or "this turn"


def _explained(found: list[RaisedFinding]) -> str:
    told = [
        f"Rule {one['rule_id']}: {one['rule']}\nIn {_place_of(one)}: {one['quote']}\nWhy: {one['why']}" for one in found
    ]
    return "\n\n".join(told)


def _record(conversation: Conversation, state: str, found: list[RaisedFinding]) -> None:
    for one in found:
        about = Details(project=one["project"], standard=one["standard"], rule=one["rule_id"], file=one["file"])
        conversation.record("judged", about | {"state": state})


def raise_all(conversation: Conversation, found: list[RaisedFinding], may_send_back: bool) -> Reply:
    """What does not send the agent back waits for its next prompt."""
    journal = conversation.journal
    at_once = [one for one in found if one["sends_back"] and may_send_back][:_MOST_TOLD]
    later = [one for one in found if one not in at_once]
    _record(conversation, "sent back", at_once)
    _record(conversation, "told", later)
    if later:
        waiting = slots.FINDINGS_TO_TELL.get(journal, conversation.session) or []
        slots.FINDINGS_TO_TELL.put(journal, conversation.session, waiting + later)
        more = f", and {len(later) - 1} more" if len(later) > 1 else ""
        conversation.tell_user(
            f"Palace: the judge doubts {_place_of(later[0])} by rule {later[0]['rule_id']} "
            f"({later[0]['rule'][:_RULE_IN_A_LINE]}){more}. The agent hears of it with your next message."
        )
    if not at_once:
        return GO_ON
    slots.FINDINGS_SENT_BACK.put(journal, conversation.session, at_once)
    closing = (
        "Mend each, or say plainly why it is right as it is; a judge can be wrong. "
        f"The user can silence a rule with `palace mute {at_once[0]['rule_id']}`."
    )
    opening = "A judge read this turn, and finds that it breaks required standards."
    return Reply(send_back="\n\n".join([SEND_BACK, opening, _explained(at_once), closing]))


def _still_stands(finding: RaisedFinding) -> bool:
    """Whether the line that it quotes is in its file."""
    text = files.text_or_none(os.path.join(finding["root"], finding["file"])) or ""
    return finding["quote"].removesuffix("…") in " ".join(redact(text).split())


def settle(conversation: Conversation, has_worked: bool) -> bool:
    """Note what the agent made of the findings that sent it back. Returns whether there were any."""
    found = slots.FINDINGS_SENT_BACK.take(conversation.journal, conversation.session) or []
    if not has_worked:
        _record(conversation, "dismissed", found)
    else:
        _record(conversation, "mended", [one for one in found if one["is_added"] and not _still_stands(one)])
    return bool(found)


def tell_of_the_waiting(conversation: Conversation) -> None:
    """At the user's prompt, which also ends the wait for a mend."""
    slots.FINDINGS_SENT_BACK.take(conversation.journal, conversation.session)
    waiting = slots.FINDINGS_TO_TELL.take(conversation.journal, conversation.session) or []
    waivers = Waivers(conversation.journal, conversation.scope)
    unmuted = [one for one in waiting if not waivers.is_muted_for(one["rule_id"], [one["file"]])]
    if standing := [one for one in unmuted if not one["is_added"] or _still_stands(one)][:_MOST_TOLD]:
        conversation.tell_agent(
            f"Palace: a judge read your earlier work. Mend what it is right about, unless the user wants otherwise."
            f"\n\n{_explained(standing)}"
        )
