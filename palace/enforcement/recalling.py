"""Put a judgement rule before the agent when it names the very file, folder or command in hand."""

from palace.actions.action import Action
from palace.conversation.state import Conversation
from palace.decision.waivers import Waivers
from palace.standards.model import Rule
from palace.standards.named import comes_back, names_in, names_in_hand

_MOST_AT_ONCE = 2
_MOST_IN_A_CONVERSATION = 6
_RULE_CHARACTERS = 400


def recalled(there: Conversation, action: Action) -> list[Rule]:
    """Each once a conversation, and the one with the most particular name first."""
    scope = there.scope
    paths = action.within(scope.project).written_paths()
    in_hand = names_in_hand(paths, ([command.program, *command.operands] for command in action.commands))
    fitting = [
        (max(map(len, shared)), rule)
        for standard in scope.standards
        if standard.binding != "optional" and not standard.names.isdisjoint(in_hand)
        if not standard.paths or any(scope.covers(standard, path) for path in paths)
        for rule in standard.rules
        if len(rule.text) <= _RULE_CHARACTERS and (shared := in_hand.intersection(names_in(rule)))
        if comes_back(standard, rule)
    ]
    waivers = Waivers(there.journal, scope)
    found: list[Rule] = []
    for _, rule in sorted(fitting, key=lambda pair: -pair[0]):
        is_new = not (there.has_said(f"reminder {rule.id}") or waivers.is_muted_for(rule.id, paths))
        if is_new and len(found) < _MOST_AT_ONCE and _takes_from_the_budget(there):
            there.first_time(f"reminder {rule.id}")
            found.append(rule)
    return found


def _takes_from_the_budget(there: Conversation) -> bool:
    return there.journal.usable and any(there.first_time(f"recalled {at}") for at in range(_MOST_IN_A_CONVERSATION))
