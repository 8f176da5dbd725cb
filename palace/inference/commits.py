"""Read rules about commit messages."""

import re

from palace.checks.kinds.commit import CONVENTIONAL
from palace.checks.subjects import Block
from palace.english.words import listed
from palace.inference import formats
from palace.inference.clauses import NEGATION, Clause, leftover
from palace.inference.sentences import Marked
from palace.inference.vocabulary import GRAMMAR

TOPIC = re.compile(
    r"\bcommit[- ](?:messages?|subjects?|titles?|bod(?:y|ies)|format|headers?|types?|summar\w+|style"
    r"|conventions?|prefix\w*)"
    r"|\bconventional[- ]commit|\bcommits\b|\b(?:each|every|a|the|per|your) commit\b|\bsubject lines?\b"
)
_TYPES = listed("feat fix docs style refactor perf test build ci chore revert")
_AFTER_PREFIX = r"\A(?:\w+(?:\([^)\n]*\))?!?: )?"
_VERB_STEMS = (
    "add|fix|updat|remov|chang|creat|implement|refactor|delet|renam|mov|improv|bump|introduc|replac|clean|merg"
    "|upgrad|handl|correct"
)
# What a ban can name: the pattern for it in a message.
_BANNED = {
    r"emoji|gitmoji": r"[\p{Emoji_Presentation}\uFE0F]",
    r"\b(?:links?|urls?)\b": r"https?://",
    r"co-?author": r"(?i)^co-authored-by:",
    r"\b(?:period|full stop|dot)s?\b": r"\A.*(?<!\.)\.$",
    r"(?:trailing|end\w* (?:in|with)) punctuation": r"\A.*[.!?,;:]$",
    r"exclamation": r"\A.*!$",
    r"\bai\b|claude|copilot|chatgpt|\bllm": (
        r"(?i)\b(?:claude|copilot|chatgpt|anthropic|codex|gemini)\b(?!\.md)|\bAI[- ](?:generated"
        r"|assisted)"
    ),
    r"(?:one|single)[- ]word": r"\A\S+\Z",
    r"\bwip\b": r"(?i)\A\W*wip\b",
    r"past tense": rf"(?i){_AFTER_PREFIX}(?:{_VERB_STEMS})ed\b",
    r"^no (?:commit )?bod(?:y|ies)$|multi-?line": r"\n\s*\S",
    r"non-ascii": r"[^\x00-\x7f]",
}
# What a demand can name: the pattern that breaks it.
_DEMANDED = {
    r"imperative": rf"(?i){_AFTER_PREFIX}(?:{_VERB_STEMS})(?:ed|es|s|ing)\b",
    r"(?:single|one)[- ]line(?:rs?)?\b(?! (?:summary|subject))|subject(?: line)? only": r"\n\s*\S",
    r"blank line": r"\A.*\n.*\S",
    r"\bascii\b": r"[^\x00-\x7f]",
    r"capitali[sz]e|(?:start|begin)\w* with an? (?:capital|upper)": rf"\A(?>{_AFTER_PREFIX[2:]})\p{{Ll}}",
}
_BAN_WORDS = listed("""
commit message subject line title body bodie trailer footer prefix word tag marker type summary end ending start
starting begin beginning mention include contain add put use write append say like such anywhere even docs first
other tool attribution signature sign-off credit trailing phrase text string generic vague just keep out leave
""")


def read_commit_rule(marked: Marked, clauses: list[Clause]) -> Block | None:
    text, named = marked.text, [mention.text for mention in marked.mentions]
    check: Block = {"forbid": [], "match": []}
    for clause in clauses:
        if clause.role in ("ban", "contrast") or re.search(r"\b(?:keep|leave)\b.*\bout\b", clause.text):
            check["forbid"] += _banned(marked, clause) if not formats.length_limit(clause.text) else []
        elif clause.role == "plain":
            check["forbid"] += [pattern for topic, pattern in _DEMANDED.items() if re.search(topic, clause.text)]
            if re.search(r"lower[- ]?case", clause.text) and not re.search(r"\b(?:types?|scopes?)\b", clause.text):
                whole = re.search(r"\ball lower|entirely|fully", clause.text)
                check["forbid"].append(r"\A.*\p{Lu}" if whole else rf"\A(?>{_AFTER_PREFIX[2:]})\p{{Lu}}\p{{Ll}}")
        if limit := formats.length_limit(clause.text):
            if re.search(r"\bbod(?:y|ies)\b", clause.text):
                check["forbid"].append(rf"(?<=\n)(?!.*://).{{{limit + 1},}}")
            else:
                check["max_subject"] = limit
    demands = " ".join(
        f"{each.text} {each.apposition}" for each in clauses if each.role in ("plain", "aside", "permission")
    )
    demanded = [mention.text for mention in marked.named(demands)]
    if re.search(r"\b(?:not|never|no)\b[\w ]{0,12}conventional[- ]commit", text):
        check["forbid"] = [rf"(?i)\A(?:{'|'.join(sorted(_TYPES))})(?:\([^)\n]*\))?!?: "]
    elif re.search(r"conventional[- ]commit", demands) or any(
        re.match(r"<?type>?(?:\(|\[|:)", each) for each in demanded
    ):
        check |= _conventional(text, named)
    elif not re.search(r"\b(?:can|may|optional\w*|relevant|applicable)\b", demands) and (
        pattern := _demanded(marked, demands, demanded)
    ):
        check["match"] = [pattern]
    check = {
        key: list(dict.fromkeys(value)) if isinstance(value, list) else value for key, value in check.items() if value
    }
    return {"check": "commit", **check} if check else None


