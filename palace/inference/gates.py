"""Read rules about finishing: what must have run, and what must have changed too."""

import re

from palace.checks.subjects import Block
from palace.english.words import listed
from palace.inference.clauses import leftover
from palace.inference.limits import Limits
from palace.inference.mentions import as_command
from palace.inference.sentences import RUN, Marked

_ENDING = (
    r"finish|\bdone\b|complet|wrap\w* up|hand\w* (?:\w+ )?(?:back|off|over)|conclud|\bstop|end(?:ing)? (?:your"
    r"|the|a) turn"
)
_CHANGING = r"(?:touch|edit|chang|modif|updat)\w*"
_WORDS = listed("""
run running ran execute always must should please make sure ensure verify before prior after whenever when if every
each any time you your it is are a an the to of and or that with without never do not no until say saying call
calling declare declaring consider considering considered report reporting mark marking claim claiming tell
telling me count as task work job change code turn finish finishing finished done complete completing completed
wrap wrapping up hand handing back off over conclude concluding stop stopping end ending pass passe passing succeed
clean green has have need be both all touch touched touching edit edited editing changed changing modify modified
modifying update updated updating file anything in under also forget remember test lint linter suite check fix error
failure outcome result regenerate making at first i we
""")


def read_gates(marked: Marked) -> list[Block]:
    text = re.split(r" so | because |\(", marked.text)[0]
    limits = Limits(marked)
    changed = re.search(rf"{_CHANGING} (?:[a-z]+ ){{0,3}}?({RUN})", text)
    when = limits.globs(changed[1]) if changed else None
    rest = text.replace(changed[1], "", 1) if changed and when else text
    # What the command is for needs no reading: "regenerate the client with §1".
    rest = re.sub(r"\b(?:regenerate|rebuild) (?:\w+ ){1,3}(?=(?:with|using|via) §)", "run ", rest)
    negative = re.search(r"\b(?:never|not|no)\b(?! forget)", rest)
    if leftover(rest, _WORDS) or (negative and not re.search(r"\b(?:without|until|before)\b", rest)):
        return []
    if re.search(r"\b(?:never|not) (?:run|need)|\bif\b" if not when else r"\b(?:never|not) (?:run|need)", rest):
        return []
    named = marked.named(rest)
    commands = [each.text for each in named if as_command(each, surely=True) or "&&" in each.text]
    after_changes = re.search(rf"\bafter (?:[a-z]+ ){{0,3}}{_CHANGING}", text) and (when or not changed)
    triggered = when and (after_changes or re.search(r"\b(?:whenever|when|if|time)\b|\?", text))
    if commands and len(commands) == len(named) and (re.search(_ENDING, text) or after_changes or triggered):
        if any(re.search(r"[<{]", command) for command in commands):
            return []
        groups = [commands] if " or " in rest else [[command] for command in commands]
        return [{"check": "ran", "command": group} | ({"when": when} if when else {}) for group in groups]
    pairs = re.findall(rf"(whenever|when|if|after|never|not)? ?(?:you )?{_CHANGING} (?:[a-z]+ ){{0,3}}?({RUN})", text)
    if len(pairs) == 2 and sum(bool(lead) for lead, _ in pairs) == 1:
        cause, effect = (limits.globs(marks) for _, marks in sorted(pairs, key=lambda pair: not pair[0]))
        return [{"check": "changed", "when": cause, "require": effect}] if cause and effect else []
    return []
