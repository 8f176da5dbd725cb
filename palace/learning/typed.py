"""The part of a prompt that the user typed: no paste, plan, command name, or text that a program added."""

import re

from palace.english.words import listed, tokens

MAX_PROMPT_CHARACTERS = 4000
_MAX_SENTENCES = 40
_NOT_FROM_A_PERSON = (
    *("Palace:", "Palace blocked", "Stop hook feedback", "[Request interrupted", "Caveat: The messages below"),
    *("This session is being continued", "Base directory for this skill", "You are a ", "You are an ", "You are the "),
    *("Your task is", "SYSTEM", "System:", "Automated", "---"),
)
_DOCUMENT_STARTS = ("# ", "## ", "### ", "|", "---", "===", "diff --git", "Traceback")
_PASTED_LINE_STARTS = (
    *("$ ", ">", 'File "', "at ", "ERROR", "error:", "Error:", "hint:", "warning:", "Warning:", "WARN", "fatal:"),
    *("//", "#", "+ ", "npm ERR", "RuntimeWarning", "error TS", "{", "}", "<", "[", "**", "⏺", "●", "✖"),
)
# Before a colon, these say that what follows is someone else's text.
_INTRODUCING = listed("""
says said wrote writes reads claims translate rephrase reword proofread summarize summarise quote line text sentence
label this these following below here review reviewer feedback comment comments output log logs error message
ticket issue bot copy wording prompt spec requirement requirements criteria plan
""")
# Unless it is the rule that the user is about to state.
_ANNOUNCING = listed("remember rule rules future forward claude agents memory convention conventions always never")
_ADDRESSING = listed("you your please i")


def _without_wrappers(prompt: str) -> str:
    """Clients wrap what they add in tags such as `<system-reminder>`. Only a command's arguments are the user's."""
    if "<" not in prompt:
        return prompt
    unwrapped = prompt.replace("<command-args>", "").replace("</command-args>", "")
    return re.sub(r"(?s)<([a-zA-Z]+[-_][\w-]+)[^<>]*>.*?(?:</\1>|\Z)", "\n", unwrapped)


def _without_command(prompt: str) -> str:
    """A command's name goes, with the numbers, spans and flags right after it."""
    name = prompt.split(maxsplit=1)[0] if prompt else ""
    if name[:1] not in ("/", "$") or not name[1:2].isalpha() or "/" in name[1:]:
        return prompt
    return re.sub(r"^\S+(?: +[-#\d]\S*)*", "", prompt).lstrip()


def _two_ends(prompt: str) -> str:
    """What lies between the ends of a very long prompt is a paste."""
    if len(prompt) <= MAX_PROMPT_CHARACTERS:
        return prompt
    reach = MAX_PROMPT_CHARACTERS // 4
    head, tail = prompt[:reach].rpartition("\n")[0], prompt[-reach:].partition("\n")[2]
    return head.partition("```")[0] + "\n" + tail.rpartition("```")[2]


def _is_pasted(line: str, alone: bool) -> bool:
    if (
        line.startswith(("    ", "\t"))
        or line.rstrip().endswith(("{", ";", "}"))
        or line.lstrip()[:4].replace(":", "0").isdigit()
    ):
        return True
    return line.lstrip().startswith(_PASTED_LINE_STARTS) and (not alone or line[0] in "<>eEW")


def _before_paste(line: str) -> str | None:
    """The words that introduce a paste, if the line has them."""
    head, colon, rest = f"{line} ".partition(": ")
    words = tokens(head.rpartition(". ")[2])
    if not colon or not _ANNOUNCING.isdisjoint(words) or words[:3] == ["how", "many", "times"]:
        return None
    if not rest.strip() or line.rstrip().endswith(":"):
        return line
    points_ahead = words[-1:] != [] and words[-1] in _INTRODUCING
    reports = not _INTRODUCING.isdisjoint(words) and len(words) <= 8 and {"i", "project", "repo"}.isdisjoint(words)
    return head if points_ahead or reports else None


def _closing_remark(lines: list[str]) -> list[str]:
    """A paste has no marked end. A last line that stands apart and speaks to the agent is the user's again."""
    paragraphs = "\n".join(lines).strip().split("\n\n")
    last = paragraphs[-1].strip()
    apart = len(paragraphs) > 1 and "\n" not in last and last[:1].isalpha() and len(last) < 300
    return [last] if apart and (last[0].islower() or not _ADDRESSING.isdisjoint(tokens(last)[:3])) else []


def _outside_pastes(text: str) -> list[str]:
    lines, kept = text.split("\n"), list[str]()
    for at, line in enumerate(lines):
        if line.startswith(_DOCUMENT_STARTS) and len(lines) > 1:
            return kept
        if _is_pasted(line, alone=len(lines) == 1):
            continue
        if (introduction := _before_paste(line)) is not None:
            return [*kept, introduction, *_closing_remark(lines[at + 1 :])]
        kept.append(line)
    return kept


def typed_text(prompt: str) -> str:
    text = _two_ends(_without_command(_without_wrappers(prompt.replace("\r\n", "\n")).strip()))
    if text.startswith(_NOT_FROM_A_PERSON):
        return ""
    return "\n".join(line for outside_fences in text.split("```")[::2] for line in _outside_pastes(outside_fences))


def sentences_in(text: str) -> list[str]:
    for end in ".!?":
        text = text.replace(f"{end} ", f"{end}\n")
    text = text.replace("e.g.\n", "e.g. ").replace("i.e.\n", "i.e. ")
    return [line.strip() for line in text.split("\n") if tokens(line)][:_MAX_SENTENCES]