def _banned(marked: Marked, clause: Clause) -> list[str]:
    spelled = " ".join(
        [clause.text, *(each.text.lower() for each in marked.named(clause.text) if "author" in each.text.lower())]
    )
    if known := [pattern for topic, pattern in _BANNED.items() if re.search(topic, spelled)]:
        return known
    named = [
        each.text for each in marked.named(f"{clause.text} {clause.apposition}") if each.style in ("ticks", "quotes")
    ]
    if (
        clause.role == "contrast"
        or leftover(clause.text, GRAMMAR, _BAN_WORDS)
        or any(each.startswith(("git ", "-")) for each in named)
    ):
        return []
    if re.search(r"\btypes?\b|prefix", clause.text) and all(each.rstrip(":") in _TYPES for each in named):
        return [rf"\A{each.rstrip(':')}(?:\([^)\n]*\))?!?:" for each in named]
    whole = re.search(r"\b(?:like|such as|just|generic|vague)\b", clause.text) or clause.apposition
    anchor = r"\A" if re.search(r"\b(?:start|begin|prefix)", clause.text) else ""
    bounded = [r"\b" * each[0].isalnum() + re.escape(each) + r"\b" * each[-1].isalnum() for each in named if each]
    return [rf"(?i)\A{each}\W*\Z" if whole and not anchor else f"(?i){anchor}{each}" for each in bounded]


def _conventional(text: str, named: list[str]) -> Block:
    types = [each.rstrip(":") for each in named if re.fullmatch(r"[a-z]+:?", each) and each not in ("type", "scope")]
    closed = re.search(r"\b(?:allowed|only|one of|limited to|valid)\b", text) and not re.search(
        r"etc|so on|like|such as", text
    )
    scoped = re.search(
        r"scope (?:is )?(?:mandatory|required|not optional)|(?:mandatory|required|with a|needs a|have a) scope",
        text,
    )
    if not scoped and not (closed and len(_TYPES & set(types)) > 1):
        return {"format": "conventional"}
    pattern = CONVENTIONAL.replace("[A-Za-z]+", formats.alternatives(types)) if closed and types else CONVENTIONAL
    return {"match": [pattern.replace(r"\))?", r"\))") if scoped else pattern]}


def _demanded(marked: Marked, text: str, named: list[str]) -> str | None:
    at_start = re.search(r"\b(?:start|begin|prefix|open|lead|up front)", text)
    if regexes := list(filter(formats.is_regex, named)):
        return regexes[0].replace("^", r"\A", 1)
    if re.search(r"sign(?:ed)?[- ]off", text + " ".join(named).lower()):
        return r"^Signed-off-by: \S"
    if re.search(r"\b(?:ticket|issue|jira|linear)\b", text) and re.search(
        r"referenc|includ|contain|mention|cite|carr|start|begin|prefix|need|end|have|link", text
    ):
        return (r"\A\W?" if at_start else "") + formats.ticket_pattern(marked)
    if re.search(r"\b(?:trailer|footer)\b", text) and len(named) == 1 and (trailer := re.match(r"[\w-]+:", named[0])):
        return "^" + re.escape(trailer[0])
    if re.search(r"\b(?:have|needs?|include|requires?) a body", text):
        return r"\n\n\s*\S"
    if re.search(r"\blike\b|such as|etc|so on", text) or not named or NEGATION.search(text):
        return None
    if (
        re.search(r"\b(?:format|form|pattern|template)\b", text)
        and formats.is_template(named[0])
        and "optional" not in named[0]
    ):
        return r"\A" + formats.template_pattern(named[0])
    prefixes = all(re.fullmatch(r"\[?[\w-]+\]?:? ?", each) for each in named)
    return (
        r"\A" + formats.alternatives([re.escape(each).replace(":", r"(?:\([^)\n]*\))?!?:") for each in named])
        if at_start and prefixes
        else None
    )
