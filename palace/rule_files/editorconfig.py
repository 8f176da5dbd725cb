"""Write rules in words as .editorconfig settings."""

import re

from palace import languages
from palace.english.stems import stem
from palace.rule_formats.editorconfig import RULES
from palace.standards.likeness import Stance, stance
from palace.standards.model import Standard

_LIMITED = re.compile(r"In `([^`]+)`: (.*)")


def _stems(words: str) -> set[str]:
    return set(map(stem, words.split()))


# A rule with any other word says more than a setting can.
_WORDS = _stems("""
tab space indent line length max maximum character char column most limit under wrap exceed longer file end lf crlf
unix utf 8 encode encoding newline final trailing whitespace trim remove strip level width leave fewer less save
""")


def settings_for(rule: str) -> tuple[str | None, list[str]]:
    """The glob that the rule names, if any, and the settings that say all that it says."""
    glob, rule = (found[1], found[2]) if (found := _LIMITED.fullmatch(rule)) else (None, rule)
    number = next(iter(re.findall(r"(?<!-)\b\d{1,3}\b", rule)), "")
    if exact := [setting.format(number) for setting, words in RULES.items() if words.format(number) == rule]:
        return glob, exact
    own = stance(rule)
    if own.topic - _WORDS - {number} or re.search(r"(?i)\b(?:unless|except|if|when)\b", rule):
        return glob, []
    return glob, _implied(own, number)


def _implied(own: Stance, number: str) -> list[str]:
    styles = [style for style in ("tab", "space") if stem(style) in own.favours]
    trims = stem("whitespace") in own.topic and own.favours & _stems("trim remove strip")
    holds = {
        f"indent_style = {''.join(styles)}": len(styles) == 1 and stem("trailing") not in own.topic,
        f"indent_size = {number}": number and styles == ["space"],
        f"max_line_length = {number}": number and stem("line") in own.topic and not styles,
        "end_of_line = lf": "lf" in own.favours,
        "end_of_line = crlf": "crlf" in own.favours,
        "charset = utf-8": "utf" in own.favours,
        "insert_final_newline = true": stem("newline") in own.favours and own.topic & _stems("end final"),
        "trim_trailing_whitespace = true": trims or stem("whitespace") in own.opposes,
    }
    return [setting for setting, true in holds.items() if true]


def sections_for(standards: list[Standard]) -> str:
    sections: dict[str, dict[str, str]] = {}
    for standard in reversed(standards):  # The strongest comes last, and wins.
        by_language = [glob.removeprefix("**/") for name in standard.languages for glob in languages.globs_of(name)]
        for rule in standard.rules:
            named, settings = settings_for(rule.text)
            for glob in [named] if named else standard.paths or by_language or ["*"]:
                sections.setdefault(glob, {}).update({setting.partition(" ")[0]: setting for setting in settings})
    ordered = sorted(sections.items(), key=lambda item: item[0] != "*")
    return "\n\n".join("\n".join([f"[{glob}]", *settings.values()]) for glob, settings in ordered if settings)
