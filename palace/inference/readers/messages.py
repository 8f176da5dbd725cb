"""Read rules about commit messages, and about the titles and descriptions of pull requests."""

import re

from palace.checks.subjects import Block
from palace.inference import formats
from palace.inference.directive import Directive
from palace.inference.idioms import take_idioms
from palace.inference.wordings import names

_TARGETS: dict[str, Block] = {
    "pr-title": {"check": "pr", "field": "title"},
    "pr-body": {"check": "pr", "field": "body"},
    "commit": {"check": "commit"},
}
_TYPED = re.compile(r"[<{]?type[>}]?[(\[:]")
_SCOPE = r"(?:\([^)\n]*\))?!?"


def _is_type(text: str) -> bool:
    return text.rstrip(": ") in names("commit types")


def _targets(directive: Directive, implies_commits: bool) -> list[str]:
    subject = directive.subject
    targets = ["pr-title", "commit"] if subject.take("@commit-and-pr-title") else []
    targets += [target for target in _TARGETS if subject.take_all(f"@{target}")]
    if targets or directive.setting.topic in _TARGETS:
        return targets or [directive.setting.topic]
    return ["commit"] if implies_commits else []


def _banned_text(directive: Directive) -> Block:
    subject = directive.subject
    listed = subject.find("@list").named
    if not listed or directive.is_contrast or directive.earlier_words:
        return {}
    if any(token.style == "bare" or token.text.startswith(("git ", "gh ", "-")) for token in listed):
        return {}
    subject.take("@list")
    if all(_is_type(token.text) for token in listed):
        return (
            {"forbid": [rf"\A{token.text.rstrip(': ')}{_SCOPE}:" for token in listed]}
            if subject.take("(type|prefix)")
            else {}
        )
    start = r"\A" if subject.take("@starts-with") else ""
    return {"forbid": [f"(?i){start}{formats.whole_words(token.text)}" for token in listed]}


def _demanded_text(directive: Directive) -> Block:
    subject, examples = directive.subject, directive.clause.examples
    if reference := subject.take("@ticket"):
        start = r"\A\W?" if subject.take_all("@starts-with") else ""
        return {"match": [start + formats.ticket_pattern(reference + subject.take("@list") + examples)]}
    if not (listed := [token.text for token in subject.find("@list").named]):
        return {"format": "conventional"} if subject.has("format") and _TYPED.match(directive.code) else {}
    if (
        len(listed) > 1
        and sum(map(_is_type, listed)) * 2 > len(listed)
        and all(re.fullmatch(r"[a-z]+:?", text) for text in listed)
    ):
        subject.take_all("(@list|@closed-list|@starts-with|type)")
        return {"format": "conventional", "partial": True}  # Few lists of types are meant to be complete.
    subject.take("@list")
    subject.take_all("@closed-list")
    if _TYPED.match(listed[0]):
        return {"format": "conventional"}
    if formats.is_regex(listed[0]):
        return {"match": [listed[0].replace("^", r"\A", 1)]}
    if trailer := re.fullmatch(r"([A-Z][\w-]+-[Bb]y:)[^<]*(?:<\S+@\S+>)?", listed[0]):
        return {"match": [f"(?i)^{re.escape(trailer[1])}"]}
    if subject.take("@starts-with") and not examples.has("@open-ended"):
        prefixes = [formats.template_pattern(text).replace(":", f"{_SCOPE}:") for text in listed]
        return {"match": [r"\A" + formats.alternatives(prefixes)]}
    if directive.clause.phrase.has("@format") and (opening := formats.opening_pattern(listed[0])):
        return {"match": [r"\A" + opening]}
    return {}


def read(directive: Directive) -> list[Block]:
    if not (directive.setting.topic or directive.subject.has("(commit|commits|@pr|@only-of-commits)")):
        return []
    if directive.bans and (bases := directive.subject.take("@against-a-base").named):
        return [{"check": "pr", "field": "base", "forbid": [f"^{re.escape(bases[0].text)}$"]}]
    is_about_the_body, implies_commits = directive.subject.has("body"), directive.subject.has("@only-of-commits")
    demands = list(take_idioms(directive, "messages"))
    if not (targets := _targets(directive, implies_commits)):
        return []
    if limit := directive.subject.take("@length-limit"):
        too_long = rf"(?<=\n)(?!.*://).{{{limit.number + 1},}}"
        demands.append({"forbid": [too_long]} if is_about_the_body else {"max_subject": limit.number})
    if not demands:
        demands = list(filter(None, [_banned_text(directive) if directive.bans else _demanded_text(directive)]))
    checks = []
    for target in targets:
        for demand in demands:
            if target != "commit" and (longest := demand.get("max_subject")):
                checks.append(_TARGETS[target] | {"forbid": [f".{{{longest + 1},}}"]})
            elif target == "commit" or "use" not in demand:
                checks.append(demand if "use" in demand else _TARGETS[target] | demand)
    return checks
